import { listOf, objectOf, textOf } from "../../state/json.js";
import type { StateResource } from "../../state/state.js";
import { type Finding, fixOf } from "../findings.js";
import type { Comparison } from "../comparison.js";
import { checkKarpenterObject } from "./karpenter-objects.js";
import type { Target } from "../stack/targets.js";
import { contentOf, isRecord, itemsOf, Unknown } from "../../../evaluation/values.js";
import { mismatches } from "../values.js";

/** What changes for the software that runs in the cluster. */
export function* checkWorkload(
  comparison: Comparison,
  target: Target,
  old: StateResource,
): Iterable<Finding> {
  if (old.type === "aws_eks_cluster") yield* checkVersion(comparison, target, old, "kubernetesVersion");
  if (old.type === "aws_eks_node_group") yield* checkNewestImage(comparison, target, old);
  if (old.type === "aws_eks_access_entry") yield* checkCaller(target, old);
  if (old.type === "kubectl_manifest") yield* checkKarpenterObject(comparison, target, old);
  if (old.type !== "helm_release") return;
  yield* checkVersion(comparison, target, old, "version");
  yield* checkValues(comparison, target, old);
}

/** The old state knows only which release was the newest at its last apply. */
function* checkNewestImage(
  comparison: Comparison,
  target: Target,
  { address, attributes }: StateResource,
): Iterable<Finding> {
  if (!String(target.config.release_version).includes("data.aws_ssm_parameter.")) return;
  if (comparison.wanted(target, "release_version") !== attributes.release_version) return;
  const message =
    "follows the newest image, as it did before. If AWS has published one since, the apply replaces its nodes.";
  yield { kind: "unchecked", address, message, fix: fixOf(target, { useLatestAmiReleaseVersion: false }) };
}

function* checkCaller({ config }: Target, { address, attributes }: StateResource): Iterable<Finding> {
  if (!String(config.principal_arn).includes("data.aws_iam_session_context.")) return;
  const message = `is for whoever runs Terraform. Apply as ${attributes.principal_arn}, or it is replaced.`;
  yield { kind: "unchecked", address, message };
}

/** The upgrade guard has no record of a cluster that has just moved. */
function* checkVersion(
  comparison: Comparison,
  target: Target,
  old: StateResource,
  prop: string,
): Iterable<Finding> {
  const [wanted, held] = [comparison.wanted(target, "version"), textOf(old.attributes.version)];
  if (typeof wanted !== "string" || held === undefined || wanted.replace(/^v/, "") === held.replace(/^v/, ""))
    return;
  const message = `would go from version ${held} to ${wanted}. Move first, and change the version afterwards.`;
  yield { kind: "notice", address: old.address, message, fix: fixOf(target, { [prop]: held }) };
}

/** Each value by its path, from a release's `values` and its `set` lists. */
function chartValues(read: (attribute: string) => unknown): Map<string, unknown> | undefined {
  const flatten = (value: unknown, path: string[]): [string, unknown][] =>
    isRecord(value)
      ? Object.entries(value).flatMap(([key, item]) => flatten(item, [...path, key]))
      : [[path.join("."), value]];
  const documents = itemsOf(read("values"));
  if (documents.some((document) => document instanceof Unknown)) return undefined;
  const settings = ["set", "set_list", "set_sensitive"]
    .flatMap((attribute) => listOf(read(attribute)))
    .map(objectOf);
  return new Map([
    ...documents.flatMap((document) => flatten(objectOf(contentOf(document)), [])),
    ...settings.map(({ name, value }) => {
      const text = typeof value === "string" ? value.replace(/\\(.)/gs, "$1") : value;
      return [String(name).replace(/\\|\[\d+\].*/g, ""), text] as const;
    }),
  ]);
}

/** Names only: a chart's values may be secrets. */
function* checkValues(comparison: Comparison, target: Target, old: StateResource): Iterable<Finding> {
  const wanted = chartValues((attribute) => comparison.wanted(target, attribute));
  const held = chartValues((attribute) => old.attributes[attribute]);
  if (!wanted || !held) return;
  const { address } = old;
  const lost = [...held].filter(([path, value]) =>
    mismatches(wanted.get(path), value, true).some(({ isCertain }) => isCertain),
  );
  if (lost.length > 0) {
    const paths = lost.map(([path]) => path).join(", ");
    yield {
      kind: "notice",
      address,
      message: `would lose or change these values: ${paths}. Copy those that you need into values, or secretValues.`,
    };
  }
  if (
    old.attributes.chart === "external-dns" &&
    !held.has("txtOwnerId") &&
    (wanted.get("txtOwnerId") ?? "default") !== "default"
  ) {
    const message = "would no longer own its DNS records.";
    yield { kind: "cut-off", address, message, fix: fixOf(target, { "values.txtOwnerId": "default" }) };
  }
}
