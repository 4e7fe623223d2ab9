import { joinLists } from "../terraform/expressions/expression.js";
import { checkPattern } from "../terraform/props/limits.js";
import { error, propPath, type Problems } from "../terraform/problem.js";
import { known, knownItems } from "../terraform/expressions/tokens.js";
import { groupBy } from "../terraform/group-by.js";

/** A statement of an IAM policy, with the fields of Terraform's `aws_iam_policy_document`. */
export interface PolicyStatement {
  /** The statement's id: letters and digits. @default none */
  readonly sid?: string;
  /** Whether it allows or denies. @default "Allow" */
  readonly effect?: "Allow" | "Deny";
  /** The actions that it covers. @default none */
  readonly actions?: readonly string[];
  /** The actions that it does not cover. @default none */
  readonly notActions?: readonly string[];
  /** The resources that it covers. @default none */
  readonly resources?: readonly string[];
  /** The resources that it does not cover. @default none */
  readonly notResources?: readonly string[];
  /** Whom it covers, in a resource's policy. @default nobody */
  readonly principals?: readonly PolicyPrincipal[];
  /** Whom it does not cover, in a resource's policy. @default nobody */
  readonly notPrincipals?: readonly PolicyPrincipal[];
  /**
   * What has to hold. Write policy variables as IAM does: `${aws:username}`.
   * @default nothing
   * @upstream conditions
   */
  readonly condition?: readonly PolicyCondition[];
}

export interface PolicyPrincipal {
  /** "AWS", "Service", "Federated", "CanonicalUser" or "*". */
  readonly type: string;
  /** ARNs, account ids or service names. */
  readonly identifiers: readonly string[];
}

export interface PolicyCondition {
  /** The operator, such as "StringEquals". */
  readonly test: string;
  /** The context key, such as "aws:SourceAccount". */
  readonly variable: string;
  /** The values, of which one has to match. */
  readonly values: readonly string[];
}

/** A statement as IAM's JSON has it. */
export interface IamStatement {
  readonly Sid?: string;
  readonly Effect: "Allow" | "Deny";
  readonly Action?: string | readonly string[];
  readonly NotAction?: string | readonly string[];
  readonly Resource?: string | readonly string[];
  readonly NotResource?: string | readonly string[];
  readonly Principal?: "*" | Readonly<Record<string, string | readonly string[]>>;
  readonly NotPrincipal?: "*" | Readonly<Record<string, string | readonly string[]>>;
  readonly Condition?: Readonly<Record<string, Readonly<Record<string, string | readonly string[]>>>>;
}

/** A policy as IAM's JSON has it. */
export interface IamPolicyDocument {
  readonly Version: "2012-10-17";
  readonly Statement: readonly IamStatement[];
}

export function policyDocument(statements: readonly IamStatement[]): IamPolicyDocument {
  return { Version: "2012-10-17", Statement: statements };
}

export function allow(
  Sid: string | undefined,
  Action: IamStatement["Action"],
  Resource: IamStatement["Resource"],
  Condition?: IamStatement["Condition"],
): IamStatement {
  return { Sid, Effect: "Allow", Action, Resource, Condition };
}

/** Lets AWS services assume a role. */
export function trustServices(
  Sid: string | undefined,
  services: string | readonly string[],
  Action: IamStatement["Action"] = "sts:AssumeRole",
): IamStatement {
  return { Sid, Effect: "Allow", Action, Principal: { Service: services } };
}

export function toIamStatement(statement: PolicyStatement): IamStatement {
  const conditions = [...groupBy(statement.condition ?? [], ({ test }) => test)].map(([test, group]) => {
    const byVariable = [...groupBy(group, ({ variable }) => variable)];
    return [
      test,
      Object.fromEntries(byVariable.map(([key, all]) => [key, joinLists(...all.map((c) => c.values))])),
    ];
  });
  return {
    Sid: statement.sid,
    Effect: statement.effect ?? "Allow",
    Action: statement.actions,
    NotAction: statement.notActions,
    Resource: statement.resources,
    NotResource: statement.notResources,
    Principal: toIamPrincipal(statement.principals),
    NotPrincipal: toIamPrincipal(statement.notPrincipals),
    Condition: conditions.length > 0 ? Object.fromEntries(conditions) : undefined,
  };
}

const ACTION = [
  /^(\*|[\w-]+:[\w*?-]+)$/,
  'Give a service and an action, such as "s3:GetObject", or "*".',
] as const;
const RESOURCE = [/^(\*$|arn:)/, 'Give an ARN, or "*".'] as const;
const OPERATOR =
  /^(For(AllValues|AnyValue):)?((String|Numeric|Date|Binary|Arn)[a-z]+|Bool|(Not)?IpAddress|Null)(IfExists)?$/i;
const LIST_FORMS = [
  ["actions", ...ACTION],
  ["notActions", ...ACTION],
  ["resources", ...RESOURCE],
  ["notResources", ...RESOURCE],
] as const;

/** Checks the statements of a policy that is attached to a role, or else to a resource such as a queue. */
export function* checkStatements(
  prop: string,
  statements: readonly PolicyStatement[] | undefined,
  attachedTo: "role" | "resource" = "role",
): Problems {
  const sids = new Set<string | undefined>();
  for (const [index, statement] of (statements ?? []).entries()) {
    const at = (name: string): string => propPath(prop, index, name);
    const { sid } = statement;
    if (sid && sids.has(sid))
      yield error(at("sid"), "repeats an earlier one.", "Give each statement its own.");
    sids.add(sid);
    yield* checkExactlyOne(at("actions"), statement.actions, statement.notActions, "notActions");
    for (const [name, pattern, rule] of LIST_FORMS) {
      for (const [place, item] of knownItems(statement[name]))
        yield* checkPattern(propPath(at(name), place), item, pattern, rule);
    }
    for (const [place, { test }] of (statement.condition ?? []).entries()) {
      const rule = 'Give an operator such as "StringEquals" or "ForAnyValue:ArnLike".';
      yield* checkPattern(propPath(at("condition"), place, "test"), known(test), OPERATOR, rule);
    }
    if (attachedTo === "resource") continue;
    yield* checkPattern(at("sid"), known(sid), /^[A-Za-z0-9]*$/, "Use letters and digits.");
    yield* checkExactlyOne(at("resources"), statement.resources, statement.notResources, "notResources");
    for (const name of ["principals", "notPrincipals"] as const) {
      if (statement[name]) yield error(at(name), "is not allowed in a role's policy.", "Remove it.");
    }
  }
}

function* checkExactlyOne(prop: string, list: unknown, opposite: unknown, oppositeName: string): Problems {
  const given = [list, opposite].filter((items) => Array.isArray(items) && items.length > 0).length;
  if (given === 0) yield error(prop, "is missing or empty.", `Give it, or ${oppositeName}.`);
  if (given === 2) yield error(prop, `cannot stand beside ${oppositeName}.`, "Remove one of them.");
}

function toIamPrincipal(principals: readonly PolicyPrincipal[] | undefined): IamStatement["Principal"] {
  if (!principals?.length) return undefined;
  if (principals.some(({ type }) => type === "*")) return "*";
  const byType = [...groupBy(principals, ({ type }) => type)];
  return Object.fromEntries(byType.map(([type, all]) => [type, joinLists(...all.map((p) => p.identifiers))]));
}
