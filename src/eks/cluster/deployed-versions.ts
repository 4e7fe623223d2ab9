import { DataAwsEksCluster } from "@cdktf/provider-aws/lib/data-aws-eks-cluster/index.js";
import { DataAwsEksClusters } from "@cdktf/provider-aws/lib/data-aws-eks-clusters/index.js";
import { DataAwsSsmParametersByPath } from "@cdktf/provider-aws/lib/data-aws-ssm-parameters-by-path/index.js";
import type { AwsSite } from "../../aws/site.js";
import { Expression, tf } from "../../terraform/expressions/expression.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { stateOf } from "../../terraform/synth/app-state.js";
import { STORED_NAME } from "../../stored-name.js";

// These lookups refer to no resource, so Terraform reads them at plan, before anything changes.
// Each lists first, because looking up by name fails when nothing is there yet.

/** The SSM parameter that holds a cluster's Karpenter version. Stacks find each other's by it: never change it. */
export function karpenterRecordName(clusterName: string): string {
  return `${recordFolder(clusterName)}/karpenter-version`;
}

function recordFolder(clusterName: string): string {
  return `/${STORED_NAME}/${clusterName}`;
}

/** The names of the region's clusters. */
export function existingClusters(site: AwsSite): Expression {
  return tf`${site.data(DataAwsEksClusters, "existing", {}).fqn}.names`;
}

interface DeployedCluster {
  /** Whether the region has a cluster of that name. */
  readonly exists: Expression;
  /** An attribute by its path, which counts only if it has. */
  readonly attribute: (path: string) => Expression;
}

/** A construct looks its cluster up once, however many checks ask. */
export function deployedCluster(site: AwsSite, name: string): DeployedCluster {
  return stateOf(site.scope, "deployed cluster", () => lookUpCluster(site, name));
}

function lookUpCluster(site: AwsSite, name: string): DeployedCluster {
  const names = existingClusters(site);
  const exists = tf`contains(${names}, ${name})`;
  // A count cannot wait for a name that the apply will settle. So with a token, any cluster is read in its place.
  const [isRead, nameToRead] = isToken(name)
    ? [tf`length(${names}) > 0`, tf`${exists} ? ${name} : sort(${names})[0]`.asString]
    : [exists, name];
  const count = tf`${isRead} ? 1 : 0`.asNumber;
  const lookup = site.data(DataAwsEksCluster, "deployed", { name: nameToRead, count });
  const attribute = (path: string): Expression => new Expression(['join("", ', `[*].${path})`], [lookup.fqn]);
  return { exists, attribute };
}

/** The control plane's version, or "" while there is no such cluster. */
export function deployedKubernetes(site: AwsSite, name: string): Expression {
  const { exists, attribute } = deployedCluster(site, name);
  return site.local("deployed-kubernetes", tf`${exists} ? ${attribute("version")} : ""`);
}

/** Karpenter's recorded version as major.minor.patch, or "" if there is no record. */
export function deployedKarpenter(site: AwsSite, clusterName: string): Expression {
  const path = recordFolder(clusterName);
  const { fqn } = site.data(DataAwsSsmParametersByPath, "records", { path, withDecryption: false });
  // The provider marks the values sensitive, and Terraform would hide any message that held one.
  const records = tf`zipmap(${fqn}.names, nonsensitive(${fqn}.values))`;
  const record = tf`lookup(${records}, ${karpenterRecordName(clusterName)}, "")`;
  return site.local("deployed-karpenter", tf`try(regex("[0-9]+[.][0-9]+[.][0-9]+", ${record}), "")`);
}

/** Whether a recorded version is older than another. False when there is no record. */
export function isRecordedBefore(recorded: Expression, version: Expression | string): Expression {
  const rank = (text: Expression | string): Expression => tf`format("%d%03d%03d", split(".", ${text})...)`;
  return tf`try(${rank(recorded)} < ${rank(version)}, false)`;
}
