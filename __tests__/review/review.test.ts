import { describe, expect, test } from "vitest";
import { run } from "../../src/cli/run.js";
import { fileOf, stateOf } from "../state/files.js";
import { change, errorsOf, lookup, planOf, review } from "./plans.js";

// The version rules' edges, on small plans. The sandbox tests hold the format to what Terraform writes.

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
    ["release-lost", "karpenter-skips-stop"],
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
  ["another bucket destroyed", [change("aws_s3_bucket.b", { bucket: "logs" }, null)], ["data-lost"]],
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
  ["a range", [karpenter("0.36.2:^0.37.0")], "not an exact one"],
  ["a tag", [karpenter("latest")], "not an exact one"],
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
  const groups = Array.from({ length: 3000 }, (_, index) => change(`aws_sns_topic.n${index}`, {}, null));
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

describe("Karpenter in another stack", () => {
  const record = (version: string, cluster = "c") =>
    lookup("aws_ssm_parameters_by_path.records", {
      names: [`/cdktf-aws-clusters/${cluster}/karpenter-version`],
      values: [version],
    });
  const gone = change("aws_eks_cluster.c", { name: "c", version: "1.33" }, null);
  const otherStack = (version: string) =>
    fileOf(stateOf({ "helm_release.k": { chart: "karpenter", version } }));

  test("is known by the guard's record, for its own cluster only", async () => {
    const upgrade = cluster("1.33:1.34");
    expect(await errorsOf([upgrade, record("1.5.8")])).toEqual(["karpenter-too-old"]);
    expect(await errorsOf([upgrade, record("1.5.8", "other")])).toEqual([]);
    expect((await review(planOf(upgrade, record("1.9.2")))).printed).not.toContain("shows no Karpenter");
  });

  test("is known by that stack's state", async () => {
    const plan = planOf(cluster("1.33:1.34"));
    expect((await review(plan, "--state", otherStack("1.5.8"))).found).toContain(
      "error karpenter-too-old aws_eks_cluster.c",
    );
    expect((await review(plan, "--state", otherStack("1.9.2"))).exitCode).toBe(0);
  });

  test("stops the cluster's destroy, even where the cluster's loss is allowed", async () => {
    const allow = ["--allow", "aws_eks_cluster.c"];
    expect((await review(planOf(gone, record("1.9.2")), ...allow)).found).toEqual([
      "error karpenter-still-installed data.aws_ssm_parameters_by_path.records",
    ]);
    expect((await review(planOf(gone), ...allow, "--state", otherStack("1.9.2"))).exitCode).toBe(1);
    const ownRelease = change("helm_release.k", { chart: "karpenter", version: "1.9.2" }, null);
    expect(await errorsOf([gone, record("1.9.2"), ownRelease])).toEqual(["cluster-lost", "release-lost"]);
  });

  test("a release that the state has lost is held to the record, but not in a new cluster", async () => {
    expect(await errorsOf([cluster("1.30"), karpenter(":1.5.8"), record("0.37.8")])).toEqual([
      "karpenter-skips-stop",
    ]);
    expect(await errorsOf([cluster(":1.30"), karpenter(":1.5.8"), record("0.37.8")])).toEqual([]);
  });
});
