// Each `ts` block of the manual is a whole program, which has `new App(`, or a fragment that may use ready.ts.
import { mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ts from "typescript";
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { PROJECT_ROOT } from "../sandbox/tools.js";
import { CODE_BLOCK, PAGES } from "./pages.js";

const folder = mkdtempSync(join(tmpdir(), "examples-"));

function asProgram(code: string): string {
  if (code.includes("new App(")) return code;
  const names = ["app", "stack", "vpc", "cluster"].filter(
    (name) => new RegExp(`\\b${name}\\b`).test(code) && !new RegExp(`^\\s*const ${name}\\b`, "m").test(code),
  );
  const ready = JSON.stringify(join(__dirname, "ready.js"));
  const head = `import { Ready } from ${ready}; const $ready = new Ready(); const { ${names.join()} } = $ready;`;
  return `${head} ${code}\n$ready.app.synth();\n`;
}

const examples = PAGES.flatMap(({ path, text }) =>
  [...text.matchAll(CODE_BLOCK)]
    .filter(([, , language]) => language === "ts" || language === "typescript")
    .map(({ index, 3: code = "" }) => {
      const line = text.slice(0, index).split("\n").length;
      const file = join(folder, `${path.replace(/\W/g, "-")}-${line}.ts`);
      // The blank lines make an error's line the page's.
      return { place: `${path}:${line}`, file, code: "\n".repeat(line) + asProgram(code) };
    }),
);

/** The stack that the guide starts from, after each of its `diff` blocks. */
function guideProgram(): string {
  const guide = PAGES.find(({ path }) => path === "docs/guide.md")!;
  let code = readFileSync(join(PROJECT_ROOT, "stacks/karpenter.ts"), "utf8");
  for (const [, , language, diff = ""] of guide.text.matchAll(CODE_BLOCK)) {
    if (language !== "diff") continue;
    const [before, after] = [/^\+.*\n|^./gm, /^-.*\n|^./gm].map((marks) => diff.replace(marks, ""));
    if (!code.includes(before)) throw new Error(`The guide changes lines that the stack lacks:\n${before}`);
    code = code.replace(before, after);
  }
  return `${code}import { App } from "cdktf"; const app = new App(); new KarpenterStack(app, "guide"); app.synth();`;
}

examples.push({ place: "docs/guide.md", file: join(folder, "guide.ts"), code: guideProgram() });

let program: ts.Program;

beforeAll(() => {
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(folder, "node_modules"));
  for (const { file, code } of examples) writeFileSync(file, code);
  const { config } = ts.readConfigFile(join(PROJECT_ROOT, "tsconfig.json"), ts.sys.readFile);
  const settings = { ...config.compilerOptions, module: "Preserve", moduleResolution: "Bundler" };
  const { options } = ts.parseJsonConfigFileContent({ compilerOptions: settings }, ts.sys, PROJECT_ROOT);
  const files = examples.map(({ file }) => file);
  program = ts.createProgram(files, options);
});

afterEach(() => vi.unstubAllEnvs());

describe.each(examples)("$place", ({ file }) => {
  test("type-checks", () => {
    const source = program.getSourceFile(file);
    const errors = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)];
    expect(ts.formatDiagnostics(errors, ts.createCompilerHost({}))).toBe("");
  });

  test("synthesizes", async () => {
    vi.stubEnv("CDKTF_OUTDIR", `${file}.out`);
    vi.spyOn(console, "log").mockReturnValue();
    await import(file);
    expect(JSON.parse(readFileSync(`${file}.out/manifest.json`, "utf8"))).toHaveProperty("stacks");
  });
});
