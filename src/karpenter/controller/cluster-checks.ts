// The controller in its cluster: where it runs, and what it can reach from there.
import type { IConstruct } from "constructs";
import { knownSubnets } from "../../aws/known-subnets.js";
import { cniOf } from "../../eks/cluster/cni.js";
import { checkCalls, isolatedSubnetOf } from "../../eks/cluster/pod-checks.js";
import { clusterState } from "../../eks/cluster/registry.js";
import type { ChartDescription, Values } from "../../kubernetes/chart-options.js";
import type { Pod } from "../../scheduling/pods.js";
import { warning, type Problems } from "../../terraform/problem.js";
import type { AwsSide } from "./aws-side.js";
import { controllerPods, valueAt } from "./chart-values.js";
import type { Settled } from "./charts.js";
import { registerLaunchSpec } from "../../eks/nodes/register.js";
import { describeRole } from "../../eks/nodes/roles.js";
import { podsOf } from "../../kubernetes/release.js";
import { checkAtSynth } from "../../terraform/synth/synth.js";
import { checkPlacement } from "./placement.js";

/** Whether the cluster's subnets reach AWS only through the endpoints of their `Vpc`. */
export function hasOnlyEndpoints({ cluster }: Settled): boolean {
  // Asking an imported cluster for its subnets would add a lookup.
  const ids = clusterState(cluster).created ? cluster.subnetIds : [];
  const subnets = knownSubnets(cluster, ids);
  return (
    subnets.length > 0 &&
    subnets.length === ids.length &&
    subnets.every(({ vpc, hasInternetRoute }) => vpc.endpoints && !hasInternetRoute)
  );
}

/** Tells the cluster of the controller, and has it checked at synth. The chart's values may change until then. */
export function watchController(
  scope: IConstruct,
  props: Settled,
  aws: AwsSide,
  chart: ChartDescription,
): void {
  const state = clusterState(props.cluster);
  const pods = (): Pod[] => podsOf([controllerPods(props.values)], chart);
  state.karpenter = {
    needsDns: () =>
      (chart.values.dnsPolicy ?? "ClusterFirst") === "ClusterFirst" && chart.values.hostNetwork !== true,
    launcher: { name: "the controller's role", principal: aws.role.arn, hasIamPolicies: true },
  };
  if (props.gitOps) state.gitOpsCharts.add("karpenter");
  state.chartPods.push(pods);
  const access = { accessProp: "createAccessEntry", isAdmitted: aws.nodes.accessEntry !== undefined };
  registerLaunchSpec(props.cluster, {
    kind: "node-class",
    scope,
    role: describeRole(aws.nodes.role, "nodeIamRole", props.nodeIamRole, access),
  });
  checkAtSynth(scope, () =>
    pods().flatMap((pod) => [
      ...checkPlacement(props.cluster, pod),
      ...checkSurroundings(props, aws, chart.values, pod),
    ]),
  );
}

/** From Karpenter's guide to private clusters, and its troubleshooting guide. */
function* checkSurroundings(props: Settled, aws: AwsSide, values: Values, pod: Pod): Problems {
  const state = clusterState(props.cluster);
  const subnet = isolatedSubnetOf(state, [pod]);
  yield* checkCalls(state, subnet, {
    services: [
      "ec2",
      "ssm",
      "eks",
      aws.identity.kind === "irsa" ? "sts" : "eks-auth",
      ...(aws.interruption.name ? ["sqs"] : []),
    ],
    registry:
      valueAt(values, "controller", "image", "repository") === undefined ? "public.ecr.aws" : undefined,
  });
  const makesProfiles = state.launchSpecs.some(
    ({ kind, needsInstanceProfile }) => kind === "node-class" && needsInstanceProfile,
  );
  if (
    makesProfiles &&
    subnet?.vpc.endpoints &&
    !subnet.vpc.endpoints.some((service) => /(^|\.)iam$/.test(service))
  ) {
    const cause = `is not used by a node class, so the controller would create one through IAM, which it cannot reach from ${subnet.vpc.path}, and no node launches.`;
    yield warning(
      "karpenter-needs-iam",
      "instanceProfile",
      cause,
      "Set it to {}, and give the classes no role.",
    );
  }
  // karpenter-provider-aws#2273.
  const cni = cniOf(state);
  const variable = "AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG";
  const countsItself = state.launchSpecs.some(
    ({ className, kind, maxPods }) => className && kind === "node-class" && !maxPods,
  );
  if (
    cni.isOn(variable) &&
    cni.givesSingleAddresses &&
    countsItself &&
    valueAt(values, "settings", "reservedENIs") === undefined
  ) {
    const cause = `is not set, and vpc-cni's ${variable} takes one interface from each node's pods, so the last pods get no address.`;
    yield warning("more-pods-than-addresses", "values.settings.reservedENIs", cause, 'Set it to "1".');
  }
}
