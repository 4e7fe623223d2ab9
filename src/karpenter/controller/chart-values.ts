import type { Values } from "../../kubernetes/chart-options.js";
import { ROLE_ANNOTATION } from "../../kubernetes/identity.js";
import { error, propPath, warning, type Problems } from "../../terraform/problem.js";
import { isPlainObject, isToken } from "../../terraform/expressions/tokens.js";
import { isAtLeast, minorOf } from "../../versions/version.js";
import type { ChartPods } from "../../scheduling/chart-pods.js";
import { CRITICAL_ADDONS, LINUX, namedPods } from "../../scheduling/known-pods.js";
import { NODE_POOL } from "../../scheduling/nodes.js";

/** Values that the chart no longer reads, by the version that dropped them. */
const DROPPED: readonly [path: string, since: string, fix?: string][] = [
  ["settings.aws", "0.33", "Put its values directly under settings."],
  ["logConfig", "1.0", "Use logLevel, logOutputPaths and logErrorOutputPaths."],
  ["settings.assumeRoleARN", "1.0"],
  ["settings.assumeRoleDuration", "1.0"],
  ["settings.featureGates.drift", "1.0"],
  ["webhook", "1.1"],
  ["settings.featureGates.StaticCapacity", "1.8.1", "Write staticCapacity."],
];

/** The patches from which the CRDs of each minor call the controller's webhook to convert v1beta1. */
const CONVERSION_WEBHOOK_FROM = ["0.33.6", "0.34.7", "0.35.6", "0.36.3", "0.37.1", "1.0.0"];

const FARGATE_SIZE = { cpu: "1", memory: "1Gi" };

/** CoreDNS may be waiting for Karpenter's nodes, and Fargate's default of half a GiB is too little. */
export const FARGATE_VALUES: Values = {
  dnsPolicy: "Default",
  controller: { resources: { requests: FARGATE_SIZE, limits: FARGATE_SIZE } },
};

export function valueAt(values: unknown, ...path: string[]): unknown {
  return path.reduce((value, key) => (isPlainObject(value) ? value[key] : undefined), values);
}

/** The strings of a map in the values, such as `nodeSelector`. */
export function stringsAt(values: Values | undefined, key: string): Record<string, string> {
  const map = values?.[key];
  const entries = Object.entries(isPlainObject(map) ? map : {});
  return Object.fromEntries(
    entries.flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]])),
  );
}

/** The chart's name in its objects' labels. */
export function appName(values: Values | undefined): string {
  return String(values?.nameOverride || "karpenter");
}

/** The controller's pods, as the chart has them. They refuse Karpenter's own nodes. */
export function controllerPods(values: Values | undefined): ChartPods {
  return namedPods(appName(values), {
    replicas: 2,
    replicasValue: "replicas",
    nodeSelector: LINUX,
    nodeAffinity: [{ key: NODE_POOL, operator: "DoesNotExist" }],
    tolerations: [CRITICAL_ADDONS],
    onePerNode: true,
  });
}

/** Points the CRDs at the controller's Service, which the chart names after its release. */
export function crdValues(version: string, name: string, namespace: string, values: Values): Values {
  const from = CONVERSION_WEBHOOK_FROM.find((patch) => minorOf(patch) === minorOf(version));
  if (from === undefined || !isAtLeast(version, from)) return {};
  const app = appName(values);
  const serviceName = values.fullnameOverride || (name.includes(app) ? name : `${name}-${app}`);
  const [enabled, port] = ["enabled", "port"].map((key) => valueAt(values, "webhook", key));
  return { webhook: { enabled, port, serviceName, serviceNamespace: namespace } };
}

/** Checks the user's values against the version, and against the values that the IAM role is built on. */
export function* checkChartValues(version: string, ours: Values, theirs: Values = {}): Problems {
  for (const [path, since, fix = "Remove it."] of DROPPED) {
    if (!isAtLeast(version, since) || valueAt(theirs, ...path.split(".")) === undefined) continue;
    yield warning(
      "karpenter-dropped-value",
      `values.${path}`,
      `is not read by the chart from ${since} on.`,
      fix,
    );
  }
  const tied: [path: string[], prop: string][] = [
    [["serviceAccount", "name"], "serviceAccount"],
    [["serviceAccount", "annotations", ROLE_ANNOTATION], "iamRole"],
    [["settings", "clusterName"], "cluster"],
    [["settings", "interruptionQueue"], "queue"],
  ];
  for (const [path, prop] of tied) {
    const [our, their] = [valueAt(ours, ...path), valueAt(theirs, ...path)];
    if (our === undefined || their === undefined || our === their || isToken(their)) continue;
    const cause = `overrides what the prop ${prop} decides, and the controller's role would not follow.`;
    yield error(propPath("values", ...path), cause, `Remove it, and use ${prop}.`);
  }
}
