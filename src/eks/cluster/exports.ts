import { TerraformStack } from "cdktf";
import type { DependencyGraph } from "../../terraform/synth/graph.js";
import { referencesIn } from "../../terraform/synth/references.js";
import type { ClusterState } from "./state.js";

/**
 * Gives a cluster's stack an output for each of the cluster's attributes, once any other stack reads from it.
 * CDKTF adds only those in use, so a stack that came to need one more could not plan until this one was applied.
 */
export function exportAttributes({ cluster, created }: ClusterState, graph: DependencyGraph): void {
  if (!created || !graph.isReadByAnother(TerraformStack.of(cluster))) return;
  for (const { stack, identifier } of referencesIn(created.attributes, cluster))
    stack.registerOutgoingCrossStackReference(identifier);
}
