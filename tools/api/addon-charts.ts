// The page of the add-ons' default charts, read from the add-ons themselves.
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { App, TerraformStack } from "cdktf";
import type { Construct } from "constructs";
import * as library from "../../src/index.js";
import { isPlainObject } from "../../src/terraform/expressions/tokens.js";
import { document, table } from "./markdown.js";

type AddonClass = new (scope: Construct, id: string, props: library.AddonProps) => library.Addon;

const REQUIRED_PROPS: Record<string, object> = {
  AwsNodeTerminationHandler: {
    asgArns: ["arn:aws:autoscaling:eu-west-1:111122223333:autoScalingGroup:0:autoScalingGroupName/nodes"],
  },
  Velero: { s3BackupLocation: "arn:aws:s3:::backups" },
};

const INTRODUCTION = `These are the defaults of each [add-on](../add-ons.md), and the chart values that it sets. The last
column has the values that it adds when a Fargate profile selects its namespace.`;

function chartOf(name: string, Addon: AddonClass, onFargate: boolean): library.ChartDescription {
  const stack = new TerraformStack(new App(), "charts");
  new AwsProvider(stack, "aws", { region: "eu-west-1" });
  const cluster = library.EksCluster.fromName(stack, "eks", "example", {
    kubernetesVersion: "1.35",
    fargateSelectors: onFargate ? [{ namespace: "*" }] : [],
  });
  return new Addon(stack, "addon", { cluster, ...REQUIRED_PROPS[name] }).gitOps.charts.at(-1)!;
}

/** The dotted paths of the values, less those that name and annotate a service account. */
function pathsOf(values: library.Values, parent = ""): string[] {
  return Object.entries(values).flatMap(([key, value]) => {
    if (value === undefined || key === "serviceAccount") return [];
    return isPlainObject(value) ? pathsOf(value, `${parent}${key}.`) : [parent + key];
  });
}

function row(name: string, Addon: AddonClass): string[] {
  const { chart, version = "", namespace, values } = chartOf(name, Addon, false);
  const paths = pathsOf(values);
  const onFargate = pathsOf(chartOf(name, Addon, true).values).filter((path) => !paths.includes(path));
  const code = (list: string[]): string => list.map((path) => `\`${path}\``).join(", ");
  const link = `[\`${name}\`](add-ons.md#${name.toLowerCase()})`;
  return [link, chart, version, namespace, code(paths), code(onFargate)];
}

export function renderAddonCharts(): [path: string, text: string] {
  const rows = Object.keys(library)
    .sort()
    .flatMap((name) => {
      const value: unknown = library[name as keyof typeof library];
      const isAddon = typeof value === "function" && value.prototype instanceof library.Addon;
      return isAddon ? [row(name, value as AddonClass)] : [];
    });
  const head = ["Construct", "Chart", "Version", "Namespace", "Values", "On Fargate"];
  return ["docs/api/add-on-charts.md", document("# The add-ons' charts", INTRODUCTION, table(head, rows))];
}
