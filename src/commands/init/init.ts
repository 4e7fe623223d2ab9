import { basename, resolve } from "node:path";
import { librarySource, readManifest } from "./library.js";
import { PLATFORM, platformFiles } from "./platform.js";
import { readyStacks } from "./stacks.js";
import { projectFiles, stackFiles, type S3BackendSettings } from "./templates.js";
import { writeAll } from "./write.js";

interface InitRequest {
  /** The folder of this package. */
  readonly root: string;
  readonly stack: string | undefined;
  readonly directory: string;
  readonly library?: string;
  readonly backend?: Partial<S3BackendSettings>;
}

/** What `init` can write. */
export function stackNames(root: string): string[] {
  return [...readyStacks(root).map(({ name }) => name), PLATFORM].sort();
}

/** Writes a project around a ready stack, and gives its files' paths. Throws a plain `Error` for bad input. */
export function initProject(request: InitRequest): string[] {
  const stack = readyStacks(request.root).find(({ name }) => name === request.stack);
  if (!stack && request.stack !== PLATFORM) {
    const cause =
      request.stack === undefined ? "Name a stack" : `There is no stack ${JSON.stringify(request.stack)}`;
    throw new Error(`${cause}. The stacks are: ${stackNames(request.root).join(", ")}.`);
  }
  const backend = checkedBackend(request.backend ?? {});
  const directory = resolve(request.directory);
  const library = readManifest(request.root);
  const source = librarySource(request.library ?? request.root, library.name);
  const name = packageName(basename(directory), library.name) ?? stack?.name ?? PLATFORM;
  const files = {
    ...projectFiles({ name, library, librarySpec: source.spec }),
    ...(stack ? stackFiles({ name, stack, backend }) : platformFiles(request.root, backend)),
    ...source.files,
  };
  writeAll(directory, files);
  return Object.keys(files);
}

function checkedBackend({ bucket, region }: Partial<S3BackendSettings>): S3BackendSettings | undefined {
  if (bucket === undefined && region === undefined) return undefined;
  if (bucket === undefined || region === undefined) {
    throw new Error("An S3 backend needs both --backend-bucket and --backend-region.");
  }
  if (!/^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/.test(bucket)) {
    throw new Error(
      `--backend-bucket ${JSON.stringify(bucket)} is not a bucket's name: 3 to 63 lowercase letters, digits, dots and hyphens, with no s3://.`,
    );
  }
  if (!/^[a-z]+(-[a-z]+)+-\d+$/.test(region)) {
    throw new Error(`--backend-region ${JSON.stringify(region)} is not a region such as eu-west-1.`);
  }
  return { bucket, region };
}

/** The folder's name as npm allows it. A package cannot depend on one of its own name. */
export function packageName(folder: string, library: string): string | undefined {
  const name = (folder.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
  return name === "" || name === library ? undefined : name;
}
