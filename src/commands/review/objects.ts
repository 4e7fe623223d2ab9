import { blockOf, type JsonObject, listOf, objectOf, textOf, textsOf, valueAt } from "../state/json.js";
import { parseDocument } from "./documents.js";
import { manifestOf } from "./recognise.js";

/** A Kubernetes object, whichever provider writes it. */
interface KubernetesObject {
  /** In lower case. */
  readonly kind: string;
  readonly name?: string;
  readonly namespace?: string;
  /** The manifest. For a typed resource, its attributes, whose names are in snake case. */
  content(): JsonObject;
}

export function isKubernetesType(type: string): boolean {
  return /^(kubernetes|kubectl|helm)_/.test(type);
}

export function kubernetesObject(type: string, attributes: JsonObject): KubernetesObject | undefined {
  const manifest = manifestOf(type, attributes);
  if (manifest) {
    const content = (): JsonObject => objectOf(parseDocument(manifest.body));
    const namespace =
      textOf(attributes.namespace) ?? textOf(valueAt(attributes.manifest, "metadata.namespace"));
    return { kind: manifest.kind?.toLowerCase() ?? "", name: manifest.name, namespace, content };
  }
  const kind = /^kubernetes_(.+?)(_v\d\w*)?$/.exec(type)?.[1]?.replaceAll("_", "");
  if (kind === undefined) return undefined;
  const { name, namespace } = blockOf(attributes.metadata);
  return { kind, name: textOf(name), namespace: textOf(namespace), content: () => attributes };
}

interface RoleBinding {
  readonly isClusterAdmin: boolean;
  readonly subjects: readonly { readonly kind: string; readonly name: string }[];
}

export function roleBindingOf(type: string, attributes: JsonObject): RoleBinding | undefined {
  const object = kubernetesObject(type, attributes);
  if (object?.kind !== "rolebinding" && object?.kind !== "clusterrolebinding") return undefined;
  const { roleRef, role_ref, subjects, subject } = object.content();
  return {
    isClusterAdmin:
      object.kind === "clusterrolebinding" && blockOf(roleRef ?? role_ref).name === "cluster-admin",
    subjects: listOf(subjects ?? subject)
      .map(objectOf)
      .map(({ kind, name }) => ({ kind: String(kind), name: String(name) })),
  };
}

export interface AwsAuthRow {
  readonly arn: string;
  readonly username?: string;
  readonly groups: readonly string[];
}

/** Undefined for any other resource than the aws-auth ConfigMap. */
export function awsAuthRows(type: string, attributes: JsonObject): AwsAuthRow[] | undefined {
  const object = kubernetesObject(type, attributes);
  if (object?.kind !== "configmap" || object.name !== "aws-auth") return undefined;
  const { mapRoles, mapUsers } = objectOf(object.content().data);
  return [mapRoles, mapUsers]
    .flatMap((text) => listOf(parseDocument(text)))
    .map(objectOf)
    .map((row) => ({
      arn: String(row.rolearn ?? row.userarn),
      username: textOf(row.username),
      groups: textsOf(row.groups),
    }));
}
