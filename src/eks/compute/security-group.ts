import type { SecurityGroup } from "@cdktf/provider-aws/lib/security-group/index.js";
import { VpcSecurityGroupEgressRule } from "@cdktf/provider-aws/lib/vpc-security-group-egress-rule/index.js";
import { VpcSecurityGroupIngressRule } from "@cdktf/provider-aws/lib/vpc-security-group-ingress-rule/index.js";
import type { TerraformResource } from "cdktf";
import { checkCidr } from "../../aws/cidr.js";
import type { DerivedName } from "../../aws/names.js";
import { checkGroupText, checkProtocol, createSecurityGroup } from "../../aws/security-group.js";
import type { AwsSite } from "../../aws/site.js";
import { error, propPath, within, type Problems } from "../../terraform/problem.js";
import { known } from "../../terraform/expressions/tokens.js";
import type { ICluster } from "../cluster/interface.js";
import type { NodeGroupOptions, NodeGroupRule } from "./node-group-options.js";

interface OwnSecurityGroup {
  readonly group: SecurityGroup;
  readonly rules: readonly TerraformResource[];
}

const EFA_RULES: Record<string, NodeGroupRule> = {
  all_self_efa: { description: "Node to node EFA", ipProtocol: "-1", self: true },
};

const DIRECTIONS = [
  { direction: "ingress", prop: "ingressRules" },
  { direction: "egress", prop: "egressRules" },
] as const;

/** Undefined where there is no rule to put in it. */
export function createOwnSecurityGroup(
  site: AwsSite,
  props: NodeGroupOptions,
  cluster: ICluster,
  defaultName: DerivedName,
): OwnSecurityGroup | undefined {
  if (props.securityGroup === false) return undefined;
  const options = props.securityGroup ?? {};
  const wanted = DIRECTIONS.flatMap((side) => {
    const rules = { ...(props.enableEfaSupport && EFA_RULES), ...options[side.prop] };
    return Object.entries(rules).map(([key, rule]) => ({ ...side, key, rule }));
  });
  if (wanted.length === 0) {
    const { ingressRules, egressRules, ...rest } = options;
    if (Object.keys(rest).length > 0)
      site.check([
        error("securityGroup", "has no effect without a rule.", "Give ingressRules or egressRules."),
      ]);
    return undefined;
  }
  const group = createSecurityGroup(site, {
    id: ["security-group"],
    prop: "securityGroup",
    options,
    defaultName,
    vpcId: cluster.vpcId,
  });
  const rules = wanted.map(({ direction, prop, key, rule }) => {
    site.check(within(propPath("securityGroup", prop, key), checkRule(rule)));
    const { name = `${options.name ?? defaultName.value}-${key}`, self, tags, ...config } = rule;
    const type = direction === "ingress" ? VpcSecurityGroupIngressRule : VpcSecurityGroupEgressRule;
    return site.resource(type as typeof VpcSecurityGroupIngressRule, [direction, key], {
      ...config,
      ipProtocol: rule.ipProtocol ?? "tcp",
      fromPort: rule.fromPort ?? rule.toPort,
      toPort: rule.toPort ?? rule.fromPort,
      referencedSecurityGroupId: self ? group.id : rule.referencedSecurityGroupId,
      securityGroupId: group.id,
      tags: site.tags(options.tags, { Name: name }, tags),
    });
  });
  return { group, rules };
}

function* checkRule(rule: NodeGroupRule): Problems {
  const ends = [rule.cidrIpv4, rule.cidrIpv6, rule.prefixListId, rule.referencedSecurityGroupId, rule.self];
  const count = ends.filter(Boolean).length;
  if (count !== 1) {
    const fix = "Give one of cidrIpv4, cidrIpv6, prefixListId, referencedSecurityGroupId and self.";
    yield error("", count === 0 ? "has no other end." : "has more than one other end.", fix);
  }
  const { ipProtocol = "tcp", fromPort = rule.toPort, toPort = rule.fromPort } = rule;
  const [first = 0, last = 65535] = [known(fromPort), known(toPort)];
  yield* checkProtocol("ipProtocol", ipProtocol);
  if (/^(tcp|udp|6|17)$/i.test(ipProtocol)) {
    if (fromPort === undefined)
      yield error("fromPort", `is required for ${ipProtocol}.`, 'Give it, or set ipProtocol to "-1".');
    else if (first < 0 || first > last)
      yield error("fromPort", `is ${first}, which is not between 0 and toPort.`, "Correct the range.");
  }
  if (ipProtocol === "-1" && fromPort !== undefined && (known(fromPort) ?? -1) !== -1)
    yield error(
      "fromPort",
      'has no effect with the protocol "-1", which opens every port.',
      "Remove the ports.",
    );
  yield* checkGroupText("description", rule.description);
  yield* checkCidr("cidrIpv4", rule.cidrIpv4, { family: "ipv4" });
  yield* checkCidr("cidrIpv6", rule.cidrIpv6, { family: "ipv6" });
}
