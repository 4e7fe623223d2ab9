import {
  AutoscalingGroup,
  type AutoscalingGroupConfig,
  type AutoscalingGroupTag,
} from "@cdktf/provider-aws/lib/autoscaling-group/index.js";
import type { TerraformResource } from "cdktf";
import { resourceName, type DerivedName, type NameRule } from "../../aws/names.js";
import type { AwsSite } from "../../aws/site.js";
import { MAX_TAGS, mergeTags } from "../../aws/tags.js";
import { tf } from "../../terraform/expressions/expression.js";
import { error } from "../../terraform/problem.js";
import type { PartConfig } from "../../terraform/site.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { claimName } from "./identity.js";
import type { NodeTemplate } from "./launch-template.js";
import { sizesOf } from "./node-group.js";
import type { SelfManagedNodeGroupProps as Props } from "./self-managed-node-group-options.js";

type Settings = Partial<PartConfig<AutoscalingGroupConfig>>;

/** The props that the resource takes as they are. */
export const PLAIN_GROUP_PROPS = [
  "availabilityZones",
  "capacityRebalance",
  "context",
  "defaultInstanceWarmup",
  "enabledMetrics",
  "forceDelete",
  "healthCheckGracePeriod",
  "healthCheckType",
  "ignoreFailedScalingActivities",
  "instanceMaintenancePolicy",
  "maxInstanceLifetime",
  "metricsGranularity",
  "placementGroup",
  "protectFromScaleIn",
  "suspendedProcesses",
  "terminationPolicies",
  "timeouts",
] as const satisfies (keyof Props & keyof Settings)[];

const GROUP_NAME: NameRule = {
  kind: "Auto Scaling group",
  maxLength: 255,
  pattern: /^[ -9;-~]*$/,
  characters: "ASCII characters other than the colon",
};

export function createAutoscalingGroup(
  site: AwsSite,
  props: Props,
  name: DerivedName,
  template: NodeTemplate,
  dependsOn: readonly (TerraformResource | undefined)[],
): AutoscalingGroup {
  const { minSize, maxSize, desiredSize } = sizesOf(props);
  if (props.useNamePrefix === false) site.check(claimName(props.cluster, GROUP_NAME.kind, name));
  const group = site.resource(AutoscalingGroup, [], {
    ...resourceName({ rule: GROUP_NAME, prop: "", options: props, fallback: name }).config,
    ...(Object.fromEntries(PLAIN_GROUP_PROPS.map((prop) => [prop, props[prop]])) as Settings),
    ...launchSettings(props, template),
    minSize,
    maxSize,
    desiredCapacity: desiredSize,
    desiredCapacityType: props.desiredSizeType,
    vpcZoneIdentifier: props.availabilityZones ? undefined : (props.subnetIds ?? props.cluster.subnetIds),
    initialLifecycleHook: props.initialLifecycleHooks,
    instanceRefresh: instanceRefresh(props),
    tag: groupTags(site, props, name.value),
    lifecycle: {
      createBeforeDestroy: true,
      ...(props.ignoreDesiredSizeChanges !== false && { ignoreChanges: ["desired_capacity"] }),
    },
    dependsOn: [...dependsOn, ...template.securityGroupRules],
  });
  return group;
}

export function isMixed(props: Props): boolean {
  return props.useMixedInstancesPolicy ?? props.mixedInstancesPolicy !== undefined;
}

function launchSettings(props: Props, { id, version }: NodeTemplate): Settings {
  if (!isMixed(props)) return { launchTemplate: { id, version } };
  const policy = props.mixedInstancesPolicy;
  const launchTemplate = {
    ...policy?.launchTemplate,
    launchTemplateSpecification: { launchTemplateId: id, version },
  };
  return { mixedInstancesPolicy: { ...policy, launchTemplate } };
}

function instanceRefresh({ instanceRefresh: refresh }: Props): Settings["instanceRefresh"] {
  if (refresh === false) return undefined;
  const {
    strategy = "Rolling",
    triggers,
    preferences,
  } = refresh ?? { preferences: { minHealthyPercentage: 66 } };
  const asText = (seconds: number | undefined): string | undefined =>
    isToken(seconds) ? tf`tostring(${seconds})`.asString : seconds?.toString();
  return {
    strategy,
    triggers,
    preferences: preferences && {
      ...preferences,
      checkpointDelay: asText(preferences.checkpointDelay),
      instanceWarmup: asText(preferences.instanceWarmup),
    },
  };
}

function groupTags(
  site: AwsSite,
  { cluster, autoscalingGroupTags }: Props,
  name: string,
): AutoscalingGroupTag[] {
  const ownership = `kubernetes.io/cluster/${cluster.name}`;
  const forNodes = site.tagsOver({
    Name: name,
    [ownership]: "owned",
    [`k8s.io/cluster/${cluster.name}`]: "owned",
  });
  const tags = Object.entries(mergeTags(forNodes, autoscalingGroupTags)).map(([key, value]) => ({
    // The reference makes the group wait for its cluster, whatever template it has.
    key: key === ownership ? `kubernetes.io/cluster/${cluster.clusterName}` : key,
    value,
    propagateAtLaunch: !Object.hasOwn(autoscalingGroupTags ?? {}, key),
  }));
  if (tags.length > MAX_TAGS) {
    const cause = `gives the Auto Scaling group more than ${MAX_TAGS} tags, with those that it has already.`;
    site.check([error(autoscalingGroupTags ? "autoscalingGroupTags" : "tags", cause, "Remove some.")]);
  }
  return tags;
}
