import { blockOf, type JsonObject } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import type { Inventory } from "../inventory.js";
import { kubernetesObject } from "../objects.js";

/** The attributes that say which object a resource stands for. For other types it is the name. */
const IDENTIFIED_BY = new Map([
  ["aws_eks_access_entry", "cluster_name principal_arn"],
  ["aws_eks_access_policy_association", "cluster_name principal_arn policy_arn"],
  ["aws_eks_addon", "cluster_name addon_name"],
  ["aws_eks_node_group", "cluster_name node_group_name"],
  ["aws_eks_pod_identity_association", "cluster_name namespace service_account"],
  ["aws_iam_role_policy_attachment", "role policy_arn"],
  ["aws_iam_role_policy", "role name"],
  ["aws_ec2_tag", "resource_id key"],
  ["aws_s3_bucket", "bucket"],
  ["aws_s3_object", "bucket key"],
  ["aws_security_group_rule", "security_group_id type protocol from_port to_port"],
  ["helm_release", "namespace name"],
]);

function identityOf(type: string, attributes: JsonObject): string | undefined {
  const object = kubernetesObject(type, attributes);
  // The kubectl provider does not know a new object's namespace at plan.
  if (object) return object.name && JSON.stringify([object.kind, object.name, namespaceOf(object.content())]);
  const values = (IDENTIFIED_BY.get(type) ?? "name").split(" ").map((name) => attributes[name]);
  if (values.some((value) => value === undefined || value === null)) return undefined;
  // A rule's other end is a list of ranges, a group, or its own group.
  const peer = type === "aws_security_group_rule" && [
    attributes.cidr_blocks ?? [],
    attributes.source_security_group_id ?? null,
  ];
  return JSON.stringify([type, values, peer]);
}

function namespaceOf({ metadata }: JsonObject): unknown {
  return blockOf(metadata).namespace || "default";
}

function createdOrImported({ plan }: Inventory): Map<string | undefined, PlannedChange> {
  const arriving = plan.changes.filter(({ action, isImported }) => action === "create" || isImported);
  const byIdentity = new Map(arriving.map((change) => [identityOf(change.type, change.after), change]));
  byIdentity.delete(undefined);
  return byIdentity;
}

/** The resource at another address that would create or import the very object that this one stands for. */
export function duplicateOf(change: PlannedChange, inventory: Inventory): PlannedChange | undefined {
  const duplicate = inventory.once(createdOrImported).get(identityOf(change.type, change.before));
  return duplicate?.address === change.address ? undefined : duplicate;
}
