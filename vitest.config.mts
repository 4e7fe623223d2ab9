import { availableParallelism, totalmem } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(`src/${path}`, import.meta.url));

const SANDBOX_TESTS = "__tests__/**/*.sandbox.test.ts";
/** These take minutes each, so `npm test` leaves them to `npm run test:long`. */
const LONG_TESTS = "__tests__/**/*.long.test.ts";
/** These build, pack, type-check or run whole programs. */
const PACKAGE_TESTS = [
  "__tests__/package/{install,bundle,cdktn}.test.ts",
  "__tests__/docs/{generated,examples}.test.ts",
  "__tests__/promises/types.test.ts",
  "__tests__/init/init.test.ts",
  "__tests__/stacks/stable-output.test.ts",
];
const MINUTE = 60_000;

// An apply mostly waits, so more files run at once than there are cores. Each takes up to 3 GB.
const sandboxWorkers = Math.max(1, Math.min(availableParallelism() * 2, Math.floor(totalmem() / 4e9)));

const inSandbox = (name: string, files: string): TestProjectInlineConfiguration => ({
  extends: true,
  test: {
    name,
    include: [files],
    testTimeout: 15 * MINUTE,
    hookTimeout: 15 * MINUTE,
    maxWorkers: sandboxWorkers,
    sequence: { groupOrder: 2 },
  },
});

export default defineConfig({
  resolve: {
    alias: {
      "cdktf-aws-clusters/testing": source("testing/index.ts"),
      "cdktf-aws-clusters": source("index.ts"),
    },
  },
  test: {
    // Synth prints its warnings, which many tests provoke.
    silent: "passed-only",
    globalSetup: "__tests__/sandbox/temporary-folder.ts",
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["__tests__/**/*.test.ts"],
          exclude: [SANDBOX_TESTS, LONG_TESTS, ...PACKAGE_TESTS],
          // Each worker loads the library once, and not once for each file. So a test restores what it stubs.
          isolate: false,
          testTimeout: 2 * MINUTE,
          hookTimeout: 2 * MINUTE,
          maxWorkers: availableParallelism(),
          sequence: { groupOrder: 0 },
        },
      },
      {
        extends: true,
        test: {
          name: "package",
          include: PACKAGE_TESTS,
          testTimeout: 10 * MINUTE,
          hookTimeout: 10 * MINUTE,
          maxWorkers: availableParallelism(),
          sequence: { groupOrder: 1 },
        },
      },
      inSandbox("sandbox", SANDBOX_TESTS),
      inSandbox("long", LONG_TESTS),
    ],
  },
});
