import type { TerraformStack } from "cdktf";
import { describe, expect, it } from "vitest";
import * as library from "../../src/index.js";
import { CONFIG_MAP, fargate, newCluster, PLAIN_CHART, valuesOf } from "../kubernetes/fixtures.js";
import { TAINTED } from "../order/platforms.js";
import { Order } from "../support/order.js";
import {
  documentOf,
  newStack,
  onlyResource,
  problemsOf,
  resourcesOf,
  synthJson,
  warningsOf,
} from "../support/synth.js";
import { addAll, addFromCatalog, CATALOG } from "./all.js";

type Program = (stack: TerraformStack, cluster: library.EksCluster) => unknown;

const IDS = Object.keys(CATALOG);
const ROOMY = { eksManagedNodeGroups: { system: { instanceTypes: ["m5.4xlarge"], desiredSize: 3 } } };
const one =
  (id: string, more = {}): Program =>
  (stack, cluster) =>
    addFromCatalog(stack, cluster, id, more);
const withCluster =
  (program: Program, props: object = ROOMY) =>
  (stack: TerraformStack) =>
    program(stack, newCluster(stack, props));
const idsOf = (warnings: string[]) => warnings.map((text) => /id: ([\w-]+)\]$/.exec(text)?.[1]);

function render(program: Program, props?: object): any {
  const stack = newStack();
  withCluster(program, props)(stack);
  return synthJson(stack);
}

const statementsOf = (json: any, id: string): any[] =>
  documentOf(json, json.resource.aws_iam_policy[id].policy).Statement;

describe("all add-ons in one cluster", () => {
  const everything: Program = (stack, cluster) => {
    for (const id of IDS) addFromCatalog(stack, cluster, id);
    addAll(stack, cluster);
  };

  it("wait for what they need, whichever is declared first, with no cycle", () => {
    const order = new Order(render(everything));
    const before = (id: string) =>
      order.before(`helm_release.${id}`).map((each) => each.replace("helm_release.", ""));
    expect(order.cycles).toEqual([]);
    expect(before("aws_privateca_issuer")).toContain("cert_manager");
    expect(before("bottlerocket_update_operator")).toEqual(
      expect.arrayContaining(["cert_manager", "bottlerocket_update_operator__crds"]),
    );
    expect(before("secrets_store_csi_driver_provider_aws")).toContain("secrets_store_csi_driver");
    expect(before("ingress_nginx")).toContain("aws_load_balancer_controller");
    expect(before("argocd")).toEqual(expect.arrayContaining(["gatekeeper", "ingress_nginx"]));
  });

  it("are warned only of the retired chart and the Gateway API's CRDs", () => {
    expect(warningsOf(withCluster(everything))).toEqual([
      expect.stringMatching(
        /aws_gateway_api_controller: .*gateway\.networking\.k8s\.io.*missing-prerequisite/,
      ),
      expect.stringMatching(/ingress_nginx: .*March 2026.*retired-chart/),
    ]);
  });
});

it.each(["argocd", "keda", "kube_prometheus_stack", "vpa"])(
  "%s lands on tainted nodes only with a toleration",
  (id) => {
    const tolerations = [{ key: "CriticalAddonsOnly", operator: "Exists" }];
    const warnings = (more: object) => warningsOf(withCluster(one(id, more), TAINTED));
    expect(warnings({}).join()).toContain("CriticalAddonsOnly");
    expect(warnings({ tolerations })).toEqual([]);
  },
);

it("a workload's own tolerations count before those that the chart's workloads share", () => {
  const tolerations = [{ operator: "Exists" }];
  const warnings = (values: object) => warningsOf(withCluster(one("argocd", { values }), TAINTED)).join();
  expect(warnings({ global: { tolerations }, dex: { tolerations: [] } })).toBe("");
  expect(warnings({ global: { tolerations }, dex: { tolerations: [{ key: "other" }] } })).toContain(
    "argocd-dex-server",
  );
});

it.each<[string, Program, object?]>([
  ["missing-prerequisite", one("aws_privateca_issuer")],
  ["missing-prerequisite", one("secrets_store_csi_driver_provider_aws")],
  ["gpu-nodes-unlabelled", one("nvidia_device_plugin"), { ...ROOMY, kubernetesVersion: "1.34" }],
  ["queue-encryption", one("aws_node_termination_handler", { queue: { managedSseEnabled: false } })],
])("warns of %s", (id, program, props) => {
  expect(idsOf(warningsOf(withCluster(program, props)))).toEqual([id]);
});

it("does not miss a prerequisite that an unknown chart may bring", () => {
  const program: Program = (stack, cluster) => {
    addFromCatalog(stack, cluster, "aws_privateca_issuer");
    new library.HelmChart(stack, "own", { cluster, ...PLAIN_CHART });
  };
  expect(warningsOf(withCluster(program))).toEqual([]);
});

it.each<[string, object, string]>([
  ["velero", { s3BackupLocation: "backups" }, "s3BackupLocation is not a bucket's ARN"],
  ["velero", { s3BackupLocation: undefined }, "s3BackupLocation is required"],
  ["aws_node_termination_handler", { asgArns: ["workers"] }, "asgArns[0]"],
  ["aws_node_termination_handler", { queue: { nmae: "a" } }, "Did you mean name?"],
  ["aws_for_fluentbit", { cloudwatchLogGroup: { name: "a b" } }, "cloudwatchLogGroup.name"],
  ["argocd", { cloudwatchLogGroup: {} }, "cloudwatchLogGroup is not a known prop"],
  ["argocd", { iamRole: {} }, "iamRole has no effect"],
  [
    "aws_for_fluentbit",
    { cloudwatchLogGroup: { retentionInDays: 45 } },
    "cloudwatchLogGroup.retentionInDays",
  ],
  ["aws_for_fluentbit", { cloudwatchLogGroup: { kmsKeyId: "alias/logs" } }, "cloudwatchLogGroup.kmsKeyId"],
])("%s refuses %j", (id, more, message) => {
  expect(problemsOf(withCluster(one(id, more)))).toContainEqual(expect.stringContaining(message));
});

describe("the AWS side", () => {
  it("of Fluent Bit is a log group, created or existing, and a policy for that group alone", () => {
    const json = render(one("aws_for_fluentbit", { cloudwatchLogGroup: { retentionInDays: 7 } }));
    expect(resourcesOf(json, "aws_cloudwatch_log_group").aws_for_fluentbit).toMatchObject({
      name_prefix: "/aws/eks/demo/aws-fluentbit-logs-",
      retention_in_days: 7,
    });
    expect(statementsOf(json, "aws_for_fluentbit").map(({ Resource }) => Resource)).toEqual([
      "${aws_cloudwatch_log_group.aws_for_fluentbit.arn}:*",
    ]);
    const existing = render(one("aws_for_fluentbit", { cloudwatchLogGroup: { existing: "/pods" } }));
    expect(valuesOf(existing, "aws_for_fluentbit").cloudWatchLogs.logGroupName).toBe("/pods");
    expect(statementsOf(existing, "aws_for_fluentbit")[0].Resource).toMatch(/:log-group:\/pods:\*$/);
  });

  it("of the termination handler is a queue, five rules and a hook for each group", () => {
    const json = render(one("aws_node_termination_handler"));
    expect(onlyResource(json, "aws_sqs_queue").name).toBe("aws-nth-demo");
    expect(Object.keys(resourcesOf(json, "aws_cloudwatch_event_target"))).toHaveLength(5);
    expect(onlyResource(json, "aws_autoscaling_lifecycle_hook").lifecycle_transition).toMatch(/TERMINATING$/);
    expect(valuesOf(json, "aws_node_termination_handler")).toMatchObject({
      queueURL: "${aws_sqs_queue.aws_node_termination_handler__events.url}",
      managedTag: "kubernetes.io/cluster/demo",
    });
  });

  it("of Global Accelerator is a second policy, which the release waits for", () => {
    const json = render(
      (stack, cluster) =>
        new library.AwsLoadBalancerController(stack, "balancer", { cluster, enableGlobalAccelerator: true }),
    );
    expect(JSON.stringify(statementsOf(json, "balancer__global-accelerator"))).toContain("CreateAccelerator");
    expect(new Order(json).before("helm_release.balancer")).toContain(
      "aws_iam_role_policy_attachment.balancer__global-accelerator",
    );
  });

  it("of Fargate's logs reaches every profile's role, and comes before the profiles", () => {
    const json = render(
      (stack, cluster) => {
        new library.FargateFluentBit(stack, "logs", { cluster });
        new library.FargateProfile(stack, "later", { cluster, selectors: [{ namespace: "jobs" }] });
      },
      { ...ROOMY, ...fargate("apps") },
    );
    const roles = Object.values(resourcesOf(json, "aws_iam_role_policy_attachment"))
      .filter(({ policy_arn }) => policy_arn === "${aws_iam_policy.logs.arn}")
      .map(({ role }) => role);
    expect(roles).toEqual(["${aws_iam_role.eks__fargate-profile__pods.name}", "${aws_iam_role.later.name}"]);
    expect(onlyResource(json, "kubernetes_config_map_v1").data["output.conf"]).toContain(
      "log_group_name ${aws_cloudwatch_log_group.logs.name}",
    );
    expect(new Order(json).before("aws_eks_fargate_profile.later")).toEqual(
      expect.arrayContaining(["kubernetes_config_map_v1.logs", "kubernetes_namespace_v1.logs"]),
    );
  });
});

it("Velero gets the values and the plugin of its chart's version", () => {
  const values = (version: string) => valuesOf(render(one("velero", { version })), "velero");
  expect(values("12.1.0").configuration.backupStorageLocation).toHaveLength(1);
  expect(values("3.2.0").configuration.provider).toBe("aws");
  expect(values("8.7.2").initContainers[0].image).toBe("velero/velero-plugin-for-aws:v1.11.1");
});

describe("the EBS driver's storage class", () => {
  const KEY = "arn:aws:kms:eu-west-1:111122223333:key/1";
  const CLASS = "kubectl_manifest.ebs__storage-class";
  const json = render((stack, cluster) => {
    const prometheusSpec = { storageSpec: { volumeClaimTemplate: {} } };
    addFromCatalog(stack, cluster, "kube_prometheus_stack", { values: { prometheus: { prometheusSpec } } });
    addFromCatalog(stack, cluster, "keda");
    new library.HelmChart(stack, "database", { cluster, ...PLAIN_CHART });
    const spec = { resources: { requests: { storage: "1Gi" } } };
    new library.KubernetesManifest(stack, "claim", {
      cluster,
      manifest: { ...CONFIG_MAP, kind: "PersistentVolumeClaim", spec },
    });
    new library.AwsEbsCsiDriver(stack, "ebs", { cluster, storageClass: { kmsKeyArn: KEY } });
  });

  it("is encrypted gp3 and the default, with a key that the driver may use", () => {
    expect(documentOf(json, json.resource.kubectl_manifest["ebs__storage-class"].yaml_body)).toMatchObject({
      metadata: { name: "gp3", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
      parameters: { type: "gp3", encrypted: "true", kmsKeyId: KEY },
    });
    expect(statementsOf(json, "ebs").find(({ Sid }) => Sid === "UseKeys").Resource).toEqual([KEY]);
  });

  it("is awaited by what may claim a volume, and by nothing else", () => {
    const order = new Order(json);
    const waits = (address: string) => order.before(address).includes(CLASS);
    expect(
      [
        "helm_release.kube_prometheus_stack",
        "helm_release.database",
        "kubectl_manifest.claim",
        "helm_release.keda",
      ].map(waits),
    ).toEqual([true, true, true, false]);
  });
});
