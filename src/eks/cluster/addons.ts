import { DataAwsEksAddonVersion } from "@cdktf/provider-aws/lib/data-aws-eks-addon-version/index.js";
import { EksAddon } from "@cdktf/provider-aws/lib/eks-addon/index.js";
import { TerraformStack, type TerraformResource } from "cdktf";
import type { Timeouts } from "../../aws/options.js";
import type { AwsSite } from "../../aws/site.js";
import type { Tags } from "../../aws/tags.js";
import { addressOf } from "../../terraform/address.js";
import { orderAtSynth } from "../../terraform/synth/ordering.js";
import { checkAtSynth } from "../../terraform/synth/synth.js";
import { AGENT, checkAddons, checkAgainstCompute } from "./addon-checks.js";
import type { ICluster } from "./interface.js";
import { partsOf } from "./parts.js";
import type { EksClusterProps } from "./props.js";

/** An add-on that EKS installs and manages. */
export interface EksAddonOptions {
  /**
   * The add-on's name.
   * @default the key
   * @literal
   */
  readonly name?: string;
  /** Whether nodes wait for it. Otherwise it waits for them. @default true for vpc-cni and eks-pod-identity-agent */
  readonly beforeCompute?: boolean;
  /** Its version, such as "v1.19.2-eksbuild.1". @default looked up at each plan */
  readonly addonVersion?: string;
  /** Whether that lookup takes the newest version, or EKS's default one. @default true */
  readonly mostRecent?: boolean;
  /** Its settings: an object, or JSON or YAML text. @default none */
  readonly configurationValues?: Readonly<Record<string, unknown>> | string;
  /** Roles for its service accounts, by Pod Identity. @default none */
  readonly podIdentityAssociation?: readonly {
    /** The role. */
    readonly roleArn: string;
    /** The add-on's service account. */
    readonly serviceAccount: string;
  }[];
  /** The role of its service account, by IRSA. @default none */
  readonly serviceAccountRoleArn?: string;
  /** Whether its objects stay in the cluster when the add-on is removed. @default true */
  readonly preserve?: boolean;
  /** What to do about objects that are there before it. @default "NONE" */
  readonly resolveConflictsOnCreate?: "NONE" | "OVERWRITE";
  /** What to do about changes made in the cluster. @default "OVERWRITE" */
  readonly resolveConflictsOnUpdate?: "NONE" | "OVERWRITE" | "PRESERVE";
  /** How long to wait for it. @default the cluster's `addonsTimeouts` */
  readonly timeouts?: Timeouts;
  /** Tags, over the cluster's. @default none */
  readonly tags?: Tags;
}

/** A node is not ready without a CNI, and its first pods may need the agent. */
const BEFORE_COMPUTE = ["vpc-cni", AGENT];

export function createAddons(
  site: AwsSite,
  props: EksClusterProps,
  cluster: ICluster,
  clusterName: string,
): Record<string, EksAddon> {
  const parts = partsOf(cluster);
  site.check(checkAddons(props));
  checkAtSynth(cluster, () => checkAgainstCompute(props, cluster));
  const created = Object.entries(props.addons ?? {}).map(([key, options]) => {
    const { name = key, configurationValues: values } = options;
    const addon = site.resource(EksAddon, key, {
      clusterName,
      addonName: name,
      addonVersion:
        options.addonVersion ??
        site.data(DataAwsEksAddonVersion, key, {
          addonName: name,
          kubernetesVersion: props.kubernetesVersion ?? cluster.clusterVersion,
          mostRecent: options.mostRecent ?? true,
        }).version,
      configurationValues: typeof values === "object" ? site.json(["addon", key], values) : values,
      podIdentityAssociation: options.podIdentityAssociation,
      serviceAccountRoleArn: options.serviceAccountRoleArn,
      preserve: options.preserve ?? true,
      resolveConflictsOnCreate: options.resolveConflictsOnCreate ?? "NONE",
      resolveConflictsOnUpdate: options.resolveConflictsOnUpdate ?? "OVERWRITE",
      timeouts: { ...props.addonsTimeouts, ...options.timeouts },
      tags: site.tags(options.tags),
    });
    parts.addons.set(name, addon);
    if (options.beforeCompute ?? BEFORE_COMPUTE.includes(name)) parts.beforeCompute.push(addon);
    else orderAtSynth(addon, () => computeBefore(addon, cluster));
    return [key, addon];
  });
  return Object.fromEntries(created);
}

/** Leaves out compute in later stacks, and compute that was told to wait for the add-on. */
function computeBefore(addon: EksAddon, cluster: ICluster): TerraformResource[] {
  const stack = TerraformStack.of(addon);
  const address = addressOf(addon) ?? "";
  const resources = partsOf(cluster).compute.flatMap((compute) => compute.resources);
  return resources.filter(
    (resource) => TerraformStack.of(resource) === stack && !resource.dependsOn?.includes(address),
  );
}
