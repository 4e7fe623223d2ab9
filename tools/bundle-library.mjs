// Node spends more time finding and opening the library's 350 files than running them. So the main entry ships as one
// file for each folder, and each of those loads on first use.
import { isAbsolute, join, relative, sep } from "node:path";
import { rolldown } from "rolldown";

export const ENTRY = "src/index.ts";

/** Each of these ships as a file of its own: a program needs few of them, or the package for cdktn leaves it as it is. */
const ALONE = /^(\.gen\/|src\/(addons\/catalog\/|versions\/|stored-name|rke2\/script-files))/;

/** @param {string} source A path from the project's root. */
function bundleOf(source) {
  const path = source.replace(/\.ts$/, "");
  const name = ALONE.test(path) ? path : /^src\/(commands\/)?[^/]+/.exec(path)?.[0];
  return source === ENTRY || name === undefined ? null : `library/${name.replace(/^(src|\.gen)\//, "")}`;
}

/**
 * Gives the main entry and its bundles as ES modules, each with its path in dist/.
 * @param {string} root
 * @param {(file: string) => string} readSource
 */
export async function bundleLibrary(root, readSource) {
  const build = await rolldown({
    cwd: root,
    input: { "src/index": join(root, ENTRY) },
    platform: "node",
    external: (id) => !id.startsWith(".") && !isAbsolute(id),
    plugins: [{ name: "sources", load: { filter: { id: /\.ts$/ }, handler: readSource } }],
    treeshake: { moduleSideEffects: false },
    preserveEntrySignatures: "allow-extension",
    optimization: { inlineConst: false },
    checks: { pluginTimings: false },
  });
  /** @param {string} file */
  const name = (file) => bundleOf(relative(root, file).replaceAll(sep, "/"));
  const { output } = await build.generate({
    chunkFileNames: "[name].js",
    codeSplitting: { includeDependenciesRecursively: false, groups: [{ name, debugName: "folders" }] },
    comments: false,
    minifyInternalExports: false,
    polyfillRequire: false,
  });
  return output.filter((file) => file.type === "chunk");
}
