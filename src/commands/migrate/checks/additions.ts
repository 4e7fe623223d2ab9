import { leavesOf, unknownIn } from "../../../evaluation/values.js";
import type { Comparison } from "../comparison.js";
import type { Finding } from "../findings.js";
import { groupBy, only } from "../groups.js";
import type { Target } from "../stack/targets.js";
import { shortList } from "./grants.js";

/** Types that give access to another resource: the argument that names it, its type, and its attribute of that value. */
const GRANTING: readonly (readonly [RegExp, argument: string, type: string, attribute: string])[] = [
  [/security_group_(ingress_|egress_)?rule$/, "security_group_id", "aws_security_group", "id"],
  [/^aws_eks_(access_|identity_provider|pod_identity)/, "cluster_name", "aws_eks_cluster", "name"],
  [/^aws_iam_role_policy_attachment$/, "role", "aws_iam_role", "name"],
  [/^aws_route$/, "route_table_id", "aws_route_table", "id"],
  [/^aws_s3_bucket_(policy|acl|lifecycle_configuration)$/, "bucket", "aws_s3_bucket", "bucket"],
  [/^aws_sqs_queue_policy$/, "queue_url", "aws_sqs_queue", "url"],
  [/^aws_kms_(grant|key_policy)$/, "key_id", "aws_kms_key", "key_id"],
];

/** The new resources that change who or what can reach a resource that runs today. */
export function* checkAdditions(comparison: Comparison, created: readonly Target[]): Iterable<Finding> {
  const bySubject = groupBy(created, (target) => {
    const [, argument, type = "", attribute = ""] = GRANTING.find(([types]) => types.test(target.type)) ?? [];
    if (argument === undefined || attachesOwnPolicy(target)) return undefined;
    const name = comparison.wanted(target, argument);
    return unknownIn(name) ? undefined : only(comparison.oldWithValue(type, attribute, name));
  });
  for (const [{ address }, targets] of bySubject) {
    for (const [isOpen, alike] of groupBy(targets, (target) => opensToAll(comparison, target))) {
      const list = shortList(alike.map((target) => target.address));
      yield isOpen
        ? { kind: "weakened", address, message: `would be opened to every address, by the new ${list}.` }
        : { kind: "notice", address, message: `would have its access changed by the new ${list}.` };
    }
  }
}

/** `checkPermissions` reads the policies that the stack holds. */
function attachesOwnPolicy({ config }: Target): boolean {
  return /^\$\{aws_iam_policy\./.test(String(config.policy_arn));
}

function opensToAll(comparison: Comparison, target: Target): boolean {
  const isIngress = target.type.includes("_ingress_") || comparison.wanted(target, "type") === "ingress";
  const sources = ["cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6"].flatMap((name) =>
    leavesOf(comparison.wanted(target, name)),
  );
  return isIngress && sources.some((block) => String(block).endsWith("/0"));
}
