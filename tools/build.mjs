// `npm run build [-- FOLDER]` compiles the library into dist/, or into FOLDER/dist. `npm run typecheck` checks the types.
import { chmodSync, cpSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// An ES import would first scan the compiler's 9 MB for its exports.
const ts = createRequire(import.meta.url)("typescript");

const root = fileURLToPath(new URL("..", import.meta.url));
const target = process.argv[2] ?? root;
const outDir = join(target, "dist");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/**
 * Makes each import load on first use, when its stand-in replaces itself with the module. So a program pays
 * only for the constructs and provider modules that it uses. Node and bundlers still see a plain `require`.
 */
function withLazyImports(code) {
  return code.replace(
    /^(?:const|var) (\w+_\d+) = (require\("(?!node:|cdktf"|constructs")[^"]+"\));$/gm,
    "let $1 = new Proxy({}, { get: (_, name) => ($1 = $2)[name] });",
  );
}

function compile() {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options, fileNames } = ts.parseJsonConfigFileContent({ ...config, include: ["src"] }, ts.sys, root);
  const program = ts.createProgram(fileNames, { ...options, outDir, noCheck: true });
  const { diagnostics } = program.emit(undefined, (file, text) =>
    ts.sys.writeFile(file, file.endsWith(".js") ? withLazyImports(text) : text),
  );
  return [...program.getSyntacticDiagnostics(), ...diagnostics];
}

rmSync(outDir, { recursive: true, force: true });
const errors = compile();
if (errors.length > 0) {
  console.error(ts.formatDiagnostics(errors, ts.createCompilerHost({})));
  process.exit(1);
}
cpSync(join(root, "src/rke2/scripts"), join(outDir, "src/rke2/scripts"), { recursive: true });
for (const command of Object.values(manifest.bin)) chmodSync(join(target, command), 0o755);
