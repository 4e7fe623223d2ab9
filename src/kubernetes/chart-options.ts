import { checkObjectName } from "../aws/kubernetes-syntax.js";
import { checkPattern } from "../terraform/props/limits.js";
import { error, propPath, warning, withoutEffect, type Problems } from "../terraform/problem.js";
import { isPlainObject, known } from "../terraform/expressions/tokens.js";

/** A chart's values, or a Kubernetes object: plain data, in which strings, numbers and lists may be tokens. */
export type Values = Readonly<Record<string, unknown>>;

/** A repository's fixed credentials. They are stored in the state. */
export interface RepositoryCredentials {
  /** The user's name. */
  readonly username: string;
  /** The password. @secret */
  readonly password: string;
}

/** A program that changes the rendered manifests. */
export interface PostRenderer {
  /** The program's path. */
  readonly binaryPath: string;
  /** Its arguments. @default none */
  readonly args?: readonly string[];
}

/** How Helm fetches, installs and upgrades a release. None of it is a chart value. */
export interface ReleaseSettings {
  /**
   * How to log in to the repository. "ecr-public" and "ecr" get a fresh token in each run, which only the provider holds.
   * @default "ecr-public" for oci://public.ecr.aws, "ecr" for a private ECR registry, or else "anonymous"
   * @literal
   * @upstream repository_username repository_password
   */
  readonly repositoryLogin?: "ecr-public" | "ecr" | "anonymous" | RepositoryCredentials;
  /** The file of the repository's certificate authority. @default the system's */
  readonly repositoryCaFile?: string;
  /** The file of a client certificate for the repository. @default none */
  readonly repositoryCertFile?: string;
  /** The file of that certificate's key. @default none */
  readonly repositoryKeyFile?: string;
  /** Whether to create the namespace. @default true, except for "default" and "kube-system" */
  readonly createNamespace?: boolean;
  /** The release's description. @default none, or the one that the Terraform module gives an add-on */
  readonly description?: string;
  /**
   * Secret strings by their paths among the values, such as "auth.password" or "env[0].value". Each arrives unchanged.
   * Plans hide them, and the state holds them.
   * @default none
   * @literal
   * @secret
   */
  readonly secretValues?: Readonly<Record<string, string>>;
  /**
   * Secrets in the syntax of `helm --set`, which splits at commas and makes numbers of digits. Prefer `secretValues`.
   * @default none
   * @secret
   */
  readonly setSensitive?: Readonly<Record<string, string>>;
  /**
   * How many revisions Helm keeps.
   * @default 0, which is all
   * @minimum 0
   */
  readonly maxHistory?: number;
  /**
   * How many seconds to wait for each Kubernetes operation.
   * @default 300
   * @minimum 1
   */
  readonly timeout?: number;
  /**
   * Whether to wait until the release's pods are ready and its CRDs are served. Without it, a chart that uses those
   * CRDs in the same apply can come too early.
   * @default true
   */
  readonly wait?: boolean;
  /** Whether to wait for its jobs too. @default false */
  readonly waitForJobs?: boolean;
  /** Whether to undo a failed install or upgrade. @default false */
  readonly atomic?: boolean;
  /** Whether a failed upgrade deletes the objects that it added. @default false */
  readonly cleanupOnFail?: boolean;
  /** Whether to leave out the chart's `crds` folder. @default false */
  readonly skipCrds?: boolean;
  /** Whether an upgrade replaces objects in place of patching them. @default false */
  readonly forceUpdate?: boolean;
  /** Whether an upgrade restarts the pods. @default false */
  readonly recreatePods?: boolean;
  /** Whether to reuse the name of a deleted or failed release, as a retry of a failed first install has to. @default true */
  readonly replace?: boolean;
  /** Whether an upgrade starts from the chart's own values. @default false */
  readonly resetValues?: boolean;
  /** Whether an upgrade starts from the last release's values. @default false */
  readonly reuseValues?: boolean;
  /** Whether to take over objects that exist without Helm's annotations. @default false, or true for an add-on that keeps CRDs */
  readonly takeOwnership?: boolean;
  /** Whether to upgrade a release of this name that Terraform did not install. @default false */
  readonly upgradeInstall?: boolean;
  /** Whether to skip the chart's hooks. @default false */
  readonly disableWebhooks?: boolean;
  /** Whether to skip checking the objects against the cluster's schema. @default false */
  readonly disableOpenapiValidation?: boolean;
  /** Whether to render the notes of subcharts. @default true */
  readonly renderSubchartNotes?: boolean;
  /** Whether to update the chart's dependencies first. @default false */
  readonly dependencyUpdate?: boolean;
  /** Whether to lint the chart at plan. @default false */
  readonly lint?: boolean;
  /** Whether to verify the chart's signature. @default false */
  readonly verify?: boolean;
  /** The file of public keys for `verify`. @default "~/.gnupg/pubring.gpg" */
  readonly keyring?: string;
  /** A program that changes the rendered manifests. @default none */
  readonly postrender?: PostRenderer;
}

/** The settings that `helm_release` takes as they are. */
export const PLAIN_SETTINGS = [
  "repositoryCaFile",
  "repositoryCertFile",
  "repositoryKeyFile",
  "description",
  "maxHistory",
  "timeout",
  "wait",
  "waitForJobs",
  "atomic",
  "cleanupOnFail",
  "skipCrds",
  "forceUpdate",
  "recreatePods",
  "replace",
  "resetValues",
  "reuseValues",
  "takeOwnership",
  "upgradeInstall",
  "disableWebhooks",
  "disableOpenapiValidation",
  "renderSubchartNotes",
  "dependencyUpdate",
  "lint",
  "verify",
  "keyring",
  "postrender",
] as const satisfies readonly (keyof ReleaseSettings)[];

const SETTINGS = [
  ...PLAIN_SETTINGS,
  "repositoryLogin",
  "createNamespace",
  "secretValues",
  "setSensitive",
] as const;

/** What to install: all that Argo CD or Flux needs to know of a chart. */
export interface ChartDescription {
  /** The release's name. */
  readonly name: string;
  /** The release's namespace. */
  readonly namespace: string;
  /** The repository's URL. A local chart has none. */
  readonly repository?: string;
  /** The chart's name. */
  readonly chart: string;
  /** The chart's version. */
  readonly version?: string;
  /** The values. */
  readonly values: Values;
}

/** Merges as Helm merges values files: maps by key, and anything else is replaced. Null stays, for Helm to remove a key. */
export function mergeValues(...layers: (Values | undefined)[]): Values {
  const merged = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    const below = merged.get(key);
    if (isPlainObject(value)) merged.set(key, mergeValues(isPlainObject(below) ? below : undefined, value));
    else if (value !== undefined) merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

export function* checkChart({ name, repository, values }: ChartDescription): Problems {
  yield* checkObjectName("name", name, 53);
  const urlRule =
    "Start it with https:// or oci://. For a local chart, give its path as chart, and no repository.";
  yield* checkPattern("repository", known(repository), /^[a-z][a-z0-9+]*:\/\/\S+$/, urlRule);
  for (const key of Object.keys(values)) {
    // One-word names such as "timeout" are real values of many charts.
    const setting = SETTINGS.find(
      (each) => /[A-Z]/.test(each) && each.toLowerCase() === key.replace(/[_-]/g, "").toLowerCase(),
    );
    if (setting === undefined || (key === setting && setting !== "maxHistory")) continue;
    const cause = "is a setting of the release, which a chart ignores among its values.";
    yield warning("release-setting-as-value", propPath("values", key), cause, `Set the prop ${setting}.`);
  }
}

export function* checkSettings(settings: ReleaseSettings): Problems {
  if (settings.wait === false && settings.atomic)
    yield error("wait", "is false, but atomic always waits.", "Remove one of them.");
  if (settings.wait === false && settings.waitForJobs)
    yield error("waitForJobs", "has no effect while wait is false.", "Remove one of them.");
  if (settings.resetValues && settings.reuseValues)
    yield error("reuseValues", "has no effect beside resetValues.", "Remove one of them.");
  if (!settings.verify)
    yield* withoutEffect(settings, ["keyring"], "without verify", "Set verify, or remove it.");
  if ((settings.repositoryCertFile === undefined) !== (settings.repositoryKeyFile === undefined))
    yield error("repositoryCertFile", "and repositoryKeyFile work only together.", "Give both or neither.");
}

/** In GitOps mode Terraform installs nothing, so no release setting can take effect. */
export function checkNoSettings(settings: ReleaseSettings): Problems {
  return withoutEffect(settings, SETTINGS, "with gitOps", "Set it in Argo CD or Flux, or remove gitOps.");
}
