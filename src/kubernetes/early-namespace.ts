import { Manifest } from "../../.gen/providers/kubectl/manifest/index.js";
import type { AwsSite } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { clusterState } from "../eks/cluster/registry.js";
import { follow, type Workload } from "../eks/cluster/state.js";
import { describeObject } from "./describe-object.js";
import { ProviderSet } from "./provider-set.js";
import { STORED_NAME } from "../stored-name.js";

/**
 * A chart's pods need their service account, which needs its namespace. Where only that chart would create the
 * namespace, this creates it first. It never changes or deletes a namespace that is there.
 */
export function createNamespaceEarly(site: AwsSite, cluster: ICluster, name: string): void {
  const state = clusterState(cluster);
  const manifest = { apiVersion: "v1", kind: "Namespace", metadata: { name } };
  let own: Workload | undefined;
  const update = (): void => {
    const creators = state.workloads.filter((each) => each.createsNamespace === name && !each.isStandIn);
    const isNeeded = creators.length > 0 && creators.every(({ object }) => !object);
    if (isNeeded && !own) {
      const providers = ProviderSet.of(site.scope, cluster, site);
      const resource = site.resource(Manifest, "namespace", {
        provider: providers.kubectl,
        yamlBody: site.json("namespace", manifest),
        // A manager of its own takes no field from any other.
        serverSideApply: true,
        fieldManager: STORED_NAME,
        applyOnly: true,
      });
      providers.addObject(resource);
      own = { resource, ...describeObject(manifest, site.scope.node.path), isStandIn: true };
      state.workloads.push(own);
    } else if (!isNeeded && own) {
      site.discard(Manifest.tfResourceType, "namespace");
      site.discard("local", "namespace");
      state.workloads.splice(state.workloads.indexOf(own), 1);
      own = undefined;
    }
  };
  update();
  follow(state, `namespace ${name}`, update);
}
