import type { InstanceType } from "../../../versions/instance-types.js";
import { type Scope, xmlValues } from "../aws/call.js";
import type { Cluster } from "../aws/eks-cluster.js";
import type { NodeGroup } from "../aws/eks-types.js";
import type { Moto } from "../aws/moto.js";
import type { Labels } from "../kubernetes/objects.js";
import type { Group } from "./groups.js";
import { resourcesOf, slotsWithPrefixes, typeNamed } from "./instance-types.js";
import { hostNameOf, instanceLabels } from "./node.js";
import { type KubeletSettings, kubeletSettingsOf } from "./user-data.js";

const EFFECTS = {
  NO_SCHEDULE: "NoSchedule",
  NO_EXECUTE: "NoExecute",
  PREFER_NO_SCHEDULE: "PreferNoSchedule",
};

/** A bigger group gets this many nodes. */
const MAX_NODES = 100;

interface LaunchTemplate extends KubeletSettings {
  readonly type?: string;
  readonly profile?: string;
  readonly isWindows: boolean;
}

interface Instances {
  /** Changes when the instances are replaced. */
  readonly identity: unknown[];
  readonly count: number;
  readonly type: InstanceType;
  readonly subnets: string[];
  readonly isWindows: boolean;
  readonly labels: Labels;
}

/** Reads from AWS which instances a cluster has. */
export class Compute {
  /** The instances that Karpenter has launched and not terminated, as lines of the leftovers. */
  readonly launched = new Set<string>();
  private readonly zones = new Map<string, string | undefined>();
  private readonly templates = new Map<string, LaunchTemplate>();
  private readonly autoScalingGroups = new Map<string, { scope: Scope; xml: string }>();

  constructor(private readonly moto: Moto) {}

  /** Reads an Auto Scaling group that may have changed. */
  async refresh(scope: Scope, name: string): Promise<void> {
    const query = { Action: "DescribeAutoScalingGroups", "AutoScalingGroupNames.member.1": name };
    const xml = await this.moto.query("autoscaling", scope, query);
    this.autoScalingGroups.set(`${scope.account} ${scope.region} ${name}`, { scope, xml });
  }

  async groupsOf(cluster: Cluster): Promise<Group[]> {
    const { account, region } = cluster.scope;
    const selfManaged = [...this.autoScalingGroups.values()].filter(
      ({ scope, xml }) =>
        scope.account === account &&
        scope.region === region &&
        xmlValues(xml, "Key").includes(`kubernetes.io/cluster/${cluster.description.name}`),
    );
    return Promise.all([
      ...[...cluster.children("node-groups").values()].map((group) => this.managed(cluster, group)),
      ...selfManaged.map(({ xml }) => this.selfManaged(cluster, xml)),
    ]);
  }

  /** With no subnets, the cluster's. Subnets that do not exist are taken to be in one zone each. */
  async zonesOf(cluster: Cluster, subnets: readonly string[] = []): Promise<string[]> {
    const { scope, description } = cluster;
    const zones = new Set<string>();
    for (const [index, id] of (subnets.length > 0
      ? subnets
      : description.resourcesVpcConfig.subnetIds
    ).entries()) {
      if (!this.zones.has(id)) {
        const xml = await this.moto.query("ec2", scope, { Action: "DescribeSubnets", "SubnetId.1": id });
        this.zones.set(id, xmlValues(xml, "availabilityZone")[0]);
      }
      zones.add(this.zones.get(id) ?? `${scope.region}${"abc"[index % 3]}`);
    }
    return [...zones].sort();
  }

  /** Nothing, for a profile that does not exist in the sandbox. */
  async roleOf(scope: Scope, InstanceProfileName: string): Promise<string | undefined> {
    const xml = await this.moto.query("iam", scope, { Action: "GetInstanceProfile", InstanceProfileName });
    return xmlValues(xml, "RoleName")[0];
  }

  private async managed(cluster: Cluster, group: NodeGroup): Promise<Group> {
    const { nodegroupName, launchTemplate, amiType = "", version = "" } = group;
    const template = await this.launchTemplate(cluster.scope, launchTemplate);
    const type = typeNamed(group.instanceTypes?.[0] ?? template.type ?? "t3.medium");
    const taints = (group.taints ?? []).map((taint) => ({ ...taint, effect: EFFECTS[taint.effect] }));
    const nodes = await this.nodesOf(cluster, {
      identity: [nodegroupName, version, group.releaseVersion, launchTemplate],
      count: group.scalingConfig?.desiredSize ?? 2,
      type,
      subnets: group.subnets ?? [],
      isWindows: amiType.startsWith("WINDOWS"),
      labels: {
        "eks.amazonaws.com/nodegroup": nodegroupName,
        "eks.amazonaws.com/capacityType": group.capacityType ?? "ON_DEMAND",
        ...template.labels,
        ...group.labels,
      },
    });
    const others = template.taints.filter((one) => !taints.some(({ key }) => key === one.key));
    const ceiling = type.vcpus < 30 ? 110 : 250;
    const pods =
      template.maxPods ?? Math.min(usesPrefixes(cluster) ? slotsWithPrefixes(type) : type.podSlots, ceiling);
    return { nodes, taints: [...taints, ...others], resources: resourcesOf(type, pods), version };
  }

  private async selfManaged(cluster: Cluster, description: string): Promise<Group> {
    const xml = description.replace(/<Instances>.*?<\/Instances>/s, "");
    const field = (name: string): string | undefined => xmlValues(xml, name)[0];
    const source = {
      id: field("LaunchTemplateId"),
      name: field("LaunchTemplateName"),
      version: field("Version"),
    };
    const template = await this.launchTemplate(cluster.scope, source);
    const type = typeNamed(field("InstanceType") ?? template.type ?? "m6i.large");
    const nodes = await this.nodesOf(cluster, {
      ...template,
      identity: [field("AutoScalingGroupARN"), source],
      count: Number(field("DesiredCapacity")),
      type,
      subnets: field("VPCZoneIdentifier")?.split(",") ?? [],
    });
    return {
      nodes,
      taints: template.taints,
      resources: resourcesOf(type, template.maxPods),
      version: cluster.description.version,
      role: template.profile && (await this.roleOf(cluster.scope, template.profile)),
    };
  }

  private async nodesOf(cluster: Cluster, instances: Instances): Promise<Group["nodes"]> {
    const { identity, count, type, subnets, isWindows, labels } = instances;
    const zones = await this.zonesOf(cluster, subnets);
    const os = isWindows ? "windows" : "linux";
    return Array.from({ length: Math.min(count, MAX_NODES) }, (_, index) => ({
      name: hostNameOf(JSON.stringify([cluster.description.arn, identity, index]), cluster),
      labels: { ...instanceLabels(cluster, type, zones[index % zones.length] ?? "", os), ...labels },
    }));
  }

  private async launchTemplate(
    scope: Scope,
    source: NodeGroup["launchTemplate"] = {},
  ): Promise<LaunchTemplate> {
    const { id, name, version = "$Default" } = source;
    const known = this.templates.get(`${id} ${version}`);
    if (known) return known;
    const query = {
      Action: "DescribeLaunchTemplateVersions",
      "LaunchTemplateVersion.1": version,
      ...(id ? { LaunchTemplateId: id } : { LaunchTemplateName: name ?? "" }),
    };
    const xml = id || name ? await this.moto.query("ec2", scope, query) : "";
    const userData = Buffer.from(xmlValues(xml, "userData")[0] ?? "", "base64").toString();
    const template = {
      ...kubeletSettingsOf(userData),
      type: xmlValues(xml, "instanceType")[0],
      profile: /<iamInstanceProfile>\s*<(?:arn|name)>(?:[^<]*\/)?([^<]+)</.exec(xml)?.[1],
      isWindows: userData.includes("<powershell>"),
    };
    if (id && /^\d+$/.test(version)) this.templates.set(`${id} ${version}`, template);
    return template;
  }
}

/** EKS gives a managed group more pod slots when the CNI hands out whole prefixes. */
function usesPrefixes(cluster: Cluster): boolean {
  const settings = cluster.children("addons").get("vpc-cni")?.configurationValues ?? "";
  const isIpv6 = cluster.description.kubernetesNetworkConfig?.ipFamily === "ipv6";
  return isIpv6 || /ENABLE_PREFIX_DELEGATION\W+true/.test(settings);
}
