// A definition may come from JavaScript, like any props, so it and what its functions return are checked.
import type { Construct } from "constructs";
import {
  checkStatements,
  toIamStatement,
  type IamStatement,
  type PolicyStatement,
} from "../aws/statements.js";
import { isPlainObject } from "../terraform/expressions/tokens.js";
import { error, propPath } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { report } from "../terraform/synth/report.js";
import type { AddonProps } from "./addon-props.js";
import type { AddonContext, AddonDefinition, AddonFacts } from "./definition.js";
import { SHAPES } from "./shapes.generated.js";

export function readDefinition<Props extends AddonProps>(
  scope: Construct,
  given: AddonDefinition<Props> | undefined,
): AddonDefinition<Props> {
  const { values, statements, check, ...rest } = given ?? {};
  const asFunction = <T>(name: string, value: T | undefined): T | undefined => {
    if (value === undefined || typeof value === "function") return value;
    report(scope, [error(`definition.${name}`, "is not a function.", `Write ${name}: (context) => (...).`)]);
    return undefined;
  };
  const functions = {
    values: asFunction("values", values),
    statements: asFunction("statements", statements),
    check: asFunction("check", check),
  };
  const facts = readProps(scope, SHAPES, "AddonFacts", rest as AddonFacts, "definition");
  if (statements && Object.keys(facts.serviceAccounts ?? {}).length === 0) {
    const fix = "Name the service account that gets the permissions.";
    report(scope, [error("definition.statements", "has no effect without serviceAccounts.", fix)]);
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
