// Node groups and Fargate profiles as the scheduler sees them.
import { isExisting } from "../../aws/options.js";
import { registrationIn, type Registration } from "../../scheduling/kubelet-settings.js";
import {
  ANY_LABEL,
  ARCHITECTURE,
  AUTOMATIC_LABELS,
  COMPUTE_TYPE,
  fixedLabels,
  OS,
} from "../../scheduling/nodes.js";
import type { Nodes } from "../../scheduling/nodes.js";
import { holdsToken, known } from "../../terraform/expressions/tokens.js";
import { amiArchitecture, amiFamily, DEFAULT_AMI_TYPE } from "./ami.js";
import type { EksManagedNodeGroupOptions } from "./managed-node-group-options.js";
import { sizesOf } from "./node-group.js";
import type { SelfManagedNodeGroupOptions } from "./self-managed-node-group-options.js";

type Options = EksManagedNodeGroupOptions | SelfManagedNodeGroupOptions;

const EFFECTS = {
  NO_SCHEDULE: "NoSchedule",
  NO_EXECUTE: "NoExecute",
  PREFER_NO_SCHEDULE: "PreferNoSchedule",
};

export function managedNodes(name: string, props: EksManagedNodeGroupOptions): Nodes {
  const taints = Object.values(props.taints ?? {}).map((taint) => ({
    ...taint,
    effect: EFFECTS[taint.effect] ?? taint.effect,
  }));
  // EKS registers the group's own labels and taints, whatever a template's user data may add.
  const added = isExisting(props.launchTemplate) ? { labels: {}, taints: [] } : registrationOf(props);
  return describe("managed", name, props, {
    labels: holdsToken(props.labels) ? undefined : added.labels && { ...added.labels, ...props.labels },
    taints: holdsToken(taints) ? undefined : added.taints && [...taints, ...added.taints],
  });
}

export function selfManagedNodes(name: string, props: SelfManagedNodeGroupOptions): Nodes {
  const nodes = describe(
    "self-managed",
    name,
    props,
    isExisting(props.launchTemplate) ? {} : registrationOf(props),
  );
  return props.createAutoscalingGroup === false ? { ...nodes, count: undefined } : nodes;
}

function describe(
  kind: Nodes["kind"],
  name: string,
  props: Options,
  { labels, taints }: Registration,
): Nodes {
  const { amiType = DEFAULT_AMI_TYPE } = props;
  const family = amiType === false ? undefined : amiFamily(amiType);
  const isStock =
    amiType !== false && family !== undefined && family !== "custom" && props.amiId === undefined;
  const architecture = isStock ? { arm64: "arm64", x86_64: "amd64" }[amiArchitecture(amiType)] : undefined;
  const os = family === "windows" ? "windows" : "linux";
  return {
    kind,
    name,
    labels: { [COMPUTE_TYPE]: [], ...fixedLabels({ [OS]: os, [ARCHITECTURE]: architecture, ...labels }) },
    unknownLabels: labels ? AUTOMATIC_LABELS : ANY_LABEL,
    taints,
    count: known(sizesOf(props).desiredSize),
  };
}

function registrationOf(props: Options): Registration {
  if (props.userDataTemplatePath !== undefined) return {};
  const parts = [...(props.cloudinitPreNodeadm ?? []), ...(props.cloudinitPostNodeadm ?? [])];
  const scripts = [
    props.preBootstrapUserData,
    props.bootstrapExtraArgs,
    props.postBootstrapUserData,
    props.userData,
  ];
  const text = [...parts.map(({ content }) => content), ...scripts].join("\n");
  return holdsToken(text) ? {} : registrationIn(text);
}
