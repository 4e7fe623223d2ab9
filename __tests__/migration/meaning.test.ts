// A port that keeps every resource, and changes who can reach it or how its data is kept.
import { describe, expect, test } from "vitest";
import {
  addCluster,
  addKarpenter,
  oldCluster,
  oldKarpenter,
  policy,
  type Resources,
  stateOf,
  under,
} from "./old-states.js";
import { findingsOf, jsonOf, migrate } from "./support.js";

const SUBNETS = ["subnet-intra0", "subnet-intra1"];
const CLUSTER = "module.eks.aws_eks_cluster.this[0]";
const LOGS = "module.eks.aws_cloudwatch_log_group.this[0]";
const KEY = "module.eks.module.kms.aws_kms_key.this[0]";
const role = (name: string): string => `arn:aws:iam::123456789012:role/${name}`;
const PROPS = {
  endpointPublicAccessCidrs: ["203.0.113.0/24"],
  enabledLogTypes: ["audit", "api"],
  cloudwatchLogGroup: { retentionInDays: 365 },
  kmsKey: { administrators: [role("admin")] },
};

function oldState(): Resources {
  const old = under("module.eks", oldCluster("prod"));
  const cluster = old[CLUSTER]!;
  const grant = (AWS: string, Action: string[]) => ({ Principal: { AWS }, Action, Resource: "*" });
  const kms = (actions: string) => actions.split(" ").map((action) => `kms:${action}`);
  const arn = "arn:aws:kms:eu-west-1:123456789012:key/1";
  return {
    ...old,
    [CLUSTER]: {
      ...cluster,
      vpc_config: [{ ...cluster.vpc_config[0], public_access_cidrs: ["203.0.113.0/24"] }],
      access_config: [{ authentication_mode: "API_AND_CONFIG_MAP" }],
      enabled_cluster_log_types: ["api", "audit"],
      encryption_config: [{ provider: [{ key_arn: arn }], resources: ["secrets"] }],
      deletion_protection: true,
    },
    [LOGS]: { name: "/aws/eks/prod/cluster", retention_in_days: 365, kms_key_id: "" },
    [KEY]: {
      arn,
      key_usage: "ENCRYPT_DECRYPT",
      enable_key_rotation: true,
      deletion_window_in_days: null,
      policy: policy(
        grant("arn:aws:iam::123456789012:root", ["kms:*"]),
        grant(
          role("admin"),
          kms(
            "Create* Describe* Enable* List* Put* Update* Revoke* Disable* Get* Delete* TagResource UntagResource ScheduleKeyDeletion CancelKeyDeletion",
          ),
        ),
        grant(cluster.role_arn, kms("Encrypt Decrypt ReEncrypt* GenerateDataKey* DescribeKey")),
      ),
    },
  };
}

/** The findings of a port, without the notice of the encryption policy that the short old state lacks. */
async function port(props: object, old: Resources = {}) {
  const state = oldState();
  for (const [address, more] of Object.entries(old)) state[address] = { ...state[address], ...more };
  const stack = jsonOf((scope) => addCluster(scope, "eks", "prod", SUBNETS, { eks: { ...PROPS, ...props } }));
  const { exitCode, report } = await migrate(stateOf(state), stack);
  return {
    exitCode,
    findings: report.findings.filter(({ message }) => !/^would newly be allowed kms:/.test(message)),
  };
}

const anyone = policy({ Sid: "Open", Principal: "*", Action: "kms:Decrypt", Resource: "*" });

describe("a port of a cluster", () => {
  test("with the same settings has no finding", async () => {
    expect(await port({})).toEqual({ exitCode: 0, findings: [] });
  });

  test.each<[string, object, string, string, string, object?]>([
    [
      "drops the endpoint's allow-list",
      { endpointPublicAccessCidrs: undefined },
      "weakened",
      CLUSTER,
      "opened to 0.0.0.0/0",
      { endpointPublicAccessCidrs: ["203.0.113.0/24"] },
    ],
    [
      "narrows it",
      { endpointPublicAccessCidrs: ["203.0.113.0/28"] },
      "cut-off",
      CLUSTER,
      "all of 203.0.113.0/24",
    ],
    [
      "shortens log retention",
      { cloudwatchLogGroup: {} },
      "weakened",
      LOGS,
      "from 365 to 90",
      { "cloudwatchLogGroup.retentionInDays": 365 },
    ],
    ["drops a log", { enabledLogTypes: ["api"] }, "weakened", CLUSTER, "these logs: audit"],
    [
      "changes the authentication mode",
      { authenticationMode: "API" },
      "cut-off",
      CLUSTER,
      "aws-auth entries would stop",
      { authenticationMode: "API_AND_CONFIG_MAP" },
    ],
    [
      "adds a user of the key",
      { kmsKey: { ...PROPS.kmsKey, users: [role("dev")] } },
      "weakened",
      KEY,
      `to ${role("dev")}`,
    ],
    [
      "merges a document into the key's policy",
      { kmsKey: { ...PROPS.kmsKey, sourcePolicyDocuments: [anyone] } },
      "weakened",
      KEY,
      "kms:Decrypt to anyone",
    ],
    [
      "takes the account out of the key's policy",
      { kmsKey: { ...PROPS.kmsKey, enableDefaultPolicy: false } },
      "cut-off",
      KEY,
      "kms:* to 123456789012",
    ],
    ["stops the key's rotation", { enableKmsKeyRotation: false }, "weakened", KEY, "enable_key_rotation"],
    [
      "turns off deletion protection",
      { deletionProtection: false },
      "weakened",
      CLUSTER,
      "deletion_protection",
      { deletionProtection: true },
    ],
  ])("that %s is an error", async (_, props, kind, address, message, fix) => {
    expect(await port(props)).toMatchObject({
      exitCode: 1,
      findings: [
        { kind, address, message: expect.stringContaining(message), ...(fix && { fix: { props: fix } }) },
      ],
    });
  });

  test("that leaves out unlimited retention and the logs' key is an error", async () => {
    const { findings } = await port(
      {},
      { [LOGS]: { retention_in_days: 0, kms_key_id: "arn:aws:kms:::key/2" } },
    );
    expect(findings.map(({ kind, message }) => `${kind}: ${message}`)).toEqual([
      "weakened: would keep its data for less time: retention_in_days goes from unlimited to 365.",
      "weakened: would lose its kms_key_id.",
    ]);
  });

  test("that keeps more, or lets someone new in, is a warning", async () => {
    const accessEntries = { dev: { principalArn: role("dev") } };
    expect(await port({ cloudwatchLogGroup: { retentionInDays: 400 }, accessEntries })).toMatchObject({
      exitCode: 0,
      findings: [
        { kind: "notice", address: LOGS, message: expect.stringContaining("retention_in_days") },
        {
          kind: "notice",
          address: CLUSTER,
          message: expect.stringContaining("the new aws_eks_access_entry."),
        },
      ],
    });
  });
});

describe("a resource of the user's own", () => {
  const send = { Principal: { Service: "sns.amazonaws.com" }, Action: "sqs:SendMessage", Resource: "*" };
  const fromTopic = { ...send, Condition: { ArnEquals: { "aws:SourceArn": "arn:aws:sns:::a" } } };
  const deny = { ...send, Effect: "Deny", Principal: "*" };
  const denyHttp = (operator: string, value = "false") => ({
    policy: policy(send, { ...deny, Condition: { [operator]: { "aws:SecureTransport": value } } }),
  });
  const read = { Action: "s3:Get*", Resource: "arn:aws:s3:::a/*" };
  test.each<[string, object, object, string[]]>([
    [
      "aws_db_instance",
      { publicly_accessible: false },
      { publicly_accessible: true },
      ["unchecked", "weakened"],
    ],
    [
      "aws_db_instance",
      { backup_retention_period: 7 },
      { backup_retention_period: 0 },
      ["unchecked", "weakened"],
    ],
    ["aws_db_instance", { deletion_protection: true }, {}, ["unchecked"]],
    ["aws_db_instance", { deletion_protection: false }, {}, []],
    ["aws_sqs_queue", { policy: policy(fromTopic) }, { policy: policy(send) }, ["weakened"]],
    ["aws_sqs_queue", { policy: policy(send) }, { policy: policy(fromTopic) }, ["cut-off"]],
    ["aws_sqs_queue", { policy: policy(send, deny) }, { policy: policy(send) }, ["weakened"]],
    ["aws_sqs_queue", denyHttp("StringEquals"), denyHttp("Bool"), ["notice"]],
    ["aws_sqs_queue", denyHttp("StringEquals"), denyHttp("Bool", "true"), ["weakened", "notice"]],
    ["aws_sqs_queue", { policy: policy(send) }, { policy: policy({ ...send, Sid: "Other" }) }, []],
    ["aws_sqs_queue", { policy: policy(send) }, { policy: "${module.a.policy}" }, ["unchecked"]],
    [
      "aws_iam_policy",
      { policy: policy(read) },
      { policy: policy({ ...read, Resource: "*" }) },
      ["weakened"],
    ],
    [
      "aws_iam_policy",
      { policy: policy(read) },
      { policy: policy({ ...read, Action: "s3:GetObject" }) },
      ["cut-off"],
    ],
    ["aws_iam_role", { permissions_boundary: "arn:aws:iam::1:policy/b" }, {}, ["weakened"]],
    [
      "aws_iam_role",
      { assume_role_policy: policy(send) },
      { assume_role_policy: policy(send, { ...send, Principal: { AWS: "*" } }) },
      ["weakened"],
    ],
  ])("%s from %j to %j gives %j", async (type, before, after, kinds) => {
    const state = stateOf({ [`${type}.old`]: { name: "a", ...before } });
    const { report } = await migrate(state, { resource: { [type]: { mine: { name: "a", ...after } } } });
    expect(report.findings.map(({ kind }) => kind)).toEqual(kinds);
  });

  test("is opened by a new rule", async () => {
    const rule = {
      security_group_id: "${aws_security_group.db.id}",
      type: "ingress",
      cidr_blocks: ["0.0.0.0/0"],
    };
    const resource = {
      aws_security_group: { db: { name: "db", vpc_id: "v" } },
      aws_security_group_rule: { ssh: rule },
    };
    const state = stateOf({ "aws_security_group.a": { id: "sg-1", name: "db", vpc_id: "v" } });
    expect((await migrate(state, { resource })).report.findings).toMatchObject([
      {
        kind: "weakened",
        message: "would be opened to every address, by the new aws_security_group_rule.ssh.",
      },
    ]);
  });
});

describe("a NodePool", () => {
  const requirements = [{ key: "kubernetes.io/arch", operator: "In" as const, values: ["amd64"] }];
  const nodeClassRef = { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "default" };
  const stack = jsonOf((scope) => {
    const cluster = addCluster(scope, "eks", "prod", SUBNETS);
    addKarpenter(scope, "karpenter", cluster).addNodePool("web", "default", {
      template: { spec: { requirements } },
    });
  });
  const findingsFor = async (api_version: string, more: object, spec: object = {}) => {
    const body = {
      apiVersion: api_version,
      spec: { template: { spec: { nodeClassRef, requirements, ...more } }, ...spec },
    };
    const pool = { api_version, kind: "NodePool", name: "web", yaml_body: JSON.stringify(body) };
    const old = [under("module.eks", oldCluster("prod")), under("module.karpenter", oldKarpenter("prod"))];
    return findingsOf((await migrate(stateOf(...old, { "kubectl_manifest.pool": pool }), stack)).report);
  };

  test("with a field that v1 lacks gets one message, which does not ask for the field", async () => {
    expect(await findingsFor("karpenter.sh/v1", { kubelet: { maxPods: 20 } })).toMatchObject([
      {
        kind: "notice",
        message: expect.stringMatching(
          /spec.template.spec.kubelet, which v1 lacks.*Leave it out.*node class/,
        ),
      },
    ]);
  });

  test("of v1beta1 gets one message", async () => {
    expect(await findingsFor("karpenter.sh/v1beta1", { kubelet: { maxPods: 20 } })).toMatchObject([
      { kind: "replace", message: expect.stringContaining("Give the old manifest to addManifest") },
    ]);
  });

  test("that loses a field of v1 rolls its nodes, or changes in place", async () => {
    expect(
      await findingsFor("karpenter.sh/v1", { expireAfter: "24h" }, { limits: { cpu: 8 } }),
    ).toMatchObject([
      { kind: "roll", message: expect.stringContaining("spec.template.spec.expireAfter") },
      { kind: "notice", message: "would change in spec.limits.cpu." },
    ]);
  });
});
