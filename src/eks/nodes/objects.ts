// Node classes and pools, whichever construct applies them: typed, as a manifest, or only listed for GitOps.
import type { IConstruct } from "constructs";
import { dataAt, listOf, stringMap, textOf } from "../../scheduling/data.js";
import { readRequirement, type LabelRequirement } from "../../scheduling/pods.js";
import { withTokensHidden } from "../../terraform/expressions/tokens.js";
import { propPath, warning, within, type Problems } from "../../terraform/problem.js";
import { nearest } from "../../terraform/props/suggestion.js";
import { checkAtSynth } from "../../terraform/synth/synth.js";
import type { InstanceType } from "../../versions/instance-types.js";
import type { ICluster } from "../cluster/interface.js";
import { clusterState } from "../cluster/registry.js";
import type { ClusterState } from "../cluster/state.js";
import { nodeClassNamed } from "../cluster/whole.js";
import { typesOfPool } from "./instance-choice.js";
import { findUnsuitable, type LaunchSpec } from "./launch-spec.js";
import { checkNodeClassSpec, describeNodeClass, type SpecPlace } from "./node-class.js";
import { CHOICE_RULES, registerLaunchSpec } from "./register.js";

/** Labels that have one of these values on every node. */
export const CLOSED_LABELS: ReadonlyMap<string, readonly string[]> = new Map([
  ["karpenter.sh/capacity-type", ["spot", "on-demand", "reserved"]],
  ["kubernetes.io/arch", ["amd64", "arm64"]],
  ["kubernetes.io/os", ["linux", "windows"]],
]);

/** Does nothing for an object of any other kind. */
export function registerNodeObject(cluster: ICluster, place: SpecPlace, manifest: unknown): void {
  const type = `${textOf(dataAt(manifest, "apiVersion"))?.split("/")[0]} ${textOf(dataAt(manifest, "kind"))}`;
  if (type === "karpenter.sh NodePool") {
    checkAtSynth(place.scope, () =>
      checkPool(clusterState(cluster), place, withTokensHidden(dataAt(manifest, "spec"))),
    );
  } else if (type === "karpenter.k8s.aws EC2NodeClass" || type === "eks.amazonaws.com NodeClass") {
    registerLaunchSpec(cluster, describeNodeClass(clusterState(cluster), place, manifest));
    checkAtSynth(place.scope, () => within(place.prop, checkNodeClassSpec(dataAt(manifest, "spec"))));
  }
}

/** The same for several objects, each with the path of the prop that it comes from. */
export function registerNodeObjects(
  cluster: ICluster,
  scope: IConstruct,
  objects: readonly { readonly prop: string; readonly data: unknown }[],
): void {
  for (const { prop, data } of objects)
    registerNodeObject(cluster, { scope, prop: propPath(prop, "spec") }, data);
}

function* checkPool(state: ClusterState, place: SpecPlace, spec: unknown): Problems {
  const prop = propPath(place.prop, "template", "spec", "requirements");
  const given = listOf(dataAt(spec, "template.spec.requirements"), (item) => item)?.map(readRequirement) ?? [
    undefined,
  ];
  const labels = Object.entries(stringMap(dataAt(spec, "template.metadata.labels")) ?? {});
  const isAutoMode = dataAt(spec, "template.spec.nodeClassRef.group") === "eks.amazonaws.com";
  const misspelt = given.flatMap((each, index) =>
    each ? [...checkRequirement(propPath(prop, index), each, isAutoMode)] : [],
  );
  yield* misspelt;
  // Without all of its requirements, nothing can be said of what a pool launches.
  if (misspelt.length > 0 || !given.every((each) => each !== undefined)) return;
  const requirements = [
    ...given,
    ...labels.map(([key, value]) => ({ key, operator: "In", values: [value] })),
  ];
  const types = typesOfPool(prop, requirements);
  if (types.all()[Symbol.iterator]().next().done && types.isComplete) {
    const cause =
      "allows no instance type that EC2 has: each one is ruled out by some requirement, so no node launches.";
    return yield warning(
      "no-instance-type",
      prop,
      cause,
      "Widen or remove one. The values of instance-memory are in MiB.",
    );
  }
  // The EKS guide, "Learn about Amazon EKS Auto Mode managed instances".
  const isTiny = ({ size, vcpus }: InstanceType): boolean => vcpus === 1 || /^(nano|micro|small)$/.test(size);
  const tiny = isAutoMode && findUnsuitable({ ...types, isNamed: false }, isTiny);
  if (tiny) {
    const cause = `allows only types such as ${tiny.name}, which are too small for the Auto Mode class of nodeClassRef, so no node launches.`;
    yield warning(
      "no-instance-type",
      prop,
      cause,
      "Allow a type with two vCPUs, of the size medium or larger.",
    );
  }
  const name = textOf(dataAt(spec, "template.spec.nodeClassRef.name"));
  const zones = requirements.find(
    ({ key, operator }) => key === "topology.kubernetes.io/zone" && operator === "In",
  );
  const launch: LaunchSpec = {
    ...seenFromPool(nodeClassNamed(state, name, isAutoMode)),
    kind: isAutoMode ? "auto-mode" : "node-class",
    scope: place.scope,
    types,
    zones: zones && { prop, value: zones.values ?? [] },
  };
  // Auto Mode brings its own network, and picks the types that suit it.
  for (const rule of CHOICE_RULES) yield* rule(isAutoMode ? { ...launch, types: undefined } : launch, state);
}

/** The class, with its props named so that a message on the pool shows whose they are. */
function seenFromPool(nodeClass: LaunchSpec | undefined): Partial<LaunchSpec> {
  if (!nodeClass) return {};
  const named = <Part extends { readonly prop: string }>(part: Part): Part => ({
    ...part,
    prop: `the class's ${part.prop}`,
  });
  const { subnets, maxPods, userData } = nodeClass;
  return {
    ...nodeClass,
    subnets: subnets && named(subnets),
    maxPods: maxPods && named(maxPods),
    userData: userData?.map(named),
  };
}

function* checkRequirement(
  prop: string,
  { key, operator, values = [] }: LabelRequirement,
  isAutoMode: boolean,
): Problems {
  const choices = CLOSED_LABELS.get(key);
  const unknown =
    choices && /^(In|NotIn)$/.test(operator) ? values.find((value) => !choices.includes(value)) : undefined;
  if (choices && unknown !== undefined) {
    const meant = nearest(unknown, choices);
    const fix = meant ? `Did you mean "${meant}"?` : `Its values are ${choices.join(", ")}.`;
    yield warning("unknown-label-value", prop, `has "${unknown}", which no node has as its ${key}.`, fix);
  }
  // The EKS guide, "Create a Node Pool for EKS Auto Mode".
  const [theirs, ours] = isAutoMode
    ? ["karpenter.k8s.aws", "eks.amazonaws.com"]
    : ["eks.amazonaws.com", "karpenter.k8s.aws"];
  if (key.startsWith(`${theirs}/instance-`)) {
    const cause = `has the key ${key}, which does not choose the instances of the kind of class in nodeClassRef.`;
    yield warning("unknown-label-value", prop, cause, `Write ${key.replace(theirs, ours)}.`);
  }
}
