import { Rke2AgentPool, Rke2Cluster } from "cdktf-aws-clusters";
import type { TerraformStack } from "cdktf";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import type { Sandbox } from "../sandbox/index.js";
import { newStack, problemsOf } from "../support/synth.js";
import { NODES } from "./programs.js";
import { fileOf, partsOf } from "./world/user-data.js";

const pieces = fc.constantFrom(
  ..."$ % { } ${ %{ $${ \\ \" ' ` \n \r \t # : - é e\u0301 🚀 \u0085 \u2028 \x7f a".split(" "),
  " ",
);
const texts = fc.array(pieces, { minLength: 1, maxLength: 25, size: "max" }).map((parts) => parts.join(""));

const clusterProps = fc.record(
  {
    clusterName: fc.stringMatching(/^[a-zA-Z][a-z0-9-]{0,61}[a-z]$/, { size: "max" }),
    uniqueSuffix: fc.boolean(),
    servers: fc.constantFrom(1, 3, 5, 7, 4),
    spot: fc.boolean(),
    enableCcm: fc.boolean(),
    ccmExternal: fc.boolean(),
    enableAutoscaler: fc.boolean(),
    createAcl: fc.boolean(),
    separateAgentToken: fc.boolean(),
    associatePublicIpAddress: fc.boolean(),
    statestoreAttachDenyInsecureTransportPolicy: fc.boolean(),
    controlplaneInternal: fc.boolean(),
    controlplaneAllowedCidrs: fc.subarray(["10.0.0.0/8", "203.0.113.7/32"]),
    controlplaneAccessLogsBucket: fc.constantFrom("disabled", "logs"),
    snapshotBucket: fc.constantFrom(false, { existing: "snapshots" }, { name: "own-snapshots" }),
    blockDeviceMappings: fc.record(
      { type: fc.constantFrom("gp3", "io2", "gp2"), iops: fc.constant(3000) },
      { requiredKeys: [] },
    ),
    iamRole: fc.record({ useNamePrefix: fc.boolean(), path: fc.constant("/k8s/") }, { requiredKeys: [] }),
    registries: texts.map((password) => ({ configs: { "r.example.com": { auth: { password } } } })),
    preUserdata: texts,
    tags: fc.dictionary(fc.constantFrom("env", "Role", "ClusterType"), fc.constantFrom("a", null)),
  },
  { requiredKeys: ["clusterName"] },
);

const CLUSTER_DATA = {
  name: "prod",
  baseName: "prod",
  serverUrl: "lb.example.com",
  clusterSg: "sg-1",
  bucket: "prod-rke2",
  region: "eu-west-1",
  tokenKey: "agent-token",
  enableCcm: false,
  ccmExternal: false,
  install: {},
};

export function describeGenerated(sandbox: () => Sandbox): void {
  test("generated clusters are refused by a prop's name or plan, and generated text arrives byte for byte", async () => {
    const stack = newStack();
    let accepted = 0;
    for (const [index, props] of fc.sample(clusterProps, { seed: 8, numRuns: 14 }).entries()) {
      const build = (scope: TerraformStack) =>
        new Rke2Cluster(scope, `c${index}`, { ...NODES, ...props } as any);
      const problems = problemsOf(build);
      for (const problem of problems) expect(Object.keys(props)).toContain(/: (\w+)/.exec(problem)![1]);
      if (problems.length === 0 && ++accepted) build(stack);
    }
    expect(accepted).toBeGreaterThan(3);

    const samples = fc.sample(texts, { seed: 8, numRuns: 15 });
    for (const [index, text] of samples.entries()) {
      new Rke2AgentPool(stack, `p${index}`, {
        ...NODES,
        name: `p${index}`,
        clusterData: CLUSTER_DATA,
        preUserdata: text,
        rke2Config: { "node-label": [text], "kubelet-arg": { [text]: text } },
        extraCloudConfigConfig: { final_message: text },
      });
    }

    const plan = await sandbox().workspace(stack).plan();
    for (const [index, text] of samples.entries()) {
      const template = plan.resource_changes.find(
        ({ address }) => address === `aws_launch_template.p${index}__nodepool`,
      );
      const userData = template!.change.after.user_data;
      expect(fileOf(userData, "/etc/rke2-bootstrap/preUserdata")).toBe(text);
      expect(parse(fileOf(userData, "/etc/rancher/rke2/config.yaml")!)).toEqual({
        "node-label": [text],
        "kubelet-arg": { [text]: text },
      });
      expect(parse(partsOf(userData)[0].body)).toEqual({ final_message: text });
    }
  }, 600_000);
}
