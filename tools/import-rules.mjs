// ESLint rules for the direction of imports. They count imports of types, which eslint-plugin-import's no-cycle skips.
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, relative, resolve, sep } from "node:path";
import noUnusedExports from "./unused-exports.mjs";

/** @type {typeof import("typescript")} */
const ts = createRequire(import.meta.url)("typescript");

/** @typedef {import("eslint").Rule.RuleContext} Context */
/** @typedef {{ file: string, position: number }} Import */

/** @type {(file: string, text: string) => Import[]} */
const relativeImports = (file, text) =>
  ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName, pos }) => ({
      file: resolve(dirname(file), fileName.replace(/\.js$/, ".ts")),
      position: pos,
    }));

/** @type {Map<string, { changed: number, imports: Import[] }>} */
const cache = new Map();

/** @param {string} file */
function importsOnDisk(file) {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return [];
  const known = cache.get(file);
  if (known?.changed === stats.mtimeMs) return known.imports;
  const imports = relativeImports(file, readFileSync(file, "utf8"));
  cache.set(file, { changed: stats.mtimeMs, imports });
  return imports;
}

/** @type {(context: Context, file: string) => string} */
const nameOf = (context, file) => relative(context.cwd, file).replaceAll(sep, "/");

/** @type {(context: Context, at: Import, message: string) => void} */
const report = (context, at, message) =>
  context.report({ loc: context.sourceCode.getLocFromIndex(at.position), message });

/** Reports the shortest circle through the file. @param {Context} context */
function checkCircles(context) {
  const { filename, sourceCode } = context;
  const routes = new Map(
    relativeImports(filename, sourceCode.text).map((first) => [
      first.file,
      { first, files: [filename, first.file] },
    ]),
  );
  for (const [file, { first, files }] of routes) {
    if (file === filename) {
      const circle = files.map((each) => nameOf(context, each)).join(" -> ");
      return report(
        context,
        first,
        `These files import each other: ${circle}. Move what they share to a new file.`,
      );
    }
    for (const next of importsOnDisk(file)) {
      if (!routes.has(next.file)) routes.set(next.file, { first, files: [...files, next.file] });
    }
  }
}

/** The option lists each folder of src/, with the folders that it may import. @param {Context} context */
function checkLayers(context) {
  /** @type {Record<string, string[]>} */
  const layers = context.options[0];
  /** @param {string} file */
  const layerOf = (file) =>
    Object.keys(layers).findLast((name) => nameOf(context, file).startsWith(`src/${name}/`));
  const own = layerOf(context.filename);
  if (!own)
    return context.report({
      loc: { line: 1, column: 0 },
      message: "Add this folder to LAYERS in eslint.config.mjs.",
    });
  const allowed = layers[own] ?? [];
  for (const each of relativeImports(context.filename, context.sourceCode.text)) {
    if (
      /^(\.gen\/|src\/stored-name\.ts$)/.test(nameOf(context, each.file)) ||
      [own, ...allowed].includes(layerOf(each.file) ?? "")
    )
      continue;
    report(context, each, `src/${own} may import only: ${allowed.join(", ") || "its own files"}.`);
  }
}

/** @type {(check: (context: Context) => void) => import("eslint").Rule.RuleModule} */
const rule = (check) => ({
  meta: { type: "problem", schema: false },
  create: (context) => ({ Program: () => check(context) }),
});

export default {
  rules: {
    "no-circles": rule(checkCircles),
    layers: rule(checkLayers),
    "no-unused-exports": noUnusedExports,
  },
};
