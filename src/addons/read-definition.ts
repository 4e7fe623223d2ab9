// A definition may come from JavaScript, like any props, so it and what its functions return are checked.
import type { Construct } from "constructs";
import {
  checkStatements,
  toIamStatement,
  type IamStatement,
  type PolicyStatement,
} from "../aws/statements.js";
import { isPlainObject } from "../terraform/expressions/tokens.js";
import { error, propPath, within, withoutEffect } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { report } from "../terraform/synth/report.js";
import type { AddonProps } from "./addon-props.js";
import type { AddonContext, AddonDefinition, AddonFacts } from "./definition.js";
import { SHAPES } from "./shapes.generated.js";

const FUNCTIONS = ["values", "statements", "policies", "logGroup", "queue", "manifests", "check"] as const;

export function readDefinition<Props extends AddonProps>(
  scope: Construct,
  given: AddonDefinition<Props> | undefined,
): AddonDefinition<Props> {
  const rest: Record<string, unknown> = { ...given };
  const functions: Record<string, unknown> = {};
  for (const name of FUNCTIONS) {
    if (rest[name] === undefined || typeof rest[name] === "function") functions[name] = rest[name];
    else
      report(scope, [
        error(`definition.${name}`, "is not a function.", `Write ${name}: (context) => (...).`),
      ]);
    delete rest[name];
  }
  const facts = readProps(scope, SHAPES, "AddonFacts", rest as unknown as AddonFacts, "definition");
  if (Object.keys(facts.serviceAccounts ?? {}).length === 0) {
    const unused = ["statements", "policies", "managedPolicies", "identity"] as const;
    const fix = "Name the service account that gets the permissions.";
    report(scope, within("definition", withoutEffect({ ...given }, unused, "without serviceAccounts", fix)));
  }
  for (const name of Object.keys(facts.props ?? {}).filter((each) =>
    Object.hasOwn(SHAPES.AddonProps?.fields ?? {}, each),
  ))
    report(scope, [
      error(propPath("definition.props", name), "is a prop of every add-on already.", "Choose another name."),
    ]);
  return { ...facts, ...functions } as AddonDefinition<Props>;
}

/** The definition's statements as IAM's JSON has them. */
export function readStatements<Props extends AddonProps>(
  scope: Construct,
  definition: AddonDefinition<Props>,
  context: AddonContext<Props>,
): IamStatement[] {
  const prop = "definition.statements";
  const given = definition.statements?.(context) ?? [];
  if (!Array.isArray(given)) {
    report(scope, [error(prop, "does not return a list.", "Return a list of statements.")]);
    return [];
  }
  return given.map((statement: IamStatement | PolicyStatement, index) => {
    if (isIamJson(statement)) return statement;
    const read = readProps(scope, SHAPES, "PolicyStatement", statement, propPath(prop, index));
    const problems = [...checkStatements(prop, [read])];
    report(
      scope,
      problems.map((problem) => ({ ...problem, prop: problem.prop.replace("[0]", `[${index}]`) })),
    );
    return toIamStatement(read);
  });
}

function isIamJson(statement: unknown): statement is IamStatement {
  return isPlainObject(statement) && Object.keys(statement).some((key) => /^[A-Z]/.test(key));
}
