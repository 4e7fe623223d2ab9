import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** The parts of this package's package.json that a new project needs. */
export interface LibraryManifest {
  readonly name: string;
  readonly version: string;
  readonly main: string;
  readonly files: readonly string[];
  readonly peerDependencies: Readonly<Record<string, string>>;
  readonly devDependencies: Readonly<Record<string, string>>;
}

/** How a project gets the library: an npm spec, and the tarball to keep in the project if the spec names one. */
interface LibrarySource {
  readonly spec: string;
  readonly files: Readonly<Record<string, Buffer>>;
}

export function readManifest(root: string): LibraryManifest {
  return JSON.parse(readFileSync(join(root, "package.json"), "utf8")) as LibraryManifest;
}

/**
 * A folder or a tarball on this machine becomes a tarball inside the project. That installs in CI too, and,
 * unlike a link to a folder, loads no second copy of cdktf. Any other spec is npm's to resolve.
 */
export function librarySource(chosen: string, name: string): LibrarySource {
  const path = resolve(chosen.replace(/^file:/, ""));
  if (!existsSync(path)) {
    const isPath = /^(file:|[./\\]|[a-z]:\\)/i.test(chosen) || /^[^:]*\.tgz$/.test(chosen);
    if (isPath) throw new Error(`--library: ${path} does not exist.`);
    return { spec: chosen, files: {} };
  }
  const tarball = statSync(path).isDirectory() ? pack(path, name) : readFileSync(path);
  if (tarball.subarray(0, 2).toString("hex") !== "1f8b") {
    throw new Error(`--library: ${path} is not a tarball. Make one with npm pack.`);
  }
  const file = `vendor/${name}.tgz`;
  return { spec: `file:${file}`, files: { [file]: tarball } };
}

/** Packs a copy that has no scripts: an installed package lacks the tools that they run. */
function pack(root: string, name: string): Buffer {
  const manifest = existsSync(join(root, "package.json")) ? readManifest(root) : undefined;
  if (manifest?.name !== name) throw new Error(`--library: ${root} is not a copy of ${name}.`);
  if (!existsSync(join(root, manifest.main))) {
    throw new Error(`${root} is not built. Run npm run build there, or give --library.`);
  }
  const copy = mkdtempSync(join(tmpdir(), `${name}-`));
  try {
    const tops = manifest.files.flatMap((pattern) => /^[\w.-]+/.exec(pattern)?.[0] ?? []);
    for (const entry of new Set([...tops, "README.md", "LICENSE", "NOTICE"])) {
      if (existsSync(join(root, entry))) cpSync(join(root, entry), join(copy, entry), { recursive: true });
    }
    writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }, undefined, 2));
    // Through a shell, since npm is a batch file on Windows.
    const npm = spawnSync("npm pack --offline --loglevel=error", {
      cwd: copy,
      shell: true,
      encoding: "utf8",
    });
    const tarball = join(copy, `${name}-${manifest.version}.tgz`);
    if (!existsSync(tarball)) throw new Error(`npm pack failed, so give --library.\n${npm.stderr}`);
    return readFileSync(tarball);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
