import type { ClusterState, Workload } from "../eks/cluster/state.js";
import { releaseOf } from "../eks/cluster/whole.js";
import { known } from "../terraform/expressions/tokens.js";
import { warning, type Problems } from "../terraform/problem.js";
import { CHART_APIS, servedVersions, WEBHOOK_PORTS } from "../versions/chart-apis.js";
import { parseVersion } from "../versions/version.js";
import { checkPorts } from "../eks/cluster/pod-checks.js";

/** Whether the chart that brings an object's CRD serves the object's version. Ask at synth. */
export function* checkApiVersion(state: ClusterState, { object }: Workload): Problems {
  const api = CHART_APIS.get(object?.group ?? "");
  if (!object || !api || !known(object.version) || api.kinds?.test(object.kind) === false) return;
  const { version = "" } = releaseOf(state, api.chart)?.chart ?? {};
  const served = parseVersion(version) ? servedVersions(api, version) : [];
  if (served.length === 0 || served.includes(object.version ?? "")) return;
  const cause = `The ${object.kind} ${object.name} has the apiVersion ${object.group}/${object.version}, which version ${version} of the chart ${api.chart} does not serve.`;
  yield warning(
    "api-version-not-served",
    "",
    cause,
    `Write ${object.group}/${served.at(-1)}, or change the chart's version.`,
  );
}

/** Whether the control plane reaches the webhook of a well-known chart. Ask at synth. */
export function checkWebhook(state: ClusterState, { chart, pods }: Workload): Problems {
  const port = WEBHOOK_PORTS.get(chart?.name ?? "");
  const [pod] = port === undefined ? [] : (pods?.() ?? []);
  return pod && chart ? checkPorts(state, "values", [{ ...pod, name: chart.name, port }], false) : [];
}
