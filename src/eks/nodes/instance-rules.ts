// Whether the instance types fit the image, and what the cluster's network asks of them.
import { warning, type Problems } from "../../terraform/problem.js";
import type { InstanceType } from "../../versions/instance-types.js";
import { cniOf } from "../cluster/cni.js";
import type { ClusterState } from "../cluster/state.js";
import { hasChart } from "../cluster/whole.js";
import { maxPodsOf } from "./kubelet.js";
import { findUnsuitable, type InstanceChoice, type LaunchSpec } from "./launch-spec.js";

const ACCELERATORS = new Map([
  ["nvidia", { name: "NVIDIA GPU", variant: "NVIDIA" }],
  ["aws", { name: "Neuron chip", variant: "NEURON" }],
]);

/** How a message about one type starts. */
function subject({ isNamed }: InstanceChoice, { name }: InstanceType): string {
  return isNamed ? `has ${name}` : `allows only types such as ${name}`;
}

export function* checkTypesFitImage({ types, image, kind }: LaunchSpec, state: ClusterState): Problems {
  if (!types || !image) return;
  const { architecture, drivers } = image;
  // A group refuses this with an error, when it is declared.
  const foreign =
    kind === "node-class" &&
    architecture &&
    findUnsuitable(types, (type) => type.architecture !== architecture);
  if (foreign) {
    const cause = `${subject(types, foreign)}, which is ${foreign.architecture}, and ${image.name} is for ${architecture}, so it never launches.`;
    yield warning(
      "no-instance-type",
      types.prop,
      cause,
      "Give both one architecture, or select the images by an alias.",
    );
  }
  // Karpenter's documentation, "AL2023".
  const tooOld =
    image.family === "al2023" && image.isStock && findUnsuitable(types, ({ family }) => family === "a1");
  if (tooOld) {
    const cause = `${subject(types, tooOld)}, whose processor cannot run ${image.name}.`;
    yield warning("no-instance-type", types.prop, cause, "Use a newer Graviton type, such as m6g.");
  }
  if (!drivers) return;
  // amazon-eks-ami#1817 and eksctl#4238.
  for (const [maker, { name, variant }] of ACCELERATORS) {
    const idle =
      !drivers.includes(maker) &&
      findUnsuitable(types, ({ accelerator }) => accelerator?.manufacturer === maker);
    if (!idle || image.family === "windows" || hasChart(state, "gpu-operator")) continue;
    const cause = `${subject(types, idle)}, with a ${name} for which ${image.name} has no driver.`;
    yield warning(
      "no-accelerator-driver",
      types.prop,
      cause,
      `Use the image's ${variant} variant, or acknowledge this if you install the driver.`,
    );
  }
}

export function* checkTypesFitNetwork({ types, efaProp, image }: LaunchSpec, state: ClusterState): Problems {
  if (!types) return;
  const cni = cniOf(state);
  // eksctl#4980, and the CNI's ipamd.go.
  const needsNitro = state.cluster.ipFamily === "ipv6" || cni.isOn("ENABLE_PREFIX_DELEGATION");
  const xen = needsNitro && findUnsuitable(types, ({ hypervisor }) => hypervisor === "xen");
  if (xen) {
    const result =
      state.cluster.ipFamily === "ipv6"
        ? 'the cluster\'s ipFamily "ipv6" needs, so its nodes never become ready'
        : "vpc-cni's ENABLE_PREFIX_DELEGATION needs, so its nodes get no prefixes";
    yield warning(
      "needs-nitro",
      types.prop,
      `${subject(types, xen)}, which lacks the Nitro system that ${result}.`,
      "Use a newer type, such as t3 or m5.",
    );
  }
  // containers-roadmap#1554.
  const lacksTrunk = ({ category, hypervisor }: InstanceType): boolean =>
    category === "t" || hypervisor === "xen";
  const trunkless =
    cni.isOn("ENABLE_POD_ENI") && image?.family !== "windows" && findUnsuitable(types, lacksTrunk);
  if (trunkless) {
    const cause = `${subject(types, trunkless)}, on which vpc-cni's ENABLE_POD_ENI cannot give pods their own security groups.`;
    yield warning(
      "no-pod-interfaces",
      types.prop,
      cause,
      "Use a Nitro type outside the t families, or acknowledge this if such pods run elsewhere.",
    );
  }
  const plain = efaProp !== undefined && findUnsuitable(types, ({ hasEfa }) => !hasEfa);
  if (plain) {
    const cause = `${subject(types, plain)}, which lacks the EFA that ${efaProp} asks for, so no instance launches.`;
    yield warning(
      "no-instance-type",
      types.prop,
      cause,
      "Use a type with EFA, which is often a family's largest size.",
    );
  }
}

/** Karpenter's troubleshooting guide, "CNI is unable to allocate IPs to pods". */
export function* checkAddresses(launch: LaunchSpec, state: ClusterState): Problems {
  const { types, podsPerCore, image } = launch;
  const [cni, maxPods] = [cniOf(state), maxPodsOf(launch)];
  if (!types || typeof maxPods !== "object" || !cni.givesSingleAddresses || image?.family === "windows")
    return;
  // Karpenter launches the cheapest type that it thinks has room, so one small type is enough.
  const isShort = ({ podSlots, vcpus }: InstanceType): boolean =>
    podSlots < Math.min(maxPods.value, (podsPerCore || Infinity) * vcpus);
  const small = findUnsuitable({ ...types, isNamed: true }, isShort);
  if (!small) return;
  const cause = `allows ${small.name}, which has addresses for ${small.podSlots} pods, and ${maxPods.prop} lets ${maxPods.value} onto a node, so the rest never start.`;
  yield warning(
    "more-pods-than-addresses",
    types.prop,
    cause,
    "Set ENABLE_PREFIX_DELEGATION in vpc-cni's env, or lower the limit.",
  );
}

/** How many pods a node takes at most. Undefined if synth cannot tell. */
export function podSlotsOf(launch: LaunchSpec, state: ClusterState): number | undefined {
  const { types, image } = launch;
  const maxPods = maxPodsOf(launch);
  if (maxPods) return maxPods === "unknown" ? undefined : maxPods.value;
  if (!types?.isComplete || !image?.isStock || !cniOf(state).givesSingleAddresses) return undefined;
  return Math.max(...[...types.all()].map(({ podSlots }) => podSlots));
}
