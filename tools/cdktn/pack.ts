// Makes the package for cdktn from the same build as the package for CDKTF.
import { isUtf8 } from "node:buffer";
import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { MANIFEST } from "../build-into.js";
import { PROJECT_ROOT } from "../root.js";
import { CDKTN_NAME, CDKTN_NODE, CDKTN_PEERS, forCdktn } from "./rename.js";
import { SANDBOX_AWS_PROVIDER, SHIPPED_PROVIDERS } from "./rename.js";

/** What these hold reaches AWS. A word changed in RKE2's scripts would change every node's user data. */
const NOT_RENAMED = ["stored-name.js", "stored-name.d.ts", "script-files.js"];

const VERSION_CHANGES: [RegExp, string][] = [
  [/(?<=engines: \{\s*node: ">=)[\d.]+/, CDKTN_NODE],
  [/(?<="hashicorp\/aws": ")\d[\d.]+/, SANDBOX_AWS_PROVIDER],
];

const README = `# ${CDKTN_NAME}

This is ${MANIFEST.name}, built for cdktn: ${MANIFEST.description.split(": ")[1]}.
The manual in [docs](docs) uses CDKTF's names, and [one page](docs/cdktn.md) says what differs.

The folder \`providers\` holds HashiCorp's provider bindings, with their imports changed, under the MPL 2.0.
`;

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => join(folder, path))
    .filter((path) => statSync(path).isFile());
}

/** Rewrites each text file in these folders, and gives the new texts. */
function rewrite(folders: string[], change: (text: string) => string): string[] {
  return folders.flatMap(filesIn).flatMap((path) => {
    const bytes = readFileSync(path);
    if (NOT_RENAMED.includes(basename(path)) || !isUtf8(bytes)) return [];
    const text = change(bytes.toString());
    writeFileSync(path, text);
    return [text];
  });
}

function renameLibrary(library: string): string[] {
  const unused = new Set(VERSION_CHANGES);
  const texts = rewrite([join(library, "dist"), join(library, "stacks")], (original) => {
    const changes = VERSION_CHANGES.filter(([pattern]) => pattern.test(original));
    for (const change of changes) unused.delete(change);
    return changes.reduce((text, [pattern, version]) => text.replace(pattern, version), forCdktn(original));
  });
  for (const [pattern] of unused) throw new Error(`Nothing in the build matches ${pattern} any more.`);
  return texts;
}

function shipProviders(library: string, code: string): void {
  for (const [name, extent] of Object.entries(SHIPPED_PROVIDERS)) {
    const from = join(PROJECT_ROOT, "node_modules/@cdktf", `provider-${name}`);
    const imported = code.match(new RegExp(`(?<=/providers/${name}/)lib/[\\w-]+(?=/)`, "g")) ?? [];
    for (const path of new Set(["LICENSE", ...(extent === "whole" ? ["lib"] : imported)]))
      cpSync(join(from, path), join(library, "providers", name, path), { recursive: true });
  }
  // The source maps are most of each file, and would no longer fit it.
  rewrite([join(library, "providers")], (text) => forCdktn(text.replace(/^\/\/# sourceMappingURL=.*/m, "")));
}

function manifest(): object {
  const { scripts, devDependencies, peerDependencies, ...same } = MANIFEST;
  const renamed = JSON.parse(forCdktn(JSON.stringify(same)));
  const others = (versions: object): object =>
    Object.fromEntries(Object.entries(versions).filter(([name]) => !name.includes("cdktf")));
  const ranges = Object.entries(CDKTN_PEERS).map(([name, version]) => [name, `^${version}`]);
  return {
    ...renamed,
    description: renamed.description.replace("CDK for Terraform", "CDK Terrain"),
    files: [...renamed.files, "providers"],
    exports: { ...renamed.exports, "./providers/*": "./providers/*" },
    peerDependencies: { ...Object.fromEntries(ranges), ...others(peerDependencies) },
    // `init` gives a new project these versions.
    devDependencies: { ...others(devDependencies), ...CDKTN_PEERS, "cdktn-cli": CDKTN_PEERS.cdktn },
  };
}

/** Writes the tarball into the folder, and gives its path. */
export function packCdktn(destination: string): string {
  mkdirSync(destination, { recursive: true });
  const library = mkdtempSync(join(tmpdir(), `${CDKTN_NAME}-`));
  try {
    execFileSync(process.execPath, [join(PROJECT_ROOT, "tools/build.mjs"), library], { stdio: "inherit" });
    for (const entry of ["stacks", "docs", "LICENSE"])
      cpSync(join(PROJECT_ROOT, entry), join(library, entry), { recursive: true });
    shipProviders(library, renameLibrary(library).join("\n"));
    writeFileSync(join(library, "README.md"), README);
    writeFileSync(join(library, "package.json"), `${JSON.stringify(manifest(), undefined, 2)}\n`);
    // Through a shell, since npm is a batch file on Windows.
    execSync("npm pack --offline --loglevel=error --pack-destination=.", { cwd: library });
    const tarball = `${CDKTN_NAME}-${MANIFEST.version}.tgz`;
    cpSync(join(library, tarball), join(destination, tarball));
    return join(destination, tarball);
  } finally {
    rmSync(library, { recursive: true, force: true });
  }
}
