import { contentOf, isRecord, partAt, UNKNOWN } from "../../../evaluation/values.js";
import { SHAPES } from "../../../karpenter/shapes.generated.js";
import { casesOf, fieldOf, isObjectShape, type Shape } from "../../../terraform/props/shape.js";
import type { StateResource } from "../../state/state.js";
import type { Comparison } from "../comparison.js";
import type { Finding } from "../findings.js";
import type { Target } from "../stack/targets.js";
import { mismatches } from "../values.js";

/** For each of Karpenter's kinds, its spec's type and the part of it that running nodes are held to. */
const KINDS = new Map<unknown, { readonly spec: string; readonly drifting: string }>([
  ["NodePool", { spec: "NodePoolSpec", drifting: "spec.template." }],
  ["EC2NodeClass", { spec: "Ec2NodeClassSpec", drifting: "spec." }],
]);

/** Where Karpenter's v1 migration guide puts the fields that left v1beta1's NodePool. */
const MOVED_IN_V1 = new Map([
  ["spec.template.spec.kubelet", "kubelet of the node class"],
  ["spec.disruption.expireAfter", "template.spec.expireAfter"],
]);

export function isKarpenterObject({ type, attributes }: StateResource): boolean {
  return (
    type === "kubectl_manifest" &&
    KINDS.has(attributes.kind) &&
    /^karpenter\./.test(String(attributes.api_version))
  );
}

/** The provider deletes an object to change its API version, and Karpenter then ends its nodes. */
export function checkApiVersion(
  comparison: Comparison,
  target: Target,
  old: StateResource,
): Finding | undefined {
  const [before, after] = [old.attributes.api_version, comparison.wanted(target, "api_version")];
  if (!isKarpenterObject(old) || typeof after !== "string" || before === after) return undefined;
  const message =
    `is ${before} in the state and ${after} in the stack, so it would be deleted with its nodes and made again. ` +
    "Give the old manifest to addManifest as it is, with the version of Karpenter that runs, and rewrite it after the move.";
  return { kind: "replace", address: old.address, message };
}

/** What a changed NodePool or EC2NodeClass does. */
export function* checkKarpenterObject(
  comparison: Comparison,
  target: Target,
  old: StateResource,
): Iterable<Finding> {
  const kind = KINDS.get(old.attributes.kind);
  if (!kind || !isKarpenterObject(old) || checkApiVersion(comparison, target, old)) return;
  const { address } = old;
  const [wanted, written] = [comparison.wanted(target, "yaml_body"), old.attributes.yaml_body].map((body) =>
    partAt(contentOf(body) ?? UNKNOWN, ["spec"]),
  );
  if (written === UNKNOWN) return;
  const isV1 = String(old.attributes.api_version).endsWith("/v1");
  const stored = (spec: unknown, dropped: string[]): unknown =>
    isV1 ? pruned(spec, { named: kind.spec }, "spec", dropped) : spec;
  const [droppedBefore, droppedAfter]: [string[], string[]] = [[], []];
  const [before, after] = [stored(written, droppedBefore), stored(wanted, droppedAfter)];
  const leftOut = new Set(droppedBefore.filter((path) => !droppedAfter.includes(path)));
  for (const path of leftOut) {
    const home = MOVED_IN_V1.get(path);
    const later = home ? ` To make it work, set ${home} after the move, which replaces the nodes.` : "";
    const message = `has ${path}, which v1 lacks, so the API server dropped it and it never took effect. Leave it out.${later}`;
    yield { kind: "notice", address, message };
  }
  const changed = mismatches(after, before, true)
    .filter(({ isCertain }) => isCertain)
    .map(({ path }) => ["spec", ...path].join("."));
  const drifting = changed.filter((path) => `${path}.`.startsWith(kind.drifting));
  const others = changed.filter((path) => !drifting.includes(path));
  if (drifting.length > 0) {
    const message = `would change in ${drifting.join(", ")}, and Karpenter replaces the nodes that no longer fit. Copy those fields from the old spec.`;
    yield { kind: "roll", address, message };
  }
  if (others.length > 0) yield { kind: "notice", address, message: `would change in ${others.join(", ")}.` };
}

/** A value without the fields that its type lacks, as the API server stores it. Their paths go to `dropped`. */
function pruned(value: unknown, shape: Shape, path: string, dropped: string[]): unknown {
  const cases = casesOf(shape, SHAPES);
  if (Array.isArray(value)) {
    const [items] = cases.flatMap((each) => (typeof each === "object" && "list" in each ? [each.list] : []));
    return items ? value.map((item) => pruned(item, items, path, dropped)) : value;
  }
  const objects = cases.filter(isObjectShape);
  if (!isRecord(value) || objects.length === 0) return value;
  const fields = Object.entries(value).flatMap(([key, item]) => {
    const [field] = objects.flatMap((each) => fieldOf(each, key) ?? []);
    if (!field) dropped.push(`${path}.${key}`);
    return field ? [[key, pruned(item, field.shape, `${path}.${key}`, dropped)]] : [];
  });
  return Object.fromEntries(fields);
}
