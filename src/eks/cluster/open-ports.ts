import type { SecurityGroupRuleOptions } from "../../aws/security-group.js";
import { holdsToken } from "../../terraform/expressions/tokens.js";

export type NodeRule = SecurityGroupRuleOptions & { readonly sourceClusterSecurityGroup?: boolean };

interface Traffic {
  readonly type: "ingress" | "egress";
  readonly protocol: "tcp" | "udp";
  readonly port: number;
  /** Without it, any other end counts. */
  readonly from?: "control plane" | "nodes";
}

const NUMBERS = { tcp: "6", udp: "17" };

/** Whether a rule of the node security group may let this pass. A block of addresses or another group may hold either end. */
export function allows(rules: readonly NodeRule[], { type, protocol, port, from }: Traffic): boolean {
  return rules.some((rule) => {
    if (holdsToken([rule.type, rule.protocol, rule.fromPort, rule.toPort])) return true;
    const its = (rule.protocol ?? "tcp").toLowerCase();
    const coversPort =
      /^(-1|all)$/.test(its) ||
      ([protocol, NUMBERS[protocol]].includes(its) && rule.fromPort <= port && port <= rule.toPort);
    const isOtherEnd =
      from === "nodes" ? rule.sourceClusterSecurityGroup : from === "control plane" && rule.self;
    return (rule.type ?? "ingress") === type && coversPort && !isOtherEnd;
  });
}
