import { textOf } from "../state/json.js";
import type { StateResource } from "../state/state.js";
import { compareVersions } from "../../versions/version.js";
import {
  chartName,
  chartVersion,
  clustersByDependency,
  karpenterRecords,
  runsAl2,
  servedCluster,
  versionIn,
} from "./recognise.js";

/** What some states say runs in one cluster. */
export interface Deployed {
  readonly kubernetes?: string;
  readonly karpenter?: string;
  /** Karpenter's version is only what the guard's lookup read before that stack's last apply. */
  readonly isKarpenterFromLookup: boolean;
  /** The version of the oldest managed node group. */
  readonly nodesVersion?: string;
  /** The addresses of what runs Amazon Linux 2. Absent when none was found, since a state cannot show all. */
  readonly al2Nodes?: readonly string[];
}

/** `wanted` chooses among several clusters. Throws a plain `Error` rather than guess. */
export function deployedVersions(
  states: readonly (readonly StateResource[])[],
  wanted: string | undefined,
): Deployed {
  // A state may be given twice.
  const identity = ({ address, attributes }: StateResource): string => JSON.stringify([address, attributes]);
  const state = [...new Map(states.flat().map((resource) => [identity(resource), resource])).values()];
  const managed = state.filter((resource) => resource.mode === "managed");
  const controllers = managed.filter(
    ({ type, attributes }) => type === "helm_release" && chartName(attributes) === "karpenter",
  );
  // A lookup was read before the last apply, so it counts only in a stack with no cluster of its own.
  const isCluster = (resource: StateResource): boolean => resource.type === "aws_eks_cluster";
  const clusters = (managed.some(isCluster) ? managed : state).filter(isCluster);
  const names = [
    ...clusters.map((cluster) => textOf(cluster.attributes.name)),
    ...controllers.map((controller) => servedCluster(controller.attributes)),
  ];
  const known = [...new Set(names.filter((name) => name !== undefined))];
  const name = chooseCluster(known, wanted);

  const owners = new Map(
    states.flatMap((each) => {
      const byAddress = clustersByDependency(each);
      return each.map((resource) => [resource, byAddress.get(resource.address)] as const);
    }),
  );
  const isHere = (resource: StateResource, named: string | undefined): boolean =>
    (named ?? owners.get(resource) ?? name) === name;
  const releases = controllers.filter((release) => isHere(release, servedCluster(release.attributes)));
  if (releases.length > 1) {
    const addresses = releases.map((release) => release.address).join(", ");
    throw new Error(`The state has several Karpenter releases (${addresses}). Give FROM:TO without --state.`);
  }
  const nodes = managed.filter((resource) => isHere(resource, textOf(resource.attributes.cluster_name)));
  const al2Nodes = nodes.filter(({ type, attributes }) => runsAl2(type, attributes));
  const recordedIn = (resources: readonly StateResource[]): string | undefined =>
    resources.flatMap(karpenterRecords).find(({ cluster }) => cluster === (name ?? cluster))?.version;
  const installed = (releases[0] && chartVersion(releases[0].attributes)) ?? recordedIn(managed);
  const karpenter = installed ?? recordedIn(state);
  return {
    kubernetes: versionIn(clusters.find(({ attributes }) => attributes.name === name)?.attributes.version),
    karpenter,
    isKarpenterFromLookup: karpenter !== installed,
    nodesVersion: nodes
      .flatMap(
        ({ type, attributes }) => (type === "aws_eks_node_group" && versionIn(attributes.version)) || [],
      )
      .sort(compareVersions)[0],
    al2Nodes: al2Nodes.length > 0 ? al2Nodes.map((resource) => resource.address) : undefined,
  };
}

function chooseCluster(known: readonly string[], wanted: string | undefined): string | undefined {
  const list = known.join(", ") || "none";
  if (wanted === undefined && known.length > 1) {
    throw new Error(`The state has several clusters (${list}). Choose one with --cluster NAME.`);
  }
  if (wanted !== undefined && !known.includes(wanted)) {
    throw new Error(`The state has no cluster named ${JSON.stringify(wanted)}. It has: ${list}.`);
  }
  return wanted ?? known[0];
}
