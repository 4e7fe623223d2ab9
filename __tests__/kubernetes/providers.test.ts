import { AwsProvider, type AwsProviderConfig } from "@cdktf/provider-aws/lib/provider/index.js";
import { NamespaceV1 } from "@cdktf/provider-kubernetes/lib/namespace-v1/index.js";
import { ServiceV1 } from "@cdktf/provider-kubernetes/lib/service-v1/index.js";
import { TerraformStack } from "cdktf";
import { describe, expect, it } from "vitest";
import {
  AwsLoadBalancerController,
  ClusterProviders,
  HelmChart,
  Kubeconfig,
  KubernetesManifest,
  type ClusterProvidersProps,
} from "../../src/index.js";
import { clusterState } from "../../src/eks/cluster/registry.js";
import {
  documentOf,
  newApp,
  newStack,
  problemsOf,
  synthJson,
  variable,
  warningsOf,
} from "../support/synth.js";
import { CONFIG_MAP, ECR_PUBLIC, newCluster, PLAIN_CHART, providerOf } from "./fixtures.js";

const ROLE = "arn:aws:iam::111122223333:role/deploy";

function stackWith(config: AwsProviderConfig): TerraformStack {
  const stack = new TerraformStack(newApp(), "test");
  new AwsProvider(stack, "aws", { region: "eu-west-1", ...config });
  return stack;
}

/** The login of the kubernetes provider, once the others are seen to have the same. */
function loginOf(props: Omit<ClusterProvidersProps, "cluster">, stack = newStack()): any {
  new ClusterProviders(stack, "providers", { cluster: newCluster(stack), ...props });
  const { provider } = synthJson(stack);
  const { alias, ...login } = provider.kubernetes[0];
  for (const helm of provider.helm) expect(helm.kubernetes).toEqual(login);
  expect(provider.kubectl).toEqual([{ alias, ...login, load_config_file: "config_path" in login }]);
  return login;
}

describe("the providers of a cluster", () => {
  it("are the same whichever construct comes first, and none is a default provider", () => {
    const parts = [
      (stack: TerraformStack, cluster: any) => new HelmChart(stack, "a", { cluster, ...ECR_PUBLIC }),
      (stack: TerraformStack, cluster: any) =>
        new KubernetesManifest(stack, "b", { cluster, manifest: CONFIG_MAP }),
      (stack: TerraformStack, cluster: any) =>
        new ClusterProviders(stack, "c", { cluster, login: { method: "token" } }),
    ];
    const [forwards, backwards] = [parts, parts.toReversed()].map((order) => {
      const stack = newStack();
      const cluster = newCluster(stack);
      for (const part of order) part(stack, cluster);
      return synthJson(stack);
    });
    expect(backwards).toEqual(forwards);
    expect(forwards.provider.helm.map(({ alias }: any) => alias)).toEqual([
      "eks",
      "eks__ecr-public",
      "eks__ecr",
    ]);
    expect(forwards.provider.aws).toHaveLength(1);
    expect(forwards.provider.kubectl[0].exec).toBeUndefined();
  });

  it("all outlive their last user while one construct is left, and ask for no token", () => {
    const stack = newStack();
    new HelmChart(stack, "plain", { cluster: newCluster(stack), ...PLAIN_CHART });
    const json = synthJson(stack);
    expect(providerOf(json, "helm.eks__ecr-public").registries).toBeUndefined();
    expect(providerOf(json, "kubectl.eks")).toBeDefined();
    expect(json.provider.kubernetes).toBeUndefined();
    expect(json.data.aws_ecrpublic_authorization_token).toBeUndefined();
  });

  it("are kept apart for two clusters, also of one id in two stacks", () => {
    const app = newApp();
    const [home, stack] = [newStack({ app, id: "home" }), newStack({ app })];
    new HelmChart(stack, "far", { cluster: newCluster(home), ...PLAIN_CHART });
    new HelmChart(stack, "near", { cluster: newCluster(stack, { name: "other" }), ...PLAIN_CHART });
    const json = synthJson(stack);
    const hostOf = (release: string) =>
      providerOf(json, json.resource.helm_release[release].provider).kubernetes.host;
    expect(hostOf("far")).toContain("terraform_remote_state");
    expect(hostOf("near")).toContain("aws_eks_cluster.eks.endpoint");
    expect(stack.dependencies).toEqual([home]);
  });

  it("are declared once", () => {
    const problems = problemsOf((stack) => {
      const cluster = newCluster(stack);
      for (const id of ["one", "two"]) new ClusterProviders(stack, id, { cluster });
    });
    expect(problems).toEqual([expect.stringMatching(/^test\/two: cluster .* from test\/one/)]);
  });

  it("serve a user's own resource, in a chart's order", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    const providers = new ClusterProviders(stack, "providers", { cluster });
    const namespace = providers.attach(new NamespaceV1(stack, "app", { metadata: { name: "app" } })).metadata
      .name;
    providers.attach(new ServiceV1(stack, "web", { metadata: { name: "web", namespace }, spec: {} }));
    new AwsLoadBalancerController(stack, "balancer", { cluster, namespace });
    const { resource } = synthJson(stack);
    const { app } = resource.kubernetes_namespace_v1;
    expect(resource.kubernetes_service_v1.web.depends_on).toContain("helm_release.balancer");
    expect(app.depends_on).not.toContain("helm_release.balancer");
    expect(app.provider).toBe("kubernetes.eks");
    expect(app.depends_on).toContainEqual(expect.stringMatching(/^aws_eks_node_group\./));
  });
});

describe("the login", () => {
  it("runs the AWS CLI with the provider's region, profile, role and files", () => {
    const stack = stackWith({
      profile: "prod",
      assumeRole: [{ roleArn: ROLE }],
      sharedConfigFiles: ["/etc/aws"],
    });
    const { exec, token } = loginOf({}, stack);
    expect(exec.args.slice(4).join(" ")).toBe(
      `--region eu-west-1 --role-arn ${ROLE} --profile prod --output json`,
    );
    expect([exec.command, exec.env, token]).toEqual(["aws", { AWS_CONFIG_FILE: "/etc/aws" }, undefined]);
  });

  it("runs aws-iam-authenticator with its own role and profile", () => {
    const login = {
      method: "exec",
      command: "aws-iam-authenticator",
      roleArn: ROLE,
      profile: "ops",
    } as const;
    const { exec } = loginOf({ login }, stackWith({ profile: "prod" }));
    expect(exec.args).toEqual(["token", "-i", expect.stringContaining("aws_eks_cluster"), "--role", ROLE]);
    expect(exec.env).toEqual({ AWS_PROFILE: "ops", AWS_REGION: "eu-west-1" });
  });

  it("names a local cluster on Outposts by its id", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    clusterState(cluster).outpost = true;
    new Kubeconfig(stack, "k", { cluster });
    const { args } = synthJson(stack).locals.k.users[0].user.exec;
    expect(args.slice(2, 4)).toEqual(["--cluster-id", "${aws_eks_cluster.eks.cluster_id}"]);
  });

  it("takes a token, or a file, through a proxy", () => {
    const endpoint = { proxyUrl: "socks5://localhost:1080", tlsServerName: "api.internal" };
    expect(loginOf({ login: { method: "token", token: "a${b}" } }).token).toBe("a$${b}");
    expect(loginOf({ login: { method: "kubeconfig", path: "/k", context: "c" }, ...endpoint })).toEqual({
      config_path: "/k",
      config_context: "c",
      proxy_url: endpoint.proxyUrl,
      tls_server_name: endpoint.tlsServerName,
    });
  });

  it.each<[AwsProviderConfig, string]>([
    [{ accessKey: "a", secretKey: "b" }, "access key"],
    [{ assumeRole: [{ roleArn: ROLE }, { roleArn: ROLE }] }, "chain of roles"],
    [{ assumeRole: [{ roleArn: ROLE, externalId: "x" }] }, "external id"],
  ])("warns of credentials that a command cannot take over: %j", (config, words) => {
    const warnings = warningsOf(
      (stack) => new ClusterProviders(stack, "p", { cluster: newCluster(stack) }),
      stackWith(config),
    );
    expect(warnings).toContainEqual(expect.stringMatching(new RegExp(`${words}.*exec-credentials`)));
  });

  it.each([
    [{ login: { method: "token", profile: "x" } }, "login.profile"],
    [{ login: { method: "kubeconfig" } }, "login.path is required"],
    [{ login: { method: "exec", roleArn: "deploy" } }, "login.roleArn"],
    [{ proxyUrl: "localhost:1080" }, "proxyUrl"],
  ])("refuses %j", (props: any, words) => {
    const problems = problemsOf(
      (stack) => new ClusterProviders(stack, "p", { cluster: newCluster(stack), ...props }),
    );
    expect(problems).toEqual([expect.stringContaining(`test/p: ${words}`)]);
  });
});

describe("the ECR Public token", () => {
  function chartIn(stack: TerraformStack, props = {}): { json: any; release: any; registries: any } {
    new HelmChart(stack, "demo", { cluster: newCluster(stack), ...ECR_PUBLIC, ...props });
    const json = synthJson(stack);
    const release = json.resource.helm_release.demo;
    return { json, release, registries: providerOf(json, release.provider).registries };
  }

  it("goes only to the aliased provider", () => {
    const { json, release, registries } = chartIn(newStack());
    expect(Object.values(json.data.aws_ecrpublic_authorization_token)).toEqual([{ region: "us-east-1" }]);
    expect(registries).toEqual([
      {
        url: "oci://public.ecr.aws",
        username: expect.stringContaining("user_name"),
        password: expect.stringContaining("password"),
      },
    ]);
    expect(release).toMatchObject({
      provider: "helm.eks__ecr-public",
      lifecycle: { ignore_changes: ["repository_password"] },
    });
    expect(Object.keys(release).filter((key) => key.startsWith("repository_"))).toEqual([]);
  });

  it.each(["us-gov-west-1", "cn-north-1", "us-iso-east-1", "eusc-de-east-1"])(
    "is not asked for in %s",
    (region) => {
      const { json, registries } = chartIn(newStack({ region }));
      expect([json.data.aws_ecrpublic_authorization_token, registries]).toEqual([undefined, undefined]);
    },
  );

  it("is asked for by the partition when the region is a token", () => {
    const stack = new TerraformStack(newApp(), "test");
    new AwsProvider(stack, "aws", { region: variable(stack, "region", "cn-north-1").stringValue });
    const [token] = Object.values<any>(chartIn(stack).json.data.aws_ecrpublic_authorization_token);
    expect(token.count).toMatch(/partition == "aws" \? 1 : 0/);
  });

  it("is left out of an anonymous pull", () => {
    const { json, release } = chartIn(newStack(), { repositoryLogin: "anonymous" });
    expect([release.provider, json.data.aws_ecrpublic_authorization_token]).toEqual(["helm.eks", undefined]);
  });

  it("gives way to private ECR's, in the registry's region", () => {
    const host = "111122223333.dkr.ecr.cn-northwest-1.amazonaws.com.cn";
    const { json, registries } = chartIn(newStack({ region: "cn-north-1" }), {
      repository: `oci://${host}/charts`,
    });
    expect(json.data.aws_ecr_authorization_token).toEqual({ demo: { region: "cn-northwest-1" } });
    expect(registries).toEqual([expect.objectContaining({ url: `oci://${host}` })]);
  });
});

describe("Kubeconfig", () => {
  it("is an output, and needs no provider", () => {
    const stack = newStack();
    const options = {
      contextName: "prod",
      proxyUrl: "http://proxy:3128",
      tlsServerName: "api",
      profile: "ops",
    };
    new Kubeconfig(stack, "kubeconfig", { cluster: newCluster(stack), ...options });
    const json = synthJson(stack);
    const config = documentOf(json, json.output.kubeconfig.value);
    expect(config["current-context"]).toBe("prod");
    expect(config.clusters[0].cluster).toMatchObject({
      "proxy-url": options.proxyUrl,
      "tls-server-name": "api",
    });
    expect(config.users[0].user.exec.args).toContain("ops");
    expect(Object.keys(json.provider).filter((name) => /helm|kube|local/.test(name))).toEqual([]);
  });

  it("leads the providers to its cluster even while its file is missing", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    const { path = "" } = new Kubeconfig(stack, "k", { cluster, file: "/k" });
    new ClusterProviders(stack, "providers", { cluster, login: { method: "kubeconfig", path } });
    const kubectl = providerOf(synthJson(stack), "kubectl.eks");
    expect(kubectl).toMatchObject({
      host: "${aws_eks_cluster.eks.endpoint}",
      config_path: expect.stringContaining("local_sensitive_file"),
    });
    expect(kubectl.exec).toBeUndefined();
  });

  it.each(["~/kubeconfig", "/home/user/.kube/config"])("refuses the file %s", (file) => {
    const problems = problemsOf((stack) => new Kubeconfig(stack, "k", { cluster: newCluster(stack), file }));
    expect(problems).toEqual([expect.stringContaining("test/k: file ")]);
  });
});
