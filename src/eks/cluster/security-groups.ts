import type { SecurityGroupRule } from "@cdktf/provider-aws/lib/security-group-rule/index.js";
import type { SecurityGroup } from "@cdktf/provider-aws/lib/security-group/index.js";
import { derivedName } from "../../aws/names.js";
import { isExisting, optionsOf, type Existing } from "../../aws/options.js";
import {
  checkRule,
  createRule,
  createSecurityGroup,
  type SecurityGroupOptions,
  type SecurityGroupRuleOptions,
} from "../../aws/security-group.js";
import type { AwsSite } from "../../aws/site.js";
import { error, propPath, within, type Problems } from "../../terraform/problem.js";
import type { EksClusterProps } from "./props.js";
import type { ClusterRuleOptions, NodeRuleOptions } from "./security-group-options.js";
import type { ClusterState } from "./state.js";

/** A group that is created here, one that exists, or none. */
interface Group {
  readonly id?: string;
  readonly resource?: SecurityGroup;
}

interface SecurityGroups {
  readonly cluster: Group;
  readonly node: Group;
}

type Rules = Record<string, ClusterRuleOptions & NodeRuleOptions>;

const WEBHOOK_PORTS = [4443, 6443, 8443, 9443, 10251];

export function createSecurityGroups(site: AwsSite, props: EksClusterProps): SecurityGroups {
  const create = (
    kind: "cluster" | "node",
    prop: string,
    given: SecurityGroupOptions | Existing | false | undefined,
    description: string,
  ): Group => {
    const options = optionsOf(given);
    if (!options) return { id: isExisting(given) ? given.existing : undefined };
    const resource = createSecurityGroup(site, {
      id: [kind],
      prop,
      options: { description, ...options },
      defaultName: derivedName("name", props.name, `-${kind}`),
      separator: props.prefixSeparator,
      vpcId: props.vpcId,
      tags: kind === "node" ? { [`kubernetes.io/cluster/${props.name}`]: "owned" } : undefined,
    });
    return { id: resource.id, resource };
  };
  return {
    cluster: create("cluster", "securityGroup", props.securityGroup, "EKS cluster security group"),
    node: create("node", "nodeSecurityGroup", props.nodeSecurityGroup, "EKS node shared security group"),
  };
}

export function createClusterRules(
  site: AwsSite,
  props: EksClusterProps,
  { cluster, node }: SecurityGroups,
): SecurityGroupRule[] {
  if (!cluster.resource) return [];
  const fromNodes = { ...port(443, "Node groups to cluster API"), sourceNodeSecurityGroup: true };
  const builtIn: Rules = node.resource ? { ingress_nodes_443: fromNodes } : {};
  const added = optionsOf(props.securityGroup)?.additionalRules;
  return createRules(site, "cluster", cluster.resource, node.id, builtIn, added);
}

/** `controlPlaneId` is the cluster's own group, or the primary one where it has none. */
export function createNodeRules(
  site: AwsSite,
  props: EksClusterProps,
  { node }: SecurityGroups,
  controlPlaneId: string,
): SecurityGroupRule[] {
  if (!node.resource) return [];
  const added = optionsOf(props.nodeSecurityGroup)?.additionalRules;
  return createRules(site, "node", node.resource, controlPlaneId, builtInNodeRules(props), added);
}

/** What the checks of nodes and pods know of the security groups and the endpoint. */
export function describeAccess(
  props: EksClusterProps,
  { node }: SecurityGroups,
): Pick<ClusterState, "nodeSecurityGroup" | "apiAccess"> {
  const rules = Object.values({
    ...builtInNodeRules(props),
    ...optionsOf(props.nodeSecurityGroup)?.additionalRules,
  });
  const isPublicOnly = props.endpointPrivateAccess === false;
  const hasMoreRules =
    isExisting(props.securityGroup) ||
    Object.keys(optionsOf(props.securityGroup)?.additionalRules ?? {}).length > 0;
  return {
    nodeSecurityGroup: node.resource && { resource: node.resource, rules },
    apiAccess: {
      publicOnly: isPublicOnly ? (props.endpointPublicAccessCidrs ?? ["0.0.0.0/0"]) : undefined,
      admitsOnlyOwnGroups: !isPublicOnly && !hasMoreRules && !props.additionalSecurityGroupIds?.length,
    },
  };
}

function builtInNodeRules(props: EksClusterProps): Rules {
  const options = optionsOf(props.nodeSecurityGroup);
  return {
    ingress_cluster_443: fromControlPlane(443, "Cluster API to node groups"),
    ingress_cluster_kubelet: fromControlPlane(10250, "Cluster API to node kubelets"),
    ingress_self_coredns_tcp: { ...port(53, "Node to node CoreDNS"), self: true },
    ingress_self_coredns_udp: { ...port(53, "Node to node CoreDNS UDP"), self: true, protocol: "udp" },
    ...(options?.enableRecommendedRules !== false && recommendedRules(props)),
  };
}

function recommendedRules({ ipFamily }: EksClusterProps): Rules {
  const webhooks = WEBHOOK_PORTS.map((number) => [
    `ingress_cluster_${number}_webhook`,
    fromControlPlane(number, `Cluster API to node ${number}/tcp webhook`),
  ]);
  return {
    ...Object.fromEntries(webhooks),
    ingress_nodes_ephemeral: {
      ...port(1025, "Node to node ingress on ephemeral ports"),
      toPort: 65535,
      self: true,
    },
    egress_all: {
      ...port(0, "Allow all egress"),
      type: "egress",
      protocol: "-1",
      cidrBlocks: ["0.0.0.0/0"],
      ipv6CidrBlocks: ipFamily === "ipv6" ? ["::/0"] : undefined,
    },
  };
}

function createRules(
  site: AwsSite,
  kind: "cluster" | "node",
  group: SecurityGroup,
  otherId: string | undefined,
  builtIn: Rules,
  added: Rules = {},
): SecurityGroupRule[] {
  const parent = `${kind === "node" ? "nodeSecurityGroup" : "securityGroup"}.additionalRules`;
  const keysByTraffic = new Map<string, string>();
  return Object.entries({ ...builtIn, ...added }).map(([key, given]) => {
    const { sourceClusterSecurityGroup, sourceNodeSecurityGroup, ...plain } = given;
    const fromOther = sourceClusterSecurityGroup || sourceNodeSecurityGroup;
    const rule = fromOther ? { ...plain, sourceSecurityGroupId: otherId ?? "none" } : plain;
    const duplicate = keysByTraffic.get(trafficOf(rule));
    keysByTraffic.set(trafficOf(rule), key);
    if (Object.hasOwn(added, key)) {
      site.check(
        within(propPath(parent, key), [...checkRule(rule), ...checkOtherEnd(given, otherId, duplicate)]),
      );
    }
    return createRule(site, [kind, key], group.id, rule);
  });
}

function* checkOtherEnd(
  rule: Rules[string],
  otherId: string | undefined,
  duplicate: string | undefined,
): Problems {
  if (duplicate) yield error("", `repeats the rule ${duplicate}, and EC2 refuses a duplicate.`, "Remove it.");
  if (
    (rule.sourceClusterSecurityGroup || rule.sourceNodeSecurityGroup) &&
    rule.sourceSecurityGroupId !== undefined
  ) {
    yield error(
      "sourceSecurityGroupId",
      "has no effect beside the cluster's other group as the source.",
      "Write one rule for each.",
    );
  }
  if (rule.sourceNodeSecurityGroup && otherId === undefined) {
    yield error("sourceNodeSecurityGroup", "is set, but nodeSecurityGroup is false.", "Remove one of them.");
  }
}

function trafficOf(rule: SecurityGroupRuleOptions): string {
  const { type = "ingress", protocol = "tcp", self = false } = rule;
  const peers = [rule.cidrBlocks, rule.ipv6CidrBlocks, rule.prefixListIds, rule.sourceSecurityGroupId];
  return JSON.stringify([type, protocol, rule.fromPort, rule.toPort, self, peers]);
}

function port(number: number, description: string): SecurityGroupRuleOptions {
  return { fromPort: number, toPort: number, description };
}

function fromControlPlane(number: number, description: string): NodeRuleOptions {
  return { ...port(number, description), sourceClusterSecurityGroup: true };
}
