// Whole configurations for property tests: a valid example of any construct, with some props changed.
import type { Construct } from "constructs";
import fc from "fast-check";
import { SHAPES as ADDONS } from "../../src/addons/shapes.generated.js";
import { shapesWith } from "../../src/addons/own-props.js";
import { SHAPES as EKS } from "../../src/eks/shapes.generated.js";
import * as library from "../../src/index.js";
import { SHAPES as KARPENTER } from "../../src/karpenter/shapes.generated.js";
import { SHAPES as KUBERNETES } from "../../src/kubernetes/shapes.generated.js";
import { SHAPES as NETWORK } from "../../src/network/shapes.generated.js";
import { SHAPES as RKE2 } from "../../src/rke2/shapes.generated.js";
import { casesOf, isObjectShape, type Shape, type Shapes } from "../../src/terraform/props/shape.js";
import { CAPABILITIES, CLUSTERS, HYBRID_ROLES } from "../eks/cluster-examples.js";
import { EVERY_PROP } from "../eks/compute/every-prop.js";
import { VPCS } from "../network/vpc-examples.js";
import { CLUSTER as RKE2_CLUSTER, NODES } from "../rke2/programs.js";
import { hostileText } from "../support/hostile-text.js";

type Keys = (string | number)[];

interface Example {
  readonly construct: string;
  readonly props: object;
  /** Where a value is or could be, with its type. */
  readonly places: { keys: Keys; shape: Shape }[];
}

const CHART = { repository: "https://charts.example.com", chart: "app", version: "1.0.0", namespace: "apps" };
const ADDON_NAMES = [
  "MetricsServer",
  "AwsLoadBalancerController",
  "ExternalSecrets",
  "AwsEfsCsiDriver",
  "AwsEbsCsiDriver",
  "CertManager",
  "ClusterAutoscaler",
];

const VALID: [string, Shapes, object[]][] = [
  ["Vpc", NETWORK, Object.values(VPCS)],
  ["EksCluster", EKS, Object.values(CLUSTERS)],
  ["HybridNodeRole", EKS, Object.values(HYBRID_ROLES)],
  ["EksCapability", EKS, Object.values(CAPABILITIES)],
  ["EksManagedNodeGroup", EKS, Object.values(EVERY_PROP.managed)],
  ["SelfManagedNodeGroup", EKS, Object.values(EVERY_PROP.self)],
  ["FargateProfile", EKS, Object.values(EVERY_PROP.fargate)],
  ["Karpenter", KARPENTER, [{ version: "1.14.1" }]],
  ["HelmChart", KUBERNETES, [CHART]],
  ["WorkloadIdentity", KUBERNETES, [{ namespace: "apps", serviceAccount: "app" }]],
  ["ClusterProviders", KUBERNETES, [{}]],
  [
    "ExternalDns",
    shapesWith({ route53ZoneArns: { type: "resources" } }),
    [{ route53ZoneArns: ["arn:aws:route53:::hostedzone/Z1"] }],
  ],
  ...ADDON_NAMES.map((name): [string, Shapes, object[]] => [name, ADDONS, [{}]]),
  ["Rke2Cluster", RKE2, [RKE2_CLUSTER]],
  ["Rke2AgentPool", RKE2, [{ ...NODES, name: "pool" }]],
];

/** Follows what the example sets, and goes two levels into what it does not. */
function placesOf(shapes: Shapes, shape: Shape, value: any, keys: Keys, spare: number): Example["places"] {
  const left = value === undefined ? spare - 1 : spare;
  if (left < 0 || /^(cluster|clusterData|provider|dependsOn)$/.test(String(keys[0]))) return [];
  return casesOf(shape, shapes).flatMap((option) => {
    const here = keys.length > 0 ? [{ keys, shape: option }] : [];
    if (typeof option === "string" || "is" in option) return here;
    const below = (inner: Shape, key: string | number) =>
      placesOf(shapes, inner, value?.[key], [...keys, key], left);
    if ("list" in option) return [...here, ...below(option.list, 0)];
    if ("map" in option)
      return [...here, ...Object.keys(value ?? { key: 0 }).flatMap((key) => below(option.map, key))];
    return isObjectShape(option)
      ? [...here, ...Object.entries(option.fields).flatMap(([name, field]) => below(field.shape, name))]
      : [];
  });
}

export const EXAMPLES: Example[] = VALID.flatMap(([construct, shapes, all]) =>
  // A template file is copied only when an app is written out.
  all
    .filter((props) => !("userDataTemplatePath" in props))
    .map((props) => {
      const type = [`${construct}Props`, "AddonProps"].find((name) => name in shapes)!;
      return { construct, props, places: placesOf(shapes, { named: type }, props, [], 2) };
    }),
);

/** Values of the right type that are likely to be wrong all the same. */
function oddValues(shape: Shape): unknown[] {
  if (shape === "string") return ["two words", "", "x", "9".repeat(300)];
  if (shape === "number") return [-1, 0, 2.5, 1e7];
  if (shape === "boolean") return [true, false];
  if (typeof shape === "string") return [{ a: null }];
  return "is" in shape ? [shape.is] : "list" in shape ? [[]] : [{}];
}

function withValue(props: object, keys: Keys, value: unknown): object {
  const [key, ...rest] = keys;
  const isList = typeof key === "number";
  const fits = typeof props === "object" && props !== null && Array.isArray(props) === isList;
  const copy: any = isList ? [...(fits ? (props as unknown[]) : [])] : { ...(fits ? props : {}) };
  copy[key] = rest.length > 0 ? withValue(copy[key], rest, value) : value;
  return copy;
}

/** Stands for a variable that has no value yet, until the stack is there. */
const TOKEN = "<token>";

export const configuration = fc.constantFrom(...EXAMPLES).chain(({ construct, props, places }) => {
  const change = fc.constantFrom(...places).chain(({ keys, shape }) =>
    fc.record({
      keys: fc.constant(keys),
      value: fc.oneof(
        { weight: 5, arbitrary: fc.constantFrom(...oddValues(shape)) },
        { weight: 3, arbitrary: fc.constantFrom(TOKEN, undefined) },
        { weight: 2, arbitrary: shape === "string" ? hostileText : fc.jsonValue({ maxDepth: 2 }) },
      ),
    }),
  );
  return fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) => ({
    construct,
    changes,
    props: changes.reduce((changed, { keys, value }) => withValue(changed, keys, value), props),
  }));
});

/** Creates the construct, and the cluster that it needs. */
export function create(scope: Construct, construct: string, props: object, token?: unknown): void {
  const fill = (value: any): any => {
    if (typeof value !== "object" || value === null) return value === TOKEN ? token : value;
    return Array.isArray(value)
      ? value.map(fill)
      : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item)]));
  };
  const needs: Record<string, unknown> = {};
  if (construct === "Rke2AgentPool")
    needs.clusterData = new library.Rke2Cluster(scope, "rke2", RKE2_CLUSTER).clusterData;
  else if (!/^(Vpc|EksCluster|HybridNodeRole|Rke2Cluster)$/.test(construct)) {
    const attributes = {
      kubernetesVersion: "1.32",
      nodeSecurityGroupId: "sg-node",
      subnetIds: ["subnet-1", "subnet-2"],
    };
    needs.cluster = library.EksCluster.fromName(scope, "eks", `cluster-${scope.node.id}`, attributes);
  }
  new (library as any)[construct](scope, "it", { ...fill(props), ...needs });
}
