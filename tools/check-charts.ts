// `npx tsx tools/check-charts.ts FOLDER [ADD_ON...]` holds the add-ons to their real charts, which `helm pull --untar`
// has put into FOLDER: each value changes the output, the role is on the account that it trusts, and the pods are as described.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import { addFromCatalog, CATALOG } from "../__tests__/addons/all.js";
import { newCluster } from "../__tests__/kubernetes/fixtures.js";
import { newStack } from "../__tests__/support/synth.js";
import { clusterState } from "../src/eks/cluster/registry.js";
import { mergeValues, type ChartDescription, type Values } from "../src/kubernetes/chart-options.js";
import { ROLE_ANNOTATION } from "../src/kubernetes/identity.js";
import { tool } from "../src/sandbox/tools.js";
import { dataAt, isData } from "../src/scheduling/data.js";
import { podOfManifest, type Pod } from "../src/scheduling/pods.js";

const PLACEMENT = { tolerations: [{ key: "team", operator: "Exists" }], nodeSelector: { team: "a" } };
const [folder = "", ...only] = process.argv.slice(2);

function render({ name, namespace, chart }: ChartDescription, values: Values): string {
  const input = JSON.stringify(values).replace(/\$\{TfToken\[[^\]]*\]\}/g, "token");
  const options = ["--namespace", namespace, "--kube-version", "1.35.0", "--skip-tests", "--values", "-"];
  const args = ["template", name, join(folder, chart), ...options];
  const text = execFileSync(tool("helm"), args, {
    input,
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: "pipe",
  });
  // Some charts make a new password or certificate in each run.
  return text.replace(/^ *(admin-password|caBundle|\S+\.(crt|key)|checksum\/secret): .*$/gm, "");
}

function objectsOf(text: string): any[] {
  const wanted = /^kind: "?(Deployment|DaemonSet|StatefulSet|Job|ServiceAccount|Prometheus|Alertmanager)"?$/m;
  const documents = text.split(/^---\s*$/m).filter((each) => wanted.test(each));
  return documents.map((each) => parse(each, { uniqueKeys: false }));
}

/** The operator makes a StatefulSet of a Prometheus or an Alertmanager. */
function realPodOf(object: any): Pod | undefined {
  if (!/^(Prometheus|Alertmanager)$/.test(object.kind)) return podOfManifest(object);
  const metadata = { labels: { "app.kubernetes.io/name": object.kind.toLowerCase() } };
  const { replicas, tolerations, nodeSelector } = object.spec;
  return podOfManifest({
    ...object,
    kind: "StatefulSet",
    spec: { replicas, template: { metadata, spec: { tolerations, nodeSelector } } },
  });
}

/** What decides which nodes take a pod. */
function placementOf(pod: Pod): unknown {
  const texts = pod.tolerations?.map((each) => Object.entries(each).sort().join(" ")).sort();
  const tolerations = texts?.includes("operator,Exists") ? "all" : texts;
  const { nodeSelector, isDaemonSet = false, hostNetwork = false, privileged = false } = pod;
  return {
    tolerations,
    nodeSelector,
    isDaemonSet,
    hostNetwork,
    privileged,
    affinity: Boolean(pod.affinity?.length),
  };
}

function* leaves(values: unknown, path: string[] = []): Iterable<string[]> {
  if (!isData(values)) yield path;
  else for (const [key, value] of Object.entries(values)) yield* leaves(value, [...path, key]);
}

function* unreadValues(chart: ChartDescription, rendered: string): Iterable<string> {
  for (const path of leaves(chart.values)) {
    const value = path.reduce<any>((inner, key) => inner[key], chart.values);
    const other =
      typeof value === "boolean"
        ? !value
        : typeof value === "string"
          ? `${value}x`
          : Array.isArray(value)
            ? []
            : 7;
    const change = path.reduceRight<any>((inner, key) => ({ [key]: inner }), other);
    try {
      if (value !== undefined && render(chart, mergeValues(chart.values, change)) === rendered)
        yield `does not read ${path.join(".")}`;
    } catch {
      // A chart that refuses the other value has read it.
    }
  }
}

function* differences(id: string, more: object): Iterable<string> {
  const stack = newStack();
  const cluster = newCluster(stack);
  const trial = newStack();
  const hasRole = addFromCatalog(trial, newCluster(trial), id).iamRoleArn !== undefined;
  const addon = addFromCatalog(stack, cluster, id, { ...more, ...(hasRole && { identity: "irsa" }) });
  const chart = addon.gitOps.charts.at(-1)!;
  const file = join(folder, chart.chart, "Chart.yaml");
  if (!existsSync(file)) return yield "is not in the folder";
  const { version } = parse(readFileSync(file, "utf8"));
  if (version !== chart.version) yield `is at ${version}, and not ${chart.version}`;
  const rendered = render(chart, chart.values);
  const objects = objectsOf(rendered);

  const accounts = clusterState(cluster).serviceAccountRoles.map(({ serviceAccount }) => serviceAccount);
  for (const name of accounts) {
    const account = objects.find(({ kind, metadata }) => kind === "ServiceAccount" && metadata.name === name);
    if (!account?.metadata.annotations?.[ROLE_ANNOTATION]) yield `has no account ${name} with the role`;
    if (!objects.some((each) => dataAt(each, "spec.template.spec.serviceAccountName") === name))
      yield `has no pods of ${name}`;
  }

  const ours = clusterState(cluster).chartPods.flatMap((pods) => pods());
  const real = objects.flatMap((each) => realPodOf(each) ?? []);
  const isLike = (own: Pod, pod: Pod): boolean =>
    isDeepStrictEqual(placementOf(own), placementOf(pod)) &&
    Object.entries(own.labels).every(
      ([key, value]) => pod.labels[key] === value || key.endsWith("/instance"),
    );
  for (const own of ours)
    if (!real.some((pod) => isLike(own, pod)))
      yield `has no pods like ${own.name}: ${JSON.stringify(placementOf(own))}`;
  // A hook lands wherever the pods do whose settings it shares.
  const hooks = objects.filter(({ kind }) => kind === "Job").map(({ metadata }) => metadata.name);
  const shares = (own: Pod, pod: Pod): boolean =>
    isLike(own, { ...own, tolerations: pod.tolerations, nodeSelector: pod.nodeSelector });
  for (const pod of real)
    if (!ours.some((own) => (hooks.includes(pod.name) ? shares : isLike)(own, pod)))
      yield `also has ${pod.name}: ${JSON.stringify(placementOf(pod))}`;
  if (more !== PLACEMENT) yield* unreadValues(chart, rendered);
}

for (const id of only.length > 0 ? only : Object.keys(CATALOG)) {
  const found = [...differences(id, {}), ...differences(id, PLACEMENT)];
  console.log(
    found.length === 0 ? `${id}: as described` : found.map((line) => `${id}: the chart ${line}`).join("\n"),
  );
  if (found.length > 0) process.exitCode = 1;
}
