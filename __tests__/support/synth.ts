// What most tests need: a stack with an AWS provider, its JSON, its problems and its warnings.
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { App, TerraformStack, TerraformVariable, Testing } from "cdktf";
import type { IConstruct } from "constructs";
import { tmpdir } from "node:os";
import { InvalidPropsError } from "../../src/terraform/synth/findings.js";

/** The folder is never written to, since `synthJson` renders in memory. */
export function newApp(): App {
  return new App({ outdir: tmpdir() });
}

export function newStack({ region = "eu-west-1", app = newApp(), id = "test" } = {}): TerraformStack {
  const stack = new TerraformStack(app, id);
  new AwsProvider(stack, "aws", { region });
  return stack;
}

/** The stack's Terraform JSON, with references across stacks resolved and no backend. */
export function synthJson(stack: TerraformStack): any {
  const stacks = stack.node.root.node.findAll().filter(TerraformStack.isStack);
  if (stacks.length > 1) for (const each of stacks) each.prepareStack();
  return JSON.parse(Testing.synth(stack, true));
}

/** The resources of one type, by their names. */
export function resourcesOf(json: any, type: string): Record<string, any> {
  return json.resource?.[type] ?? {};
}

/** The only resource of this type. */
export function onlyResource(json: any, type: string): any {
  const all = Object.values(resourcesOf(json, type));
  if (all.length !== 1) throw new Error(`expected one ${type}, found ${all.length}`);
  return all[0];
}

/** The data behind a JSON text, or behind `jsonencode(local.x)` or `yamlencode(local.x)`. */
export function documentOf(json: any, text: string): any {
  const local = /^\$\{(?:json|yaml)encode\(local\.([\w-]+)\)\}$/.exec(text)?.[1];
  return local === undefined ? JSON.parse(text) : json.locals[local];
}

/** Every error of a program, each as "construct: prop cause fix". */
export function problemsOf(build: (stack: TerraformStack) => unknown, stack = newStack()): string[] {
  try {
    build(stack);
    synthJson(stack);
    return [];
  } catch (thrown) {
    if (!(thrown instanceof InvalidPropsError)) throw thrown;
    return thrown.problems.map(({ construct, prop, cause, fix }) => `${construct}: ${prop} ${cause} ${fix}`);
  }
}

/** Every warning of a program that synthesizes, each as "construct: message". */
export function warningsOf(build: (stack: TerraformStack) => unknown, stack = newStack()): string[] {
  build(stack);
  synthJson(stack);
  const warnings = ({ node }: IConstruct) => node.metadata.filter(({ type }) => type === "@cdktf/warn");
  return stack.node
    .findAll()
    .flatMap((part) => warnings(part).map(({ data }) => `${part.node.path}: ${data}`));
}

/** A token whose value Terraform knows at plan. */
export function variable(stack: TerraformStack, name: string, value: unknown): TerraformVariable {
  return new TerraformVariable(stack, name, { default: value });
}
