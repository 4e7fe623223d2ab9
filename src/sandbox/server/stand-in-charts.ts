const VALUES_CONFIG_MAP = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-values
data:
  values: {{ toJson .Values | toJson }}
`;

const KARPENTER_KINDS = [
  { group: "karpenter.sh", kind: "NodePool", plural: "nodepools" },
  { group: "karpenter.sh", kind: "NodeClaim", plural: "nodeclaims" },
  { group: "karpenter.k8s.aws", kind: "EC2NodeClass", plural: "ec2nodeclasses" },
];

/** Karpenter's kinds, with no schema: they take any field. */
function karpenterCrds(folder: string): Record<string, string> {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = ["v1", "v1beta1"].map((name) => ({ name, served: true, storage: name === "v1", schema }));
  const files = KARPENTER_KINDS.map(({ group, kind, plural }) => {
    const definition = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.${group}` },
      spec: { group, scope: "Cluster", names: { kind, plural, singular: kind.toLowerCase() }, versions },
    };
    return [`${folder}/${plural}.yaml`, JSON.stringify(definition, null, 2)];
  });
  return Object.fromEntries(files);
}

/** As in the real charts, `karpenter-crd` manages the CRDs and `karpenter` only creates those that are missing. */
export function standInFiles(chartName: string): Record<string, string> {
  return {
    "templates/values.yaml": VALUES_CONFIG_MAP,
    ...(chartName === "karpenter-crd" && karpenterCrds("templates")),
    ...(chartName === "karpenter" && karpenterCrds("crds")),
  };
}
