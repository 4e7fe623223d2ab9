// `npm run build [-- FOLDER]` compiles the library into dist/, or into FOLDER/dist. `npm run typecheck` checks the types.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { transformSync } from "@swc/core";
import { buildSync } from "esbuild";
import { bundleLibrary, ENTRY } from "./bundle-library.mjs";

const require = createRequire(import.meta.url);

// An ES import would first scan the compiler's 9 MB for its exports.
/** @type {typeof import("typescript")} */
const ts = require("typescript");

const root = fileURLToPath(new URL("..", import.meta.url));
const target = resolve(process.argv[2] ?? root);
const outDir = join(target, "dist");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const SCRIPTS = join(root, "src/rke2/scripts");

const CONVERT_FILES = {
  "web-tree-sitter/web-tree-sitter.wasm": "web-tree-sitter.wasm",
  "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm": "tree-sitter-hcl.wasm",
  "@tree-sitter-grammars/tree-sitter-hcl/LICENSE": "tree-sitter-hcl.LICENSE.txt",
};

/** The imports that load on first use, so that a program pays only for the provider modules that it uses. */
const LAZY_IMPORTS = [
  "^@cdktf/provider-",
  "/\\.gen/",
  ...Object.keys(manifest.dependencies).map((name) => `^${name}(/|$)`),
];

/** @type {(source: string, filename: string, lazy: string[]) => string} */
const toCommonJs = (source, filename, lazy) =>
  transformSync(source, {
    filename,
    swcrc: false,
    jsc: {
      parser: { syntax: "typescript" },
      target: "es2022",
      transform: { useDefineForClassFields: false },
    },
    module: {
      type: "commonjs",
      // @ts-expect-error The compiler takes patterns, and its types lag behind.
      lazy: { patterns: lazy },
      ignoreDynamic: true,
      // Lets Node find the exports' names for an ES module.
      exportInteropAnnotation: true,
    },
  }).code;

/** What ships in place of script-files.ts: the scripts as strings, since a bundler leaves other files behind. */
function embeddedScripts() {
  const names = readdirSync(SCRIPTS, { recursive: true, encoding: "utf8" }).filter((name) =>
    statSync(join(SCRIPTS, name)).isFile(),
  );
  const lines = names
    .sort()
    .map((name) => [name.replaceAll(sep, "/"), readFileSync(join(SCRIPTS, name), "utf8").split("\n")]);
  return `const LINES = ${JSON.stringify(Object.fromEntries(lines), null, 2)};
    export const scriptFile = (name) => LINES[name].join("\\n");`;
}

/** @param {string} file */
const readSource = (file) =>
  resolve(file) === join(root, "src/rke2/script-files.ts") ? embeddedScripts() : readFileSync(file, "utf8");

/**
 * Writes these sources, and all that they import, file by file.
 * @param {string[]} sources
 */
function writeModules(sources) {
  const files = new Set(sources.map((file) => resolve(file)));
  for (const file of files) {
    if (file === join(root, ENTRY)) continue;
    const code = toCommonJs(readSource(file), file, LAZY_IMPORTS);
    ts.sys.writeFile(join(outDir, relative(root, file).replace(/\.ts$/, ".js")), code);
    for (const { fileName } of ts.preProcessFile(code, true, true).importedFiles) {
      if (/^\..*\.js$/.test(fileName)) files.add(resolve(dirname(file), fileName.replace(/js$/, "ts")));
    }
  }
}

/**
 * Writes a file with all that it imports, and their licences beside it.
 * @param {string} path
 */
function bundle(path) {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: root,
    entryPoints: [`${path}.ts`],
    bundle: true,
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    // tree-sitter's ES build finds its own file by `import.meta`, which CommonJS lacks.
    alias: { "web-tree-sitter": createRequire(import.meta.url).resolve("web-tree-sitter") },
    minifySyntax: true,
    metafile: true,
    write: false,
  });
  ts.sys.writeFile(join(outDir, `${path}.js`), outputFiles[0]?.text ?? "");
  const folders = Object.keys(metafile.inputs).flatMap(
    (input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  /** @type {Map<string, string[]>} */
  const packagesByLicense = new Map();
  for (const folder of [...new Set(folders)].sort().map((each) => resolve(root, each))) {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[sc]e/i.test(each));
    const text = file ? readFileSync(join(folder, file), "utf8") : license;
    packagesByLicense.set(text, [...(packagesByLicense.get(text) ?? []), `${name} ${version}`]);
  }
  const notices = [...packagesByLicense].map(([text, names]) => `${names.join("\n")}\n\n${text}`);
  ts.sys.writeFile(join(outDir, `${path}.LICENSES.txt`), notices.join("\n\n"));
}

const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
const { options, fileNames } = ts.parseJsonConfigFileContent({ ...config, include: ["src"] }, ts.sys, root);
const program = ts.createProgram(fileNames, { ...options, outDir, noCheck: true, emitDeclarationOnly: true });

rmSync(outDir, { recursive: true, force: true });
const errors = [...program.getSyntacticDiagnostics(), ...program.emit().diagnostics];
if (errors.length > 0) {
  console.error(ts.formatDiagnostics(errors, ts.createCompilerHost({})));
  process.exit(1);
}
for (const { fileName, code } of await bundleLibrary(root, readSource))
  ts.sys.writeFile(join(outDir, fileName), toCommonJs(code, fileName, [...LAZY_IMPORTS, "^\\.", "^node:"]));
// The commands and the matchers need a few of the library's files, and not their whole folders.
const sources = program.getSourceFiles().flatMap((file) => (file.isDeclarationFile ? [] : file.fileName));
writeModules(
  sources.filter((file) => /^(\.gen|src.(cli|sandbox|testing)).*\.ts$/.test(relative(root, file))),
);
// The SDK's fourteen clients are 80 MB to install, and the calls that `preflight` makes need 3 MB of that.
bundle("src/commands/preflight/aws/calls");
// Only `convert` needs a parser and a formatter, and the grammar's package would run an install script.
bundle("src/commands/convert/tools");
for (const [from, to] of Object.entries(CONVERT_FILES))
  cpSync(require.resolve(from), join(outDir, "src/commands/convert", to));
cpSync(join(root, "src"), join(outDir, "src"), {
  recursive: true,
  filter: (path) => !path.endsWith(".ts") && path !== SCRIPTS,
});
for (const command of Object.values(manifest.bin)) chmodSync(join(target, command), 0o755);
