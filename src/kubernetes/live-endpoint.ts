// A cluster's endpoint is unknown in a plan that creates the cluster. The kubectl and kubernetes providers take an
// unknown host for none, and would read the objects that are still in the state from localhost:80.
import { type IResolvable, Lazy, type Postcondition, type TerraformResource, TerraformStack } from "cdktf";
import type { AwsSite } from "../aws/site.js";
import { deployedCluster } from "../eks/cluster/deployed-versions.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { clusterState } from "../eks/cluster/registry.js";
import { addressOf } from "../terraform/address.js";
import { type Expression, tf } from "../terraform/expressions/expression.js";
import { firstValue } from "../terraform/first-value.js";
import { stateOf } from "../terraform/synth/app-state.js";

type Endpoint = Record<"host" | "cluster_ca_certificate", string>;

/**
 * Provider settings for an object that is in its cluster's own stack. While a cluster of that name runs, they lead to
 * it. Once it is gone or has another name, the plan stops before any provider starts.
 */
export function liveEndpoint(given: ICluster, object: TerraformResource): Endpoint | undefined {
  const { cluster, created } = clusterState(given);
  const site = created?.guardSite;
  if (!site || TerraformStack.of(cluster) !== TerraformStack.of(object)) return undefined;
  const objects = stateOf<TerraformResource[]>(cluster, "objects in its stack", () => []);
  objects.push(object);
  return stateOf(cluster, "live endpoint", () => guardedEndpoint(site, cluster, objects));
}

/** An early namespace may have been taken out again. */
function isDeclared(object: TerraformResource): boolean {
  return object.node.scope?.node.tryFindChild(object.node.id) === object;
}

function guardedEndpoint(site: AwsSite, cluster: ICluster, objects: readonly TerraformResource[]): Endpoint {
  const { exists, attribute } = deployedCluster(site, cluster.name);
  // In parts, since a tool that reads the JSON would take a whole address for a reference.
  const parts: IResolvable = Lazy.anyValue({
    produce: () =>
      [record.resource, ...objects.filter(isDeclared)]
        .map(addressOf)
        .sort()
        .map((address) => address?.split(".")),
  });
  const addresses = tf`join(" ", [for parts in ${parts} : join(".", parts)])`;
  const isNow = (time: Expression): Expression => tf`${time} == plantimestamp()`;
  const checks = (since: Expression): Postcondition[] => [
    {
      condition: tf`${exists} || ${isNow(since)}`.asString,
      errorMessage:
        `[${cluster.node.path}] No cluster is named ${cluster.name}, but the state holds Kubernetes objects of the one before. ` +
        "If the name or region has changed, change it back, or destroy the stack with the former one. " +
        `If the cluster is gone, forget its objects: terraform state rm ${addresses}`,
    },
    // Only the apply can tell, once the new cluster is there.
    {
      condition: tf`!${exists} || ${attribute("endpoint")} == ${cluster.clusterEndpoint}`.asString,
      errorMessage: `[${cluster.node.path}] The cluster was replaced in this run. Deploy again, which creates its Kubernetes objects.`,
    },
  ];
  const record = firstValue(site, "objects-since", tf`plantimestamp()`.asString, checks);
  // A destroy goes on past a condition that fails, but not past a conversion.
  const stop = tf`tostring(tobool("The cluster is gone. Run terraform plan, which says how to forget its objects."))`;
  const planned = tf`${isNow(record.value)} ? ${cluster.clusterEndpoint} : ${stop}`;
  const authority = tf`${exists} ? ${attribute("certificate_authority[0].data")} : ${cluster.clusterCertificateAuthorityData}`;
  return {
    host: site.local("endpoint", tf`${exists} ? ${attribute("endpoint")} : ${planned}`).asString,
    cluster_ca_certificate: tf`base64decode(${authority})`.asString,
  };
}
