import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { synthJson, warningsOf } from "../support/synth.js";
import { readyStack, STACK_NAMES } from "./ready-stacks.js";

/** Each line is a stack's name and an address or provider alias that users' states hold. */
const PROMISED = readFileSync(join(__dirname, "addresses.txt"), "utf8").trim().split("\n");

function addressesOf(json: any): string[] {
  const resources = Object.entries<object>(json.resource).flatMap(([type, byName]) =>
    Object.keys(byName).map((name) => `${type}.${name}`),
  );
  const aliases = Object.entries<any[]>(json.provider).flatMap(([type, all]) =>
    all.flatMap(({ alias }) => (alias ? `provider.${type}.${alias}` : [])),
  );
  return [...resources, ...aliases].sort();
}

describe.each(STACK_NAMES)("the stack %s", (name) => {
  it("keeps every promised address or moves it, and has none that is not listed", () => {
    const json = synthJson(readyStack(name));
    const moved: string[] = (json.moved ?? []).map(({ from }: any) => from);
    const promised = PROMISED.filter((line) => line.startsWith(`${name} `)).map((line) => line.split(" ")[1]);
    expect([...addressesOf(json), ...moved].sort()).toEqual(promised);
    expect(json.module).toBeUndefined();
  });

  // After a change that is meant: npx vitest run stable-output --update, and read the diff.
  it("renders as its fixture", async () => {
    const text = `${JSON.stringify(synthJson(readyStack(name)), null, 2)}\n`;
    await expect(text).toMatchFileSnapshot(`fixtures/${name}.tf.json`);
  });

  it("has no warning", () => {
    expect(warningsOf(() => undefined, readyStack(name))).toEqual([]);
  });
});

it("gives the same bytes in any folder, locale and time zone", async () => {
  const synth = async (env: object) => {
    const cwd = mkdtempSync(join(tmpdir(), "any folder-"));
    const args = [
      resolve("node_modules/tsx/dist/cli.mjs"),
      "--tsconfig",
      resolve("tsconfig.json"),
      resolve("stacks/main.ts"),
    ];
    await promisify(execFile)(process.execPath, args, { cwd, env: { PATH: process.env.PATH, ...env } });
    // CDKTF itself writes the folder into its default backend.
    return STACK_NAMES.map((name) =>
      readFileSync(join(cwd, "cdktf.out/stacks", name, "cdk.tf.json"), "utf8").replace(
        /"path": ".*\.tfstate"/,
        "",
      ),
    );
  };
  const [one, other] = await Promise.all([
    synth({ LANG: "C", TZ: "UTC" }),
    synth({ LANG: "tr_TR.UTF-8", TZ: "Asia/Tokyo" }),
  ]);
  expect(one).toEqual(other);
  expect(one.join()).not.toContain(process.cwd());
});
