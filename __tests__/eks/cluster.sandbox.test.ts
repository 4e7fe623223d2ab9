import { DataResource, TerraformOutput, Token, type TerraformStack } from "cdktf";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { EksCapability, EksCluster, HybridNodeRole, Vpc } from "../../src/index.js";
import { tf } from "../../src/terraform/expressions/expression.js";
import { VPCS } from "../network/vpc-examples.js";
import { startSandbox, type Sandbox } from "../sandbox/index.js";
import { newStack, variable } from "../support/synth.js";
import { CAPABILITIES, cluster, CLUSTERS, HYBRID_ROLES } from "./cluster-examples.js";

let sandbox: Sandbox;
beforeAll(async () => void (sandbox = await startSandbox()));
afterAll(() => sandbox.stop());

/** Every example in one stack, with every output. `change` is applied to all props. */
function everything(stack: TerraformStack, change: (props: any) => any): void {
  const built: Record<string, object> = {};
  for (const [id, props] of Object.entries(VPCS))
    built[`vpc-${id}`] = new Vpc(stack, `vpc-${id}`, change(props));
  for (const [id, props] of Object.entries(CLUSTERS)) built[id] = new EksCluster(stack, id, change(props));
  for (const [id, props] of Object.entries(HYBRID_ROLES))
    built[id] = new HybridNodeRole(stack, id, change(props));
  for (const [id, props] of Object.entries(CAPABILITIES))
    built[id] = new EksCapability(stack, id, { ...change(props), cluster: built.auto });
  for (const [id, construct] of Object.entries(built)) {
    const value = Object.values(construct).filter(
      (field) => typeof field === "string" || Array.isArray(field),
    );
    new TerraformOutput(stack, `${id}-outputs`, { value });
  }
}

describe("configurations that use every prop", () => {
  it("plan from an empty state", async () => {
    const stack = newStack();
    everything(stack, (props) => props);
    const { resource_changes } = await sandbox.workspace(stack).plan();
    const planned = (address: string) =>
      resource_changes.find((change) => change.address === address)?.change.after;
    expect(resource_changes.filter(({ type }) => type === "aws_eks_cluster")).toHaveLength(4);
    expect(planned("aws_iam_role_policy.full__cluster").policy).toContain("b/${aws:username}");
    expect(planned("aws_vpc_endpoint.vpc-full__sts").service_name).toBe("com.amazonaws.eu-west-1.sts");
    expect(planned("aws_subnet.vpc-full__public__1").availability_zone_id).toBe("euw1-az3");
    expect(planned("aws_kms_key.full").region).toBe("us-west-2");
  });

  it("plan with every id, ARN, block and name unknown, and every list of them too", async () => {
    const stack = newStack();
    const pending = new DataResource(stack, "pending");
    const unknown = (value: unknown) => tf`${pending.id} == "" ? ${value} : ${value}`;
    const isId = (value: unknown) =>
      typeof value === "string" && /^(arn:|vpce?-\d|subnet-|sg-|pl-|eipalloc-|[\d.]+\/\d+$)/.test(value);
    const hide = (value: any, key = ""): any => {
      if (isId(value)) return unknown(value).asString;
      if (Array.isArray(value))
        return value.every(isId) && !/Subnets$|^secondary/.test(key)
          ? Token.asList(unknown(value))
          : value.map((item) => hide(item));
      return typeof value === "object"
        ? Object.fromEntries(Object.entries(value).map(([name, item]) => [name, hide(item, name)]))
        : value;
    };
    everything(stack, (props) => ({
      ...hide(props),
      ...(props.name && { name: unknown(props.name).asString }),
    }));
    const { resource_changes } = await sandbox.workspace(stack).plan();
    const full = resource_changes.find(({ address }) => address === "aws_eks_cluster.full")!;
    expect(full.change.after_unknown).toMatchObject({ name: true, vpc_config: [{ subnet_ids: true }] });
  });
});

describe("a name that is a token", () => {
  it("is held to the role's limit at plan, by the prop's name", async () => {
    const stack = newStack();
    cluster(stack, { name: variable(stack, "name", "n".repeat(30)).stringValue });
    expect(await sandbox.workspace(stack).planError()).toContain(
      "[test/eks] name makes the IAM role's name prefix longer than its limit of 38 characters. Shorten it to 29 characters",
    );
  });
});
