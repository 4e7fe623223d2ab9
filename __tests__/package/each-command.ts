// A small job for each command of an installed package, which shows that all that the command loads has shipped.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.js";
import { listen } from "../../src/sandbox/server/http.js";
import { largeMove } from "../migration/large-state.js";
import { change, planOf } from "../review/plans.js";
import { type Environment, runProgram } from "../sandbox/run.js";

const VPC = `provider "aws" { region = "eu-west-1" }
module "vpc" {
  source  = "terraform-aws-modules/vpc/aws"
  version = "6.5.1"
  name    = "main"
  cidr    = "10.0.0.0/16"
  azs     = ["eu-west-1a", "eu-west-1b"]

  private_subnets = ["10.0.1.0/24", "10.0.2.0/24"]
}`;

/** `node` holds the arguments that make Node run the package's command. */
export function testEachCommand(project: string, node: string[]): void {
  const read = (file: string): string => readFileSync(join(project, file), "utf8");
  const write = (file: string, content: object): void =>
    writeFileSync(join(project, file), JSON.stringify(content));
  const run = async (line: string, settings: Environment = {}): Promise<string> => {
    const env = { PATH: process.env.PATH, HOME: project, ...settings };
    const args = [...node, ...line.split(" ")];
    const { code, stdout, stderr } = await runProgram(process.execPath, args, {
      cwd: project,
      env,
      allowFailure: true,
    });
    return `${code}: ${stdout}${stderr}`;
  };

  const jobs: Record<string, () => Promise<void>> = {
    async init() {
      expect(await run("init karpenter new --library ^0.1.0")).toMatch(/^0:/);
      expect(read("new/stack.ts")).toContain("new Karpenter(");
    },
    async convert() {
      mkdirSync(join(project, "hcl"));
      writeFileSync(join(project, "hcl/main.tf"), VPC);
      expect(await run("convert hcl --out converted --library ^0.1.0")).toMatch(/^0:/);
      expect(read("converted/stack.ts")).toContain("new Vpc(");
    },
    async upgrade() {
      expect(await run("upgrade --kubernetes 1.33:1.35")).toMatch(/^0:.*1\.34/s);
    },
    async review() {
      write("harm.json", planOf(change("aws_eks_cluster.eks", { name: "prod" }, null)));
      expect(await run("review harm.json")).toMatch(/^1:.*aws_eks_cluster\.eks/s);
    },
    async preflight() {
      const refusal =
        "<ErrorResponse><Error><Code>ExpiredToken</Code><Message>Too late</Message></Error></ErrorResponse>";
      const aws = createServer((_, response) => response.writeHead(403).end(refusal)).unref();
      write("new.json", planOf(change("aws_sqs_queue.events", null, { name: "events" })));
      const printed = await run("preflight new.json --region eu-west-1", {
        AWS_ENDPOINT_URL: `http://127.0.0.1:${await listen(aws)}`,
        AWS_ACCESS_KEY_ID: "test",
        AWS_SECRET_ACCESS_KEY: "test",
        AWS_EC2_METADATA_DISABLED: "true",
      });
      expect(printed).toMatch(/^2:.*Too late/s);
    },
    async migrate() {
      const { state, stack } = largeMove(1);
      write("old.tfstate", state);
      write("new.tf.json", stack);
      await run("migrate --state old.tfstate --stack new.tf.json --out moves.json");
      expect(read("moves.json")).toContain("aws_eks_cluster.eks");
    },
    // These two do their jobs with Terraform, which the sandbox's tests have.
    async move() {
      expect(await run("move --from one --to two")).toMatch(/^2:.*one/s);
    },
    async sandbox() {
      expect(await run("sandbox leftovers")).toMatch(/^1:.*No sandbox is running/s);
    },
  };
  test.each(Object.keys(COMMANDS))("the command %s runs", (name) => jobs[name]!());
}
