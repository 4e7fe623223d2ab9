import type { Release } from "@cdktf/provider-helm/lib/release/index.js";
import type { SsmParameter } from "@cdktf/provider-aws/lib/ssm-parameter/index.js";
import type { AwsSite } from "../../aws/site.js";
import { clusterState } from "../../eks/cluster/registry.js";
import {
  checkNoSettings,
  mergeValues,
  type ChartDescription,
  type Values,
} from "../../kubernetes/chart-options.js";
import { crdPolicyValues, guardCrds, KEEP_ANNOTATION } from "../../kubernetes/kept-crds.js";
import { checkDescription, createRelease } from "../../kubernetes/release.js";
import { error, warning, within, type Problems } from "../../terraform/problem.js";
import { karpenterChartVersion } from "../../versions/karpenter.js";
import { checkChartValues, controllerPods, crdValues } from "./chart-values.js";
import type { KarpenterProps } from "../props.js";
import { guardKarpenter, recordVersion } from "./upgrade-guard.js";

interface Charts {
  readonly crds?: ChartDescription;
  /** Its values change when a Fargate profile that is declared later selects the controller. */
  readonly controller: ChartDescription & { values: Values };
}

export interface Releases {
  readonly crdRelease?: Release;
  readonly release?: Release;
  readonly versionRecord?: SsmParameter;
}

/** `KarpenterProps` with the defaults that several parts need. */
export type Settled = KarpenterProps &
  Required<Pick<KarpenterProps, "name" | "namespace" | "serviceAccount">>;

const CRDS = { keepValues: { additionalAnnotations: KEEP_ANNOTATION }, since: "1.2" };

export function describeCharts(site: AwsSite, props: Settled, ours: Values): Charts {
  const { name, namespace, version, crds = {}, repository = "oci://public.ecr.aws/karpenter" } = props;
  site.check(checkChartValues(version, ours, props.values));
  const source = { namespace, repository, version: karpenterChartVersion(version) };
  const controller = { ...source, name, chart: "karpenter", values: mergeValues(ours, props.values) };
  if (crds === false) return { controller };
  if (clusterState(props.cluster).autoMode) {
    const cause =
      "installs CRDs over those of EKS Auto Mode, and a destroy would delete Auto Mode's pools too.";
    site.check([
      warning("karpenter-auto-mode", "crds", cause, "Set it to false and apply only the EC2NodeClass CRD."),
    ]);
  }
  const values = mergeValues(
    crdValues(version, name, namespace, controller.values),
    crdPolicyValues(CRDS, version, crds.keep),
    crds.values,
  );
  return {
    controller,
    crds: { ...source, name: crds.name ?? "karpenter-crd", chart: "karpenter-crd", values },
  };
}

export const CONTROLLER = ["controller"];
const API_GROUPS = ["karpenter.sh", "karpenter.k8s.aws"];

/** The CRDs, then the controller. Its objects wait for both. */
export function installCharts(site: AwsSite, props: Settled, charts: Charts): Releases {
  const { cluster, version, upgradeGuard = true } = props;
  const checks = upgradeGuard ? guardKarpenter(site, cluster, version) : [];
  const crdRelease = charts.crds && installCrds(site, props, charts.crds, checks);
  const release = createRelease(site, cluster, {
    // Not the bare id: a hand-written helm_release.karpenter has to be forgotten while this one is imported.
    id: CONTROLLER,
    prop: "",
    chart: charts.controller,
    settings: { skipCrds: true, ...props },
    pods: [controllerPods(props.values)],
    apiGroups: API_GROUPS,
    serviceAccounts: [props.serviceAccount],
    dependsOn: [crdRelease],
    checks: crdRelease ? [] : checks,
  });
  const versionRecord = upgradeGuard ? recordVersion(site, cluster, version, release) : undefined;
  return { crdRelease, release, versionRecord };
}

function installCrds(site: AwsSite, props: Settled, chart: ChartDescription, checks: Problems): Release {
  const { repositoryLogin, repositoryCaFile, repositoryCertFile, repositoryKeyFile, verify, keyring } = props;
  const { createNamespace, maxHistory, timeout, upgradeInstall, crds } = props;
  const source = {
    repositoryLogin,
    repositoryCaFile,
    repositoryCertFile,
    repositoryKeyFile,
    verify,
    keyring,
  };
  const takeOwnership = (crds || undefined)?.takeOwnership ?? true;
  const settings = { ...source, createNamespace, maxHistory, timeout, upgradeInstall, takeOwnership };
  return createRelease(site, props.cluster, {
    id: ["crds"],
    prop: crdProp(props),
    chart,
    settings,
    checks: [...checks, ...(crds && crds.keep === false ? [] : guardCrds(site, CRDS, chart, "crds.keep"))],
    pods: [],
    apiGroups: [],
  });
}

/** With `gitOps` the charts are only described. */
export function checkGitOps(site: AwsSite, props: Settled, { crds, controller }: Charts): void {
  site.check(checkNoSettings(props), checkDescription(site, props.cluster, controller));
  if (crds) site.check(within(crdProp(props), checkDescription(site, props.cluster, crds)));
  const unused = {
    upgradeGuard: props.upgradeGuard || undefined,
    "crds.takeOwnership": (props.crds || undefined)?.takeOwnership,
  };
  for (const [prop, value] of Object.entries(unused)) {
    if (value !== undefined) site.check([error(prop, "has no effect with gitOps.", "Remove one of them.")]);
  }
}

/** The CRD release shares its source with the controller's, so a mistake there is reported once, by its own name. */
function crdProp({ crds }: Settled): string {
  return crds && (crds.name ?? crds.values) !== undefined ? "crds" : "";
}
