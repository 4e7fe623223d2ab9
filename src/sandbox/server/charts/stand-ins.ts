import coerce from "semver/functions/coerce.js";
import { CHARTS } from "./catalog.js";
import type { StandInChart, StandInWorkload } from "./stand-in-chart.js";
import { definitionOf } from "./definitions.js";

const VALUES_CONFIG_MAP = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-values
data:
  values: {{ toJson .Values | toJson }}
`;

const FILL_SELECTORS = `
{{- $terms := $pod.topologySpreadConstraints | default list }}
{{- range $kind := list "podAffinity" "podAntiAffinity" }}
{{- $rules := get ($pod.affinity | default dict) $kind | default dict }}
{{- $terms = concat $terms ($rules.requiredDuringSchedulingIgnoredDuringExecution | default list) }}
{{- end }}
{{- range $term := $terms }}
{{- $_ := set $term "labelSelector" ($term.labelSelector | default (dict "matchLabels" $labels)) }}
{{- end }}`;

const DISRUPTION_BUDGET = `
{{- $budget := $own.podDisruptionBudget | default dict }}
{{- $bounds := pick $budget "minAvailable" "maxUnavailable" }}
{{- if hasKey $budget "enabled" | ternary $budget.enabled (not (empty $bounds)) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: {{ $name }}, namespace: {{ .Release.Namespace | quote }} }
spec:
  selector: { matchLabels: {{ toJson $labels }} }
  {{ hasKey $bounds "maxUnavailable" | ternary (pick $bounds "maxUnavailable") (dict "minAvailable" ($bounds.minAvailable | default 1)) | toYaml }}
{{- end }}`;

/** The files of a chart that holds its values in a ConfigMap and, if the catalog knows it, has its pods and kinds. */
export function standInFiles(name: string, version: string): Record<string, string> {
  const chart = (Object.hasOwn(CHARTS, name) && CHARTS[name]) || {};
  const { workloads = [] } = chart;
  const values: Record<string, object> = { ...chart.values };
  for (const { at, defaults } of workloads) {
    const own = (at?.split(".") ?? []).reduce((outer, key) => (outer[key] ??= {}) as typeof values, values);
    Object.assign(own, defaults);
  }
  return {
    "Chart.yaml": JSON.stringify({ apiVersion: "v2", name, version }),
    "values.yaml": JSON.stringify(values),
    "templates/values.yaml": VALUES_CONFIG_MAP,
    ...Object.fromEntries(
      workloads.map((each, index) => [`templates/${index}.yaml`, workloadTemplate(chart, each)]),
    ),
    ...definitionFiles(chart, version),
  };
}

function definitionFiles(chart: StandInChart, version: string): Record<string, string> {
  const isAtLeast = (other: string): boolean => (coerce(version)?.compare(other) ?? 0) >= 0;
  const definitions = (chart.definitions?.(isAtLeast) ?? []).flatMap(
    ({ group, versions, namespaced, clusterWide }) => [
      ...(namespaced?.match(/\w+/g) ?? []).map((kind) => definitionOf(group, kind, "Namespaced", versions)),
      ...(clusterWide?.match(/\w+/g) ?? []).map((kind) => definitionOf(group, kind, "Cluster", versions)),
    ],
  );
  if (definitions.length === 0) return {};
  const text = definitions.map((definition) => JSON.stringify(definition, undefined, 2)).join("\n---\n");
  if (!chart.definitionsIf) return { "crds/all.yaml": `---\n${text}` };
  const annotations = `"annotations": {{ ${chart.annotations ?? "dict"} | default dict | toJson }}`;
  const annotated = text.replaceAll('"annotations": {}', annotations);
  return { "templates/crds.yaml": `{{- if ${chart.definitionsIf} }}\n${annotated}\n{{- end }}` };
}

/** Helm merges the user's values over the defaults and renders this, as it would the real template. */
function workloadTemplate(chart: StandInChart, workload: StandInWorkload): string {
  const { name, kind = "Deployment", at, app, labels = {}, isPrivileged = false } = workload;
  const setting = (key: string, usual = `$own.${key}`): string => `(${workload.expressions?.[key] ?? usual})`;
  const podSettings = [
    "nodeSelector",
    "affinity",
    "tolerations",
    "topologySpreadConstraints",
    "priorityClassName",
    "hostNetwork",
  ];
  const ownLabels = Object.entries(labels)
    .flat()
    .map((text) => JSON.stringify(text));
  const head = {
    Deployment: `replicas: {{ ${setting("replicas", "$own.replicaCount")} | toJson }}
  strategy: {{ $own.strategy | default $own.updateStrategy | default dict | toJson }}`,
    DaemonSet: "updateStrategy: {{ $own.updateStrategy | default dict | toJson }}",
    Job: "backoffLimit: 4",
  }[kind];
  const hook = {
    "helm.sh/hook": "post-install",
    "helm.sh/hook-delete-policy": "before-hook-creation,hook-succeeded",
  };
  return `
{{- $own := ${at ? `index .Values "${at.replaceAll(".", '" "')}"` : ".Values"} | default dict }}
{{- $global := .Values.global | default dict }}
{{- if not (or (eq (toJson $own.create) "false") (eq (toJson $own.enabled) "false")) }}
{{- $chart := .Values.nameOverride | default .Chart.Name }}
{{- $full := .Values.fullnameOverride | default (contains $chart .Release.Name | ternary .Release.Name (print .Release.Name "-" $chart)) }}
{{- $name := replace "*" $full "${name}" | trunc 63 | quote }}
{{- $labels := dict "app.kubernetes.io/name" ${app ? `"${app}"` : "$chart"} "app.kubernetes.io/instance" .Release.Name ${ownLabels.join(" ")} }}
{{- $pod := dict ${podSettings.map((key) => `"${key}" ${setting(key)}`).join(" ")} }}
${chart.fillsSelectors ? FILL_SELECTORS : ""}
apiVersion: ${kind === "Job" ? "batch" : "apps"}/v1
kind: ${kind}
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson $labels }}
  annotations: ${JSON.stringify(kind === "Job" ? hook : {})}
spec:
  ${head}
  ${kind === "Job" ? "" : "selector: { matchLabels: {{ toJson $labels }} }"}
  template:
    metadata:
      labels: {{ merge (dict) $labels ($own.podLabels | default dict) | toJson }}
      annotations:
        sandbox/version: {{ .Values.addonVersion | default .Chart.Version | quote }}
        {{- with ${setting("computeType", '""')} }}
        eks.amazonaws.com/compute-type: {{ quote . }}
        {{- end }}
    spec:
      restartPolicy: ${kind === "Job" ? "OnFailure" : "Always"}
      {{- range $key, $value := $pod }}{{ if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}{{ end }}
      containers:
        - name: stand-in
          image: stand-in
          resources: {{ ${setting("resources")} | default dict | toJson }}
          securityContext: { privileged: ${isPrivileged} }
${kind === "Deployment" ? DISRUPTION_BUDGET : ""}
{{- end }}
`;
}
