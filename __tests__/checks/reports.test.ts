import { expect, test } from "vitest";
import { expectCaught, jsonOf, messagesOf } from "./program.js";
import { MISTAKES, SUPPLIED } from "./reports.js";

test.each(MISTAKES)("%s", expectCaught);

test.each(SUPPLIED)("%s", (_, change, holds) => {
  expect(JSON.stringify(jsonOf(change))).toContain(holds);
  expect(messagesOf(change)).toEqual([]);
});
