import { DataAwsEcrAuthorizationToken } from "@cdktf/provider-aws/lib/data-aws-ecr-authorization-token/index.js";
import type { HelmProvider } from "@cdktf/provider-helm/lib/provider/index.js";
import { Release } from "@cdktf/provider-helm/lib/release/index.js";
import { checkNamespace } from "../aws/kubernetes-syntax.js";
import type { AwsSite } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { clusterState } from "../eks/cluster/registry.js";
import type { Workload } from "../eks/cluster/state.js";
import { podsOfChart, type ChartPods } from "../scheduling/chart-pods.js";
import type { Pod } from "../scheduling/pods.js";
import { claim } from "../terraform/synth/claims.js";
import { logicalId } from "../terraform/address.js";
import { tf } from "../terraform/expressions/expression.js";
import type { Dependency } from "../terraform/synth/ordering.js";
import { error, within, type Problems } from "../terraform/problem.js";
import { isToken, known, withTokensHidden } from "../terraform/expressions/tokens.js";
import {
  checkChart,
  checkSettings,
  PLAIN_SETTINGS,
  type ChartDescription,
  type ReleaseSettings,
} from "./chart-options.js";
import { ProviderSet } from "./provider-set.js";
import { checkSecrets, secretSettings } from "./secret-values.js";
import { registerWorkload } from "./workloads.js";
import { checkExactVersion, checkRepository } from "./chart-source.js";
import { mentionsVolumeClaim } from "./volume-claims.js";

interface ReleaseRequest extends Pick<
  Workload,
  "beforeCompute" | "hasBlockingWebhook" | "apiGroups" | "usedApiGroups" | "serviceAccounts"
> {
  /** The part's name in addresses. */
  readonly id: readonly string[];
  /** The prop that holds the chart's options. Empty if they are the construct's own props. */
  readonly prop: string;
  readonly chart: ChartDescription;
  readonly settings: ReleaseSettings;
  readonly dependsOn?: readonly (Dependency | undefined)[];
  readonly pods: readonly ChartPods[];
  /** Problems that only a plan can check, and that have to stop it before this release changes. */
  readonly checks?: Problems;
}

const ECR_PUBLIC_URL = /^oci:\/\/public\.ecr\.aws(\/|$)/;
const ECR_URL = /^oci:\/\/[^/]+\.dkr[.-]ecr(-fips)?\./;

/** A Helm release with the provider that its repository needs, in the order that the cluster needs. */
export function createRelease(site: AwsSite, cluster: ICluster, request: ReleaseRequest): Release {
  const { id, prop, chart, settings } = request;
  const source = chart.repository ?? chart.chart;
  const login = settings.repositoryLogin ?? loginFor(source);
  const credentials = typeof login === "object" ? login : undefined;
  const checks = [
    checkDescription(site, cluster, chart),
    checkSettings(settings),
    checkSecrets(settings, chart.values),
    checkLogin(login, source),
    checkExactVersion(chart),
  ];
  site.check(...checks.map((problems) => within(prop, problems)));
  const createNamespace = settings.createNamespace ?? !["default", "kube-system"].includes(chart.namespace);
  const release = site.resource(Release, id, {
    ...Object.fromEntries(PLAIN_SETTINGS.map((name) => [name, settings[name]])),
    // Helm then installs over a release whose first install failed. It still refuses a name that is in use.
    replace: settings.replace ?? true,
    ...chart,
    provider: helmProvider(site, cluster, id, login, source),
    createNamespace,
    values: undefined,
    ...secretSettings(settings),
    repositoryUsername: credentials?.username,
    repositoryPassword: credentials?.password,
    lifecycle:
      login === "ecr-public" || login === "ecr" ? { ignoreChanges: ["repository_password"] } : undefined,
    dependsOn: request.dependsOn,
    checks: request.checks,
  });
  writeValues(site, id, release, chart);
  const { pods, beforeCompute, hasBlockingWebhook, apiGroups, serviceAccounts } = request;
  registerWorkload(cluster, {
    resource: release,
    chart: { name: chart.chart.replace(/^.*\//, ""), version: chart.version },
    namespace: chart.namespace,
    createsNamespace: createNamespace ? chart.namespace : undefined,
    pods: pods.length > 0 ? () => podsOf(pods, chart) : undefined,
    beforeCompute,
    hasBlockingWebhook,
    apiGroups,
    usedApiGroups: request.usedApiGroups,
    // A chart that nothing describes may claim volumes by default.
    claimsVolumes: () => !apiGroups || mentionsVolumeClaim(chart.values),
    serviceAccounts,
  });
  return release;
}

/** Gives a release the chart's values. Call it again when they have changed. */
export function writeValues(
  site: AwsSite,
  id: readonly string[],
  release: Release,
  { values }: ChartDescription,
): void {
  site.discard("local", [...id, "values"]);
  if (Object.keys(values).length > 0) release.values = [site.yaml([...id, "values"], values)];
}

/** A chart's pods, after its values. */
export function podsOf(pods: readonly ChartPods[], { name, namespace, values }: ChartDescription): Pod[] {
  const instance = isToken(name) ? undefined : { "app.kubernetes.io/instance": name };
  const labelled = pods.map((each) => ({ ...each, labels: each.labels && { ...each.labels, ...instance } }));
  return podsOfChart(labelled, known(namespace), withTokensHidden(values));
}

/** Checks a chart, whoever installs it, and that no other construct has its release's name. */
export function* checkDescription(site: AwsSite, cluster: ICluster, chart: ChartDescription): Problems {
  yield* checkChart(chart);
  yield* checkRepository(chart);
  yield* checkNamespace("namespace", chart.namespace);
  const key = `${chart.namespace}/${chart.name}`;
  const owner = claim(clusterState(cluster).cluster, "release", key, site.scope);
  if (owner !== undefined && !isToken(key)) {
    yield error(
      "name",
      `makes the release ${key}, as ${owner} does.`,
      "Give one of them another name or namespace.",
    );
  }
}

type Login = NonNullable<ReleaseSettings["repositoryLogin"]>;

function loginFor(source: string): Login {
  return ECR_PUBLIC_URL.test(source) ? "ecr-public" : ECR_URL.test(source) ? "ecr" : "anonymous";
}

function helmProvider(
  site: AwsSite,
  cluster: ICluster,
  id: readonly string[],
  login: Login,
  source: string,
): HelmProvider {
  const providers = ProviderSet.of(site.scope, cluster, site);
  if (login !== "ecr") return login === "ecr-public" ? providers.ecrPublic : providers.helm;
  // Through a local, the token is read at plan even while a resource that the URL comes from changes.
  const host = isToken(source)
    ? site.local([...id, "registry"], tf`split("/", ${source})[2]`).asString
    : (source.split("/")[2] ?? "");
  const afterService = "[.-]ecr(?:-fips)?\\.([^.]+)";
  const region = isToken(host)
    ? tf`regex(${afterService}, ${host})[0]`.asString
    : new RegExp(afterService).exec(host)?.[1];
  const token = site.data(DataAwsEcrAuthorizationToken, id, { region });
  const registry = { url: `oci://${host}`, username: token.userName, password: token.password };
  return providers.ecr(logicalId(site.scope, id), registry);
}

function* checkLogin(login: Login, source: string): Problems {
  const natural = loginFor(source);
  if (typeof login === "object" && natural !== "anonymous") {
    const cause = "puts an ECR password on the release, where it changes every plan and expires in 12 hours.";
    yield error("repositoryLogin", cause, "Remove it: the provider gets a fresh token in each run.");
  } else if (typeof login === "string" && login !== "anonymous" && login !== natural && !isToken(source)) {
    yield error("repositoryLogin", `is "${login}", but the repository is not there.`, "Remove it.");
  }
}
