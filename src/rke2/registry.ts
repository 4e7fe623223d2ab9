import type { IConstruct } from "constructs";
import type { AwsParent, AwsSite } from "../aws/site.js";
import { claim } from "../terraform/synth/claims.js";
import type { Dependency } from "../terraform/synth/ordering.js";
import { error, type Problems } from "../terraform/problem.js";
import { TerraformStack } from "cdktf";
import type { Rke2ClusterData, Rke2ClusterProps } from "./props.js";

/** What a pool gets from a cluster of the same program, beside the plain data. */
export interface ClusterLink {
  readonly cluster: AwsParent;
  readonly paths: readonly Dependency[];
}

/** Another copy of the library finds the link under this key too. */
const LINK = Symbol.for("cdktf-aws-clusters/rke2-cluster/1");

export function registerCluster(
  data: Rke2ClusterData,
  cluster: AwsParent,
  paths: readonly Dependency[],
): void {
  Object.defineProperty(data, LINK, { value: { cluster, paths } });
}

export function linkOf(data: Rke2ClusterData | undefined): ClusterLink | undefined {
  return (data as { [LINK]?: ClusterLink } | undefined)?.[LINK];
}

/** Without a suffix, two clusters of one name would share a bucket's name, in any region. */
export function claimClusterName({ scope }: AwsSite, props: Rke2ClusterProps): Problems {
  const isUnique = (props.uniqueSuffix ?? true) || props.names !== undefined;
  return isUnique ? [] : claimName(TerraformStack.of(scope), scope, "clusterName", props.clusterName);
}

/** IAM and S3 do not tell names apart by case. */
export function claimName(scope: IConstruct, owner: IConstruct, prop: string, name: string): Problems {
  const first = claim(scope, "RKE2 name", name.toLowerCase(), owner);
  return first ? [error(prop, `is the name of ${first} too.`, "Give each a name of its own.")] : [];
}
