import { derivedName, type DerivedName } from "../../aws/names.js";
import { claim } from "../../terraform/synth/claims.js";
import { error, type Problems } from "../../terraform/problem.js";
import { known } from "../../terraform/expressions/tokens.js";
import type { ICluster } from "../cluster/interface.js";
import { clusterState } from "../cluster/registry.js";

/** What a node group or a Fargate profile is called. */
export interface Identity {
  /** Its `name`, or else its key or id. */
  readonly name: DerivedName;
  /** Its key, if it was added to a cluster, where some defaults come from that. */
  readonly key?: string;
}

const KEY = Symbol.for("cdktf-aws-clusters/map-key");

/** Marks these props as those of a cluster's map entry. */
export function withKey<Props extends object>(key: string, props: Props): Props {
  return { ...props, [KEY]: key };
}

export function identify(id: string, input: object, name: string | undefined): Identity {
  const key = (input as { [KEY]?: string } | undefined)?.[KEY];
  return { key, name: name === undefined ? derivedName("", key ?? id) : derivedName("name", name) };
}

export function withSuffix(name: DerivedName, suffix: string): DerivedName {
  return { ...name, value: name.value + suffix };
}

/** The name of a group's own security group and placement group. */
export function withClusterName(clusterName: string, name: DerivedName): DerivedName {
  return { ...name, value: `${clusterName}-${name.value}` };
}

/** Takes a name that gets no suffix, and reports it if another of this kind in the cluster has it. */
export function* claimName(cluster: ICluster, kind: string, name: DerivedName): Problems {
  const isTaken = claim(clusterState(cluster).cluster, kind, name.value, cluster) !== undefined;
  if (isTaken && known(name.value) !== undefined)
    yield error(
      name.prop,
      `gives a second ${kind} of the cluster the name "${name.value}".`,
      "Give it a name of its own.",
    );
}
