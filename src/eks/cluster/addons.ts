import { DataAwsEksAddonVersion } from "@cdktf/provider-aws/lib/data-aws-eks-addon-version/index.js";
import { EksAddon } from "@cdktf/provider-aws/lib/eks-addon/index.js";
import type { Timeouts } from "../../aws/options.js";
import type { AwsSite } from "../../aws/site.js";
import { podsOfChart, UNDESCRIBED_PODS } from "../../scheduling/chart-pods.js";
import { EKS_ADDON_PODS } from "../../scheduling/known-pods.js";
import { within } from "../../terraform/problem.js";
import { checkAtSynth } from "../../terraform/synth/synth.js";
import { AGENT, checkAddon, checkAgainstCluster } from "./addon-checks.js";
import type { EksAddonOptions } from "./addon-options.js";
import type { ICluster } from "./interface.js";
import { clusterState, parentName } from "./registry.js";
import { checkSettings, readConfiguration, trimmed } from "./addon-configuration.js";
import { checkNeeds } from "./addon-needs.js";
import { cniOf } from "./cni.js";
import { need } from "./state.js";

interface AddonRequest {
  /** The add-on's name in addresses. */
  readonly id: readonly string[];
  /** The prop that holds the options. Empty if they are the construct's own props. */
  readonly prop: string;
  readonly options: EksAddonOptions & { readonly name: string };
  readonly defaultTimeouts?: Timeouts;
}

/** A node is not ready without a CNI, and its first pods may need the agent. */
const BEFORE_COMPUTE = ["vpc-cni", AGENT];

export function createAddon(site: AwsSite, cluster: ICluster, request: AddonRequest): EksAddon {
  const { id, prop, options } = request;
  const { name, configurationValues: values } = options;
  const state = clusterState(cluster);
  const resource = site.resource(EksAddon, id, {
    clusterName: parentName(cluster),
    addonName: name,
    addonVersion:
      options.addonVersion ??
      site.data(DataAwsEksAddonVersion, id, {
        addonName: name,
        kubernetesVersion: cluster.kubernetesVersion ?? cluster.clusterVersion,
        mostRecent: options.mostRecent ?? true,
      }).version,
    configurationValues:
      typeof values === "object" ? site.json(["addon", ...id], values) : values && trimmed(values),
    podIdentityAssociation: options.podIdentityAssociation,
    serviceAccountRoleArn: options.serviceAccountRoleArn,
    preserve: options.preserve ?? true,
    resolveConflictsOnCreate: options.resolveConflictsOnCreate ?? "NONE",
    resolveConflictsOnUpdate: options.resolveConflictsOnUpdate ?? "OVERWRITE",
    timeouts: { ...request.defaultTimeouts, ...options.timeouts },
    tags: site.tags(options.tags),
    checks: within(prop, checkAddon(options, state)),
  });
  const beforeCompute = options.beforeCompute ?? BEFORE_COMPUTE.includes(name);
  const data = readConfiguration(values);
  const described = EKS_ADDON_PODS.get(name);
  const pods = podsOfChart(described ?? UNDESCRIBED_PODS, described && "kube-system", data);
  const addon = {
    options,
    resource,
    beforeCompute,
    pods,
    isDescribed: described !== undefined,
    values: data,
  };
  state.addons.set(name, addon);
  if (name === "vpc-cni" && cniOf(state).isOn("ENABLE_POD_ENI")) need(state, "VPC resource controller");
  site.check(within(prop, checkSettings(name, data, options.addonVersion)));
  checkAtSynth(site.scope, () =>
    within(prop, [...checkAgainstCluster(name, addon, state), ...checkNeeds(name, addon, state)]),
  );
  return resource;
}
