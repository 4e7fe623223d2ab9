// What only Terraform can judge: props that are tokens, and the GitOps output.
import { rootCertificates } from "node:tls";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Karpenter } from "../../src/index.js";
import { type Sandbox, startSandbox, type Workspace } from "../sandbox/index.js";
import { newStack, variable } from "../support/synth.js";
import { arn, importedCluster, newKarpenter } from "./support.js";

const NAME = "c".repeat(100);

let sandbox: Sandbox;
let terraform: Workspace;

beforeAll(async () => {
  sandbox = await startSandbox();
  const stack = newStack({ region: "cn-northwest-1" });
  const text = (name: string, value: string) => variable(stack, name, value).stringValue;
  const cluster = importedCluster(stack, {
    name: text("name", NAME),
    kubernetesVersion: text("kubernetes", "1.35"),
    clusterEndpoint: sandbox.clusterEndpoint,
    clusterCertificateAuthorityData: btoa(rootCertificates[0]!),
    subnetIds: variable(stack, "subnets", ["subnet-1", "subnet-2"]).listValue,
  });
  const existing = {
    version: "1.9.2",
    nodeIamRole: { existing: text("role", arn("role/team/nodes").replace(":aws:", ":aws-cn:")) },
    queue: { existing: text("queue", "arn:aws-cn:sqs:cn-northwest-1:111122223333:events") },
  };
  newKarpenter(stack, { cluster, ...existing }).addNodePool("a", "elsewhere", {
    template: { spec: { requirements: [], expireAfter: text("lifetime", "720h") } },
    disruption: {
      consolidateAfter: "0s",
      budgets: [{ schedule: text("schedule", "0 9 * * mon-fri"), duration: "8h" }],
    },
    limits: { memory: text("memory", "1Ti") },
  });
  new Karpenter(stack, "argo", { cluster, ...existing, namespace: "argo", gitOps: true }).addNodeClass("a", {
    amiSelectorTerms: [{ alias: "al2023@latest" }],
    tags: { "a/b.c": 'say "${hello}"' },
  });
  terraform = sandbox.workspace(stack);
});
afterAll(() => sandbox.stop());

it("plans policies that fit, in the provider's partition, and a whole GitOps output", async () => {
  const plan = await terraform.plan();
  const policies = plan.resource_changes
    .filter(({ type }) => type === "aws_iam_policy")
    .map(({ change }) => change.after.policy);
  expect(policies).toHaveLength(6);
  expect(Math.max(...policies.map((policy) => policy.length))).toBeLessThanOrEqual(6144);
  expect(new Set(policies.join().match(/arn:[\w-]+/g))).toEqual(new Set(["arn:aws-cn"]));
  expect(policies.join()).toContain(`"aws:ResourceTag/kubernetes.io/cluster/${NAME}":"owned"`);

  const { charts, manifests } = plan.output_changes.argo__gitops.after;
  expect(charts[1].values.settings).toMatchObject({ clusterName: NAME, interruptionQueue: "events" });
  expect(manifests[0].spec).toMatchObject({
    role: "nodes",
    subnetSelectorTerms: [{ id: "subnet-1" }, { id: "subnet-2" }],
    tags: { "a/b.c": 'say "${hello}"' },
  });
});

it("refuses at plan a Kubernetes that the version does not support", async () => {
  expect(await terraform.planError({ variables: { kubernetes: "1.36" } })).toContain(
    "supports Kubernetes only up to 1.35",
  );
});

it("refuses at plan the fields of a pool that the API server would refuse", async () => {
  const message = await terraform.planError({
    variables: { lifetime: "30d", schedule: "daily", memory: "1TB" },
  });
  for (const field of ["expireAfter", "budgets[0].schedule", "limits.memory"])
    expect(message).toContain(`${field} is not valid`);
});
