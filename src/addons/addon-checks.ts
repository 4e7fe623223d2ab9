import { clusterState } from "../eks/cluster/registry.js";
import { nodesOf } from "../eks/cluster/state.js";
import type { ChartDescription, Values } from "../kubernetes/chart-options.js";
import { podsOf } from "../kubernetes/release.js";
import type { Nodes } from "../scheduling/nodes.js";
import { nodesFor } from "../scheduling/placement.js";
import { error, warning, type Problems } from "../terraform/problem.js";
import type { AddonProps } from "./addon-props.js";
import type { AddonDefinition, AddonFacts } from "./definition.js";
import { checkTolerations } from "../eks/cluster/addon-configuration.js";
import {
  checkCalls,
  checkPodsCanBeScheduled,
  checkPorts,
  isolatedSubnetOf,
} from "../eks/cluster/pod-checks.js";
import type { IdentityKind } from "../kubernetes/identity.js";
import { dataAt } from "../scheduling/data.js";
import type { Pod } from "../scheduling/pods.js";
import { isPlainObject, withTokensHidden } from "../terraform/expressions/tokens.js";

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
  if (facts.retired) {
    const cause = `installs ${facts.chart}, which has had no fixes, not even for security, since ${facts.retired.since}.`;
    yield warning("retired-chart", "", cause, facts.retired.fix);
  }
  if (!props.gitOps) yield* checkNeeds(facts, props);
  if (props.nodeSelector) yield* checkDaemonSets(facts, props, chart);
}

/** Silent where something that synth cannot see may bring the API. */
function* checkNeeds({ chart, needs = [] }: AddonFacts, { cluster }: AddonProps): Problems {
  const { created, workloads, gitOpsCharts, addons } = clusterState(cluster);
  if (!created || gitOpsCharts.size > 0) return;
  for (const { apiGroup, fix } of needs) {
    const isAddon = addons.has(apiGroup.replace(/\..*/, ""));
    if (
      fix === undefined ||
      isAddon ||
      workloads.some(({ apiGroups }) => apiGroups?.includes(apiGroup) ?? true)
    )
      continue;
    yield warning(
      "missing-prerequisite",
      "cluster",
      `has nothing that brings the API ${apiGroup}, without which ${chart} does not work.`,
      fix,
    );
  }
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

interface Installed {
  readonly pods: readonly Pod[];
  readonly values: Values;
  readonly identity?: IdentityKind;
}

/** Whether the chart's pods can be scheduled, are reached by the control plane, and reach what they call. */
export function* checkPods<Props extends AddonProps>(
  definition: AddonDefinition<Props>,
  props: Props,
  { pods, values, identity }: Installed,
): Problems {
  const state = clusterState(props.cluster);
  for (const path of new Set(
    definition.pods?.map(({ valuesPath }) => (valuesPath ? `${valuesPath}.tolerations` : "tolerations")),
  ))
    yield* checkTolerations(
      `values.${path}`,
      withTokensHidden(dataAt(props.values, path)),
      "invalid-toleration",
    );
  yield* checkPodsCanBeScheduled(state, "its props or values", pods, false);
  yield* checkPorts(state, "values", pods, false);
  const subnet = isolatedSubnetOf(state, pods);
  if (!subnet) return;
  const credentials = identity ? [identity === "irsa" ? "sts" : "eks-auth"] : [];
  yield* checkCalls(state, subnet, {
    services: [...credentials, ...servicesOf(definition, props)],
    registry: namesImages(props.values) ? undefined : definition.imageRegistry,
  });
  const online = definition.internetValues?.filter((path) => String(dataAt(values, path)) !== "false") ?? [];
  if (online.length > 0) {
    const cause = `leaves ${online.join(", ")} on, whose services the pods cannot reach from ${subnet.vpc.path}, so each call times out.`;
    yield warning("missing-endpoint", "values", cause, "Set them to false.");
  }
}

function servicesOf<Props extends AddonProps>(
  { awsServices = [], statements, version }: AddonDefinition<Props>,
  props: Props,
): string[] {
  if (awsServices.length === 0) return [];
  // Only the actions count here, and looking the account up at synth would create a construct.
  const context = {
    props,
    cluster: props.cluster,
    version: props.version ?? version,
    region: "",
    partition: "aws",
    accountId: "",
    logGroup: { name: "", arn: "" },
  };
  const policy = JSON.stringify(statements?.(context) ?? []);
  return awsServices.filter((service) => policy.includes(`"${service}:`));
}

function namesImages(values: unknown): boolean {
  return (
    isPlainObject(values) &&
    Object.entries(values).some(([key, value]) => /(repository|registry)$/i.test(key) || namesImages(value))
  );
}
