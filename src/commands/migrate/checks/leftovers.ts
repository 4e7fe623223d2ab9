import { textOf } from "../../state/json.js";
import type { StateResource } from "../../state/state.js";
import { type Finding, type Fix, fixOf, type Props, withheld } from "../findings.js";
import { type Declaration, whyUndeclared } from "../kept-modules.js";
import { only } from "../groups.js";
import type { Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";
import { partAt } from "../../../evaluation/values.js";
import { asProp } from "./advice-forms.js";
import { isPartOf, optionPath } from "./constructs.js";
import { propsForVpcPart } from "./vpc-advice.js";
import { isOnOutsideRole } from "./rke2.js";

const BOOKKEEPING = ["time_sleep", "null_resource", "terraform_data"];

/** eks-blueprints-addons counts its users with an empty CloudFormation stack, named by two random bytes. */
function isBlueprintsTelemetry({ module, type, name, attributes }: StateResource): boolean {
  if (module === "") return false;
  if (type === "random_bytes") return name === "this" && attributes.length === 2;
  return type === "aws_cloudformation_stack" && name === "usage_telemetry";
}

/** Why an old resource with no counterpart is forgotten without being asked, if it is. */
export function reasonToForget(comparison: Comparison, old: StateResource): string | undefined {
  if (BOOKKEEPING.includes(old.type) || isBlueprintsTelemetry(old)) return "bookkeeping";
  if (
    old.type === "aws_s3_bucket_acl" &&
    holder(comparison, "aws_s3_bucket", "bucket", old.attributes.bucket)
  )
    return "the bucket needs no ACL";
  if (old.type === "aws_autoscaling_group_tag" && old.name === "aws_node_termination_handler")
    return "the handler knows its nodes by the cluster's tag";
  if (isOnOutsideRole(comparison, old)) return "running nodes keep these permissions";
  const isAwsAuth =
    /^kubernetes_config_map/.test(old.type) && partAt(old.attributes, ["metadata", "name"]) === "aws-auth";
  return isAwsAuth ? "nodes and people keep their rows" : undefined;
}

/** An old resource that nothing takes over. */
export function loss(comparison: Comparison, old: StateResource, declaration?: Declaration): Finding {
  const cause = declaration ? ` ${whyUndeclared(old, declaration)}` : "";
  const fix = fixToKeep(comparison, old);
  const options = fix
    ? ""
    : " Declare it in the stack, pair it with --map, or leave it running with --forget.";
  return { kind: "destroy", address: old.address, message: `would be destroyed.${cause}${options}`, fix };
}

/** The library's part that takes over the old resource with this attribute. */
function holder(comparison: Comparison, type: string, attribute: string, value: unknown): Target | undefined {
  const target = comparison.targetOf(only(comparison.oldWithValue(type, attribute, value)));
  return target?.part === undefined ? undefined : target;
}

function fixToKeep(comparison: Comparison, old: StateResource): Fix | undefined {
  const { attributes } = old;
  const entry = (prop: string, key: unknown, value: unknown): Props => ({
    [`${prop}[${JSON.stringify(String(key))}]`]: value,
  });
  const pick = (...names: string[]): unknown =>
    asProp(Object.fromEntries(names.map((name) => [name, attributes[name]])));
  const inModule = (type: string): Target | undefined =>
    holder(
      comparison,
      type,
      "id",
      comparison.oldInModule(old.module).find((other) => other.type === type)?.attributes.id,
    );
  const cluster = (): Target | undefined =>
    holder(comparison, "aws_eks_cluster", "name", attributes.cluster_name);
  const on = (target: Target | undefined, props: (target: Target) => Props): Fix | undefined =>
    target && fixOf(target, props(target));

  const vpcProps = propsForVpcPart(comparison, old);
  if (Object.keys(vpcProps).length > 0) return on(inModule("aws_vpc"), () => vpcProps);
  switch (old.type) {
    case "aws_iam_role_policy_attachment":
      return on(holder(comparison, "aws_iam_role", "name", attributes.role), (role) =>
        entry(
          optionPath(comparison, role, "additionalPolicies"),
          String(attributes.policy_arn).split("/").at(-1),
          attributes.policy_arn,
        ),
      );
    case "aws_iam_role_policy":
      return on(holder(comparison, "aws_iam_role", "name", attributes.role), (role) =>
        old.name === "controller" && isPartOf(comparison, role, "karpenter")
          ? { enableInlinePolicy: true }
          : { [optionPath(comparison, role, "policyStatements")]: withheld("this policy's statements") },
      );
    case "aws_kms_alias":
      return on(holder(comparison, "aws_kms_key", "id", attributes.target_key_id), () => ({
        "kmsKey.aliases": [String(attributes.name).replace("alias/", "")],
      }));
    case "aws_ec2_tag":
      return on(inModule("aws_eks_cluster"), () => entry("tags", attributes.key, attributes.value));
    case "aws_security_group_rule":
      return on(holder(comparison, "aws_security_group", "id", attributes.security_group_id), (group) => {
        if (!isPartOf(comparison, group, "cluster")) return {};
        const sources = pick(
          "type",
          "protocol",
          "description",
          "cidr_blocks",
          "ipv6_cidr_blocks",
          "prefix_list_ids",
          "self",
          "source_security_group_id",
        );
        const rule = { ...(sources as Props), fromPort: attributes.from_port, toPort: attributes.to_port };
        return entry(optionPath(comparison, group, "additionalRules"), old.key ?? old.name, rule);
      });
    case "aws_eks_addon":
      return on(cluster(), () => entry("addons", attributes.addon_name, pick("addon_version")));
    case "aws_eks_access_entry":
      return on(cluster(), () =>
        old.key === "cluster_creator"
          ? { enableClusterCreatorAdminPermissions: true }
          : entry(
              "accessEntries",
              textOf(old.key) ?? old.name,
              pick("principal_arn", "type", "kubernetes_groups"),
            ),
      );
    case "aws_eks_pod_identity_association":
      return on(holder(comparison, "aws_iam_role", "arn", attributes.role_arn), () => ({
        identity: "pod-identity",
      }));
    case "aws_iam_instance_profile":
      return on(holder(comparison, "aws_iam_role", "name", attributes.role), (role) =>
        isPartOf(comparison, role, "karpenter") ? { instanceProfile: {} } : {},
      );
    case "aws_eks_access_policy_association":
      return on(cluster(), () => {
        const [owner] = comparison.oldWithValue(
          "aws_eks_access_entry",
          "principal_arn",
          attributes.principal_arn,
        );
        if (typeof owner?.key !== "string" || owner.key === "cluster_creator") return {};
        const key = String(old.key ?? old.name).replace(`${owner.key}_`, "");
        return entry(
          `accessEntries[${JSON.stringify(owner.key)}].policyAssociations`,
          key,
          pick("policy_arn", "access_scope"),
        );
      });
    case "aws_nat_gateway":
      return on(inModule("aws_vpc"), () => ({
        enableNatGateway: true,
        singleNatGateway: comparison.oldInstances(old).length === 1,
      }));
    default:
      return undefined;
  }
}
