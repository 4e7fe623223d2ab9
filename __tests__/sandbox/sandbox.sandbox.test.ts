import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { asCaller, evaluate, type Sandbox, startSandbox, workspace } from "./index.js";
import { listen } from "../../src/sandbox/server/http.js";
import { accessKeyOf } from "../../src/sandbox/environment.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
});
afterAll(() => sandbox.stop());

/** One call to a JSON service, since the AWS CLI takes a second to start. */
async function aws(
  service: string,
  path: string,
  { method = "POST", body = {}, region = "eu-west-1", target = "", account = "123456789012" } = {},
) {
  const authorization = `AWS4-HMAC-SHA256 Credential=${accessKeyOf({ account })}/20260101/${region}/${service}/aws4_request, Signature=0`;
  const reply = await fetch(`${sandbox.url}${path}`, {
    method,
    headers: { authorization, ...(target && { "x-amz-target": target }) },
    body: method === "POST" ? JSON.stringify(body) : undefined,
  });
  return (await reply.json()) as any;
}

async function password(): Promise<string> {
  const reply = await aws("ecr-public", "/", { region: "us-east-1", target: "Ecr.GetAuthorizationToken" });
  return atob(reply.authorizationData.authorizationToken).replace("AWS:", "");
}

const helm = (...args: string[]) => sandbox.run("helm", args, { allowFailure: true });

describe("the proxy", () => {
  it("refuses a host that it does not play, by HTTP and by HTTPS", async () => {
    let reached = 0;
    const other = createServer().on("connection", (socket) => (reached++, socket.destroy()));
    const host = `127.0.0.1:${await listen(other)}`;
    for (const scheme of ["http", "https"]) {
      const args = [
        "--silent",
        "--show-error",
        "--fail",
        "--noproxy",
        "",
        "--proxy",
        sandbox.url,
        `${scheme}://${host}/`,
      ];
      expect((await sandbox.run("curl", args, { allowFailure: true })).stderr).toContain("403");
    }
    other.close();
    expect(reached).toBe(0);
    expect(await sandbox.refusedHosts()).toEqual([host]);
  });

  it("comes with metadata lookups off, and none of the user's credentials", async () => {
    process.env.AWS_PROFILE = "production";
    const { env } = await startSandbox().then(async (second) => (await second.stop(), second));
    delete process.env.AWS_PROFILE;
    expect(env).toMatchObject({ AWS_EC2_METADATA_DISABLED: "true", AWS_ACCESS_KEY_ID: "test" });
    expect(env.AWS_PROFILE).toBeUndefined();
    expect(env.HOME).not.toBe(process.env.HOME);
    expect(env.AWS_ENDPOINT_URL).not.toBe(sandbox.url);
  });
});

describe("charts", () => {
  const chart = ["oci://public.ecr.aws/karpenter/karpenter", "--version", "1.14.1"];
  const login = (secret: string) => ["--username", "AWS", "--password", secret];

  it("refuse an expired password, and serve a new one or none", async () => {
    const old = await password();
    expect((await helm("show", "chart", ...chart, ...login(old))).code).toBe(0);
    await sandbox.rotateToken();
    expect((await helm("show", "chart", ...chart, ...login(old))).stderr).toMatch(/403/);
    expect((await helm("show", "chart", ...chart, ...login(await password()))).code).toBe(0);
    expect((await helm("show", "chart", ...chart)).stdout).toContain("version: 1.14.1");
    expect((await sandbox.charts.pulls()).at(-1)).toEqual({
      chart: "public.ecr.aws/karpenter/karpenter:1.14.1",
      withPassword: false,
    });
  });

  it("can be pushed to private ECR, which serves nobody without a password", async () => {
    const registry = "oci://123456789012.dkr.ecr.eu-west-1.amazonaws.com/mirror";
    const folder = join(sandbox.directory, "mine");
    mkdirSync(folder);
    writeFileSync(
      join(folder, "Chart.yaml"),
      "{apiVersion: v2, name: mine, version: 2.0.0, description: pushed}",
    );
    const credentials = login(await password());
    await sandbox.run("helm", ["package", folder]);
    await sandbox.run("helm", ["push", "mine-2.0.0.tgz", registry, ...credentials]);
    expect((await helm("show", "chart", `${registry}/mine`, ...credentials)).stdout).toContain(
      "description: pushed",
    );
    expect((await helm("show", "chart", `${registry}/mine`)).stderr).toMatch(/401/);
  });

  it("are installed from a classic repository, with their values", async () => {
    const repository = "https://charts.example.test/stable";
    await sandbox.charts.publish({ repository, name: "web", version: "v3.1.0" });
    const install = ["install", "site", "web", "--repo", repository, "--version", "v3.1.0", "--set", "a.b=c"];
    await sandbox.run("helm", [...install, "--kubeconfig", sandbox.kubeconfig]);
    expect(await sandbox.releaseValues("default", "site")).toEqual({ a: { b: "c" } });
  });
});

describe("EKS", () => {
  const create = (name: string, options = {}) =>
    aws("eks", "/clusters", {
      ...options,
      body: { name, version: "1.33", resourcesVpcConfig: { subnetIds: ["subnet-1"] } },
    });

  it("keeps clusters apart by region and account, and lists what is left", async () => {
    const elsewhere = { region: "cn-north-1", account: "111111111111" };
    expect((await create("far", elsewhere)).cluster.arn).toBe(
      "arn:aws-cn:eks:cn-north-1:111111111111:cluster/far",
    );
    expect(await aws("eks", "/clusters", { method: "GET", region: "cn-north-1" })).toEqual({ clusters: [] });
    expect(await sandbox.leftovers()).toContain("arn:aws-cn:eks:cn-north-1:111111111111:cluster/far");
    await aws("eks", "/clusters/far", { ...elsewhere, method: "DELETE" });
    expect(await sandbox.leftovers()).toEqual([]);
  });

  it("refuses what AWS refuses", async () => {
    await create("strict");
    const refusal = async (path: string, options: object) =>
      (await aws("eks", `/clusters/strict${path}`, options)).message;
    const scalingConfig = { minSize: 1, desiredSize: 1, maxSize: 5 };
    expect(await refusal("/node-groups", { body: { nodegroupName: "a", scalingConfig } })).toBeUndefined();
    expect(
      await refusal("/node-groups/a/update-config", { body: { scalingConfig: { minSize: 2 } } }),
    ).toMatch(/Minimum capacity 2/);
    expect(await refusal("/updates", { body: { version: "1.35" } })).toMatch(/from 1.33 to 1.35/);
    expect(await refusal("", { method: "DELETE" })).toMatch(/node-groups attached/);
  });

  it("gives the AWS CLI's token the access that its role's entry gives, and no more", async () => {
    const { stdout } = await sandbox.run("aws", ["eks", "get-token", "--cluster-name", "strict"], {
      env: asCaller({ role: "ci" }),
    });
    const asCi = (...args: string[]) => sandbox.kubectl(...args, "--token", JSON.parse(stdout).status.token);
    await expect(asCi("get", "pods")).rejects.toThrow(/Unauthorized|provide credentials/);

    const principalArn = "arn:aws:iam::123456789012:role/ci";
    const post = (path: string, body: object) => aws("eks", `/clusters/strict/${path}`, { body });
    await post("update-config", { accessConfig: { authenticationMode: "API_AND_CONFIG_MAP" } });
    await post("access-entries", { principalArn });
    await expect(asCi("get", "pods")).rejects.toThrow("Forbidden");

    await post(`access-entries/${encodeURIComponent(principalArn)}/access-policies`, {
      policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy",
      accessScope: { type: "namespace", namespaces: ["kube-*"] },
    });
    expect(await asCi("get", "pods", "--namespace=kube-system")).toContain("coredns");
    await expect(asCi("get", "secrets", "--namespace=kube-system")).rejects.toThrow("Forbidden");
    await expect(asCi("get", "pods")).rejects.toThrow("Forbidden");
  });
});

describe("a workspace", () => {
  const input = (name: string) => ({ resource: { terraform_data: { [name]: { input: name } } } });

  it("sees the caller and the partition", async () => {
    const outputs = await sandbox
      .workspace({
        provider: { aws: { region: "us-gov-west-1" } },
        data: {
          aws_caller_identity: { me: {} },
          aws_iam_session_context: { me: { arn: "${data.aws_caller_identity.me.arn}" } },
        },
        output: { role: { value: "${data.aws_iam_session_context.me.issuer_arn}" } },
      })
      .apply({ env: asCaller({ account: "222222222222", role: "planner" }) });
    expect(outputs.role).toBe("arn:aws-us-gov:iam::222222222222:role/planner");
  });

  it.each(["terraform", "tofu"] as const)("tells an empty plan from a change, with %s", async (engine) => {
    const terraform = workspace(input("a"), { engine });
    expect((await terraform.plan()).resource_changes).toMatchObject([
      { address: "terraform_data.a", change: { actions: ["create"] } },
    ]);
    await terraform.applySavedPlan();
    expect(await terraform.diff()).toBe("");
    await expect(terraform.planError()).rejects.toThrow("expected to fail");
    expect(await terraform.update(input("b")).diff()).toContain("terraform_data.a will be destroyed");
    await terraform.destroy();
    expect((await terraform.state()).resources).toEqual([]);
  });

  it("fails with Terraform's own words", async () => {
    const broken = workspace({ output: { a: { value: "${local.missing}" } } });
    await expect(broken.validate()).rejects.toThrow("undeclared local value");
    await expect(broken.diff()).rejects.toThrow("undeclared local value");
    expect(await broken.planError()).toContain('A local value with the name "missing" has not been declared');
  });

  it("follows dependencies through the graph", async () => {
    const chain = {
      a: {},
      b: { input: "${terraform_data.a.id}" },
      c: { depends_on: ["terraform_data.b"] },
      d: {},
    };
    const graph = await workspace({ resource: { terraform_data: chain } }).graph();
    expect(graph.dependenciesOf("terraform_data.c")).toEqual(["terraform_data.a", "terraform_data.b"]);
    expect(graph.dependenciesOf("terraform_data.d")).toEqual([]);
    expect(() => graph.dependenciesOf("terraform_data.e")).toThrow("has no terraform_data.e");
  });

  it("reads another's state, and writes none where the backend points", async () => {
    const path = join(sandbox.directory, "terraform.network.tfstate");
    writeFileSync(path, "the user's own");
    await evaluate({ terraform: { backend: { local: { path } } }, output: { id: { value: 7 } } });
    const outputs = await evaluate({
      data: { terraform_remote_state: { network: { backend: "local", config: { path } } } },
      output: { id: { value: "${data.terraform_remote_state.network.outputs.id}" } },
    });
    expect(outputs).toEqual({ id: 7 });
    expect(readFileSync(path, "utf8")).toBe("the user's own");
  });
});
