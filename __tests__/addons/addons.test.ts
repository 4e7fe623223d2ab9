import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { TerraformStack } from "cdktf";
import { describe, expect, it } from "vitest";
import { POLICY_SIZE } from "../../src/aws/policy.js";
import * as library from "../../src/index.js";
import { CONFIG_MAP, fargate, newCluster, valuesOf } from "../kubernetes/fixtures.js";
import { documentOf, newStack, problemsOf, synthJson, warningsOf } from "../support/synth.js";
import { addAll } from "./all.js";

const { Addon, AwsLoadBalancerController, CertManager, ExternalDns, ExternalSecrets, MetricsServer } =
  library;
const ROLE = "arn:aws:iam::111122223333:role/mine";
const REFERENCE = join(__dirname, "../../../shared/reference/fargate-addons.tfstate");

function synthAll(clusterProps = {}, props = {}): any {
  const stack = newStack();
  addAll(stack, newCluster(stack, clusterProps), props);
  return synthJson(stack);
}

const statementsOf = (json: any, id: string): any[] =>
  documentOf(json, json.resource.aws_iam_policy[id].policy).Statement;
const actionsOf = (statements: any[]): string[] =>
  [...new Set(statements.flatMap(({ Action }) => Action))].sort();

describe("the add-ons", () => {
  const [onNodes, onFargate] = [synthAll(), synthAll(fargate("*"))];

  it.each([
    ["aws_load_balancer_controller", ["serviceAccount"]],
    ["external_dns", ["serviceAccount"]],
    ["external_secrets", ["serviceAccount"]],
    ["aws_efs_csi_driver", ["controller.serviceAccount", "node.serviceAccount"]],
    ["aws_ebs_csi_driver", ["controller.serviceAccount"]],
    ["cert_manager", ["serviceAccount"]],
    ["cluster_autoscaler", ["rbac.serviceAccount"]],
  ])("%s ties its service accounts to its role, both ways", (id, paths) => {
    const accountsIn = (json: any) =>
      paths.map((path) => path.split(".").reduce((value, key) => value[key], valuesOf(json, id)));
    const { namespace, depends_on } = onNodes.resource.helm_release[id];
    const arn = `\${aws_iam_role.${id}.arn}`;

    const associations = Object.entries<any>(onNodes.resource.aws_eks_pod_identity_association).filter(
      ([, each]) => each.role_arn === arn,
    );
    expect(associations.map(([, each]) => [each.namespace, each.service_account])).toEqual(
      accountsIn(onNodes).map(({ name }) => [namespace, name]),
    );
    const awaited = associations.map(([name]) => `aws_eks_pod_identity_association.${name}`);
    expect(depends_on).toEqual(expect.arrayContaining([...awaited, `aws_iam_role_policy_attachment.${id}`]));

    const trust = documentOf(onFargate, onFargate.resource.aws_iam_role[id].assume_role_policy).Statement;
    const subjects = trust.map(({ Condition }: any) => Object.values(Condition.StringEquals)[1]);
    expect(subjects).toEqual(
      accountsIn(onFargate).map(({ name }) => `system:serviceaccount:${namespace}:${name}`),
    );
    for (const { annotations } of accountsIn(onFargate))
      expect(annotations).toEqual({ "eks.amazonaws.com/role-arn": arn });

    const policy = JSON.stringify(statementsOf(onNodes, id));
    expect(policy.replace(/\$\{[^}]*\}/g, "aws-us-gov").length).toBeLessThan(POLICY_SIZE.managed - 500);
    if (id !== "external_dns") expect(policy).not.toContain("arn:aws:");
  });

  it("need no instance metadata", () => {
    expect(valuesOf(onNodes, "aws_load_balancer_controller")).toMatchObject({
      region: "eu-west-1",
      vpcId: "vpc-12345678",
    });
    expect(valuesOf(onNodes, "aws_ebs_csi_driver").controller.region).toBe("eu-west-1");
    expect(valuesOf(onNodes, "external_dns").env).toEqual([
      { name: "AWS_DEFAULT_REGION", value: "eu-west-1" },
    ]);
    expect(valuesOf(onNodes, "cluster_autoscaler")).toMatchObject({
      awsRegion: "eu-west-1",
      image: { tag: "v1.35.2" },
    });
  });

  it("leave the kubelet's port only on Fargate", () => {
    const ports = (json: any) => [
      valuesOf(json, "metrics_server").containerPort,
      valuesOf(json, "external_secrets").webhook?.port,
      valuesOf(json, "cert_manager").webhook?.securePort,
    ];
    expect(ports(onFargate)).toEqual([10251, 9443, 10260]);
    expect(ports(onNodes)).toEqual([undefined, undefined, undefined]);
  });

  it("wait for the load balancer controller", () => {
    const releases = Object.entries<any>(onNodes.resource.helm_release);
    const first = releases.filter(
      ([, { depends_on }]) => !depends_on.includes("helm_release.aws_load_balancer_controller"),
    );
    expect(first.map(([id]) => id)).toEqual(["aws_load_balancer_controller"]);
  });

  it("create only their AWS side with gitOps", () => {
    const json = synthAll({}, { gitOps: true, manifests: { a: CONFIG_MAP } });
    expect(Object.keys(json.provider).filter((name) => /helm|kube/.test(name))).toEqual([]);
    expect(json.resource.aws_iam_policy).toEqual(onNodes.resource.aws_iam_policy);
    expect(Object.keys(json.output).filter((name) => name.endsWith("__gitops"))).toHaveLength(8);
  });

  it
    .skipIf(!existsSync(REFERENCE))
    .each(["aws_load_balancer_controller", "external_dns", "external_secrets", "metrics_server"])(
    "%s matches the Terraform module wherever a difference would replace something, and loses no permission",
    (id) => {
      const fixed: Record<string, string[]> = {
        helm_release: ["name", "namespace", "chart", "description"],
        aws_iam_role: ["name_prefix", "description"],
        aws_iam_policy: ["name_prefix", "description"],
      };
      const theirs = JSON.parse(readFileSync(REFERENCE, "utf8")).resources.filter(
        ({ module, type }: any) => module?.endsWith(`module.${id}`) && type in fixed,
      );
      expect(theirs.length).toBeGreaterThan(0);
      for (const { type, instances } of theirs) {
        const { attributes } = instances[0];
        for (const name of fixed[type] ?? [])
          expect(onFargate.resource[type][id][name]).toBe(attributes[name]);
        if (type === "aws_iam_role")
          expect(attributes.assume_role_policy).toContain(`:${valuesOf(onFargate, id).serviceAccount.name}"`);
        if (type === "aws_iam_policy")
          expect(actionsOf(statementsOf(onFargate, id))).toEqual(
            expect.arrayContaining(actionsOf(JSON.parse(attributes.policy).Statement)),
          );
      }
    },
  );
});

describe("an add-on's props", () => {
  function synthOne(Class: any, props: object): any {
    const stack = newStack();
    new Class(stack, "x", { cluster: newCluster(stack), ...props });
    return synthJson(stack);
  }

  it("override the chart, and merge values over ours", () => {
    const chart = {
      name: "n",
      namespace: "ns",
      chart: "c",
      version: "9.9.9",
      repository: "oci://mirror.example.com/x",
    };
    const values = { serviceAccount: { automount: false }, region: null, replicaCount: 3 };
    const json = synthOne(AwsLoadBalancerController, {
      ...chart,
      values,
      serviceAccount: "sa",
      maxHistory: 3,
      manifests: { a: CONFIG_MAP },
    });
    expect(json.resource.helm_release.x).toMatchObject({ ...chart, max_history: 3 });
    expect(valuesOf(json, "x")).toMatchObject({
      ...values,
      serviceAccount: { name: "sa", automount: false },
      vpcId: "vpc-12345678",
    });
    expect(json.resource.aws_eks_pod_identity_association.x).toMatchObject({
      namespace: "ns",
      service_account: "sa",
    });
    expect(json.resource.kubectl_manifest.x__a.depends_on).toContain("helm_release.x");
  });

  it("take an existing role or policy, or none", () => {
    const existing = synthOne(CertManager, { iamRole: { existing: ROLE } }).resource;
    expect([existing.aws_iam_role.x, existing.aws_eks_pod_identity_association.x.role_arn]).toEqual([
      undefined,
      ROLE,
    ]);
    const policy = ROLE.replace("role", "policy");
    expect(
      synthOne(CertManager, { iamPolicy: { existing: policy } }).resource.aws_iam_role_policy_attachment.x
        .policy_arn,
    ).toBe(policy);
    for (const props of [{ iamRole: false }, { route53HostedZoneArns: [] }])
      expect(synthOne(CertManager, props).resource.aws_eks_pod_identity_association).toBeUndefined();
  });

  it("narrow the permissions", () => {
    const secret = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:app-*";
    const json = synthOne(ExternalSecrets, {
      secretsManagerArns: [secret],
      ssmParameterArns: [],
      kmsKeyArns: [],
    });
    expect(statementsOf(json, "x").map(({ Resource }) => Resource)).toEqual(["*", [secret]]);
    const key = "arn:aws:kms:eu-west-1:111122223333:key/1";
    expect(
      statementsOf(synthOne(library.AwsEbsCsiDriver, { kmsKeyArns: [key] }), "x").at(-1).Resource,
    ).toEqual([key]);
  });

  it("follow the chart's version", () => {
    expect(valuesOf(synthOne(CertManager, { version: "v1.14.3" }), "x")).toMatchObject({ installCRDs: true });
    expect(valuesOf(synthOne(CertManager, {}), "x").crds).toEqual({ enabled: true });
  });

  it.each<[any, object, string]>([
    [MetricsServer, { iamRole: {} }, "iamRole has no effect"],
    [MetricsServer, { gitOps: true, maxHistory: 3 }, "maxHistory has no effect with gitOps"],
    [MetricsServer, { manifests: { a: { ...CONFIG_MAP, kind: undefined } } }, "manifests.a.kind is required"],
    [ExternalDns, { external_dns_route53_zone_arns: [] }, "Did you mean route53ZoneArns?"],
    [ExternalDns, { route53ZoneArns: ["Z123"] }, "route53ZoneArns[0]"],
    [ExternalDns, { iamPolicy: { name: "x" } }, "iamPolicy would have no statements"],
    [
      CertManager,
      { iamRole: { existing: ROLE }, route53HostedZoneArns: [] },
      "route53HostedZoneArns has no effect",
    ],
    [CertManager, { iamRole: false, identity: "irsa" }, "identity has no effect"],
    [CertManager, { iamRole: false, iamPolicy: { name: "x" } }, "iamPolicy has no effect"],
    [CertManager, { values: { serviceAccount: { name: "other" } } }, "values.serviceAccount.name renames"],
    [
      CertManager,
      { values: { serviceAccount: { annotations: { "eks.amazonaws.com/role-arn": ROLE } } } },
      "a second role",
    ],
  ])("refuse mistake %#", (Class, props, words) => {
    const problems = problemsOf((stack) => new Class(stack, "x", { cluster: newCluster(stack), ...props }));
    expect(problems).toEqual([expect.stringContaining(words)]);
  });

  it("are refused beside the EKS add-on", () => {
    const problems = problemsOf((stack) => {
      const cluster = newCluster(stack, { addons: { "vpc-cni": {}, "metrics-server": {} } });
      new MetricsServer(stack, "x", { cluster });
    });
    expect(problems).toEqual([expect.stringContaining("the EKS add-on metrics-server")]);
  });

  it.each<[string, any, object, object]>([
    ["release-setting-as-value", MetricsServer, { values: { max_history: 10 } }, {}],
    ["addon-version", MetricsServer, {}, { kubernetesVersion: "1.30" }],
    ["no-hosted-zones", ExternalDns, {}, {}],
    ["webhook-not-awaited", AwsLoadBalancerController, { wait: false }, {}],
    [
      "nothing-to-scale",
      library.ClusterAutoscaler,
      {},
      { eksManagedNodeGroups: {}, fargateProfiles: { all: { selectors: [{ namespace: "*" }] } } },
    ],
  ])("warn: %s", (id, Class, props, clusterProps) => {
    const warnings = warningsOf(
      (stack) => new Class(stack, "x", { cluster: newCluster(stack, clusterProps), ...props }),
    );
    expect(warnings.filter((warning) => warning.startsWith("test/x"))).toEqual([expect.stringContaining(id)]);
  });
});

describe("Addon", () => {
  const facts = {
    chart: "backup",
    repository: "https://charts.example.com",
    version: "1.0.0",
    namespace: "backup",
  };
  const add = (stack: TerraformStack, definition: any) =>
    new Addon(stack, "x", { cluster: newCluster(stack) }, definition);

  it("makes an add-on of any chart", () => {
    const stack = newStack();
    add(stack, {
      ...facts,
      serviceAccounts: { "server.account": "backup" },
      values: ({ region }: any) => ({ region }),
      statements: () => [{ Effect: "Allow", Action: "s3:PutObject", Resource: "*" }],
    });
    const json = synthJson(stack);
    expect(valuesOf(json, "x")).toEqual({ region: "eu-west-1", server: { account: { name: "backup" } } });
    expect(actionsOf(statementsOf(json, "x"))).toEqual(["s3:PutObject"]);
  });

  it("checks the definition", () => {
    expect(problemsOf((stack) => add(stack, { ...facts, version: undefined, values: {} }))).toEqual([
      expect.stringContaining("definition.values is not a function"),
      expect.stringContaining("definition.version is required"),
    ]);
    expect(problemsOf((stack) => add(stack, { ...facts, statements: () => [] }))).toEqual([
      expect.stringContaining("definition.statements has no effect"),
    ]);
  });
});
