import { textOf } from "../state/json.js";
import type { StateResource } from "../state/state.js";
import { compareVersions } from "../../versions/version.js";
import {
  chartName,
  chartVersion,
  clustersByDependency,
  runsAl2,
  servedCluster,
  versionIn,
} from "./recognise.js";

/** What a state says runs in one cluster. */
export interface Deployed {
  readonly kubernetes?: string;
  readonly karpenter?: string;
  /** The version of the oldest managed node group. */
  readonly nodesVersion?: string;
  /** The addresses of what runs Amazon Linux 2. Absent when none was found, since a state cannot show all. */
  readonly al2Nodes?: readonly string[];
}

/** `wanted` chooses among several clusters. Throws a plain `Error` rather than guess. */
export function deployedVersions(state: readonly StateResource[], wanted: string | undefined): Deployed {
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

  const owners = clustersByDependency(state);
  const isHere = (address: string, named: string | undefined): boolean =>
    (named ?? owners.get(address) ?? name) === name;
  const releases = controllers.filter(({ address, attributes }) =>
    isHere(address, servedCluster(attributes)),
  );
  if (releases.length > 1) {
    const addresses = releases.map((release) => release.address).join(", ");
    throw new Error(`The state has several Karpenter releases (${addresses}). Give FROM:TO without --state.`);
  }
  const nodes = managed.filter(({ address, attributes }) => isHere(address, textOf(attributes.cluster_name)));
  const al2Nodes = nodes.filter(({ type, attributes }) => runsAl2(type, attributes));
  return {
    kubernetes: versionIn(clusters.find(({ attributes }) => attributes.name === name)?.attributes.version),
    karpenter: releases[0] && chartVersion(releases[0].attributes),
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
