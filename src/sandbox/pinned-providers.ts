// Prebuilt bindings pin their provider to one version, and conda-forge has only some versions.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { foldersAbove } from "./environment.js";
import { mirrorProvider, PROVIDERS } from "./tools.js";

interface BindingsManifest {
  readonly cdktf?: { readonly provider?: { readonly version?: string } };
}

function pinnedVersion(project: string, provider: string): string | undefined {
  const file = foldersAbove(project)
    .map((folder) => join(folder, `node_modules/@cdktf/provider-${provider}/package.json`))
    .find((path) => existsSync(path));
  return file && (JSON.parse(readFileSync(file, "utf8")) as BindingsManifest).cdktf?.provider?.version;
}

/** Lets the sandbox's providers stand in for the versions that a project's bindings pin, and says so once. */
export function mirrorPinnedProviders(project: string, mirror: string): void {
  for (const provider of PROVIDERS) {
    const { source, name, version } = provider;
    const pinned = pinnedVersion(project, name) ?? version;
    if (pinned !== version && mirrorProvider(mirror, provider, pinned))
      console.error(`Your bindings ask for ${source} ${pinned}. The sandbox runs ${version} in its place.`);
  }
}
