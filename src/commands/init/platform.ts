import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type { S3BackendSettings } from "./templates.js";

export const PLATFORM = "platform";

/** The files of the package's `stacks/platform`, which is a project's own code, by their paths in it. */
export function platformFiles(root: string, backend?: S3BackendSettings): Record<string, string> {
  const folder = join(root, "stacks", PLATFORM);
  const files: Record<string, string> = Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => statSync(join(folder, path)).isFile())
      .sort()
      .map((path) => [path.replaceAll(sep, "/"), readFileSync(join(folder, path), "utf8")]),
  );
  if (!backend) return files;
  const bucket = `{\n  bucket: "${backend.bucket}",\n  region: "${backend.region}",\n};`;
  return {
    ...files,
    "settings.ts": (files["settings.ts"] ?? "").replace(/(?<=stateBucket.* = )undefined;/, bucket),
  };
}
