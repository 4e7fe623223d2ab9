// One deployment serves the stacks' own checks and every run of the node scripts.
import { randomBytes } from "node:crypto";
import { Rke2Cluster, rke2NodePolicies } from "cdktf-aws-clusters";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Rke2CloudEnabledStack } from "../../stacks/rke2-cloud-enabled.js";
import { Rke2QuickstartStack } from "../../stacks/rke2-quickstart.js";
import { startSandbox, type Sandbox, type Workspace } from "../sandbox/index.js";
import { newApp, newStack, variable } from "../support/synth.js";
import { airGappedStacks, AWKWARD, SNAPSHOT } from "./air-gapped.js";
import { deployedIn, useWorlds, type Deployment } from "./deployment.js";
import { describeElection } from "./election-scenarios.js";
import { describeInstall } from "./install-scenarios.js";
import { describeNodes } from "./node-scenarios.js";
import { Account } from "./world/account.js";
import { snapshotWith } from "./world/snapshots.js";
import { startWarmCli } from "./world/warm-cli.js";
import { describeGenerated } from "./generated-scenarios.js";

const deployment = {} as Deployment;
const variables = { text: AWKWARD };
let sandbox: Sandbox;
let terraform: Record<"quickstart" | "cloudEnabled" | "servers" | "agents", Workspace>;

beforeAll(async () => {
  sandbox = await startSandbox();
  const airGapped = airGappedStacks(sandbox.url);
  terraform = {
    quickstart: sandbox.workspace(new Rke2QuickstartStack(newApp(), "quickstart")),
    cloudEnabled: sandbox.workspace(new Rke2CloudEnabledStack(newApp(), "cloud-enabled")),
    servers: sandbox.workspace(airGapped.servers),
    agents: sandbox.workspace(airGapped.agents),
  };
  const { quickstart, cloudEnabled, servers, agents } = terraform;
  await Promise.all([
    quickstart.apply(),
    cloudEnabled.apply(),
    servers.apply({ variables }).then(() => agents.apply()),
  ]);
  deployment.warmCli = await startWarmCli(sandbox);
  deployment.account = new Account(sandbox, "eu-west-1");
  deployment.quickstart = deployedIn(await quickstart.state());
  deployment.cloudEnabled = deployedIn(await cloudEnabled.state());
  deployment.airGapped = deployedIn(await servers.state(), await agents.state());
  const location =
    "<CreateBucketConfiguration><LocationConstraint>eu-west-1</LocationConstraint></CreateBucketConfiguration>";
  await deployment.account.put(SNAPSHOT.split("/")[0], location);
  await deployment.account.put(SNAPSHOT, snapshotWith("the-old-token", "the-old-agent-token"));
}, 900_000);

afterAll(async () => {
  deployment.warmCli?.stop();
  await sandbox?.stop();
});

describe("node scripts", { timeout: 600_000 }, () => {
  describeInstall(deployment);
  describeElection(deployment);
  describeNodes(deployment);
});

describeGenerated(() => sandbox);

describe("stacks", { timeout: 600_000 }, () => {
  const newWorld = useWorlds(deployment);

  test("the quickstart plans in GovCloud with existing instance profiles, and touches no IAM", async () => {
    const region = "us-gov-west-1";
    await sandbox.run("aws", [
      "iam",
      "create-instance-profile",
      "--region",
      region,
      "--instance-profile-name",
      "nodes",
    ]);
    const instanceProfiles = { server: "nodes", agent: "nodes" };
    const plan = await sandbox
      .workspace(new Rke2QuickstartStack(newApp(), "gov", { region, instanceProfiles }))
      .plan();
    const types = plan.resource_changes.map(({ type }) => type);
    expect(types.filter((type) => type === "aws_autoscaling_group")).toHaveLength(2);
    expect(types.filter((type) => type.startsWith("aws_iam"))).toEqual([]);
    expect(JSON.stringify(plan.planned_values)).not.toContain("arn:aws:");
    await sandbox.run("aws", [
      "iam",
      "delete-instance-profile",
      "--region",
      region,
      "--instance-profile-name",
      "nodes",
    ]);
  });

  test("rke2NodePolicies gives the permissions that the deployed roles have", async () => {
    const { cluster_name: clusterName } = await terraform.cloudEnabled.outputs();
    const policies = rke2NodePolicies({
      clusterName,
      uniqueSuffix: false,
      enableCcm: true,
      enableAutoscaler: true,
    });
    const sorted = (value: string | string[]): string[] => [value].flat().sort();
    const permissions = (statements: readonly any[]): object =>
      Object.fromEntries(statements.map((s) => [s.Sid, [sorted(s.Action), sorted(s.Resource), s.Condition]]));
    expect(permissions(policies.server.Statement)).toEqual(
      permissions(deployment.cloudEnabled.servers.statements),
    );
    expect(permissions(policies.agent.Statement)).toEqual(
      permissions(deployment.cloudEnabled.agents.statements),
    );
  });

  test("values that only Terraform knows are checked at plan", async () => {
    const stack = newStack();
    const nodes = { vpcId: "vpc-1", subnets: ["subnet-1"] };
    const cluster = (id: string, props: object) =>
      new Rke2Cluster(stack, id, { ...nodes, clusterName: id, ...props });
    cluster("large", {
      preUserdata: variable(stack, "script", randomBytes(9000).toString("hex")).stringValue,
    });
    cluster("even", { servers: variable(stack, "servers", 2).numberValue });
    cluster("long", { clusterName: variable(stack, "name", "fifteen-letters").stringValue });
    cluster("arm", { ami: "ami-12c6146b", instanceType: variable(stack, "type", "m7g.large").stringValue });
    const errors = await sandbox.workspace(stack).planError();
    expect(errors).toContain("preUserdata takes the compressed user data past EC2's limit of 16 KB");
    expect(errors).toContain("servers is not valid. Give 1, 3, 5 or 7");
    expect(errors).toContain("clusterName is a token of over 14 characters");
    expect(errors).toContain("ami is for another architecture than instanceType");
  });

  test("after the scripts and the autoscaler have run, plans are empty, and a destroy leaves only snapshots", async () => {
    const snapshots: string[] = [];
    for (const cluster of [deployment.quickstart, deployment.cloudEnabled]) {
      const world = await newWorld(cluster);
      expect(await (await world.launch()).boot()).toBe(true);
      expect(await world.account.keys(world.bucket)).toEqual([
        "agent-token",
        "applied",
        "election.json",
        "rke2.yaml",
        "scripts/lifecycle.sh",
        "scripts/recovery.sh",
        "token",
      ]);
      snapshots.push(`${world.snapshotBucket}/${world.snapshotFolder}/etcd-snapshot-1`);
      await world.account.put(snapshots.at(-1)!, "etcd data");
      await world.terminate(world.machines[0]);
    }
    const resize = [
      "--auto-scaling-group-name",
      deployment.cloudEnabled.agents.group,
      "--desired-capacity",
      "4",
    ];
    await sandbox.run("aws", ["autoscaling", "set-desired-capacity", ...resize]);

    const { quickstart, cloudEnabled, servers, agents } = terraform;
    const diffs = [quickstart.diff(), cloudEnabled.diff(), servers.diff({ variables }), agents.diff()];
    expect((await Promise.all(diffs)).join("")).toBe("");
    await Promise.all([
      quickstart.destroy(),
      cloudEnabled.destroy(),
      agents.destroy().then(() => servers.destroy({ variables })),
    ]);
    const leftovers = await sandbox.leftovers();
    expect(leftovers.filter((name) => !name.endsWith("-snapshots"))).toEqual([]);
    for (const snapshot of snapshots) expect(await deployment.account.get(snapshot)).toBe("etcd data");
  });
});
