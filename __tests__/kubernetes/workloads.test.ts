import { describe, expect, it } from "vitest";
import {
  AwsAuth,
  AwsLoadBalancerController,
  HelmChart,
  KubernetesManifest,
  WorkloadIdentity,
} from "../../src/index.js";
import { PLAIN_SETTINGS } from "../../src/kubernetes/chart-options.js";
import { documentOf, newStack, problemsOf, synthJson, warningsOf } from "../support/synth.js";
import { CONFIG_MAP, ECR_PUBLIC, fargate, newCluster, PLAIN_CHART } from "./fixtures.js";

const ROLE = "arn:aws:iam::111122223333:role/team/admin";
const ofType = (type: string) => expect.stringMatching(new RegExp(`^${type}\\.`));

describe("HelmChart", () => {
  const special: Record<string, object> = {
    maxHistory: { maxHistory: 7 },
    timeout: { timeout: 77 },
    description: { description: "text" },
    keyring: { keyring: "/keys", verify: true },
    repositoryCaFile: { repositoryCaFile: "/ca" },
    repositoryCertFile: { repositoryCertFile: "/cert", repositoryKeyFile: "/key" },
    repositoryKeyFile: { repositoryCertFile: "/cert", repositoryKeyFile: "/key" },
  };

  it("passes on every release setting", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    const cases = PLAIN_SETTINGS.filter((name) => name !== "postrender").map((name) => {
      const props: any = special[name] ?? { [name]: true };
      new HelmChart(stack, name, { cluster, ...PLAIN_CHART, name: name.toLowerCase(), ...props });
      return [name, props[name]];
    });
    const rest = { postrender: { binaryPath: "/bin/x" }, setSensitive: { "a.b": "s" }, namespace: "apps" };
    new HelmChart(stack, "rest", {
      cluster,
      ...PLAIN_CHART,
      ...rest,
      repositoryLogin: { username: "u", password: "p" },
    });
    const releases = synthJson(stack).resource.helm_release;
    for (const [name, value] of cases)
      expect(releases[name][name.replace(/[A-Z]/g, "_$&").toLowerCase()]).toBe(value);
    expect(releases.rest).toMatchObject({
      name: "plain",
      create_namespace: true,
      postrender: { binary_path: "/bin/x" },
      set_sensitive: [{ name: "a.b", value: "s" }],
      repository_password: "p",
    });
    expect(releases.rest.lifecycle?.ignore_changes).toBeUndefined();
  });

  it.each([
    [{ name: "My_App" }, "name"],
    [{ name: "a".repeat(54) }, "name"],
    [{ namespace: "a.b" }, "namespace"],
    [{ repository: "charts.example.com" }, "repository"],
    [{ chart: "oci://example.com/x" }, "repository has no effect"],
    [{ wait: false, atomic: true }, "wait"],
    [{ wait: false, waitForJobs: true }, "waitForJobs"],
    [{ resetValues: true, reuseValues: true }, "reuseValues"],
    [{ keyring: "/keys" }, "keyring"],
    [{ repositoryKeyFile: "/key" }, "repositoryCertFile"],
    [{ beforeCompute: true, wait: true }, "wait"],
    [{ repositoryLogin: "ecr" }, "repositoryLogin"],
    [{ ...ECR_PUBLIC, repositoryLogin: { username: "AWS", password: "token" } }, "repositoryLogin puts"],
    [{ max_history: 3 }, "max_history is not a known prop. Did you mean maxHistory?"],
    [{ values: ["a: b"] }, "values is a list"],
  ])("refuses %j", (props: any, words) => {
    const problems = problemsOf(
      (stack) => new HelmChart(stack, "c", { cluster: newCluster(stack), ...PLAIN_CHART, ...props }),
    );
    expect(problems).toEqual([expect.stringContaining(`test/c: ${words}`)]);
  });

  it("refuses two releases of one name", () => {
    const problems = problemsOf((stack) => {
      const cluster = newCluster(stack);
      for (const id of ["a", "b"]) new HelmChart(stack, id, { cluster, ...PLAIN_CHART });
    });
    expect(problems).toEqual([
      expect.stringContaining("test/b: name makes the release default/plain, as test/a does"),
    ]);
  });

  it("warns of a setting among the values, of no version, and of a deployer without access", () => {
    const warnings = warningsOf((stack) => {
      const cluster = newCluster(stack, { enableClusterCreatorAdminPermissions: false });
      const values = { max_history: 10, timeout: 5, createNamespace: true };
      new HelmChart(stack, "c", { cluster, ...PLAIN_CHART, version: undefined, values });
    }).filter((warning) => warning.startsWith("test/c:"));
    expect(warnings).toEqual([
      expect.stringContaining("unpinned-chart"),
      expect.stringMatching(/values.max_history .* Set the prop maxHistory/),
      expect.stringContaining("deployer-access"),
    ]);
  });
});

describe("KubernetesManifest", () => {
  it("is a kubectl manifest that is awaited on deletion", () => {
    const stack = newStack();
    const options = {
      serverSideApply: true,
      forceConflicts: true,
      ignoreFields: ["a"],
      sensitiveFields: ["b"],
      waitForRollout: false,
    };
    new KubernetesManifest(stack, "m", { cluster: newCluster(stack), manifest: CONFIG_MAP, ...options });
    const json = synthJson(stack);
    const { m } = json.resource.kubectl_manifest;
    expect(documentOf(json, m.yaml_body)).toEqual(CONFIG_MAP);
    expect(m).toMatchObject({
      wait: true,
      server_side_apply: true,
      force_conflicts: true,
      wait_for_rollout: false,
    });
    expect([m.ignore_fields, m.sensitive_fields]).toEqual([["a"], ["b"]]);
  });

  it("reports all that is wrong with an object", () => {
    const manifest = { kind: "ConfigMap", metadata: { namespace: "A", labels: { "a/b": true } } };
    const problems = problemsOf(
      (stack) =>
        new KubernetesManifest(stack, "m", { cluster: newCluster(stack), manifest, forceConflicts: true }),
    );
    expect(problems.map((problem) => problem.split(" ")[1])).toEqual([
      "manifest.apiVersion",
      "manifest.metadata.name",
      "manifest.metadata.namespace",
      'manifest.metadata.labels["a/b"]',
      "forceConflicts",
    ]);
  });
});

describe("the order of releases", () => {
  it("waits for access, add-ons, and for compute and a webhook that are added later", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    new HelmChart(stack, "app", { cluster, ...PLAIN_CHART });
    new AwsLoadBalancerController(stack, "balancer", { cluster });
    cluster.addFargateProfile("late", { selectors: [{ namespace: "jobs" }] });
    const types = [
      "aws_eks_access_policy_association",
      "aws_eks_addon",
      "aws_eks_node_group",
      "aws_eks_fargate_profile",
    ];
    expect(synthJson(stack).resource.helm_release.app.depends_on).toEqual(
      expect.arrayContaining([...types.map(ofType), "helm_release.balancer"]),
    );
  });

  it("lets the webhook's own dependency go first", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    const certificates = new HelmChart(stack, "certificates", { cluster, ...PLAIN_CHART });
    new AwsLoadBalancerController(stack, "balancer", { cluster, dependsOn: [certificates] });
    const releases = synthJson(stack).resource.helm_release;
    expect(releases.balancer.depends_on).toContain("helm_release.certificates");
    expect(releases.certificates.depends_on).not.toContain("helm_release.balancer");
  });

  it.each([
    ["Fargate for the webhook", ["scaler", "kube-system"], true],
    ["only nodes made on demand", ["scaler"], false],
  ])("orders a node scaler and the webhook with %s", (_name, namespaces, webhookIsFirst) => {
    const stack = newStack();
    const cluster = newCluster(stack, { eksManagedNodeGroups: {}, ...fargate(...namespaces) });
    new AwsLoadBalancerController(stack, "balancer", { cluster });
    new HelmChart(stack, "app", { cluster, ...PLAIN_CHART });
    const scaler = new HelmChart(stack, "scaler", { cluster, ...ECR_PUBLIC, namespace: "scaler" });
    new KubernetesManifest(stack, "pool", {
      cluster,
      manifest: { apiVersion: "karpenter.sh/v1", kind: "NodePool", metadata: { name: "default" } },
      dependsOn: [scaler],
    });
    const releases = synthJson(stack).resource.helm_release;
    expect(releases.scaler.depends_on.includes("helm_release.balancer")).toBe(webhookIsFirst);
    expect(releases.balancer.depends_on.includes("kubectl_manifest.pool")).toBe(!webhookIsFirst);
    expect(releases.app.depends_on).toEqual(
      expect.arrayContaining(["helm_release.balancer", "kubectl_manifest.pool"]),
    );
  });

  it("puts a CNI before the nodes", () => {
    const stack = newStack();
    new HelmChart(stack, "cni", { cluster: newCluster(stack), ...PLAIN_CHART, beforeCompute: true });
    const { helm_release, aws_eks_node_group } = synthJson(stack).resource;
    expect(Object.values<any>(aws_eks_node_group)[0].depends_on).toContain("helm_release.cni");
    expect(helm_release.cni.wait).toBe(false);
    expect(helm_release.cni.depends_on).not.toContainEqual(ofType("aws_eks_node_group"));
  });
});

describe("WorkloadIdentity", () => {
  const account = { namespace: "apps", serviceAccount: "web" };

  it("uses Pod Identity on nodes", () => {
    const stack = newStack();
    const iamRole = { policyStatements: [{ actions: ["s3:GetObject"], resources: ["*"] }] };
    new WorkloadIdentity(stack, "web", { cluster: newCluster(stack), ...account, iamRole });
    const { resource, provider } = synthJson(stack);
    expect(resource.aws_eks_pod_identity_association.web).toMatchObject({
      namespace: "apps",
      service_account: "web",
    });
    expect(resource.aws_iam_role.web.assume_role_policy).toContain("pods.eks.amazonaws.com");
    expect(resource.aws_iam_role_policy.web.policy).toContain("s3:GetObject");
    expect(provider.kubectl).toBeUndefined();
  });

  it("uses IRSA on Fargate, and annotates the service account", () => {
    const stack = newStack();
    new WorkloadIdentity(stack, "web", {
      cluster: newCluster(stack, fargate("app*")),
      ...account,
      createServiceAccount: true,
    });
    const json = synthJson(stack);
    const [trust] = documentOf(json, json.resource.aws_iam_role.web.assume_role_policy).Statement;
    expect(Object.values(trust.Condition.StringEquals)).toEqual([
      "sts.amazonaws.com",
      "system:serviceaccount:apps:web",
    ]);
    expect(documentOf(json, json.resource.kubectl_manifest.web.yaml_body).metadata.annotations).toEqual({
      "eks.amazonaws.com/role-arn": "${aws_iam_role.web.arn}",
    });
    expect(json.resource.aws_eks_pod_identity_association).toBeUndefined();
  });

  it("follows a later profile that selects its namespace, unless its annotations have been read", () => {
    const problems = problemsOf((stack) => {
      const cluster = newCluster(stack);
      expect(new WorkloadIdentity(stack, "web", { cluster, ...account }).serviceAccountAnnotations).toEqual(
        {},
      );
      const unread = new WorkloadIdentity(stack, "unread", { cluster, ...account, serviceAccount: "other" });
      cluster.addFargateProfile("late", { selectors: [{ namespace: "apps" }] });
      expect(unread.identity).toBe("irsa");
    });
    expect(problems).toEqual([
      expect.stringMatching(/^test\/web: identity .*Fargate has no Pod Identity. Set it to "irsa"/),
    ]);
  });

  it("refuses IRSA without an OIDC provider, and a second role for one account", () => {
    const problems = problemsOf((stack) => {
      const cluster = newCluster(stack, { enableIrsa: false });
      new WorkloadIdentity(stack, "irsa", { cluster, ...account, identity: "irsa" });
      for (const id of ["a", "b"]) new WorkloadIdentity(stack, id, { cluster, ...account });
    });
    expect(problems).toEqual([
      expect.stringContaining("test/irsa: identity"),
      expect.stringContaining("test/b: serviceAccount"),
    ]);
  });

  it.each([
    ["no-pod-identity-agent", { addons: { "vpc-cni": {} } }],
    [
      "pod-identity-on-fargate",
      { fargateProfiles: { a: { selectors: [{ namespace: "apps", labels: { a: "b" } }] } } },
    ],
  ])("warns: %s", (id, props) => {
    const warnings = warningsOf(
      (stack) =>
        new WorkloadIdentity(stack, "web", {
          cluster: newCluster(stack, props),
          ...account,
          identity: "pod-identity",
        }),
    );
    expect(warnings).toContainEqual(expect.stringContaining(id));
  });
});

describe("AwsAuth", () => {
  it("comes after the nodes and before CoreDNS and charts, with a row for nodes that have no entry", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    new AwsAuth(stack, "auth", { cluster, roles: [{ arn: ROLE, username: "admin" }] });
    new HelmChart(stack, "app", { cluster, ...PLAIN_CHART });
    cluster.addSelfManagedNodeGroup("entry", {});
    cluster.addSelfManagedNodeGroup("row", { createAccessEntry: false });
    const { resource, data, locals } = synthJson(stack);
    expect(locals.auth__rows.mapRoles).toEqual([
      expect.objectContaining({
        rolearn: expect.stringContaining("__row"),
        groups: ["system:bootstrappers", "system:nodes"],
      }),
      { rolearn: "arn:aws:iam::111122223333:role/admin", username: "admin" },
    ]);
    expect(data.kubernetes_config_map_v1.auth.depends_on).toEqual(
      expect.arrayContaining(["aws_eks_cluster", "aws_eks_node_group", "aws_autoscaling_group"].map(ofType)),
    );
    const waiting = Object.values<any>(resource.aws_eks_addon).filter((addon) =>
      addon.depends_on?.includes("kubectl_manifest.auth"),
    );
    expect(waiting.map((addon) => addon.addon_name)).toEqual(["coredns", "kube-proxy"]);
    expect(resource.helm_release.app.depends_on).toContain("kubectl_manifest.auth");
  });

  it("reports each mistake", () => {
    const problems = problemsOf((stack) => {
      const cluster = newCluster(stack, { authenticationMode: "API" });
      const row = { arn: ROLE, username: "a" };
      new AwsAuth(stack, "a", { cluster, roles: [row, row], users: [row], accounts: ["123"] });
      new AwsAuth(stack, "b", { cluster });
    });
    const props = problems.map((problem) => problem.split(" ").slice(0, 2).join(" "));
    expect(props).toEqual([
      "test/a: cluster",
      "test/a: roles[1].arn",
      "test/a: users[0].arn",
      "test/a: accounts[0]",
      "test/b: cluster",
      "test/b: cluster",
    ]);
  });
});
