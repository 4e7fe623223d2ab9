import { rke2NodePolicies, type Rke2NodePolicies } from "../../../rke2/node-policies.js";
import { textOf } from "../../state/json.js";
import type { StateResource } from "../../state/state.js";
import { type Finding, fixOf } from "../findings.js";
import type { Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";
import { contentOf, partAt } from "../../../evaluation/values.js";

/** What the nodes of a cluster with existing instance profiles have to be allowed. */
export interface NeededPermissions extends Rke2NodePolicies {
  readonly cluster: string;
}

const MODULE_POLICIES = /-rke2-(server|agent)-(aws-)?(get-token|put-kubeconfig)$/;

/** The module adds these policies to an existing profile's role too. The library writes to no role but its own. */
export function isOnOutsideRole(comparison: Comparison, { type, attributes }: StateResource): boolean {
  const isModules = type === "aws_iam_role_policy" && MODULE_POLICIES.test(String(attributes.name));
  return (
    isModules &&
    comparison
      .oldWithValue("aws_iam_role", "name", attributes.role)
      .every((role) => !comparison.targetOf(role)?.part)
  );
}

/** The state bucket stands for each RKE2 cluster that moves. */
function clusters(comparison: Comparison): [Target, StateResource][] {
  return [...comparison.pairs].filter(([{ part }]) => part === "aws_s3_bucket.state");
}

export function* checkRke2(comparison: Comparison): Iterable<Finding> {
  for (const [bucket, { address }] of clusters(comparison)) {
    const agentToken = comparison.sibling(bucket, "aws_s3_object.agent-token");
    if (agentToken && !comparison.pairs.has(agentToken)) {
      const message =
        "would get a token for agents that the running servers do not know, so new agents could not join.";
      yield { kind: "cut-off", address, message, fix: fixOf(bucket, { separateAgentToken: false }) };
    }
    const template = comparison.sibling(bucket, "aws_launch_template.nodepool");
    const oldTemplate = template && comparison.pairs.get(template);
    if (!oldTemplate || oldTemplate.module === "") continue;
    const message =
      "starts new nodes with this library's scripts. Set rke2Version to what the running nodes have, and ccmExternal " +
      "if you installed the cloud controller yourself.";
    yield { kind: "notice", address: oldTemplate.address, message };
  }
}

export function neededPermissions(comparison: Comparison): NeededPermissions[] {
  const isPool = ({ part }: Target): boolean => part === "aws_launch_template.nodepool";
  const outside = [...comparison.targets.values()].filter(
    (target) => isPool(target) && !comparison.sibling(target, "aws_iam_role.node"),
  );
  return clusters(comparison).flatMap(([bucket, { attributes }]) => {
    const wanted = (part: string, attribute: string): unknown => {
      const target = comparison.sibling(bucket, part);
      return target && comparison.wanted(target, attribute);
    };
    const cluster = /^Shared (.*) cluster/.exec(
      String(wanted("aws_security_group.cluster", "description")),
    )?.[1];
    const isMember = (pool: Target): boolean =>
      partAt(comparison.wanted(pool, "tags"), [`kubernetes.io/cluster/${cluster}`]) !== undefined;
    if (cluster === undefined || !outside.some(isMember)) return [];
    const template = contentOf(wanted("aws_cloudformation_stack.snapshots", "template_body"));
    const policies = rke2NodePolicies({
      clusterName: cluster,
      uniqueSuffix: false,
      partition: String(attributes.arn).split(":")[1],
      stateBucket: textOf(attributes.bucket),
      snapshotBucket: textOf(partAt(template, ["Resources", "Bucket", "Properties", "BucketName"])),
      separateAgentToken: false,
    });
    return [{ cluster, ...policies }];
  });
}
