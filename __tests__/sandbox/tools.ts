import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const PROJECT_ROOT = resolve(__dirname, "../..");
export const SANDBOX_HOME = join(PROJECT_ROOT, ".sandbox");
const TOOLS = join(SANDBOX_HOME, "tools");
export const TOOLS_BIN = join(TOOLS, "bin");

/** The versions that the prebuilt bindings were made from. The last three serve old states. */
const PROVIDERS = {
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
};

const providers = Object.entries(PROVIDERS).map(([source, version]) => {
  const name = source.replace(/.*\//, "");
  // conda-forge files every provider under "hashicorp".
  const folder = join(
    TOOLS,
    "terraform/plugins/registry.terraform.io/hashicorp",
    name,
    version,
    "linux_amd64",
  );
  return { source, version, folder, spec: `terraform-provider-${name}=${version}` };
});

/** Each is one conda environment, so that a change to one leaves the others alone. */
const ENVIRONMENTS = {
  terraform: {
    specs: ["terraform=1.15.5", "opentofu=1.11.5", ...providers.map(({ spec }) => spec)],
    programs: ["terraform", "tofu"],
  },
  aws: {
    specs: ["python=3.12", "moto=5.1.22", "flask", "flask-cors", "awscli>=2.22.6", "openssl"],
    programs: ["aws", "moto_server", "openssl"],
  },
  kubernetes: {
    specs: ["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "kubernetes-helm=4.2.0", "etcd=3.4.16"],
    programs: ["etcd", "helm", "kube-apiserver", "kube-controller-manager", "kubectl"],
  },
  linters: { specs: ["shellcheck=0.11.0", "actionlint=1.7.12"], programs: ["actionlint", "shellcheck"] },
} as const;

export type ToolName = (typeof ENVIRONMENTS)[keyof typeof ENVIRONMENTS]["programs"][number];

/** The path of one of the sandbox's programs. */
export function tool(name: ToolName): string {
  const path = join(TOOLS_BIN, name);
  if (!existsSync(path)) throw new Error(`${name} is not installed. Run: npm run sandbox -- install`);
  return path;
}

/**
 * Terraform's CLI settings. Providers come only from the mirror. With `skipChecksums` they run in
 * place, which needs no `init` and spares hashing 1.2 GB for each command.
 */
export function terraformCliConfig(skipChecksums: boolean): string {
  const overrides = providers.map(({ source, folder }) => `    "${source}" = ${JSON.stringify(folder)}`);
  return [
    "provider_installation {",
    ...(skipChecksums ? ["  dev_overrides {", ...overrides, "  }"] : []),
    `  filesystem_mirror { path = ${JSON.stringify(join(TOOLS, "mirror"))} }`,
    "}",
  ].join("\n");
}

/** Installs whatever is missing or stale. Throws, with the way out, if it cannot. */
export function installTools(): void {
  for (const [name, { specs, programs }] of Object.entries(ENVIRONMENTS)) {
    const prefix = join(TOOLS, name);
    const stamp = join(prefix, "installed.json");
    // A conda environment holds its own path, so a checkout that has moved needs a new one.
    const wanted = JSON.stringify({ prefix, specs });
    if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) continue;
    createEnvironment(prefix, specs);
    for (const program of programs) link(join(prefix, "bin", program), join(TOOLS_BIN, program));
    if (name === "terraform") linkProviderMirror();
    writeFileSync(stamp, wanted);
  }
}

function createEnvironment(prefix: string, specs: readonly string[]): void {
  if (process.platform !== "linux" || process.arch !== "x64") {
    throw new Error(
      "The sandbox's tools run on x86-64 Linux only. Use WSL, a container or a virtual machine.",
    );
  }
  const installer = ["micromamba", "mamba", "conda"].find(
    (name) => spawnSync(name, ["--version"]).status === 0,
  );
  if (!installer) {
    throw new Error(
      "The sandbox's tools come from conda-forge, and none of micromamba, mamba and conda is on the PATH. " +
        "Install one of them, then run: npm run sandbox -- install",
    );
  }
  console.error(`Installing ${prefix} from conda-forge with ${installer}`);
  rmSync(prefix, { recursive: true, force: true });
  mkdirSync(TOOLS, { recursive: true });
  const args = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", ...specs];
  if (spawnSync(installer, args, { stdio: ["ignore", 2, 2] }).status !== 0) {
    throw new Error(
      `${installer} could not install ${specs.join(" ")}. ` +
        "Check that it can reach conda-forge, then run: npm run sandbox -- install",
    );
  }
}

function linkProviderMirror(): void {
  for (const registry of ["registry.terraform.io", "registry.opentofu.org"]) {
    for (const { source, version, folder } of providers) {
      link(folder, join(TOOLS, "mirror", registry, source, version, "linux_amd64"));
    }
  }
}

/** Makes a symbolic link, in place of any that is there. */
export function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(target, path);
}
