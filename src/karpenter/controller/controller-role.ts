import type { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy/index.js";
import { IamRolePolicy } from "@cdktf/provider-aws/lib/iam-role-policy/index.js";
import { checkArn, checkArnPatterns } from "../../aws/formats.js";
import { derivedName, POLICY_NAME, resourceName } from "../../aws/names.js";
import { isExisting, optionsOf } from "../../aws/options.js";
import {
  checkPolicySize,
  createPolicy,
  POLICY_SIZE,
  policyJson,
  type PolicyOptions,
} from "../../aws/policy.js";
import { attachPolicy, createRole, type Role } from "../../aws/role.js";
import type { AwsSite } from "../../aws/site.js";
import { checkStatements, policyDocument, toIamStatement, type IamStatement } from "../../aws/statements.js";
import type { Identity } from "../../kubernetes/identity.js";
import { tf } from "../../terraform/expressions/expression.js";
import { orderAfter } from "../../terraform/synth/ordering.js";
import { within, withoutEffect, type Problems } from "../../terraform/problem.js";
import type { ControllerStatements } from "./controller-statements.js";
import type { KarpenterProps } from "../props.js";

export interface ControllerRole extends Role {
  /** The managed policies, by their fixed keys. */
  readonly policies: Record<string, IamPolicy>;
}

const ID = "controller";
const DEFAULT_NAME = "KarpenterController";
const SHAPING_PROPS = ["enableInlinePolicy", "amiIdSsmParameterArns"] as const;

export function createControllerRole(
  site: AwsSite,
  props: KarpenterProps,
  identity: Identity,
  statements: ControllerStatements,
): ControllerRole {
  const role = createRole(site, {
    id: [ID],
    prop: "iamRole",
    options: props.iamRole,
    defaultName: derivedName("iamRole.name", DEFAULT_NAME),
    defaults: { description: "Karpenter controller IAM role" },
    trust: identity.trust,
  });
  return { ...role, policies: grantPermissions(site, props, role, statements) };
}

function grantPermissions(
  site: AwsSite,
  props: KarpenterProps,
  role: Role,
  statements: ControllerStatements,
): Record<string, IamPolicy> {
  const { iamPolicy = {} } = props;
  if (!role.resource) {
    const unused = iamPolicy === false ? SHAPING_PROPS : (["iamPolicy", ...SHAPING_PROPS] as const);
    site.check(
      withoutEffect(props, unused, "with an existing iamRole, which keeps its own policies", "Remove it."),
    );
    return {};
  }
  if (iamPolicy === false || isExisting(iamPolicy)) {
    site.check(withoutEffect(props, SHAPING_PROPS, "unless iamPolicy is created here", "Remove it."));
    if (iamPolicy === false) return {};
    site.check(checkArn("iamPolicy.existing", iamPolicy.existing));
    attachPolicy(site, role, [ID], iamPolicy.existing);
    return {};
  }
  site.check(checkArnPatterns("amiIdSsmParameterArns", props.amiIdSsmParameterArns));
  if (props.enableInlinePolicy) {
    grantInline(site, props, role, iamPolicy, Object.values(statements).flat());
    return {};
  }
  if (props.amiIdSsmParameterArns)
    site.check(checkSize("amiIdSsmParameterArns", statements.discovery, "managed"));
  return grantManaged(site, role, iamPolicy, statements);
}

function grantManaged(
  site: AwsSite,
  role: Role,
  { name = DEFAULT_NAME, statements: extra, ...shared }: PolicyOptions,
  ours: ControllerStatements,
): Record<string, IamPolicy> {
  const grant = (
    id: string[],
    suffix: string,
    statements: IamStatement[],
    more?: PolicyOptions,
  ): IamPolicy => {
    const options = { description: "Karpenter controller IAM policy", ...shared, ...more };
    const defaultName = derivedName("iamPolicy.name", name, suffix);
    const policy = createPolicy(site, { id, prop: "iamPolicy", options, defaultName, statements });
    attachPolicy(site, role, id, policy.arn);
    return policy;
  };
  const others = {
    "instance-profiles": grant([ID, "instance-profiles"], "-InstanceProfiles", ours["instance-profiles"]),
    discovery: grant([ID, "discovery"], "-Discovery", ours.discovery),
    ...(extra?.length && { statements: grant([ID, "statements"], "-Statements", [], { statements: extra }) }),
  };
  const attached = [...role.grants];
  const nodes = grant([ID], "", ours.nodes);
  // The one policy of a cluster from the Terraform module becomes this one, and may shrink only after the others.
  orderAfter(nodes, attached);
  return { nodes, ...others };
}

function grantInline(
  site: AwsSite,
  props: KarpenterProps,
  role: Role,
  options: PolicyOptions,
  ours: IamStatement[],
): void {
  const id = [ID, "rights"];
  const statements = [...ours, ...(options.statements ?? []).map(toIamStatement)];
  // IAM's limit is on all inline policies of a role together.
  const roleStatements = (optionsOf(props.iamRole)?.policyStatements ?? []).map(toIamStatement);
  site.check(
    within(
      "iamPolicy",
      withoutEffect(options, ["path", "description", "tags"], "with enableInlinePolicy", "Remove it."),
    ),
    checkStatements("iamPolicy.statements", options.statements),
    checkSize("enableInlinePolicy", [...statements, ...roleStatements], "inline"),
  );
  const fallback = derivedName("iamPolicy.name", DEFAULT_NAME);
  const { config } = resourceName({ rule: POLICY_NAME, prop: "iamPolicy", options, fallback });
  role.grants.push(
    site.resource(IamRolePolicy, id, {
      ...config,
      role: role.name,
      policy: policyJson(site, id, statements),
    }),
  );
}

function checkSize(prop: string, statements: IamStatement[], kind: keyof typeof POLICY_SIZE): Problems {
  return checkPolicySize(
    prop,
    statements,
    tf`jsonencode(${policyDocument(statements)})`.asString,
    POLICY_SIZE[kind],
  );
}
