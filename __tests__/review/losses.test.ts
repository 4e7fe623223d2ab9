// What is refused and what passes, on small plans. The sweep tries the same on plans of real Terraform.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { change, errorsOf, lookup, planOf, review } from "./plans.js";

const kept = (address: string, attributes: object) => change(address, attributes, attributes);
const gone = (address: string, attributes: object = {}) => change(address, attributes, null);
const updated = (address: string, before: object, changes: object, more?: object) =>
  change(address, before, { ...before, ...changes }, more);
const replaced = (address: string, before: object, changes: object, more?: object) =>
  updated(address, before, changes, { actions: ["delete", "create"], ...more });
const NEW_FIRST = { actions: ["create", "delete"] };

const arn = (name: string) => `arn:aws:iam::123456789012:role/${name}`;
const policy = (...statements: object[]) =>
  JSON.stringify({ Statement: statements.map((statement) => ({ Effect: "Allow", ...statement })) });
const manifest = (kind: string, name: string, rest: object = {}) => ({
  kind,
  name,
  yaml_body: JSON.stringify({ kind, metadata: { name }, ...rest }),
});

const endpoint = { endpoint_public_access: true, endpoint_private_access: true };
const eks = {
  name: "c",
  role_arn: arn("cluster"),
  access_config: [{ authentication_mode: "API_AND_CONFIG_MAP" }],
  vpc_config: [{ ...endpoint, public_access_cidrs: ["0.0.0.0/0"] }],
};
const cluster = kept("aws_eks_cluster.c", eks);

type Case = [name: string, entries: object[], errors: string[]];
const check = async (...[, entries, errors]: Case) => expect(await errorsOf(entries)).toEqual(errors);

describe("capacity", () => {
  const size = (min_size: number, desired_size: number, max_size: number) => ({
    scaling_config: [{ min_size, desired_size, max_size }],
  });
  const group = { cluster_name: "c", node_group_name: "n-1", ...size(2, 2, 3) };
  const next = { node_group_name: undefined };
  const asg = { name: "a", min_size: 1, desired_capacity: 5, max_size: 7 };
  const servers = { ...asg, name: "a-server-rke2-nodepool" };
  const [GROUP, ASG] = ["aws_eks_node_group.n", "aws_autoscaling_group.a"];

  test.each<Case>([
    ["a scale-out", [updated(GROUP, group, size(3, 3, 4))], []],
    ["a lower minimum", [updated(GROUP, group, size(0, 2, 2))], []],
    ["a scale-in", [updated(GROUP, group, size(1, 1, 3))], ["capacity-lost"]],
    ["a maximum below what runs", [updated(ASG, asg, { max_size: 2 })], ["capacity-lost"]],
    ["a minimum that Auto Scaling follows", [updated(ASG, asg, { min_size: 6 })], []],
    ["five servers to three", [updated(ASG, servers, { desired_capacity: 3 })], ["capacity-lost"]],
    ["five servers to two", [updated(ASG, servers, { max_size: 2 })], ["quorum-lost"]],
    [
      "a refresh of the servers",
      [updated(ASG, servers, { instance_refresh: [{}], launch_template: [{}] })],
      ["quorum-lost"],
    ],
    ["no more launches", [updated(ASG, asg, { suspended_processes: ["Launch"] })], ["capacity-lost"]],
    [
      "an evicting taint",
      [updated(GROUP, group, { taint: [{ key: "a", effect: "NO_EXECUTE" }] })],
      ["capacity-lost"],
    ],
    ["a group that hands over", [replaced(GROUP, group, next, NEW_FIRST)], []],
    ["a group that goes first", [replaced(GROUP, group, next)], ["nodes-lost"]],
    ["a successor with the same name", [replaced(GROUP, group, {}, NEW_FIRST)], ["nodes-lost"]],
    [
      "an empty successor",
      [replaced(GROUP, group, { ...next, ...size(0, 0, 3) }, NEW_FIRST)],
      ["nodes-lost"],
    ],
    [
      "the deposed half of a handover",
      [kept(GROUP, { ...group, node_group_name: "n-2" }), { ...gone(GROUP, group), deposed: "1" }],
      [],
    ],
    ["a retry of a failed group", [replaced(GROUP, { ...group, status: "CREATE_FAILED" }, {})], []],
    [
      "a launch template that groups follow",
      [replaced("aws_launch_template.t", { id: "lt-1" }, {}, NEW_FIRST)],
      [],
    ],
    [
      "a launch template in use",
      [gone("aws_launch_template.t", { id: "lt-1" }), kept(ASG, { launch_template: [{ id: "lt-1" }] })],
      ["nodes-lost"],
    ],
  ])("%s", check);

  test("a minimum above the ignored desired size comes with what to do", async () => {
    const { findings } = await review(planOf(updated(GROUP, group, size(3, 2, 4))));
    expect(findings).toMatchObject([{ severity: "error", rule: "size-refused" }]);
    expect(findings[0]!.message).toMatch(
      /ignoreDesiredSizeChanges: false.*minSize=3,maxSize=4,desiredSize=3$/,
    );
  });

  test("sensitive sizes are not printed", async () => {
    const secret = { after_sensitive: { scaling_config: [{ min_size: true }] } };
    const { exitCode, printed } = await review(planOf(updated(GROUP, group, size(77, 2, 88), secret)));
    expect(exitCode).toBe(1);
    expect(printed).not.toMatch(/77|88/);
  });
});

describe("access", () => {
  const entry = (name: string, more: object = {}) => ({
    cluster_name: "c",
    principal_arn: arn(name),
    type: "STANDARD",
    ...more,
  });
  const grant = (name: string, policyName = "ClusterAdmin", type = "cluster") => ({
    cluster_name: "c",
    principal_arn: arn(name),
    policy_arn: `arn:aws:eks::aws:cluster-access-policy/AmazonEKS${policyName}Policy`,
    access_scope: [{ type }],
  });
  const member = (how: typeof kept, name: string, policyName?: string, id = name) => [
    how(`aws_eks_access_entry.${id}`, entry(name)),
    how(`aws_eks_access_policy_association.${id}`, grant(name, policyName)),
  ];
  const added = (address: string, attributes: object) => change(address, null, attributes);
  const ASSOCIATION = "aws_eks_access_policy_association.a";
  const LAST = "administrator-lost";
  const rows = (...mapRoles: object[]) => ({
    metadata: [{ name: "aws-auth" }],
    data: { mapRoles: JSON.stringify(mapRoles) },
  });
  const AWS_AUTH = "kubernetes_config_map_v1_data.auth";
  const master = (name: string) => ({ rolearn: arn(name), groups: ["system:masters"] });
  const nodeRow = { rolearn: arn("nodes"), groups: ["system:nodes"] };
  const apiOnly = updated("aws_eks_cluster.c", eks, { access_config: [{ authentication_mode: "API" }] });
  const binding = (role: string, kind: string) =>
    manifest("ClusterRoleBinding", "b", { roleRef: { name: role }, subjects: [{ kind, name: "ops" }] });
  const caller = lookup("aws_caller_identity.me", {
    arn: "arn:aws:sts::123456789012:assumed-role/a/session",
  });
  const ownRole = (principal: object) =>
    gone("aws_iam_role.b", {
      name: "b",
      arn: arn("b"),
      assume_role_policy: policy({ Principal: principal }),
    });

  test.each<Case>([
    ["a member leaves", [cluster, ...member(kept, "a"), ...member(gone, "b", "Edit")], []],
    ["one of two administrators leaves", [cluster, ...member(kept, "a"), ...member(gone, "b")], []],
    ["one administrator follows another", [cluster, ...member(gone, "a"), ...member(added, "b")], []],
    [
      "the last administrator leaves",
      [cluster, ...member(gone, "a"), ...member(kept, "b", "View")],
      [LAST, LAST],
    ],
    ["the last one is demoted", [cluster, replaced(ASSOCIATION, grant("a"), grant("a", "View"))], [LAST]],
    [
      "the last one is scoped down",
      [cluster, replaced(ASSOCIATION, grant("a"), grant("a", "ClusterAdmin", "namespace"))],
      [LAST],
    ],
    [
      "the last one's entry is replaced under its policy",
      [cluster, replaced("aws_eks_access_entry.a", entry("a"), {}), kept(ASSOCIATION, grant("a"))],
      [LAST],
    ],
    [
      "a member gets another address",
      [cluster, ...member(kept, "a"), ...member(gone, "b", "Edit"), ...member(added, "b", "Edit", "new")],
      ["access-lost", "access-lost"],
    ],
    [
      "whoever applies the charts leaves",
      [cluster, caller, kept("helm_release.r", {}), ...member(gone, "a"), ...member(kept, "b")],
      [LAST, LAST],
    ],
    [
      "the last one's policy waits for a lookup",
      [
        cluster,
        replaced(ASSOCIATION, grant("a"), { policy_arn: undefined }, { after_unknown: { policy_arn: true } }),
      ],
      [],
    ],
    ["a team's stack loses its administrator", member(gone, "a"), []],
    ["a member leaves with their role", [...member(gone, "b", "Edit"), ownRole({ AWS: "123456789012" })], []],
    [
      "a workload's role goes",
      [...member(gone, "b", "Edit"), ownRole({ Service: "ec2.amazonaws.com" })],
      ["access-lost", "access-lost", "permissions-lost"],
    ],
    [
      "the nodes' entry goes",
      [gone("aws_eks_access_entry.n", entry("n", { type: "EC2_LINUX" }))],
      ["access-lost"],
    ],
    [
      "a row of aws-auth goes",
      [cluster, change(AWS_AUTH, rows(master("a"), master("b")), rows(master("a")))],
      [],
    ],
    ["the last master's row goes", [cluster, change(AWS_AUTH, rows(master("a")), rows())], [LAST]],
    ["the nodes' row goes", [cluster, change(AWS_AUTH, rows(nodeRow), rows())], ["access-lost"]],
    [
      "the nodes' row becomes an entry",
      [cluster, change(AWS_AUTH, rows(nodeRow), rows()), kept("aws_eks_access_entry.n", entry("nodes"))],
      [],
    ],
    ["aws-auth stops counting", [apiOnly, kept(AWS_AUTH, rows(nodeRow))], ["access-lost"]],
    ["aws-auth is no longer needed", [apiOnly, kept(AWS_AUTH, rows(master("a"))), ...member(kept, "a")], []],
    ["a team's binding goes", [gone("kubectl_manifest.b", binding("view", "Group"))], []],
    [
      "a workload's binding goes",
      [gone("kubectl_manifest.b", binding("view", "ServiceAccount"))],
      ["object-lost"],
    ],
    [
      "the last administrators' binding goes",
      [
        cluster,
        kept("aws_eks_access_entry.a", entry("a", { kubernetes_groups: ["ops"] })),
        gone("kubectl_manifest.b", binding("cluster-admin", "Group")),
      ],
      [LAST],
    ],
  ])("%s", check);
});

describe("the network", () => {
  const allowList = (before: string[], after: string[]) => {
    const config = (public_access_cidrs: string[]) => ({
      vpc_config: [{ ...endpoint, public_access_cidrs }],
    });
    return updated("aws_eks_cluster.c", { ...eks, ...config(before) }, config(after));
  };
  const [OFFICE, HOME] = ["198.51.100.0/24", "203.0.113.7/32"];
  const rule = (port: number, ...cidr_blocks: string[]) => ({
    security_group_id: "sg-1",
    type: "ingress",
    protocol: "tcp",
    from_port: port,
    to_port: port,
    cidr_blocks,
  });
  const RULE = "aws_security_group_rule.r";
  const computed = { after_unknown: { source_security_group_id: true } };
  const tagged = { tags: { "karpenter.sh/discovery": "c" } };
  const table = (id: string, route: object[]) => kept(`aws_route_table.${id}`, { id, route });

  test.each<Case>([
    [
      "the public endpoint closes",
      [updated("aws_eks_cluster.c", eks, { vpc_config: [{ ...endpoint, endpoint_public_access: false }] })],
      ["api-access-lost"],
    ],
    ["an allow-list is introduced", [allowList(["0.0.0.0/0"], [OFFICE])], ["api-access-lost"]],
    ["an allow-list is exchanged", [allowList([OFFICE], [HOME])], ["api-access-lost"]],
    ["an allow-list is widened", [allowList([OFFICE], ["198.51.0.0/16", HOME])], []],
    ["a home leaves an allow-list", [allowList([OFFICE, HOME], [OFFICE])], []],
    [
      "the nodes' address leaves an allow-list",
      [allowList([OFFICE, HOME], [OFFICE]), kept("aws_eip.nat", { public_ip: "203.0.113.7" })],
      ["api-access-lost"],
    ],
    ["a rule gains a range", [replaced(RULE, rule(443, OFFICE), rule(443, OFFICE, HOME), computed)], []],
    ["a rule loses a home", [replaced(RULE, rule(443, OFFICE, HOME), rule(443, OFFICE), computed)], []],
    [
      "a rule loses the VPC",
      [replaced(RULE, rule(443, OFFICE, "10.0.0.0/16"), rule(443, OFFICE), computed)],
      ["network-lost"],
    ],
    ["a rule moves to another port", [updated(RULE, rule(443, OFFICE), rule(80, OFFICE))], ["network-lost"]],
    ["a rule for SSH goes", [gone(RULE, rule(22, "0.0.0.0/0"))], []],
    [
      "a covered rule goes",
      [
        gone(RULE, rule(53, "10.0.1.0/24")),
        kept("aws_security_group_rule.all", { ...rule(0, "10.0.0.0/8"), protocol: "-1" }),
      ],
      [],
    ],
    [
      "an inline rule goes",
      [updated("aws_security_group.g", { id: "sg-1", egress: [rule(443, "0.0.0.0/0")] }, { egress: [] })],
      ["network-lost"],
    ],
    ["the last discovery tag goes", [updated("aws_subnet.a", tagged, { tags: {} })], ["discovery-tag-lost"]],
    [
      "the discovery tag moves",
      [updated("aws_subnet.a", tagged, { tags: {} }), updated("aws_subnet.b", {}, tagged)],
      [],
    ],
    [
      "a subnet loses its default route",
      [
        table("a", [{ cidr_block: "0.0.0.0/0" }]),
        table("b", []),
        updated("aws_route_table_association.s", { route_table_id: "a" }, { route_table_id: "b" }),
      ],
      ["network-lost"],
    ],
    [
      "a network ACL closes",
      [
        updated(
          "aws_default_network_acl.a",
          { egress: [{ action: "allow", cidr_block: "0.0.0.0/0", protocol: "-1" }] },
          { egress: [] },
        ),
      ],
      ["network-lost"],
    ],
    ["a default is no longer managed", [gone("aws_default_security_group.d")], []],
  ])("%s", check);
});

describe("permissions and keys", () => {
  const trust = (Service: string) => ({ assume_role_policy: policy({ Principal: { Service } }) });
  const role = (name: string, service = "ec2.amazonaws.com") =>
    kept(`aws_iam_role.${name}`, { name, arn: arn(name), ...trust(service) });
  const attached = (how: typeof kept, name: string, to = "n") =>
    how(`aws_iam_role_policy_attachment.${to}${name}`, {
      role: to,
      policy_arn: `arn:aws:iam::aws:policy/${name}`,
    });
  const nodes = [role("n"), attached(kept, "AmazonEKSWorkerNodePolicy")];
  const inline = (...Action: string[]) => ({ role: "n", name: "p", policy: policy({ Action }) });
  const INLINE = "aws_iam_role_policy.p";
  const root = { Principal: { AWS: "arn:aws:iam::123456789012:root" }, Action: "kms:*" };
  const user = (name: string) => ({ Principal: { AWS: arn(name) }, Action: ["kms:Decrypt"] });
  const keyPolicy = (before: object[], after: object[]) =>
    updated("aws_kms_key.k", { policy: policy(...before) }, { policy: policy(...after) });
  const LOST = ["permissions-lost"];

  test.each<Case>([
    ["an additional policy goes", [...nodes, attached(gone, "AmazonSSMManagedInstanceCore")], []],
    ["the CNI's policy goes", [...nodes, attached(gone, "AmazonEKS_CNI_Policy")], LOST],
    [
      "the CNI's policy moves to its own role",
      [
        ...nodes,
        attached(gone, "AmazonEKS_CNI_Policy"),
        role("cni", "pods.eks.amazonaws.com"),
        attached(kept, "AmazonEKS_CNI_Policy", "cni"),
      ],
      [],
    ],
    [
      "a policy gives way to a narrower one",
      [
        ...nodes,
        attached(gone, "AmazonEC2ContainerRegistryReadOnly"),
        attached(kept, "AmazonEC2ContainerRegistryPullOnly"),
      ],
      [],
    ],
    [
      "a workload's wildcard is narrowed",
      [role("n"), change(INLINE, inline("ec2:*"), inline("ec2:Describe*"))],
      [],
    ],
    [
      "an attachment waits for a lookup",
      [
        role("n"),
        replaced(
          "aws_iam_role_policy_attachment.a",
          { role: "n", policy_arn: "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy" },
          { policy_arn: undefined },
          { after_unknown: { policy_arn: true } },
        ),
      ],
      [],
    ],
    ["an unused policy goes", [gone("aws_iam_policy.p", { arn: "p", attachment_count: 0 })], []],
    [
      "a policy goes that another stack attaches",
      [gone("aws_iam_policy.p", { arn: "p", attachment_count: 1 })],
      LOST,
    ],
    [
      "an add-on loses its role",
      [change("aws_eks_addon.a", { service_account_role_arn: arn("a") }, {})],
      LOST,
    ],
    [
      "an add-on changes to Pod Identity",
      [change("aws_eks_addon.a", { service_account_role_arn: arn("a") }, { pod_identity_association: [{}] })],
      [],
    ],
    ["a role's only policy goes", [role("n"), gone(INLINE, inline("s3:GetObject"))], LOST],
    [
      "a policy is narrowed",
      [role("n"), change(INLINE, inline("s3:*", "ec2:CreateFleet"), inline("ec2:Create*"))],
      [],
    ],
    ...(
      [
        ["ec2:*Create*", []],
        ["ec2:Create?leet", []],
        ["ec2:*Fleet*Request", LOST],
      ] as const
    ).map(([action, rules]): Case => [
      `a controller's action becomes ${action}`,
      [role("n"), change(INLINE, inline("ec2:CreateFleet"), inline(action))],
      [...rules],
    ]),
    [
      "a controller's policy is emptied",
      [role("n"), change(INLINE, inline("ec2:CreateFleet"), inline("ec2:Describe*"))],
      LOST,
    ],
    [
      "a role trusts nodes no more",
      [change("aws_iam_role.n", trust("ec2.amazonaws.com"), trust("lambda.amazonaws.com"))],
      LOST,
    ],
    [
      "a key is disabled",
      [updated("aws_kms_key.k", { is_enabled: true }, { is_enabled: false })],
      ["key-use-lost"],
    ],
    [
      "a person leaves a key's policy",
      [cluster, keyPolicy([root, user("cluster"), user("alice")], [root, user("cluster")])],
      [],
    ],
    [
      "the cluster leaves a key's policy",
      [cluster, keyPolicy([root, user("cluster")], [root])],
      ["key-use-lost"],
    ],
    [
      "a key's policy denies",
      [keyPolicy([root], [root, { ...root, Effect: "Deny", Principal: "*" }])],
      ["key-use-lost"],
    ],
    [
      "a key loses its administrators",
      [cluster, keyPolicy([root, user("cluster")], [user("cluster")])],
      ["key-use-lost"],
    ],
  ])("%s", check);
});

describe("releases and objects", () => {
  const release = (chart: string, ...values: string[]) => ({ chart, name: chart, values });
  const RELEASE = "helm_release.r";
  const keep = "crds:\n  annotations:\n    helm.sh/resource-policy: keep\n";
  const failed = { status: "failed", metadata: { revision: 1 } };

  test.each<Case>([
    ["a release goes", [gone(RELEASE, release("metrics-server"))], ["release-lost"]],
    [
      "a release that owns its CRDs",
      [replaced(RELEASE, release("external-secrets"), { namespace: "b" })],
      ["crds-lost"],
    ],
    ["a release that keeps its CRDs", [gone(RELEASE, release("external-secrets", keep))], ["release-lost"]],
    [
      "CRDs switched off",
      [updated(RELEASE, release("external-secrets"), { values: ["installCRDs: false"] })],
      ["crds-lost"],
    ],
    [
      "CRDs switched off by set",
      [
        updated(RELEASE, release("any", "installCRDs: true"), {
          set: [{ name: "installCRDs", value: "false" }],
        }),
      ],
      ["crds-lost"],
    ],
    [
      "kept CRDs switched off",
      [updated(RELEASE, release("external-secrets", keep), { values: ["installCRDs: false"] })],
      [],
    ],
    [
      "the switch's new name",
      [
        updated(
          RELEASE,
          { ...release("cert-manager", "installCRDs: true"), version: "v1.14.5" },
          { values: ["crds: {enabled: true}"] },
        ),
      ],
      [],
    ],
    [
      "a newer local chart",
      [updated(RELEASE, release("./charts/a-1.2.0"), { chart: "./charts/a-1.3.0" })],
      [],
    ],
    [
      "the label that a release selects on goes",
      [
        kept(RELEASE, release("a", "nodeSelector: {role: system}")),
        updated("aws_eks_node_group.n", { labels: { role: "system" } }, { labels: {} }),
      ],
      ["controller-stopped"],
    ],
    [
      "another label goes",
      [
        kept(RELEASE, release("a")),
        updated("aws_eks_node_group.n", { labels: { role: "system" } }, { labels: {} }),
      ],
      [],
    ],
    ["another chart", [updated(RELEASE, release("a"), { chart: "b" })], ["release-lost"]],
    [
      "the same chart from elsewhere",
      [updated(RELEASE, release("a"), { chart: "oci://mirror.example/a" })],
      [],
    ],
    [
      "no replicas",
      [updated(RELEASE, release("a", "replicaCount: 2"), { values: ["replicaCount: 0"] })],
      ["controller-stopped"],
    ],
    ["a retry of a failed install", [replaced(RELEASE, { ...release("a"), ...failed }, {})], []],
    [
      "a namespace of any provider",
      [gone("kubernetes_namespace.n"), gone("kubernetes_manifest.n", { manifest: { kind: "Namespace" } })],
      ["namespace-lost", "namespace-lost"],
    ],
    ["a volume claim", [gone("kubernetes_persistent_volume_claim_v1.c")], ["data-lost"]],
    ["a NodePool", [gone("kubectl_manifest.p", manifest("NodePool", "p"))], ["nodes-lost"]],
    [
      "a manifest that is only applied",
      [gone("kubectl_manifest.p", { ...manifest("Namespace", "p"), apply_only: true })],
      [],
    ],
    [
      "a shorter retention",
      [updated("aws_cloudwatch_log_group.l", { retention_in_days: 0 }, { retention_in_days: 7 })],
      ["data-lost"],
    ],
    [
      "a longer retention",
      [updated("aws_cloudwatch_log_group.l", { retention_in_days: 7 }, { retention_in_days: 0 })],
      [],
    ],
    [
      "an ordering resource",
      [gone("terraform_data.eks__ready"), replaced("terraform_data.order__a", {}, {})],
      [],
    ],
  ])("%s", check);

  test("values are never printed, not even those that do not parse", async () => {
    const before = release("external-secrets", "password: hunter2", "a: [hunter2");
    const { found, printed } = await review(
      planOf(updated(RELEASE, before, { values: ["installCRDs: false", "b: !hunter2 *hunter2"] })),
    );
    expect(found).toEqual([`error crds-lost ${RELEASE}`]);
    expect(printed).not.toContain("hunter2");
  });
});

test("the loss of each type that the library writes is an error, or harmless for a stated reason", async () => {
  const source = join(__dirname, "../../src");
  const imports = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => [
      ...readFileSync(join(source, file), "utf8").matchAll(
        /"@cdktf\/provider-(\w+)\/lib\/(?!data-|provider\/)([\w-]+?)(?:-resource)?\//g,
      ),
    ]);
  const types = [
    ...new Set(imports.map(([, provider, name]) => `${provider}_${name!.replaceAll("-", "_")}`)),
  ];
  expect(types.length).toBeGreaterThan(50);
  const { findings, json } = await review(planOf(...types.map((type) => gone(`${type}.a`))));
  // A new type needs a row in src/commands/review/losses/consequences.ts.
  expect(findings.filter(({ severity }) => severity !== "error")).toEqual([]);
  expect(findings.length + json.harmless.length).toBe(types.length);
});

test("of other types, one that holds data is an error, and the rest are errors only with --strict", async () => {
  const stores = [
    "aws_db_instance",
    "aws_rds_cluster",
    "aws_ebs_volume",
    "aws_dynamodb_table",
    "postgresql_database",
  ];
  expect(await errorsOf(stores.map((type) => gone(`${type}.a`)))).toEqual(stores.map(() => "data-lost"));
  const plan = planOf(gone("aws_sns_topic.a"), updated("aws_eks_node_group.n", {}, { release_version: "2" }));
  expect(await review(plan)).toMatchObject({
    exitCode: 0,
    found: ["warning resource-lost aws_sns_topic.a", expect.anything()],
  });
  expect(await review(plan, "--strict")).toMatchObject({
    exitCode: 1,
    found: ["error resource-lost aws_sns_topic.a", "warning nodes-replaced aws_eks_node_group.n"],
  });
});

test("a NodePool replaces nodes if its content changes, and not if only its layout does", async () => {
  const pool = (yaml_body: string) =>
    planOf(updated("kubectl_manifest.p", manifest("NodePool", "p"), { yaml_body }));
  expect((await review(pool("metadata:\n  name: p\nkind: NodePool\n"))).found).toEqual([]);
  expect((await review(pool("metadata:\n  name: p\nkind: NodePool\nspec: {}\n"))).found).toEqual([
    "warning nodes-replaced kubectl_manifest.p",
  ]);
});

test("what vanished is an error if creating it again does not bring it back", async () => {
  const addresses = ["aws_eks_cluster.c", "aws_iam_role.r", "local_sensitive_file.kubeconfig"];
  const plan = planOf(...addresses.map((address) => change(address, null, {})));
  const { found } = await review({ ...plan, resource_drift: addresses.map((address) => gone(address)) });
  expect(found).toEqual([
    "error resource-vanished aws_eks_cluster.c",
    "warning resource-vanished aws_iam_role.r",
  ]);
});

const SHARED_PLANS = join(__dirname, "../../../shared/plans");

test.skipIf(!existsSync(SHARED_PLANS)).each([
  ["controllers-removed", "crds-lost helm_release.eso", 15],
  ["deposed-cluster", "cluster-lost aws_eks_cluster.eks", 23],
  ["kept-addons-module", 'addon-lost module.eks_blueprints_addons.aws_eks_addon.this["coredns"]', 8],
  ["namespace-renamed", "namespace-lost kubectl_manifest.orders-ns", 1],
  ["rke2-three-to-one", "quorum-lost aws_autoscaling_group.r__nodepool", 0],
  ["vpc-replaced", "network-lost aws_vpc.vpc", 49],
])("the plan %s is refused", async (name, finding, destroyed) => {
  const { exitCode, found, printed } = await review(
    JSON.parse(readFileSync(join(SHARED_PLANS, `${name}.json`), "utf8")),
  );
  expect(exitCode).toBe(1);
  expect(found).toContain(`error ${finding}`);
  expect(printed).toContain(` ${destroyed} to destroy.`);
});
