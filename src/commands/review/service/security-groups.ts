import { type JsonObject, listOf, numberOf, objectOf, textsOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { error, type Finding } from "../../findings/finding.js";
import { attributesOn, changedAttributes, isUpdate, type Side } from "../changes.js";
import { groupedBy, type Inventory } from "../inventory.js";
import { holdsRange, isOutsideRange } from "./ranges.js";

export const RULE_TYPES = [
  "aws_security_group_rule",
  "aws_vpc_security_group_ingress_rule",
  "aws_vpc_security_group_egress_rule",
];
const GROUP_TYPES = ["aws_security_group", "aws_default_security_group"];

const PEERS = [
  ...["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "source_security_group_id", "security_groups"],
  ...["cidr_ipv4", "cidr_ipv6", "prefix_list_id", "referenced_security_group_id"],
];
const PROTOCOL_NAMES = new Map([
  ["-1", "all"],
  ["6", "tcp"],
  ["17", "udp"],
]);
const LOGIN_PORTS = [22, 3389];

/** The traffic that a rule allows to or from one peer. */
interface Flow {
  /** The group's id and the direction. */
  readonly place: string;
  readonly protocol: string;
  readonly from: number;
  readonly to: number;
  /** A range or an id. Absent if only the apply will settle it. */
  readonly peer?: string;
}

function ruleFlows(group: unknown, direction: unknown, rule: JsonObject, hasUnknownPeer: boolean): Flow[] {
  const given = String(rule.protocol ?? rule.ip_protocol).toLowerCase();
  const protocol = PROTOCOL_NAMES.get(given) ?? given;
  const [from = 0, to = 65535] = protocol === "all" ? [] : [numberOf(rule.from_port), numberOf(rule.to_port)];
  const peers = [
    ...PEERS.flatMap((name) => textsOf(rule[name])),
    ...(rule.self === true ? [String(group)] : []),
  ];
  const place = `${String(group)} ${String(direction)}`;
  return [...peers, ...(hasUnknownPeer ? [undefined] : [])].map((peer) => ({
    place,
    protocol,
    from,
    to,
    peer,
  }));
}

function flowsOn(side: Side, resource: PlannedChange): Flow[] {
  const attributes = attributesOn(side, resource);
  if (!attributes) return [];
  const isOpen = (name: string): boolean => side === "after" && resource.unknown.includes(name);
  if (GROUP_TYPES.includes(resource.type)) {
    // A group's lists also mirror the rules that stand alone, so only a list that the plan changes is its own.
    return changedAttributes(resource)
      .filter((name) => (name === "ingress" || name === "egress") && !resource.unknown.includes(name))
      .flatMap((name) =>
        listOf(attributes[name]).flatMap((rule) => ruleFlows(attributes.id, name, objectOf(rule), false)),
      );
  }
  const direction = attributes.type ?? (resource.type.includes("ingress") ? "ingress" : "egress");
  // The provider computes source_security_group_id wherever it is not given.
  const hasOtherPeer = attributes.self === true || PEERS.some((name) => textsOf(attributes[name]).length > 0);
  const hasUnknownPeer = PEERS.some(
    (name) => isOpen(name) && !(name === "source_security_group_id" && hasOtherPeer),
  );
  return ruleFlows(attributes.security_group_id, direction, attributes, hasUnknownPeer);
}

function remainingFlows(inventory: Inventory): Map<string, Flow[]> {
  const flows = inventory
    .ofType(...RULE_TYPES, ...GROUP_TYPES)
    .flatMap((resource) => flowsOn("after", resource));
  return groupedBy(new Map(flows.map((flow) => [JSON.stringify(flow), flow])).values(), ({ place }) => place);
}

/** Whether the group stops allowing traffic of this rule that the cluster may need. */
export function dropsNeededTraffic(rule: PlannedChange, inventory: Inventory): boolean {
  const flows = flowsOn("before", rule);
  if (flows.length === 0) return !isUpdate(rule);
  return flows.some(({ place, protocol, from, to, peer = "" }) => {
    const onSamePorts = (inventory.once(remainingFlows).get(place) ?? []).filter(
      (other) =>
        other.protocol === "all" || (other.protocol === protocol && other.from <= from && other.to >= to),
    );
    if (onSamePorts.some((other) => other.peer === undefined || holdsRange(other.peer, peer))) return false;
    if (!place.endsWith("ingress")) return true;
    if (from === to && LOGIN_PORTS.includes(from)) return false;
    return !(
      isOutsideRange(peer, inventory) &&
      onSamePorts.some((other) => isOutsideRange(other.peer ?? "", inventory))
    );
  });
}

export function securityGroupUpdates(inventory: Inventory): Finding[] {
  const message =
    "The security group would stop allowing traffic that it allows today, and no other rule of it covers that traffic.";
  return inventory
    .ofType(...RULE_TYPES, ...GROUP_TYPES)
    .filter((resource) => isUpdate(resource) && dropsNeededTraffic(resource, inventory))
    .map((resource) => error("network-lost", resource, message));
}
