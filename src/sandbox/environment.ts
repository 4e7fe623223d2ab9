import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { CACHE, TOOLS_BIN, terraformCliConfig } from "./tools.js";

const DEFAULT_ACCOUNT = "123456789012";

/** Whatever could carry the user's real credentials, clusters or state into the sandbox. */
const NOT_INHERITED =
  /^(AWS_|KUBE|HELM_|DOCKER_|XDG_|SSL_CERT_|CDKT[FN]_|TF_(?!VAR_|LOG)|TERRAFORM_|(HTTPS?|ALL|NO)_PROXY$)/i;

interface EnvironmentOptions {
  /** Holds the sandbox's files. */
  readonly directory: string;
  readonly url: string;
  /** The folder whose npm packages give programs, such as cdktf. */
  readonly project: string;
  /** Runs the providers in place, with no `terraform init`. */
  readonly skipChecksums?: boolean;
}

/** The folder itself, and each one up to the root. */
export function foldersAbove(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersAbove(dirname(folder))];
}

/** The provider mirror of one sandbox, beside the one that all share. */
export function ownMirror(directory: string): string {
  return join(directory, "mirror");
}

/** The variables that lead every tool to the sandbox. */
export function sandboxEnvironment(options: EnvironmentOptions): Record<string, string> {
  const { directory, url, project, skipChecksums = false } = options;
  const npmPrograms = foldersAbove(project).map((folder) => join(folder, "node_modules/.bin"));
  const home = join(directory, "home");
  const cliConfig = join(directory, skipChecksums ? "in-place.tfrc" : "mirror.tfrc");
  for (const folder of [home, ownMirror(directory)]) mkdirSync(folder, { recursive: true });
  writeFileSync(cliConfig, terraformCliConfig(skipChecksums, ownMirror(directory)));
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  return {
    ...Object.fromEntries(inherited),
    PATH: [TOOLS_BIN, ...npmPrograms, process.env.PATH].join(delimiter),
    HOME: home,
    SANDBOX_CACHE: CACHE,
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: "127.0.0.1,localhost",
    http_proxy: url,
    https_proxy: url,
    no_proxy: "127.0.0.1,localhost",
    SSL_CERT_FILE: join(directory, "pki/ca.crt"),
    AWS_ENDPOINT_URL: url,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_REGION: "eu-west-1",
    AWS_PAGER: "",
    TF_CLI_CONFIG_FILE: cliConfig,
    TF_IN_AUTOMATION: "1",
    CHECKPOINT_DISABLE: "1",
    DISABLE_VERSION_CHECK: "1",
    // Locking asks the public registry for checksums.
    CDKTF_SKIP_PROVIDER_LOCK: "true",
    npm_config_update_notifier: "false",
    // Loading the AWS provider's schema is mostly garbage collection.
    GOGC: "400",
    GOMEMLIMIT: "1500MiB",
  };
}

interface Caller {
  /** @default "123456789012" */
  readonly account?: string;
  /** The role that the caller has assumed. It need not exist. @default the user "moto" */
  readonly role?: string;
}

/** An access key is the caller written out, so the server needs no table of keys. */
export function accessKeyOf({ account = DEFAULT_ACCOUNT, role = "" }: Caller): string {
  return `SANDBOX${account}${Buffer.from(role).toString("hex")}`;
}

export function callerOf(accessKey: string): Required<Caller> {
  const [, account = DEFAULT_ACCOUNT, role = ""] = /^SANDBOX(\d{12})(\w*)$/.exec(accessKey) ?? [];
  return { account, role: Buffer.from(role, "hex").toString() };
}
