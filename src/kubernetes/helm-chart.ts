import type { Release } from "@cdktf/provider-helm/lib/release/index.js";
import { Construct } from "constructs";
import { AwsSite } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import type { Dependency } from "../terraform/synth/ordering.js";
import { error, warning, type Problems } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { isToken } from "../terraform/expressions/tokens.js";
import type { ReleaseSettings, Values } from "./chart-options.js";
import { createRelease } from "./release.js";
import { SHAPES } from "./shapes.generated.js";
import { withValuesFile } from "./yaml-input.js";
import { UNDESCRIBED_PODS } from "../scheduling/chart-pods.js";

/** @checked */
export interface HelmChartProps extends ReleaseSettings {
  /** The cluster to install it in. */
  readonly cluster: ICluster;
  /**
   * The chart's name in the repository. Without a repository, its URL or its absolute path.
   * @minLength 1
   */
  readonly chart: string;
  /**
   * The repository's URL, https:// or oci://. Terraform fetches the chart at plan, so it must know the URL then.
   * @default none
   */
  readonly repository?: string;
  /**
   * The chart's version.
   * @default the newest, with a warning
   * @minLength 1
   * @upstream chart_version
   */
  readonly version?: string;
  /**
   * The release's name.
   * @default the chart's name
   */
  readonly name?: string;
  /**
   * The release's namespace.
   * @default "default"
   */
  readonly namespace?: string;
  /**
   * The chart's values.
   * @default none
   * @upstream set
   */
  readonly values?: Values;
  /**
   * The path of a values file, or a list of paths. Synth reads them, and merges `values` over them.
   * @default none
   * @upstream values_files
   */
  readonly valuesFile?: string | readonly string[];
  /**
   * Whether nodes wait for this chart, as they must for a CNI. It then does not wait for its pods.
   * @default false
   */
  readonly beforeCompute?: boolean;
  /**
   * What to create before the release, and destroy after it, besides the cluster's access, nodes and add-ons.
   * @default nothing
   */
  readonly dependsOn?: readonly Dependency[];
}

/** A Helm release of any chart. For one whose pods need an IAM role, see `Addon`. */
export class HelmChart extends Construct {
  /** The release's name, as a reference that makes its user wait for the release. */
  readonly releaseName: string;
  /** The release's namespace, as such a reference. */
  readonly namespace: string;
  readonly resources: { readonly release: Release };

  constructor(scope: Construct, id: string, input: HelmChartProps) {
    super(scope, id);
    const props = withValuesFile(this, readProps(this, SHAPES, "HelmChartProps", input));
    const { cluster, chart, repository, version, namespace = "default", values = {}, beforeCompute } = props;
    const site = new AwsSite(this, { dependsOn: props.dependsOn }, cluster);
    site.check(checkHelmChart(props));
    const name = props.name ?? (isToken(chart) ? chart : chart.replace(/\/+$/, "").replace(/.*\//, ""));
    const release = createRelease(site, cluster, {
      id: [],
      prop: "",
      chart: { name, namespace, repository, chart, version, values },
      settings: beforeCompute ? { wait: false, ...props } : props,
      beforeCompute,
      pods: UNDESCRIBED_PODS,
    });
    this.releaseName = release.name;
    this.namespace = release.namespace;
    this.resources = { release: site.guard(release) };
  }
}

function* checkHelmChart({ chart, repository, version, beforeCompute, wait }: HelmChartProps): Problems {
  if (version === undefined && (repository !== undefined || chart.startsWith("oci://"))) {
    yield warning("unpinned-chart", "version", "is not set, so any apply may upgrade the chart.", "Pin it.");
  }
  if (repository !== undefined && chart.includes("://")) {
    yield error(
      "repository",
      "has no effect when chart is a URL.",
      "Give the chart's name alone, or remove it.",
    );
  }
  if (beforeCompute && wait) {
    yield error("wait", "is true, but with beforeCompute there are no nodes for the pods yet.", "Remove it.");
  }
}
