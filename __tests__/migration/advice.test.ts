// Each row changes the old cluster, and then does what the report says until the move is safe.
import type { TerraformStack } from "cdktf";
import { afterAll, expect, test } from "vitest";
import { HybridNodeRole } from "../../src/index.js";
import { isError } from "../../src/commands/migrate/findings.js";
import {
  addRke2,
  DATABASE,
  eksProgram,
  type Extra,
  managedArn,
  oldEks,
  oldRke2,
  policy,
  type Resources,
  stateOf,
  under,
} from "./old-states.js";
import { findingsOf, jsonOf, migrate } from "./support.js";

// CDKTF source-maps a stack trace for each token, which is a third of these many synths.
const { captureStackTrace } = Error;
Error.captureStackTrace = () => undefined;
afterAll(() => void (Error.captureStackTrace = captureStackTrace));

const GROUP = 'module.eks.module.eks_managed_node_group["system"]';
const NODES = `${GROUP}.aws_eks_node_group.this[0]`;
const TEMPLATE = `${GROUP}.aws_launch_template.this[0]`;
const CLUSTER = "module.eks.aws_eks_cluster.this[0]";
const CONTROLLER = "module.karpenter.aws_iam_role.controller[0]";

/** Sets `a.b["c"]` in an object. */
function setProp(props: any, path: string, value: unknown): void {
  const keys = [...path.matchAll(/\["([^"]*)"\]|([^.[]+)/g)].map(
    ([, quoted, plain]) => quoted ?? plain ?? "",
  );
  const last = keys.pop() ?? "";
  keys.reduce((parent, key) => (parent[key] ||= {}), props)[last] = value;
}

async function follow(
  resources: Resources,
  program: (stack: TerraformStack, extra: Extra) => unknown,
  extra: Extra,
  options: string[],
) {
  const run = () =>
    migrate(
      stateOf(resources),
      jsonOf((stack) => program(stack, extra)),
      ...options,
    );
  const first = await run();
  const errors = first.report.findings.filter(isError);
  const props: Record<string, unknown> = {};
  for (const { fix } of errors) {
    for (const [path, value] of Object.entries(fix?.props ?? {})) {
      setProp((extra[fix?.construct.replace("test/", "") ?? ""] ??= {}), path, value);
      props[path] = value;
    }
  }
  expect(first.exitCode).toBe(1);
  expect((await run()).report.findings.filter(isError)).toEqual([]);
  return { kinds: [...new Set(errors.map(({ kind }) => kind))], props };
}

interface Row {
  readonly what: string;
  readonly old?: Resources;
  readonly extra?: Extra;
  readonly kind: string;
  readonly props: object;
}

const ROWS: Row[] = [
  {
    what: "v20's launch template",
    old: {
      [TEMPLATE]: {
        monitoring: [{ enabled: true }],
        metadata_options: [
          { http_endpoint: "enabled", http_tokens: "required", http_put_response_hop_limit: 2 },
        ],
      },
    },
    kind: "roll",
    props: { enableMonitoring: true, "metadataOptions.httpPutResponseHopLimit": 2 },
  },
  {
    what: "a disk",
    old: {
      [TEMPLATE]: {
        block_device_mappings: [
          {
            device_name: "/dev/xvda",
            ebs: [{ volume_size: 80, encrypted: "true", iops: 0, kms_key_id: "" }],
          },
        ],
      },
    },
    kind: "roll",
    props: {
      blockDeviceMappings: {
        "/dev/xvda": { deviceName: "/dev/xvda", ebs: { volumeSize: 80, encrypted: true } },
      },
    },
  },
  {
    what: "a tag that instances did not have",
    extra: { eks: { tags: { team: "a" } } },
    kind: "roll",
    props: { 'tags["team"]': null },
  },
  {
    what: "another image type",
    old: { [NODES]: { ami_type: "BOTTLEROCKET_x86_64" } },
    kind: "replace",
    props: { amiType: "BOTTLEROCKET_x86_64" },
  },
  {
    what: "Spot",
    old: { [NODES]: { capacity_type: "SPOT" } },
    kind: "replace",
    props: { capacityType: "SPOT" },
  },
  {
    what: "the newest image, where the old group stood still",
    extra: { "eks/node-group/system": { useLatestAmiReleaseVersion: true } },
    kind: "roll",
    props: { useLatestAmiReleaseVersion: false },
  },
  {
    what: "a node role's name, found through its group",
    extra: { "eks/node-group/system": { iamRole: { name: "other" } } },
    kind: "replace",
    props: { "iamRole.name": "system-eks-node-group" },
  },
  {
    what: "a role with a fixed name and a path",
    old: { [CONTROLLER]: { name_prefix: "", path: "/teams/" } },
    kind: "replace",
    props: {
      "iamRole.name": "KarpenterController-prod20260101000000000000000001",
      "iamRole.useNamePrefix": false,
      "iamRole.path": "/teams/",
    },
  },
  {
    what: "Karpenter's node role, found by its place",
    extra: { karpenter: { nodeIamRole: { name: "other" } } },
    kind: "replace",
    props: { "nodeIamRole.name": "Karpenter-prod" },
  },
  {
    what: "the blueprints' policy",
    old: {
      "module.karpenter.aws_iam_policy.controller[0]": {
        name_prefix: "karpenter-",
        description: "IAM Policy for karpenter",
      },
    },
    kind: "replace",
    props: { "iamPolicy.name": "karpenter", "iamPolicy.description": "IAM Policy for karpenter" },
  },
  {
    what: "v20's extra policy on the cluster's role",
    old: {
      'module.eks.aws_iam_role_policy_attachment.this["x"]': {
        role: "prod-cluster-20260101000000000000000001",
        policy_arn: managedArn("AmazonEKSVPCResourceController"),
      },
    },
    kind: "destroy",
    props: {
      'iamRole.additionalPolicies["AmazonEKSVPCResourceController"]': managedArn(
        "AmazonEKSVPCResourceController",
      ),
    },
  },
  {
    what: "an access entry",
    old: {
      'module.eks.aws_eks_access_entry.this["ops"]': {
        cluster_name: "prod",
        principal_arn: "arn:aws:iam::123456789012:role/ops",
        type: "STANDARD",
      },
      'module.eks.aws_eks_access_policy_association.this["ops_view"]': {
        cluster_name: "prod",
        principal_arn: "arn:aws:iam::123456789012:role/ops",
        policy_arn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy",
        access_scope: [{ type: "cluster", namespaces: [] }],
      },
    },
    kind: "destroy",
    props: {
      'accessEntries["ops"]': expect.anything(),
      'accessEntries["ops"].policyAssociations["view"]': expect.anything(),
    },
  },
  {
    what: "a public endpoint",
    extra: { eks: { endpointPublicAccess: false } },
    kind: "cut-off",
    props: { endpointPublicAccess: true },
  },
  {
    what: "a service range",
    old: {
      [CLUSTER]: { kubernetes_network_config: [{ ip_family: "ipv4", service_ipv4_cidr: "172.21.0.0/16" }] },
    },
    extra: { eks: { serviceIpv4Cidr: "172.20.0.0/16" } },
    kind: "replace",
    props: { serviceIpv4Cidr: "172.21.0.0/16" },
  },
  {
    what: "other subnets in other zones",
    extra: { vpc: { intraSubnets: ["10.0.3.0/24", "10.0.4.0/24"], azs: ["eu-west-1b", "eu-west-1c"] } },
    kind: "replace",
    props: { intraSubnets: ["10.0.1.0/24", "10.0.2.0/24"], azs: ["eu-west-1a", "eu-west-1b"] },
  },
  {
    what: "another namespace",
    extra: { karpenter: { namespace: "karpenter" } },
    kind: "replace",
    props: { namespace: "kube-system" },
  },
];

function changed(changes: Resources = {}): Resources {
  const resources = oldEks();
  for (const [address, attributes] of Object.entries(changes))
    resources[address] = { ...resources[address], ...attributes };
  return resources;
}

test.each(ROWS)("names the props for $what", async ({ old, extra = {}, kind, props }) => {
  expect(await follow(changed(old), eksProgram, extra, DATABASE)).toEqual({ kinds: [kind], props });
});

test("keeps an RKE2 cluster's agents and its load balancer of a cut name", async () => {
  const old = under("module.rke2", oldRke2("a-rather-long-cluster", "x7k"));
  const { props } = await follow(
    old,
    (stack, extra) => addRke2(stack, "rke2", "a-rather-long-cluster", extra),
    {},
    [],
  );
  expect(props).toMatchObject({
    separateAgentToken: false,
    "names.loadBalancer": "a-rather-long-clus-rke2-cp",
  });
});

test("names the flat props of a hybrid node role", async () => {
  const role = { name: "mine-1", name_prefix: "mine-", path: "/" };
  const old = { "module.hybrid.aws_iam_role.this[0]": role };
  const program = (stack: TerraformStack, extra: Extra) => new HybridNodeRole(stack, "hybrid", extra.hybrid);
  const map = ["--map", "module.hybrid.aws_iam_role.this[0]=aws_iam_role.hybrid"];
  expect((await follow(old, program, {}, map)).props).toEqual({ name: "mine" });
});

const errorsOf = async (old: Resources) =>
  (await migrate(stateOf(changed(old)), jsonOf(eksProgram), ...DATABASE)).report.findings.filter(isError);

test("a controller keeps the kind of identity that it uses", async () => {
  const irsa = {
    Action: "sts:AssumeRoleWithWebIdentity",
    Principal: { Federated: "arn:aws:iam::123456789012:oidc-provider/oidc.eks.test" },
  };
  const both = {
    [CONTROLLER]: { assume_role_policy: policy(irsa, { Principal: { Service: "pods.eks.amazonaws.com" } }) },
  };
  expect(await errorsOf(both)).toEqual([]);
  const annotated = {
    "helm_release.karpenter": {
      set: [{ name: "serviceAccount.annotations.eks\\.amazonaws\\.com/role-arn", value: "x" }],
    },
  };
  expect(await errorsOf({ ...both, ...annotated })).toMatchObject([
    { kind: "cut-off", address: CONTROLLER, fix: { props: { identity: "irsa" } } },
  ]);
});

test("a controller keeps a permission that its owner added", async () => {
  const added = policy({ Action: "kms:Decrypt", Resource: "arn:aws:kms:eu-west-1:123456789012:key/1" });
  expect(
    await errorsOf({ "module.karpenter.aws_iam_policy.controller[0]": { policy: added } }),
  ).toMatchObject([
    {
      kind: "cut-off",
      message: "would no longer be allowed kms:Decrypt on arn:aws:kms:eu-west-1:123456789012:key/1.",
    },
  ]);
});

test("user data and chart values are named, and never printed", async () => {
  const secret = "hunter2";
  const old = changed({
    [TEMPLATE]: { user_data: btoa(secret) },
    "helm_release.karpenter": { version: "1.13.0", values: [`auth:\n  key: ${secret}\n`] },
  });
  const { report } = await migrate(stateOf(old), jsonOf(eksProgram), ...DATABASE);
  expect(findingsOf(report)).toMatchObject([
    { kind: "roll", fix: { props: { userData: expect.any(String) } } },
    { kind: "notice", fix: { props: { version: "1.13.0" } } },
    { kind: "notice", message: expect.stringContaining("auth.key") },
  ]);
  expect(JSON.stringify(report)).not.toMatch(new RegExp(`${secret}|${btoa(secret)}`));
});

test("a tainted resource and another region are errors", async () => {
  expect(
    await errorsOf({ [NODES]: { status: "tainted" }, [CLUSTER]: { region: "us-east-1" } }),
  ).toMatchObject([
    {
      address: CLUSTER,
      message: expect.stringContaining("is in us-east-1, and the stack has it in eu-west-1"),
    },
    { address: NODES, message: expect.stringContaining("terraform untaint") },
  ]);
});
