import { clusterState } from "../eks/cluster/registry.js";
import { nodesOf } from "../eks/cluster/state.js";
import type { ChartDescription } from "../kubernetes/chart-options.js";
import { podsOf } from "../kubernetes/release.js";
import type { Nodes } from "../scheduling/nodes.js";
import { nodesFor } from "../scheduling/placement.js";
import { error, warning, type Problems } from "../terraform/problem.js";
import type { AddonProps } from "./addon-props.js";
import type { AddonFacts } from "./definition.js";

export function* checkSetup(facts: AddonFacts, props: AddonProps, chart: ChartDescription): Problems {
  if (clusterState(props.cluster).addons.has(facts.chart)) {
    const cause = `has the EKS add-on ${facts.chart}, which installs the same objects.`;
    yield error("cluster", cause, "Keep one of the two.");
  }
  if (
    facts.hasBlockingWebhook &&
    props.wait === false &&
    chart.values.enableServiceMutatorWebhook !== false
  ) {
    const cause = "is false, so other charts may be refused by a webhook whose pods do not run yet.";
    yield warning("webhook-not-awaited", "wait", cause, "Remove it.");
  }
  if (props.keepCrds === false && !facts.templatedCrds)
    yield error("keepCrds", "has no effect, since Helm deletes no CRD of this chart.", "Remove it.");
  if (props.nodeSelector) yield* checkDaemonSets(facts, props, chart);
}

/** A selector that is meant for a controller also keeps the chart's DaemonSet off the other nodes. */
function* checkDaemonSets(
  { pods = [] }: AddonFacts,
  { cluster }: AddonProps,
  chart: ChartDescription,
): Problems {
  const nodes = nodesOf(clusterState(cluster));
  for (const daemonSet of pods.filter(({ isDaemonSet }) => isDaemonSet)) {
    const refused = (values: ChartDescription["values"]): Nodes[] =>
      podsOf([daemonSet], { ...chart, values }).flatMap((pod) => [...nodesFor(pod, nodes).refusals.keys()]);
    const anyway = refused({});
    const [missed] = refused(chart.values).filter((each) => !anyway.includes(each));
    if (!missed) continue;
    const path = [daemonSet.valuesPath, "nodeSelector"].filter(Boolean).join(".");
    const cause = `also keeps the DaemonSet ${daemonSet.name} off ${missed.name}, whose pods then cannot use the add-on.`;
    yield warning("daemonset-misses-nodes", "nodeSelector", cause, `Set the value ${path} to null.`);
  }
}
