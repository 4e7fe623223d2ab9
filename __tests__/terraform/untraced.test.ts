import { SqsQueue } from "@cdktf/provider-aws/lib/sqs-queue/index.js";
import { expect, test } from "vitest";
import { untraced } from "../../src/terraform/untraced.js";
import { newStack } from "../support/synth.js";

test("only the library's own elements lose their tokens' traces", () => {
  const stack = newStack();
  const ours = untraced(() => new SqsQueue(stack, "ours"));
  expect(ours.interpolationForAttribute("arn").creationStack).toEqual([]);
  expect(new SqsQueue(stack, "theirs").interpolationForAttribute("arn").creationStack).not.toEqual([]);
});

test("an error keeps its trace, and leaves Error as it was", () => {
  const { captureStackTrace } = Error;
  const fail = (): never => {
    throw new Error("refused");
  };
  expect(() => untraced(fail)).toThrow(
    expect.objectContaining({ stack: expect.stringContaining(__filename) }),
  );
  expect(Error.captureStackTrace).toBe(captureStackTrace);
});
