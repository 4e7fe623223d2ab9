import { describe, expect, it } from "vitest";
import { HelmChart, Team, type EksClusterProps, type TeamProps } from "../../src/index.js";
import { SHAPES } from "../../src/teams/shapes.generated.js";
import { fargate, newCluster, PLAIN_CHART } from "../kubernetes/fixtures.js";
import { testEveryProp } from "../support/every-prop.js";
import { Order } from "../support/order.js";
import { documentOf, newApp, newStack, problemsOf, synthJson, warningsOf } from "../support/synth.js";
import { ACCOUNT, TEAMS } from "./examples.js";

type Props = Partial<TeamProps>;
const users = [`${ACCOUNT}:root`];

const program =
  (props: Props, cluster: Partial<EksClusterProps> = {}) =>
  (stack: ReturnType<typeof newStack>) =>
    new Team(stack, "team", { cluster: newCluster(stack, cluster), name: "shop", ...props });

function jsonOf(props: Props, cluster?: Partial<EksClusterProps>): any {
  const stack = newStack();
  program(props, cluster)(stack);
  return synthJson(stack);
}

const objectOf = (json: any, name: string): any =>
  documentOf(json, json.resource.kubectl_manifest[`team__${name}`].yaml_body);

describe("every prop", () => {
  testEveryProp({
    shapes: SHAPES,
    type: "TeamProps",
    examples: TEAMS,
    render: (props) => JSON.stringify(jsonOf({ name: undefined, ...props })),
    elsewhere: /^(cluster|provider|region|dependsOn)$|iamRole\./,
  });
});

it("gives a bare team one namespace that its group may edit, and no role", () => {
  const json = jsonOf({});
  expect(objectOf(json, "shop__namespace").metadata.labels).toMatchObject({
    "pod-security.kubernetes.io/enforce": "baseline",
  });
  expect(objectOf(json, "shop__edit")).toMatchObject({
    metadata: { namespace: "shop" },
    roleRef: { name: "edit" },
    subjects: [{ kind: "Group", name: "team-shop" }],
  });
  expect(json.resource.aws_iam_role.team).toBeUndefined();
});

it("lets a namespace replace or drop the team's rules, and creates none of Kubernetes' own", () => {
  const resourceQuota = { hard: { pods: 5 } };
  const json = jsonOf({ resourceQuota, namespaces: { default: {}, free: { resourceQuota: false } } });
  expect(Object.keys(json.resource.kubectl_manifest).filter((name) => /quota|namespace/.test(name))).toEqual([
    "team__default__quota",
    "team__free__namespace",
  ]);
});

it("opens a closed namespace to the team's others, and restricts egress only when asked", () => {
  const namespaces = { b: {}, a: { networkPolicy: { egress: [] } } };
  const json = jsonOf({ networkPolicy: { fromNamespaces: ["monitoring"] }, namespaces });
  const [a, b] = ["a", "b"].map((name) => objectOf(json, `${name}__network-policy`).spec);
  expect(b.policyTypes).toEqual(["Ingress"]);
  expect(b.ingress[0].from[0].namespaceSelector.matchExpressions[0].values).toEqual(["a", "b", "monitoring"]);
  expect(a.policyTypes).toEqual(["Ingress", "Egress"]);
  expect(a.egress).toContainEqual({ ports: expect.arrayContaining([{ protocol: "UDP", port: 53 }]) });
});

it("makes a chart wait for its namespace's limits and identities, in another stack than the cluster's", () => {
  const app = newApp();
  const [home, stack] = [newStack({ app, id: "cluster" }), newStack({ app, id: "teams" })];
  const cluster = newCluster(home);
  new HelmChart(stack, "chart", { cluster, ...PLAIN_CHART, namespace: "shop" });
  new Team(stack, "team", { cluster, ...TEAMS.shop });
  const order = new Order(synthJson(stack));
  expect(order.cycles).toEqual([]);
  expect(order.before("helm_release.chart")).toEqual(
    expect.arrayContaining([
      "kubectl_manifest.team__shop__namespace",
      "kubectl_manifest.team__shop__limits",
      "aws_eks_pod_identity_association.team__namespace__shop__service-account__worker",
    ]),
  );
  expect(home.dependencies).toEqual([]);
});

it("gives workloads on Fargate IRSA", () => {
  const team = program(
    { namespaces: { shop: { serviceAccounts: { api: {} } } } },
    fargate("shop"),
  )(newStack());
  expect(team.serviceAccounts["shop/api"].identity).toBe("irsa");
});

it.each<[Props, string]>([
  [{ name: "Shop_EU" }, "name is"],
  [{ namespaces: { Shop: {} } }, "namespaces.Shop is"],
  [{ users: [`${ACCOUNT}:role/dev-*`] }, "the pattern in principalArns"],
  [{ users: [`${ACCOUNT}:group/dev`] }, "users[0] is"],
  [{ enableAdmin: true }, "enableAdmin has no effect without users"],
  [{ users, iamRole: { existing: `${ACCOUNT}:role/a` } }, "users has no effect with an existing role"],
  [{ users, enableAdmin: true, access: "view" }, "access has no effect without namespaces"],
  [
    { namespaces: { default: { podSecurity: "restricted" } } },
    "namespaces.default.podSecurity has no effect",
  ],
  [{ labels: { owner: "a b" } }, "labels.owner is"],
  [{ resourceQuota: { hard: { "request.cpu": 1 } } }, 'Did you mean "requests.cpu"?'],
  [{ resourceQuota: { hard: { memory: "4GB" } } }, '"4GB", which is not a quantity'],
  [{ limitRange: { limits: [{ min: { memory: "1Gi" }, max: { memory: "1G" } }] } }, "more than max.memory"],
  [{ limitRange: { limits: [{ type: "Pod", default: { cpu: 1 } }] } }, "default has no effect for a Pod"],
  [{ limitRange: { limits: [{}, { type: "Container" }] } }, "is the second of the type Container"],
  [{ limitRange: { limits: [{ type: "PersistentVolumeClaim" }] } }, "neither min.storage nor max.storage"],
  [{ networkPolicy: { fromCidrs: ["10.0.0.0"] } }, "networkPolicy.fromCidrs[0] is"],
  [{ namespaces: { a: { serviceAccounts: { Api: {} } } } }, "team: namespaces.a.serviceAccounts.Api"],
])("refuses %j", (props, message) => {
  expect(problemsOf(program(props))).toEqual([expect.stringContaining(message)]);
});

it("accepts equal amounts in different units, and extended resources", () => {
  const limitRange = { limits: [{ min: { cpu: "300m" }, max: { cpu: 0.3, "nvidia.com/gpu": 1 } }] };
  const resourceQuota = { hard: { "count/jobs.batch": "1e3", "requests.hugepages-2Mi": "1.5Gi" } };
  expect(problemsOf(program({ limitRange, resourceQuota }))).toEqual([]);
});

it("lets two teams share a namespace that only one of them creates", () => {
  const share = (create: boolean) =>
    problemsOf((stack) => {
      const cluster = newCluster(stack);
      new Team(stack, "a", { cluster, name: "a" });
      new Team(stack, "b", { cluster, name: "b", namespaces: { a: { create } } });
    });
  expect(share(false)).toEqual([]);
  expect(share(true)).toEqual([expect.stringContaining("is a namespace that test/a creates too")]);
});

describe("warnings", () => {
  const warnings = (props: Props, cluster: Partial<EksClusterProps>) =>
    warningsOf(program(props, cluster)).join();

  it("say when nothing enforces a network policy", () => {
    const withCni = (configurationValues?: any) =>
      warnings(
        { networkPolicy: {} },
        { addons: { coredns: {}, "kube-proxy": {}, "vpc-cni": { configurationValues } } },
      );
    expect(withCni()).toContain("networkPolicy is not enforced");
    expect(withCni({ enableNetworkPolicy: "true" })).toBe("");
    expect(withCni('{"enableNetworkPolicy":"true"}')).toBe("");
  });

  it("do not take an ordinary team for the cluster's administrator", () => {
    const cluster = { enableClusterCreatorAdminPermissions: false };
    expect(warnings({ users }, cluster)).toContain("nobody can administer the cluster");
    expect(warnings({ users, enableAdmin: true }, cluster)).toBe("");
  });

  it("say that a role needs aws-auth where there are no access entries", () => {
    expect(warnings({ users }, { authenticationMode: "CONFIG_MAP" })).toContain("to the group team-shop");
  });
});
