import { spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { STORED_NAME } from "../stored-name.js";

/** Holds the tools and the running sandboxes of all the user's projects. */
export const CACHE = resolve(
  process.env.SANDBOX_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), STORED_NAME),
);
const TOOLS = join(CACHE, "tools");
const DAY_MS = 24 * 3600_000;

/** Terraform's name for each system that conda-forge builds for, by Node's name. */
const PLATFORMS: Readonly<Record<string, string>> = {
  "linux x64": "linux_amd64",
  "linux arm64": "linux_arm64",
  "darwin x64": "darwin_amd64",
  "darwin arm64": "darwin_arm64",
};
const SYSTEM = `${process.platform} ${process.arch}`;
const PLATFORM = PLATFORMS[SYSTEM] ?? "unsupported";

/** The versions that the prebuilt bindings were made from. The last four serve old states. */
export const PROVIDERS = Object.entries({
  "hashicorp/aws": "6.25.0",
  "hashicorp/helm": "3.1.1",
  "hashicorp/kubernetes": "2.38.0",
  "hashicorp/local": "2.6.1",
  "hashicorp/random": "3.7.2",
  "hashicorp/tls": "4.1.0",
  "alekc/kubectl": "2.1.3",
  "hashicorp/cloudinit": "2.3.7",
  "hashicorp/null": "3.2.4",
  "hashicorp/time": "0.13.1",
}).map(([source, version]) => ({ source, version, name: basename(source) }));

/** Each is one conda environment, so that a change to one leaves the others alone. */
const ENVIRONMENTS = {
  terraform: {
    specs: [
      "terraform=1.15.5",
      "opentofu=1.11.5",
      ...PROVIDERS.map(({ name, version }) => `terraform-provider-${name}=${version}`),
    ],
    programs: ["terraform", "tofu"],
  },
  aws: {
    specs: ["python=3.12", "moto=5.1.22", "flask", "flask-cors", "awscli>=2.22.6", "openssl"],
    programs: ["aws", "moto_server", "openssl"],
  },
  kubernetes: {
    specs: ["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "kubernetes-helm=4.2.0", "etcd=3.4.16"],
    programs: ["etcd", "helm", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"],
  },
  linters: { specs: ["shellcheck=0.11.0", "actionlint=1.7.12"], programs: ["actionlint", "shellcheck"] },
} as const;

type EnvironmentName = keyof typeof ENVIRONMENTS;
export type ToolName = (typeof ENVIRONMENTS)[EnvironmentName]["programs"][number];

/** What a sandbox needs. The linters serve only the library's own tests. */
export const SANDBOX_ENVIRONMENTS: readonly EnvironmentName[] = ["terraform", "aws", "kubernetes"];

/** A folder of the cache that is named for its content, so that versions of the library do not disturb each other. */
export function cachedFolder(name: string, content: unknown): string {
  const hash = createHash("sha256")
    .update(JSON.stringify([SYSTEM, content]))
    .digest("hex");
  return join(TOOLS, `${name}-${hash.slice(0, 8)}`);
}

const prefixOf = (name: EnvironmentName): string => cachedFolder(name, ENVIRONMENTS[name].specs);

/** Links to the programs, without the rest of their environments, such as Python. */
export const TOOLS_BIN = cachedFolder("bin", ENVIRONMENTS);

/** The path of one of the sandbox's programs. */
export function tool(name: ToolName): string {
  const path = join(TOOLS_BIN, name);
  if (!existsSync(path)) throw new Error(`${name} is not installed. Run: npm run sandbox -- install`);
  return path;
}

/** conda-forge files every provider under "hashicorp". */
function providerFolder(prefix: string, name: string, version: string): string {
  return join(prefix, "plugins/registry.terraform.io/hashicorp", name, version, PLATFORM);
}

/**
 * Terraform's CLI settings. Providers come only from the two mirrors. With `skipChecksums` they run in
 * place, which needs no `init` and spares hashing 1.2 GB for each command.
 */
export function terraformCliConfig(skipChecksums: boolean, ownMirror: string): string {
  const prefix = prefixOf("terraform");
  const overrides = PROVIDERS.map(
    ({ source, name, version }) =>
      `    "${source}" = ${JSON.stringify(providerFolder(prefix, name, version))}`,
  );
  return [
    "provider_installation {",
    ...(skipChecksums ? ["  dev_overrides {", ...overrides, "  }"] : []),
    ...[join(prefix, "mirror"), ownMirror].map(
      (path) => `  filesystem_mirror { path = ${JSON.stringify(path)} }`,
    ),
    "}",
  ].join("\n");
}

/** Installs whatever is missing. Throws, with the fix, if it cannot. */
export function installTools(names: readonly EnvironmentName[] = [...SANDBOX_ENVIRONMENTS, "linters"]): void {
  for (const [index, name] of names.entries()) {
    const { specs, programs } = ENVIRONMENTS[name];
    installOnce(prefixOf(name), (folder) => {
      const installer = findInstaller();
      console.error(
        `Installing the ${name} tools (${index + 1} of ${names.length}) from conda-forge into ${TOOLS}`,
      );
      createEnvironment(installer, folder, specs);
      if (name === "terraform") linkProviderMirror(folder);
    });
    for (const program of programs) {
      const path = join(TOOLS_BIN, program);
      if (!existsSync(path)) link(join(prefixOf(name), "bin", program), path);
    }
  }
}

/**
 * Fills a folder of its own, and then makes `path` a link to it. So `path` is whole or absent, even if the
 * process is killed or another installs at the same time. A conda environment cannot be renamed instead.
 */
export function installOnce(path: string, fill: (folder: string) => void): void {
  if (existsSync(path)) return;
  mkdirSync(dirname(path), { recursive: true });
  removeAbandonedAttempts(path);
  const folder = `${path}.${randomUUID().slice(0, 8)}`;
  try {
    fill(folder);
    if (!existsSync(path)) link(folder, path);
  } finally {
    if (!existsSync(path) || readlinkSync(path) !== folder) rmSync(folder, { recursive: true, force: true });
  }
}

function removeAbandonedAttempts(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    const attempt = join(dirname(path), name);
    const changed = attempt.startsWith(`${path}.`) && statSync(attempt, { throwIfNoEntry: false })?.mtimeMs;
    if (changed && changed < Date.now() - DAY_MS) rmSync(attempt, { recursive: true, force: true });
  }
}

function findInstaller(): string {
  if (!PLATFORMS[SYSTEM]) {
    throw new Error(
      `The sandbox's tools run on Linux and macOS, on x86-64 and ARM, and this is ${SYSTEM}. ` +
        "Use WSL, a container or a virtual machine.",
    );
  }
  const installer = ["micromamba", "mamba", "conda"].find(
    (name) => spawnSync(name, ["--version"]).status === 0,
  );
  if (installer) return installer;
  throw new Error(
    "The sandbox's tools come from conda-forge, and none of micromamba, mamba and conda is on the PATH. " +
      "Install one of them, and run the command again.",
  );
}

function createEnvironment(installer: string, prefix: string, specs: readonly string[]): void {
  // In a log, the installer's progress bars would be thousands of lines.
  const quiet = process.stderr.isTTY ? [] : ["-q"];
  const args = ["create", "-y", ...quiet, "-p", prefix, "--override-channels", "-c", "conda-forge", ...specs];
  if (spawnSync(installer, args, { stdio: ["ignore", 2, 2] }).status === 0) return;
  throw new Error(
    `${installer} could not install ${specs.join(" ")}. Check that it can reach conda-forge.` +
      (SYSTEM === "linux x64"
        ? ""
        : ` If conda-forge lacks one of these for ${SYSTEM}, use x86-64 Linux in a container or a virtual machine.`),
  );
}

function linkProviderMirror(prefix: string): void {
  for (const provider of PROVIDERS)
    mirrorProvider(join(prefix, "mirror"), provider, provider.version, prefix);
}

/** Offers an installed provider in a mirror under this version. False if the mirror had it already. */
export function mirrorProvider(
  mirror: string,
  { source, name, version }: (typeof PROVIDERS)[number],
  offeredAs: string,
  prefix = prefixOf("terraform"),
): boolean {
  const missing = ["registry.terraform.io", "registry.opentofu.org"]
    .map((registry) => join(mirror, registry, source, offeredAs, PLATFORM))
    .filter((path) => !existsSync(path));
  for (const path of missing) link(providerFolder(prefix, name, version), path);
  return missing.length > 0;
}

/** Makes a symbolic link, which replaces any that is there in one step. */
export function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${randomUUID()}`);
  symlinkSync(target, draft);
  renameSync(draft, path);
}
