import { SecurityGroupRule } from "@cdktf/provider-aws/lib/security-group-rule/index.js";
import { SecurityGroup } from "@cdktf/provider-aws/lib/security-group/index.js";
import { checkPattern } from "../terraform/props/limits.js";
import { error, propPath, warning, type Problems } from "../terraform/problem.js";
import { isToken, known } from "../terraform/expressions/tokens.js";
import { checkCidrs } from "./cidr.js";
import { resourceName, type DerivedName, type NameRule } from "./names.js";
import type { NameOptions } from "./options.js";
import type { AwsSite } from "./site.js";
import type { Tags } from "./tags.js";

/** A security group that a construct creates. */
export interface SecurityGroupOptions extends NameOptions {
  /**
   * Its description. Changing it replaces the group.
   * @default the one that the Terraform module gives it
   * @maxLength 255
   */
  readonly description?: string;
}

/** A rule of a security group, as `aws_security_group_rule` has it. */
export interface SecurityGroupRuleOptions {
  /** The direction. @default "ingress" */
  readonly type?: "ingress" | "egress";
  /** "tcp", "udp", "icmp", a protocol's number, or "-1" for all. @default "tcp" */
  readonly protocol?: string;
  /**
   * The first port, or the ICMP type.
   * @minimum -1
   * @maximum 65535
   */
  readonly fromPort: number;
  /**
   * The last port, or the ICMP code.
   * @minimum -1
   * @maximum 65535
   */
  readonly toPort: number;
  /**
   * What the rule is for.
   * @default none
   * @maxLength 255
   */
  readonly description?: string;
  /** The IPv4 blocks at the other end. @default none */
  readonly cidrBlocks?: readonly string[];
  /** The IPv6 blocks at the other end. @default none */
  readonly ipv6CidrBlocks?: readonly string[];
  /** The prefix lists at the other end. @default none */
  readonly prefixListIds?: readonly string[];
  /** Whether the other end is this group. @default false */
  readonly self?: boolean;
  /** The security group at the other end. @default none */
  readonly sourceSecurityGroupId?: string;
}

interface SecurityGroupRequest {
  readonly id: readonly string[];
  readonly prop: string;
  readonly options: SecurityGroupOptions;
  readonly defaultName: DerivedName;
  readonly separator?: string;
  readonly vpcId: string | undefined;
  /** Over the construct's tags and under the options'. `Name` is set already. */
  readonly tags?: Tags;
}

const TEXT = {
  pattern: /^[\w .:/()#,@[\]+=&;{}!$*-]*$/,
  characters: "letters, digits, spaces and ._-:/()#,@[]+=&;{}!$*",
};

const GROUP_NAME: NameRule = {
  kind: "security group",
  maxLength: 255,
  pattern: new RegExp(`^(?!sg-)${TEXT.pattern.source.slice(1)}`),
  characters: `${TEXT.characters}, with no "sg-" at the start`,
};

export function createSecurityGroup(site: AwsSite, request: SecurityGroupRequest): SecurityGroup {
  const { prop, options, separator } = request;
  const name = resourceName({
    rule: GROUP_NAME,
    prop,
    options,
    fallback: request.defaultName,
    separator,
  });
  site.check(checkGroupText(propPath(prop, "description"), options.description));
  return site.resource(SecurityGroup, request.id, {
    ...name.config,
    description: options.description,
    vpcId: request.vpcId,
    tags: site.tags({ Name: name.base.value }, request.tags, options.tags),
    lifecycle: { createBeforeDestroy: true },
  });
}

export function createRule(
  site: AwsSite,
  id: readonly string[],
  securityGroupId: string,
  { self, ...rule }: SecurityGroupRuleOptions,
): SecurityGroupRule {
  const defaults = { type: "ingress", protocol: "tcp" };
  return site.resource(SecurityGroupRule, id, {
    ...defaults,
    ...rule,
    // The provider takes even an empty list for a second kind of source.
    cidrBlocks: rule.cidrBlocks?.length ? rule.cidrBlocks : undefined,
    ipv6CidrBlocks: rule.ipv6CidrBlocks?.length ? rule.ipv6CidrBlocks : undefined,
    selfAttribute: self || undefined,
    securityGroupId,
  });
}

/** The default quota of security groups for each network interface. */
const GROUPS_PER_INTERFACE = 5;

export function* checkGroupCount(prop: string, count: number): Problems {
  if (count <= GROUPS_PER_INTERFACE) return;
  const cause = `gives a node ${count} security groups in all, and no instance launches with more than ${GROUPS_PER_INTERFACE} unless the account's quota was raised.`;
  yield warning("too-many-security-groups", prop, cause, "Merge some, or acknowledge this if it was.");
}

export function checkGroupName(prop: string, name: string | undefined): Problems {
  // The pattern allows no character at all, which is right for a description only.
  const pattern = new RegExp(`^(?=.)${GROUP_NAME.pattern.source.slice(1)}`);
  return checkPattern(prop, known(name), pattern, `Use ${GROUP_NAME.characters}.`);
}

/** Checks the description of a group or of a rule. */
export function checkGroupText(prop: string, text: string | undefined): Problems {
  return checkPattern(prop, known(text), TEXT.pattern, `EC2 allows ${TEXT.characters}`);
}

export function checkProtocol(prop: string, protocol: string | undefined): Problems {
  const rule = `Give "tcp", "udp", "icmp", "icmpv6", a protocol's number, or "-1" for all.`;
  return checkPattern(prop, known(protocol), /^(tcp|udp|icmp|icmpv6|all|-1|\d{1,3})$/i, rule);
}

export function* checkRule(rule: SecurityGroupRuleOptions): Problems {
  const hasBlocks = Boolean(rule.cidrBlocks?.length || rule.ipv6CidrBlocks?.length);
  const peers = [hasBlocks, rule.self, rule.sourceSecurityGroupId].filter(Boolean).length;
  if (peers === 0 && !rule.prefixListIds?.length) {
    yield error(
      "",
      "has no other end.",
      "Give cidrBlocks, ipv6CidrBlocks, prefixListIds, self or a source group.",
    );
  }
  if (peers > 1) yield error("", "mixes CIDR blocks, self and a source group.", "Write one rule for each.");
  const { fromPort, toPort, protocol = "tcp" } = rule;
  if (!isToken(fromPort) && !isToken(toPort)) {
    if (/^(tcp|udp|6|17)$/i.test(protocol) && (fromPort > toPort || fromPort < 0)) {
      yield error(
        "fromPort",
        `is ${fromPort}, which is not between 0 and toPort (${toPort}).`,
        "Correct the range.",
      );
    }
    if (/^(-1|all)$/i.test(protocol) && (fromPort > 0 || (toPort > 0 && toPort < 65535))) {
      yield error(
        "fromPort",
        `has no effect with the protocol "${protocol}", which opens every port.`,
        "Name a protocol, or set both ports to 0.",
      );
    }
  }
  yield* checkProtocol("protocol", protocol);
  yield* checkGroupText("description", rule.description);
  yield* checkCidrs("cidrBlocks", rule.cidrBlocks, { family: "ipv4" });
  yield* checkCidrs("ipv6CidrBlocks", rule.ipv6CidrBlocks, { family: "ipv6" });
}
