// An ESLint rule against exports that no other file imports. A test does not count: it goes through the real entry point.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";

/** @type {typeof import("typescript")} */
const ts = createRequire(import.meta.url)("typescript");

const IMPORTING_FOLDERS = ["src", "tools"];
const EVERYTHING = "*";

/** The module that a node imports or re-exports, and the names that it takes. @param {import("typescript").Node} node */
function importIn(node) {
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) {
    const target = ts.isAwaitExpression(node.parent) ? node.parent.parent : undefined;
    const pattern = target && ts.isVariableDeclaration(target) ? target.name : undefined;
    const elements = pattern && ts.isObjectBindingPattern(pattern) ? pattern.elements : undefined;
    return { specifier: node.arguments[0], elements };
  }
  if (!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) return undefined;
  const clause = ts.isImportDeclaration(node) ? node.importClause?.namedBindings : node.exportClause;
  return {
    specifier: node.moduleSpecifier,
    elements: clause && "elements" in clause ? clause.elements : undefined,
  };
}

/** The names that are imported from each file. @param {string} root */
function importedNames(root) {
  /** @type {Map<string, Set<string>>} */
  const imported = new Map();
  const files = IMPORTING_FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".ts") && !name.includes("node_modules"))
      .map((name) => join(root, folder, name)),
  );
  for (const file of files) {
    /** @param {import("typescript").Node} node */
    const visit = (node) => {
      const { specifier, elements } = importIn(node) ?? {};
      if (specifier && ts.isStringLiteral(specifier)) {
        const source = resolve(dirname(file), specifier.text.replace(/\.js$/, ".ts"));
        const names = elements?.map((each) => (each.propertyName ?? each.name).getText()) ?? [EVERYTHING];
        imported.set(source, new Set([...(imported.get(source) ?? []), ...names]));
      }
      ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true));
  }
  return imported;
}

/** Read once for each run of ESLint. @type {Map<string, Set<string>> | undefined} */
let imported;

/** @type {import("eslint").Rule.RuleModule} */
export default {
  meta: { type: "problem", schema: [] },
  create(context) {
    imported ??= importedNames(context.cwd);
    const used = imported.get(context.filename) ?? new Set();
    if (used.has(EVERYTHING)) return {};
    return {
      ExportNamedDeclaration(node) {
        const { declaration, specifiers } = node;
        const declared =
          declaration && ("declarations" in declaration ? declaration.declarations : [declaration]);
        for (const id of declared?.map((each) => each.id) ?? specifiers.map((each) => each.exported)) {
          if (id?.type === "Identifier" && !used.has(id.name))
            context.report({
              node: id,
              message: `No file in src or tools imports ${id.name}. Remove the export, or the code if nothing uses it.`,
            });
        }
      },
    };
  },
};
