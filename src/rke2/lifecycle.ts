import type { AutoscalingGroup } from "@cdktf/provider-aws/lib/autoscaling-group/index.js";
import { AutoscalingLifecycleHook } from "@cdktf/provider-aws/lib/autoscaling-lifecycle-hook/index.js";
import { DataAwsInstances } from "@cdktf/provider-aws/lib/data-aws-instances/index.js";
import type { AwsSite } from "../aws/site.js";
import { tf } from "../terraform/expressions/expression.js";
import { atPlan, type Problem } from "../terraform/problem.js";

/** On a server whose scripts answer the lifecycle hook. Those of release 0.1 and of rke2-aws-tf do not. */
export const LIFECYCLE_TAG = "rke2-lifecycle";

/** How long an instance waits for a server to release it. Servers renew a server's wait. */
const WAIT_SECONDS = { server: 3600, agent: 600 };

/**
 * Holds an instance until lifecycle.sh has taken it out of the cluster. As a resource of its own it replaces no
 * group, and a destroy deletes it before the group, so that nothing waits then.
 */
export function createLeaveHook(
  site: AwsSite,
  group: AutoscalingGroup,
  role: keyof typeof WAIT_SECONDS,
): AutoscalingLifecycleHook {
  return site.resource(AutoscalingLifecycleHook, "leave", {
    name: "rke2-leave",
    autoscalingGroupName: group.id,
    lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING",
    heartbeatTimeout: WAIT_SECONDS[role],
    defaultResult: "CONTINUE",
  });
}

/** With no server to answer the hook, Auto Scaling would end the extra members all at once. */
export function checkScaleIn(site: AwsSite, group: string, servers: number): Problem {
  const running = (name: string, tags: Record<string, string>): string[] =>
    site.data(DataAwsInstances, name, { instanceTags: { "aws:autoscaling:groupName": group, ...tags } }).ids;
  const [all, answering] = [
    running("servers", {}),
    running("lifecycle-servers", { [LIFECYCLE_TAG]: "true" }),
  ];
  return atPlan(
    tf`length(${all}) < 2 * ${servers} || length(${answering}) > 0`,
    "servers",
    "would cost etcd its quorum, because no running server has the scripts that remove members one at a time.",
    "Apply with the present number, replace one server, and then lower it.",
  );
}
