import { describe, expect, it } from "vitest";
import { Karpenter, type KarpenterProps } from "../../src/index.js";
import { SHAPES } from "../../src/karpenter/shapes.generated.js";
import { PLAIN_SETTINGS } from "../../src/kubernetes/chart-options.js";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { SnsTopic } from "@cdktf/provider-aws/lib/sns-topic/index.js";
import { documentOf, newStack, problemsOf, synthJson, warningsOf } from "../support/synth.js";
import {
  arn,
  at,
  controllerStatementsOf,
  importedCluster,
  newKarpenter,
  synthKarpenter,
  valuesOf,
} from "./support.js";

type Props = Partial<KarpenterProps>;
type Read = (json: any) => unknown;

const ROLE = "aws_iam_role.karpenter__controller";
const POLICY = "aws_iam_policy.karpenter__controller";
const NODE_ROLE = "aws_iam_role.karpenter__node";
const QUEUE = "aws_sqs_queue.karpenter__interruption";
const RULE = "aws_cloudwatch_event_rule.karpenter__interruption__health_event";
const ASSOCIATION = "aws_eks_pod_identity_association.karpenter__controller";
const ENTRY = "aws_eks_access_entry.karpenter__node";
const PROFILE = "aws_iam_instance_profile.karpenter__node";
const RELEASE = "helm_release.karpenter__controller";
const CRDS = "helm_release.karpenter__crds";
const ATTACHMENT = "aws_iam_role_policy_attachment.karpenter";
const QUEUE_ARN = "arn:aws:sqs:eu-west-1:111122223333:shared";

const read =
  (address: string, attribute?: string): Read =>
  (json) =>
    attribute ? at(json, address)?.[attribute] : at(json, address) !== undefined;
const statement =
  (sid: string): Read =>
  (json) =>
    controllerStatementsOf(json).find(({ Sid }) => Sid === sid)?.Resource;
const reader = { sid: "Mine", actions: ["s3:GetObject"], resources: ["arn:aws:s3:::a/${aws:username}"] };
const sender = { actions: ["sqs:SendMessage"], principals: [{ type: "AWS", identifiers: ["111122223333"] }] };

/** Each row sets a prop, and reads something that the defaults give another value. */
const EFFECTS: [Props, Read, unknown][] = [
  [{ version: "1.13.1" }, read(CRDS, "version"), "1.13.1"],
  [{ create: false }, (json) => json.resource, undefined],
  [{ region: "us-west-2" }, read(QUEUE, "region"), "us-west-2"],
  [{ region: "us-west-2" }, statement("AllowSSMReadActions"), expect.stringContaining(":ssm:us-west-2:")],
  [{ tags: { a: "b" } }, read(RULE, "tags"), { ClusterName: "prod", a: "b" }],
  [{ tags: { ClusterName: null } }, read(RULE, "tags"), undefined],
  [
    { namespace: "scale" },
    (json) => [RELEASE, CRDS, ASSOCIATION].map((each) => at(json, each).namespace),
    ["scale", "scale", "scale"],
  ],
  [
    { serviceAccount: "sa" },
    (json) => [valuesOf(json).serviceAccount.name, at(json, ASSOCIATION).service_account],
    ["sa", "sa"],
  ],
  [
    { identity: "irsa" },
    (json) => valuesOf(json).serviceAccount.annotations,
    { "eks.amazonaws.com/role-arn": `\${${ROLE}.arn}` },
  ],
  [{ identity: "irsa" }, read(ASSOCIATION), false],
  [{ createPodIdentityAssociation: false }, read(ASSOCIATION), false],
  [{ iamRole: { name: "c" } }, read(ROLE, "name_prefix"), "c-"],
  [{ iamRole: { useNamePrefix: false } }, read(ROLE, "name"), "KarpenterController"],
  [{ iamRole: { path: "/a/" } }, read(ROLE, "path"), "/a/"],
  [{ iamRole: { description: "IRSA for Karpenter" } }, read(ROLE, "description"), "IRSA for Karpenter"],
  [{ iamRole: { maxSessionDuration: 7200 } }, read(ROLE, "max_session_duration"), 7200],
  [
    { iamRole: { permissionsBoundary: arn("policy/b") } },
    read(ROLE, "permissions_boundary"),
    arn("policy/b"),
  ],
  [{ iamRole: { tags: { a: "b" } } }, read(ROLE, "tags"), { a: "b" }],
  [
    { iamRole: { additionalPolicies: { a: arn("policy/a") } } },
    read(`${ATTACHMENT}__controller__additional__a`),
    true,
  ],
  [
    { iamRole: { sourceAssumePolicyDocuments: ["{}"] } },
    read(ROLE, "assume_role_policy"),
    expect.stringContaining("data."),
  ],
  [
    { iamRole: { overrideAssumePolicyDocuments: ["{}"] } },
    read(ROLE, "assume_role_policy"),
    expect.stringContaining("data."),
  ],
  [
    { iamRole: { existing: arn("role/c") } },
    (json) => [at(json, POLICY), at(json, ASSOCIATION).role_arn],
    [undefined, arn("role/c")],
  ],
  [{ iamPolicy: { name: "karpenter" } }, read(POLICY, "name_prefix"), "karpenter-"],
  [
    { iamPolicy: { useNamePrefix: false } },
    read(`${POLICY}__discovery`, "name"),
    "KarpenterController-Discovery",
  ],
  [{ iamPolicy: { path: "/a/" } }, read(`${POLICY}__instance-profiles`, "path"), "/a/"],
  [{ iamPolicy: { description: "d" } }, read(POLICY, "description"), "d"],
  [
    { iamPolicy: { statements: [reader] } },
    read(`${POLICY}__statements`, "policy"),
    expect.stringContaining("a/$${aws:username}"),
  ],
  [
    { iamPolicy: { existing: arn("policy/p") } },
    read(`${ATTACHMENT}__controller`, "policy_arn"),
    arn("policy/p"),
  ],
  [{ iamPolicy: false }, controllerStatementsOf, []],
  [
    { enableInlinePolicy: true },
    (json) => [at(json, POLICY), at(json, "aws_iam_role_policy.karpenter__controller__rights")?.name_prefix],
    [undefined, "KarpenterController-"],
  ],
  [
    { amiIdSsmParameterArns: ["arn:aws:ssm:eu-west-1::parameter/a"] },
    statement("AllowSSMReadActions"),
    ["arn:aws:ssm:eu-west-1::parameter/a"],
  ],
  [
    { enableSpotTermination: false },
    (json) => [at(json, QUEUE), at(json, RULE), valuesOf(json).settings.interruptionQueue],
    [undefined, undefined, undefined],
  ],
  [{ queue: false }, statement("AllowInterruptionQueueActions"), undefined],
  [
    { queue: { existing: QUEUE_ARN } },
    (json) => [at(json, RULE), valuesOf(json).settings.interruptionQueue],
    [undefined, "shared"],
  ],
  [{ queue: { existing: QUEUE_ARN } }, statement("AllowInterruptionQueueActions"), QUEUE_ARN],
  [{ queue: { name: "q" } }, read(QUEUE, "name"), "q"],
  [{ queue: { tags: { a: "b" } } }, read(QUEUE, "tags"), { a: "b" }],
  [{ queue: { managedSseEnabled: false } }, read(QUEUE, "sqs_managed_sse_enabled"), false],
  [
    { queue: { kmsMasterKeyId: "k" } },
    (json) => [at(json, QUEUE).kms_master_key_id, at(json, QUEUE).sqs_managed_sse_enabled],
    ["k", undefined],
  ],
  [
    { queue: { kmsMasterKeyId: "k", kmsDataKeyReusePeriodSeconds: 60 } },
    read(QUEUE, "kms_data_key_reuse_period_seconds"),
    60,
  ],
  [
    { queue: { policyStatements: { Mine: sender } } },
    (json) => documentOf(json, at(json, "aws_sqs_queue_policy.karpenter__interruption").policy).Statement[2],
    expect.objectContaining({ Sid: "Mine", Resource: [`\${${QUEUE}.arn}`] }),
  ],
  [{ ruleNamePrefix: "Karpenter-" }, read(RULE, "name_prefix"), "Karpenter-HealthEvent-"],
  [{ ruleDescriptionPrefix: "" }, read(RULE, "description"), "AWS health event"],
  [{ ruleTargetId: "t" }, read(RULE.replace("rule", "target"), "target_id"), "t"],
  [{ nodeIamRole: { name: "n", useNamePrefix: false } }, read(NODE_ROLE, "name"), "n"],
  [{ nodeIamRole: { description: "d" } }, read(NODE_ROLE, "description"), "d"],
  [{ nodeIamRole: { attachCniPolicy: false } }, read(`${ATTACHMENT}__node__AmazonEKS_CNI_Policy`), false],
  [{ nodeIamRole: { existing: arn("role/a/n") } }, statement("AllowPassingInstanceRole"), arn("role/a/n")],
  [{ nodeIamRole: { existing: arn("role/a/n") } }, read(ENTRY, "principal_arn"), arn("role/a/n")],
  [{ createAccessEntry: false }, read(ENTRY), false],
  [{ accessEntryType: "EC2_WINDOWS" }, read(ENTRY, "type"), "EC2_WINDOWS"],
  [{ instanceProfile: {} }, read(PROFILE, "name_prefix"), "Karpenter-prod-"],
  [
    { instanceProfile: {}, nodeIamRole: { name: "n", useNamePrefix: false, path: "/a/" } },
    (json) => at(json, PROFILE),
    expect.objectContaining({ name: "n", path: "/a/" }),
  ],
  [
    { instanceProfile: { name: "p", path: "/b/", tags: { a: "b" } } },
    (json) => at(json, PROFILE),
    expect.objectContaining({ name_prefix: "p-", path: "/b/", tags: { a: "b" } }),
  ],
  [{ instanceProfile: {}, nodeIamRole: { existing: arn("role/a/n") } }, read(PROFILE, "role"), "n"],
  [
    { createSpotServiceLinkedRole: true },
    read("aws_iam_service_linked_role.karpenter__spot", "aws_service_name"),
    "spot.amazonaws.com",
  ],
  [
    { createFargateSecurityGroupRules: true },
    read("aws_security_group_rule.karpenter__nodes-to-fargate", "security_group_id"),
    "sg-primary",
  ],
  [{ name: "scaler" }, read(RELEASE, "name"), "scaler"],
  [
    { repository: "oci://mirror.example.com/k" },
    (json) => [RELEASE, CRDS].map((each) => at(json, each).repository),
    Array(2).fill("oci://mirror.example.com/k"),
  ],
  [
    { repository: "oci://111122223333.dkr.ecr.eu-west-1.amazonaws.com/k" },
    read(CRDS, "provider"),
    "helm.eks__ecr",
  ],
  [{ repositoryLogin: "anonymous" }, (json) => json.data.aws_ecrpublic_authorization_token, undefined],
  [
    { values: { settings: { isolatedVPC: true } } },
    (json) => valuesOf(json).settings,
    expect.objectContaining({ clusterName: "prod", isolatedVPC: true }),
  ],
  [{ crds: false }, read(CRDS), false],
  [{ crds: { name: "c" } }, read(CRDS, "name"), "c"],
  [{ crds: { takeOwnership: false } }, read(CRDS, "take_ownership"), false],
  [
    { crds: { values: { additionalAnnotations: { a: "b" } } } },
    (json) => valuesOf(json, "karpenter__crds").additionalAnnotations.a,
    "b",
  ],
  [{ maxHistory: 5 }, (json) => [RELEASE, CRDS].map((each) => at(json, each).max_history), [5, 5]],
  [{ createNamespace: true }, read(CRDS, "create_namespace"), true],
  [{ setSensitive: { a: "b" } }, read(RELEASE, "set_sensitive"), [{ name: "a", value: "b" }]],
  [
    { secretValues: { a: "b,c" } },
    read(RELEASE, "set_sensitive"),
    [{ name: "a", value: "b\\,c", type: "string" }],
  ],
  [{ skipCrds: false }, read(RELEASE, "skip_crds"), false],
  [{ wait: false }, read(RELEASE, "wait"), false],
  [{ gitOps: true }, (json) => Object.keys(json.provider), ["aws"]],
  [{ upgradeGuard: false }, (json) => json.data.aws_ssm_parameters_by_path, undefined],
];

describe("Karpenter's props", () => {
  const defaults = synthKarpenter();

  it.each(EFFECTS)("%j takes effect", (props, readFrom, expected) => {
    expect(readFrom(synthKarpenter(props))).toEqual(expected);
    expect(readFrom(defaults)).not.toEqual(expected);
  });

  it("all have a row above, but for those that are passed on as they are", () => {
    const covered = [
      ...EFFECTS.flatMap(([props]) => Object.keys(props)),
      ...PLAIN_SETTINGS,
      "cluster",
      "provider",
      "dependsOn",
      // These two are tested with every add-on's.
      "tolerations",
      "nodeSelector",
      "valuesFile",
    ];
    expect(Object.keys(SHAPES.KarpenterProps!.fields).filter((name) => !covered.includes(name))).toEqual([]);
  });

  it("give every AWS resource the provider, and every resource what it depends on", () => {
    const stack = newStack();
    const provider = new AwsProvider(stack, "other", { alias: "other", region: "eu-west-1" });
    const topic = new SnsTopic(stack, "first");
    newKarpenter(stack, { provider, dependsOn: [topic], instanceProfile: {} });
    const { aws_sns_topic: _, ...resources } = synthJson(stack).resource;
    for (const [type, byName] of Object.entries<any>(resources)) {
      for (const resource of Object.values<any>(byName)) {
        expect(resource.depends_on).toContain("aws_sns_topic.first");
        if (type.startsWith("aws_")) expect(resource.provider).toBe("aws.other");
      }
    }
  });

  it("need no cluster with create: false, and objects are then accepted and dropped", () => {
    const stack = newStack();
    const karpenter = new Karpenter(stack, "karpenter", { create: false });
    const nodeClass = karpenter.addNodeClass("a", { amiSelectorTerms: [{ alias: "al2023@latest" }] });
    karpenter.addNodePool("a", nodeClass, { template: { spec: { requirements: [] } } });
    const json = synthJson(stack);
    expect([json.resource, json.data, karpenter.queueName, karpenter.namespace]).toEqual([
      undefined,
      undefined,
      undefined,
      "kube-system",
    ]);
  });
});

const big = Array.from({ length: 120 }, (_, n) => `arn:aws:ssm:eu-west-1:111122223333:parameter/images/${n}`);

describe("Karpenter refuses", () => {
  it.each<[any, string]>([
    [{ queue_name: "q" }, "queue_name is not a known prop. Did you mean queue.name?"],
    [{ node_iam_role_arn: "q" }, "Did you mean nodeIamRole.existing?"],
    [{ version: undefined }, "version is required."],
    [{ namespace: "Scale" }, 'namespace is "Scale", which is not valid'],
    [{ serviceAccount: "a b" }, 'serviceAccount is "a b"'],
    [{ identity: "irsa", createPodIdentityAssociation: true }, "createPodIdentityAssociation has no effect"],
    [
      { iamRole: { existing: arn("role/c") }, iamPolicy: { name: "p" } },
      "iamPolicy has no effect with an existing iamRole",
    ],
    [{ iamPolicy: false, enableInlinePolicy: true }, "enableInlinePolicy has no effect"],
    [
      { enableInlinePolicy: true, iamPolicy: { path: "/a/" } },
      "iamPolicy.path has no effect with enableInlinePolicy",
    ],
    [
      { enableInlinePolicy: true, amiIdSsmParameterArns: big },
      "enableInlinePolicy takes the policy past IAM's limit of 10240",
    ],
    [{ amiIdSsmParameterArns: big }, "amiIdSsmParameterArns takes the policy past IAM's limit of 6144"],
    [{ amiIdSsmParameterArns: ["/a"] }, 'amiIdSsmParameterArns[0] is "/a"'],
    [
      { iamPolicy: { statements: [{ actions: ["ssm:*"], resources: big }] } },
      "iamPolicy.statements takes the policy past",
    ],
    [{ iamPolicy: { name: "p".repeat(90) } }, "iamPolicy.name has 90 characters"],
    [
      { enableSpotTermination: false, queue: { name: "q" } },
      "queue has no effect when enableSpotTermination is false",
    ],
    [{ enableSpotTermination: true, queue: false }, "enableSpotTermination needs a queue"],
    [{ queue: { existing: QUEUE_ARN }, ruleNamePrefix: "a" }, "ruleNamePrefix has no effect"],
    [{ queue: { existing: "shared" } }, 'queue.existing is "shared"'],
    [{ queue: { name: "a.fifo" } }, 'queue.name is "a.fifo"'],
    [{ queue: { kmsMasterKeyId: "k", managedSseEnabled: true } }, "queue.managedSseEnabled cannot be true"],
    [{ queue: { kmsMasterKeyId: "alias/aws/sqs" } }, "which EventBridge cannot use"],
    [{ queue: { kmsDataKeyReusePeriodSeconds: 60 } }, "queue.kmsDataKeyReusePeriodSeconds has no effect"],
    [{ queue: { policyStatements: { DenyHTTP: sender } } }, "queue.policyStatements.DenyHTTP has the id"],
    [
      { queue: { policyStatements: { a: { actions: ["sqs:*"] } } } },
      "queue.policyStatements.a.principals is missing",
    ],
    [
      { queue: { policyStatements: { a: { ...sender, actions: [] } } } },
      "queue.policyStatements.a.actions is missing",
    ],
    [{ ruleNamePrefix: "p".repeat(19) }, "Shorten it to 18 characters"],
    [{ ruleTargetId: "a b" }, 'ruleTargetId is "a b"'],
    [{ createAccessEntry: false, accessEntryType: "EC2_LINUX" }, "accessEntryType has no effect"],
    [
      { instanceProfile: { existing: arn("instance-profile/p") } },
      "Give the profile's role as nodeIamRole.existing",
    ],
    [{ values: { serviceAccount: { name: "other" } } }, "values.serviceAccount.name overrides"],
    [{ values: { settings: { clusterName: "other" } } }, "values.settings.clusterName overrides"],
    [{ crds: { name: "karpenter" } }, "makes the release kube-system/karpenter"],
    [{ repository: "mirror" }, 'karpenter: repository is "mirror"'],
    [{ verify: false, keyring: "k" }, "karpenter: keyring has no effect"],
    [{ gitOps: true, maxHistory: 1 }, "maxHistory has no effect with gitOps"],
    [{ gitOps: true, upgradeGuard: true }, "upgradeGuard has no effect with gitOps"],
    [{ gitOps: true, crds: { takeOwnership: true } }, "crds.takeOwnership has no effect with gitOps"],
  ])("row %#", (props, message) => {
    expect(problemsOf((stack) => newKarpenter(stack, props))).toEqual([expect.stringContaining(message)]);
  });

  it("a cluster name that is too long for the names made of it, and names the fixes", () => {
    const withName = (length: number, props: Props = {}) =>
      problemsOf((stack) =>
        newKarpenter(stack, { ...props, cluster: importedCluster(stack, { name: "c".repeat(length) }) }),
      );
    expect(withName(27)).toEqual([]);
    expect(withName(28)).toEqual([
      expect.stringMatching(/cluster\.name has 28 characters.*set nodeIamRole\.name/),
    ]);
    expect(withName(71, { nodeIamRole: { name: "n" } })).toEqual([expect.stringContaining("set queue.name")]);
    expect(withName(100, { nodeIamRole: { name: "n" }, queue: { name: "q" } })).toEqual([]);
  });
});

describe("Karpenter warns of", () => {
  it.each<[Props, string]>([
    [{ values: { webhook: { enabled: false } } }, "karpenter-dropped-value"],
    [{ values: { settings: { aws: { clusterName: "prod" } } } }, "Put its values directly under settings"],
    [{ values: { max_history: 5 } }, "Set the prop maxHistory"],
    [{ queue: { managedSseEnabled: false } }, "karpenter-queue-encryption"],
  ])("%j", (props, message) => {
    expect(warningsOf((stack) => newKarpenter(stack, props))).toEqual([expect.stringContaining(message)]);
  });
});
