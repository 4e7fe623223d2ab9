// A generated program, written with this library.
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { App, TerraformStack, Testing } from "cdktf";
import { tmpdir } from "node:os";
import { clusterState } from "../../src/eks/cluster/registry.js";
import { nodesOf } from "../../src/eks/cluster/state.js";
import * as library from "../../src/index.js";
import type { Nodes } from "../../src/scheduling/nodes.js";
import type { Pod } from "../../src/scheduling/pods.js";
import type { Group, Program } from "./programs.js";

export const CLUSTER = "sweep";

/** What the library believes of a program, and what it would deploy. */
export interface Synthesized {
  readonly nodes: Nodes[];
  readonly pods: Pod[];
  readonly json: any;
}

export function synthesize(program: Program, subnetIds: string[]): Synthesized {
  const stack = new TerraformStack(new App({ outdir: tmpdir() }), "sweep");
  new AwsProvider(stack, "aws", { region: "eu-west-1" });
  const cluster = new library.EksCluster(stack, "eks", {
    ...{ name: CLUSTER, kubernetesVersion: "1.35", vpcId: "vpc-1", subnetIds },
    ...{ endpointPublicAccess: true, enableClusterCreatorAdminPermissions: true },
    computeConfig: program.autoMode && { enabled: true, nodePools: program.autoMode as ["system"] },
    addons: { coredns: { configurationValues: program.coredns } },
  });
  program.groups.forEach((group, index) => addGroup(cluster, `group-${index}`, group));
  for (const [index, selectors] of program.profiles.entries())
    new library.FargateProfile(stack, `profile-${index}`, { cluster, selectors });
  if (program.karpenter && !program.autoMode) addKarpenter(stack, cluster, program.karpenter);
  for (const { name, isByProps, placement } of program.addons) {
    const { affinity, ...props } = placement;
    const values = name.endsWith("CsiDriver") ? { controller: placement } : placement;
    new library[name](stack, name, { cluster, ...((isByProps ? props : { values }) as object) });
  }
  for (const [index, workload] of program.workloads.entries()) {
    const manifest = manifestOf(`workload-${index}`, workload);
    new library.KubernetesManifest(stack, `workload-${index}`, { cluster, manifest });
  }
  // With no validations, since a program whose pods cannot land is just what the sweep needs.
  const json = JSON.parse(Testing.synth(stack, false));
  const state = clusterState(cluster);
  const pods = [
    ...[...state.addons.values()].flatMap((addon) => addon.pods),
    ...state.workloads.flatMap((workload) => workload.pods?.() ?? []),
  ];
  return { nodes: nodesOf(state), pods, json };
}

/** The NodeConfig with which a self-managed group's nodes get their labels and taints. */
export function nodeConfigOf({ labels, taints }: Group): string {
  const lists = {
    "node-labels": Object.entries(labels).map((pair) => pair.join("=")),
    "register-with-taints": taints.map(({ key, value, effect }) => `${key}=${value}:${effect}`),
  };
  const flags = Object.entries(lists).flatMap(([name, items]) =>
    items.length > 0 ? `--${name}=${items}` : [],
  );
  return `apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    flags: ${JSON.stringify(flags)}\n`;
}

/** Large enough for all pods, since `nodesFor` does not count what they request. */
export const instanceTypeOf = ({ amiType }: Group): string =>
  amiType.includes("ARM") ? "m7g.2xlarge" : "m6i.2xlarge";

function addGroup(cluster: library.EksCluster, name: string, group: Group): void {
  const { amiType, labels, size } = group;
  const sizes = { minSize: size, desiredSize: size, maxSize: 3 };
  if (group.isSelfManaged) {
    new library.SelfManagedNodeGroup(TerraformStack.of(cluster), name, {
      ...{ cluster, ...sizes, instanceType: instanceTypeOf(group) },
      amiType: amiType.startsWith("AL2023") ? amiType : "AL2023_x86_64_STANDARD",
      cloudinitPreNodeadm: [{ contentType: "application/node.eks.aws", content: nodeConfigOf(group) }],
    });
    return;
  }
  const taints = group.taints.map((taint) => {
    const effect = taint.effect.replace(/(?<=.)(?=[A-Z])/g, "_").toUpperCase();
    return [taint.key, { ...taint, effect }];
  });
  const instanceTypes = [instanceTypeOf(group)];
  cluster.addManagedNodeGroup(name, {
    ...sizes,
    amiType,
    instanceTypes,
    labels,
    taints: Object.fromEntries(taints),
  });
}

function addKarpenter(
  stack: TerraformStack,
  cluster: library.EksCluster,
  { placement, pools }: NonNullable<Program["karpenter"]>,
): void {
  const karpenter = new library.Karpenter(stack, "karpenter", {
    cluster,
    version: "1.14.1",
    values: placement,
  });
  const nodeClass = karpenter.addNodeClass("default", { amiSelectorTerms: [{ alias: "al2023@latest" }] });
  for (const [index, { labels, taints, requirements }] of pools.entries()) {
    // A requirement on one of the pool's own labels could leave it with no node at all.
    const spec = { taints, requirements: requirements.filter(({ key }) => !(key in labels)) };
    karpenter.addNodePool(`pool-${index}`, nodeClass, { template: { metadata: { labels }, spec } });
  }
}

function manifestOf(name: string, workload: Program["workloads"][number]) {
  const { kind, namespace, placement, hostNetwork, privileged } = workload;
  const labels = { ...workload.labels, "app.kubernetes.io/name": name };
  const containers = [{ name, image: "pause", securityContext: { privileged } }];
  const isJob = kind === "Job";
  const pod = { ...placement, hostNetwork, containers, restartPolicy: isJob ? "Never" : "Always" };
  const spec = {
    selector: isJob ? undefined : { matchLabels: labels },
    template: { metadata: { labels }, spec: pod },
  };
  return { apiVersion: isJob ? "batch/v1" : "apps/v1", kind, metadata: { name, namespace }, spec };
}
