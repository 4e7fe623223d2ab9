// The parser and the formatter. The build bundles this file, so that a project installs neither.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import { format } from "prettier/standalone";
import { Language, Parser } from "web-tree-sitter";

export const FORMAT = { printWidth: 110 };

export function formatTypeScript(code: string): Promise<string> {
  return format(code, { ...FORMAT, parser: "babel-ts", plugins: [babel, estree as object] });
}

export async function loadHclGrammar(): Promise<Parser> {
  await Parser.init({ locateFile: () => wasmFile("web-tree-sitter", "web-tree-sitter.wasm") });
  const grammar = await Language.load(
    wasmFile("@tree-sitter-grammars/tree-sitter-hcl", "tree-sitter-hcl.wasm"),
  );
  return new Parser().setLanguage(grammar);
}

/** Beside this file in a build, and in its package when the source runs. */
function wasmFile(packageName: string, name: string): string {
  const built = join(__dirname, name);
  return existsSync(built) ? built : require.resolve(`${packageName}/${name}`);
}
