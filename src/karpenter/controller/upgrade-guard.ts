import { SsmParameter } from "@cdktf/provider-aws/lib/ssm-parameter/index.js";
import type { TerraformResource } from "cdktf";
import type { AwsSite } from "../../aws/site.js";
import type { ICluster } from "../../eks/cluster/interface.js";
import {
  deployedKarpenter,
  existingClusters,
  isRecordedBefore,
  karpenterRecordName,
} from "../../eks/cluster/deployed-versions.js";
import { type Expression, tf } from "../../terraform/expressions/expression.js";
import { PlanWarning } from "../../terraform/plan-warning.js";
import { atPlan, type Problems } from "../../terraform/problem.js";
import { KARPENTER_STOPS } from "../../versions/karpenter.js";
import { isAtLeast, plainVersion } from "../../versions/version.js";

/** The checks that fail the plan if Karpenter would skip a stop. They go on the first release, so that `-target` cannot skip them. */
export function guardKarpenter(site: AwsSite, cluster: ICluster, version: string): Problems {
  const deployed = deployedKarpenter(site, cluster.name);
  new PlanWarning(
    site.scope,
    "version-record",
    tf`${deployed} != "" || !contains(${existingClusters(site)}, ${cluster.name})`,
    `[${site.scope.node.path}] No Karpenter version is recorded for this cluster yet, so the move to ${version} was not checked. That is fine if Karpenter is new here, or runs that version already.`,
  );
  return skippedStops(deployed, plainVersion(version));
}

/** Written after the controller's release, so that a failed upgrade leaves the old version on record. */
export function recordVersion(
  site: AwsSite,
  cluster: ICluster,
  version: string,
  release: TerraformResource,
): SsmParameter {
  return site.resource(SsmParameter, "version-record", {
    name: karpenterRecordName(cluster.name),
    description: "The Karpenter version that was last deployed, for the upgrade guard",
    type: "String",
    insecureValue: plainVersion(version),
    // A lost state or a correction by hand may have left one behind.
    overwrite: true,
    tags: site.tags(),
    dependsOn: [release],
  });
}

/** Each check covers the versions for which its stop is the nearest, so that only one speaks. */
function* skippedStops(deployed: Expression, target: string): Problems {
  const move = `is ${target} and the cluster runs Karpenter ${deployed}`;
  for (const [index, stop] of KARPENTER_STOPS.entries()) {
    if (!isAtLeast(target, stop.before)) continue;
    const earlierStop = KARPENTER_STOPS[index - 1];
    const isFurtherBack = earlierStop ? isRecordedBefore(deployed, earlierStop.from) : false;
    yield atPlan(
      tf`!${isRecordedBefore(deployed, stop.from)} || ${isFurtherBack}`,
      "version",
      `${move}, which skips a stop: ${stop.reason}.`,
      `Next safe step: go no further than ${stop.at}. All steps: npx cdktf-aws-clusters upgrade --karpenter ${deployed}:${target}`,
    );
  }
  const stopBehind = KARPENTER_STOPS.find((stop) => !isAtLeast(target, stop.from));
  if (!stopBehind) return;
  yield atPlan(
    tf`${deployed} == "" || ${isRecordedBefore(deployed, stopBehind.before)}`,
    "version",
    `${move}, which goes back past a stop: ${stopBehind.reason}.`,
    `Go back one stop at a time, through ${stopBehind.at}.`,
  );
}
