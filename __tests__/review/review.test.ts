import { expect, test } from "vitest";
import { run } from "../../src/cli/run.js";
import { fileOf } from "../state/files.js";
import { review } from "./plans.js";

/** The rules' edges, on small plans. The sandbox test holds the format to what Terraform writes. */
function change(address: string, before: object | null, after: object | null, more: object = {}) {
  const same = JSON.stringify(before) === JSON.stringify(after);
  const action = !before ? "create" : !after ? "delete" : same ? "no-op" : "update";
  const [type, name] = address.split(".");
  return { address, mode: "managed", type, name, change: { actions: [action], before, after, ...more } };
}

/** `"1.33:1.34"` changes the version, `"1.33"` keeps it and `":1.33"` creates the resource. */
function versioned(address: string, attributes: object, versions: string, more?: object) {
  const [from, to = from] = versions.split(":");
  return change(
    address,
    from ? { ...attributes, version: from } : null,
    { ...attributes, version: to },
    more,
  );
}
const cluster = (versions: string, more?: object) =>
  versioned("aws_eks_cluster.c", { name: "c" }, versions, more);
const karpenter = (versions: string, more?: object) =>
  versioned("helm_release.k", { chart: "karpenter" }, versions, more);
const crds = (versions: string) => versioned("helm_release.crds", { chart: "karpenter-crd" }, versions);
const nodes = (versions: string, ami_type = "AL2023_x86_64_STANDARD") =>
  versioned("aws_eks_node_group.n", { cluster_name: "c", ami_type }, versions);
const nodeClass = (alias: string) => ({
  kind: "EC2NodeClass",
  yaml_body: `"kind": "EC2NodeClass"\n"spec":\n  "amiSelectorTerms":\n  - "alias": "${alias}"\n`,
});
const rke2Bucket = { bucket: "mine", tags: { ClusterType: "rke2" } };
const planOf = (...resource_changes: object[]) => ({
  format_version: "1.2",
  planned_values: {},
  resource_changes,
});
const errorsOf = async (changes: object[]) =>
  (await review(planOf(...changes))).findings
    .filter(({ severity }) => severity === "error")
    .map(({ rule }) => rule);

test.each<[string, object[], string[]]>([
  ["a first apply", [cluster(":1.35"), karpenter(":1.14.1"), crds(":1.14.1"), nodes(":1.35")], []],
  ["a first apply that cannot work", [cluster(":1.35"), karpenter(":1.5.8")], ["karpenter-unsupported"]],
  ["one minor", [cluster("1.34:1.35"), karpenter("1.9.2"), nodes("1.34:1.35")], []],
  ["both, when the old Karpenter fits", [cluster("1.34:1.35"), karpenter("1.9.2:1.14.1")], []],
  ["the control plane first", [cluster("1.29:1.30"), karpenter("v0.34.1")], ["karpenter-too-old"]],
  ["a downgrade", [cluster("1.35:1.34")], ["kubernetes-downgrade"]],
  ["a skipped stop", [karpenter("0.37.8:1.1.0")], ["karpenter-skips-stop"]],
  ["a way back over a stop", [karpenter("1.2.0:0.37.8")], ["karpenter-skips-stop"]],
  ["a way back to a patch with no webhooks", [karpenter("1.0.14:0.37.0")], ["karpenter-no-way-back"]],
  ["a way back out of support", [cluster("1.35"), karpenter("1.9.2:1.8.8")], ["karpenter-unsupported"]],
  ["a stop on the way out of an unsupported pair", [cluster("1.33"), karpenter("0.37.8:1.0.14")], []],
  ["a refused release", [karpenter("1.8.3:1.8.4")], ["karpenter-faulty-release"]],
  ["nodes ahead", [cluster("1.33"), nodes("1.33:1.34")], ["node-skew"]],
  ["nodes too far behind", [cluster("1.33:1.34"), nodes("1.30")], ["node-skew"]],
  ["a node group on AL2", [cluster("1.32:1.33"), nodes("1.32:1.33", "AL2_x86_64")], ["al2-ended"]],
  ["a node group on AL2 that is held back", [cluster("1.32:1.33"), nodes("1.32", "AL2_x86_64")], []],
  [
    "a node class on AL2",
    [cluster("1.32:1.33"), change("kubectl_manifest.m", nodeClass("al2@latest"), nodeClass("al2@latest"))],
    ["al2-ended"],
  ],
  [
    "a node class on AL2023",
    [cluster("1.32:1.33"), change("kubectl_manifest.m", null, nodeClass("al2023@latest"))],
    [],
  ],
  [
    "a CRD's own manifest removed",
    [
      change(
        "kubectl_manifest.m",
        { kind: "CustomResourceDefinition", name: "nodepools.karpenter.sh" },
        null,
      ),
    ],
    ["karpenter-crds-removed"],
  ],
  [
    "a release at a new address that skips a stop",
    [change("helm_release.old", { chart: "karpenter", version: "0.37.8" }, null), karpenter(":1.5.8")],
    ["karpenter-skips-stop"],
  ],
  [
    "RKE2's servers destroyed",
    [change("aws_autoscaling_group.s", { name: "a-bqc-server-rke2-nodepool" }, null)],
    ["cluster-lost"],
  ],
  [
    "RKE2's servers destroyed, under another name",
    [
      change(
        "aws_autoscaling_group.s",
        {
          name: "mine",
          tag: [
            { key: "Role", value: "server" },
            { key: "kubernetes.io/cluster/a", value: "owned" },
          ],
        },
        null,
      ),
    ],
    ["cluster-lost"],
  ],
  [
    "RKE2's agent token overwritten",
    [
      change("aws_s3_bucket.b", rke2Bucket, rke2Bucket),
      change(
        "aws_s3_object.o",
        { bucket: "mine", key: "agent-token", content: "a" },
        { bucket: "mine", key: "agent-token", content: "b" },
      ),
    ],
    ["rke2-token-lost"],
  ],
  ["a forgotten cluster", [change("aws_eks_cluster.c", { name: "c" }, null, { actions: ["forget"] })], []],
  ["another bucket destroyed", [change("aws_s3_bucket.b", { bucket: "logs" }, null)], []],
])("%s", async (_case, changes, errors) => {
  expect(await errorsOf(changes)).toEqual(errors);
});

test("each of two clusters is held to its own Karpenter", async () => {
  const pair = (name: string, version: string) => [
    versioned(`aws_eks_cluster.${name}`, { name }, "1.33:1.34"),
    versioned(
      `helm_release.${name}`,
      { chart: "karpenter", set: [{ name: "settings.clusterName", value: name }] },
      version,
    ),
  ];
  const { found } = await review(planOf(...pair("a", "1.9.2"), ...pair("b", "1.5.8")));
  expect(found.filter((finding) => finding.startsWith("error"))).toEqual([
    "error karpenter-too-old aws_eks_cluster.b",
  ]);
});

test("with two clusters, a release that names none belongs to the one that it depends on", async () => {
  const changes = [cluster("1.33"), karpenter("1.5.8:1.9.2"), crds("1.5.8")];
  const resources = changes.map(({ change, ...resource }) => ({
    ...resource,
    values: change.before,
    depends_on: ["aws_eks_cluster.c"],
  }));
  const plan = planOf(...changes, versioned("aws_eks_cluster.other", { name: "other" }, "1.35"));
  const { found } = await review({ ...plan, prior_state: { values: { root_module: { resources } } } });
  expect(found).toContain("error karpenter-crds-behind helm_release.crds");
});

test.each<[string, object[], string]>([
  ["drift at 1.12", [karpenter("1.11.3:1.12.2"), crds("1.11.3:1.12.2")], "CA bundle"],
  ["no CRD release", [karpenter("1.13.1:1.14.1")], "never upgrades them"],
  ["manual work", [karpenter("1.5.8:1.6.8")], "capacity reservations"],
  ["no Karpenter in sight", [cluster("1.33:1.34")], "must be 1.6.0 or later"],
  ["a version beyond the tables", [cluster(":1.99")], "newer than the tables"],
  ["an unknown version", [cluster("1.33:", { after_unknown: { version: true } })], "not known until apply"],
  [
    "a new launch template",
    [
      change(
        "aws_eks_node_group.n",
        { a: 1 },
        { a: 2 },
        { after_unknown: { launch_template: [{ version: true }] } },
      ),
    ],
    "change of launch_template",
  ],
])("%s is a warning", async (_case, changes, words) => {
  const { exitCode, findings } = await review(planOf(...changes));
  expect(findings.map(({ message }) => message).join()).toContain(words);
  expect(exitCode).toBe(0);
});

test("a password that changes with something else is no churn", async () => {
  const release = change(
    "helm_release.r",
    { repository_password: "a", values: [] },
    { repository_password: "b", values: ["x"] },
  );
  expect((await review(planOf(release))).found).toEqual([]);
});

test("a sensitive version is judged and not printed", async () => {
  const sensitive = { after_sensitive: { version: true } };
  const { found, printed } = await review(
    planOf(cluster("1.31:1.33", sensitive), karpenter("1.1.7:1.12.2", sensitive)),
  );
  expect(found).toContain("error kubernetes-skips-minor aws_eks_cluster.c");
  expect(printed).not.toMatch(/\d\.\d/);
});

test("a plan that stopped at an error does not pass", async () => {
  expect(await review({ ...planOf(), errored: true })).toMatchObject({
    exitCode: 1,
    found: ["error plan-errored"],
  });
});

test("the comment on a huge plan fits GitHub's limit, with the errors first", async () => {
  const groups = Array.from({ length: 3000 }, (_, index) => change(`aws_eks_node_group.n${index}`, {}, null));
  const { stdout } = await run([
    "review",
    "--markdown",
    fileOf(planOf(...groups, change("aws_kms_key.k", {}, null))),
  ]);
  expect(stdout.length).toBeLessThan(65_536);
  expect(stdout).toMatch(
    /^### Cluster review: unsafe \(1 error, 3000 warnings\)[^]*--- \|\n\| \*\*error\*\* /,
  );
  expect(stdout).toMatch(/\d+ more did not fit/);
});
