// Runs `npm ci` when node_modules is missing or does not match the lock file. It needs only Node.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const root = new URL("../", import.meta.url);

/** @type {(path: string) => Record<string, { version?: string, optional?: boolean }>} */
function packagesOf(path) {
  const file = new URL(path, root);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

// npm writes this file last, so an install that was cut short has none.
const installed = packagesOf("node_modules/.package-lock.json");
const isStale = Object.entries(packagesOf("package-lock.json")).some(
  ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
);

if (isStale) {
  console.log("Installing the dependencies with npm ci");
  const { status } = spawnSync("npm ci --include=dev --no-audit --no-fund", {
    cwd: root,
    shell: true,
    stdio: "inherit",
  });
  process.exit(status ?? 1);
}
