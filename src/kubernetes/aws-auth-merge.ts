import type { DataKubernetesConfigMapV1 } from "@cdktf/provider-kubernetes/lib/data-kubernetes-config-map-v1/index.js";
import { tf, type Expression } from "../terraform/expressions/expression.js";
import type { Site } from "../terraform/site.js";
import { STORED_NAME } from "../stored-name.js";

/** The ARNs and accounts of the rows that were written from here, so that a row can be taken out again. */
const OWNED = `${STORED_NAME}/owned`;
const REVISION = `${STORED_NAME}/revision`;

interface MergedMap {
  /** The whole ConfigMap, with the others' rows and ours. */
  readonly manifest: Readonly<Record<string, unknown>>;
  /** Changes exactly when the ConfigMap in the cluster has to be written. */
  readonly revision: Expression;
}

/**
 * Terraform expressions that merge rows into the live ConfigMap, whose lists are each one YAML text.
 * `rows` holds our lists by the ConfigMap's keys. `eksRoles` are roles whose rows EKS needs.
 */
export function mergeRows(
  site: Site,
  live: DataKubernetesConfigMapV1,
  rows: Expression,
  eksRoles: Expression,
): MergedMap {
  const metadata = tf`${live.fqn}.metadata[0]`;
  const annotation = (name: string, otherwise: string): Expression =>
    tf`try(${metadata}.annotations[${name}], ${otherwise})`;
  const idOf = tf`try(row.rolearn, row.userarn, tostring(row), "")`;
  const owned = site.local("owned", tf`sort(distinct([for row in flatten(values(${rows})) : ${idOf}]))`);
  const replaced = tf`setunion(${owned}, setsubtract(jsondecode(${annotation(OWNED, "[]")}), ${eksRoles}))`;

  const texts = site.local("texts", tf`{for key in keys(${rows}) : key => try(${live.fqn}.data[key], "")}`);
  // Text that is not YAML stops the plan: writing over it would lose rows.
  const before = site.local(
    "before",
    tf`{for key, text in ${texts} : key => yamldecode(trimspace(text) == "" ? "[]" : text)}`,
  );
  const kept = tf`[for row in list : row if !contains(${replaced}, ${idOf})]`;
  const after = site.local("after", tf`{for key, list in ${before} : key => concat(${kept}, ${rows}[key])}`);
  const inAnyOrder = (lists: Expression): Expression =>
    tf`join(",", sort([for row in ${lists}[key] : jsonencode(row)]))`;
  const isSame = site.local(
    "same",
    tf`{for key in keys(${rows}) : key => ${inAnyOrder(before)} == ${inAnyOrder(after)}}`,
  );

  const version = tf`try(coalesce(${metadata}.resource_version), null)`;
  const isCurrent = tf`alltrue(values(${isSame})) && ${annotation(OWNED, "")} == jsonencode(${owned})`;
  const revision = site.local(
    "revision",
    tf`${isCurrent} ? ${annotation(REVISION, "")} : coalesce(${version}, "new")`,
  );
  const manifest = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: {
      name: "aws-auth",
      namespace: "kube-system",
      // The write fails, and loses nothing, if someone else has written since the read.
      resourceVersion: version,
      annotations: { [OWNED]: tf`jsonencode(${owned})`, [REVISION]: revision },
    },
    data: tf`{for key, text in ${texts} : key => ${isSame}[key] ? text : yamlencode(${after}[key])}`,
  };
  return { manifest, revision };
}
