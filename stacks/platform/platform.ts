import type { Construct } from "constructs";
import { AddonsStack } from "./addons.js";
import { ClusterStack } from "./cluster.js";
import { NetworkStack } from "./network.js";
import type { Environment } from "./settings.js";

export interface Stacks {
  readonly network: NetworkStack;
  readonly cluster: ClusterStack;
  readonly addons: AddonsStack;
}

/** The three stacks of one environment, in the order in which they are applied. */
export function addEnvironment(app: Construct, env: Environment): Stacks {
  const network = new NetworkStack(app, env);
  const cluster = new ClusterStack(app, env, network.vpc);
  return { network, cluster, addons: new AddonsStack(app, env, network.vpc, cluster.cluster) };
}
