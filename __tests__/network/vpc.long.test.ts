import { afterAll, beforeAll, expect, it } from "vitest";
import { Vpc, type VpcProps } from "../../src/index.js";
import { startSandbox, type Sandbox } from "../sandbox/index.js";
import { newStack } from "../support/synth.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
afterAll(() => sandbox.stop());

function stackWith(props: Partial<VpcProps>) {
  const stack = newStack();
  new Vpc(stack, "vpc", { name: "prod", azs: ["eu-west-1a", "eu-west-1b"], ...props });
  return stack;
}

// It ends with no destroy, since moto cannot delete an ElastiCache subnet group.
it("a deployed VPC gains data subnets, pod subnets and a flow log with no other change", async () => {
  const terraform = sandbox.workspace(stackWith({}));
  await terraform.apply();
  terraform.update(
    stackWith({
      databaseSubnets: true,
      createDatabaseSubnetRouteTable: true,
      createDatabaseNatGatewayRoute: true,
      elasticacheSubnets: true,
      secondaryCidrBlocks: ["100.64.0.0/16"],
      podSubnets: true,
      enableFlowLog: true,
      flowLogLogFormat: "${srcaddr} ${dstaddr}",
    }),
  );
  const changes = (await terraform.plan()).resource_changes;
  expect(new Set(changes.flatMap(({ change }) => change.actions))).toEqual(new Set(["create", "no-op"]));
  expect(changes.find(({ type }) => type === "aws_flow_log")?.change.after.log_format).toBe(
    "${srcaddr} ${dstaddr}",
  );
  await terraform.applySavedPlan();
  expect(await terraform.diff()).toBe("");
});
