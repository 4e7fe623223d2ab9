import { DataAwsIamPolicyDocument } from "@cdktf/provider-aws/lib/data-aws-iam-policy-document/index.js";
import { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy/index.js";
import { tf } from "../terraform/expressions/expression.js";
import { checkPattern } from "../terraform/props/limits.js";
import { atPlan, error, propPath, type Problems } from "../terraform/problem.js";
import { holdsToken, known, knownItems, replaceTokens } from "../terraform/expressions/tokens.js";
import { POLICY_NAME, resourceName, type DerivedName } from "./names.js";
import type { NameOptions } from "./options.js";
import type { AwsSite } from "./site.js";
import {
  checkStatements,
  policyDocument,
  toIamStatement,
  type IamStatement,
  type PolicyStatement,
} from "./statements.js";

/** What IAM roles and policies have in common. */
export interface IamOptions extends NameOptions {
  /**
   * Its path in IAM, such as "/teams/platform/".
   * @default "/"
   * @maxLength 512
   */
  readonly path?: string;
  /**
   * Its description.
   * @default the one that the Terraform module gives it
   * @maxLength 1000
   */
  readonly description?: string;
}

/** A managed IAM policy that a construct creates. */
export interface PolicyOptions extends IamOptions {
  /**
   * Statements to add to the policy.
   * @default none
   */
  readonly statements?: readonly PolicyStatement[];
}

interface PolicyRequest {
  /** The part's name in addresses. */
  readonly id: readonly string[];
  /** The prop that holds the options. */
  readonly prop: string;
  readonly options: PolicyOptions;
  readonly defaultName: DerivedName;
  readonly separator?: string;
  readonly statements: readonly IamStatement[];
}

/** IAM's limits in characters, white space not counted. */
export const POLICY_SIZE = { managed: 6144, inline: 10240 };

export function createPolicy(site: AwsSite, request: PolicyRequest): IamPolicy {
  const { id, prop, options, separator } = request;
  const name = resourceName({
    rule: POLICY_NAME,
    prop,
    options,
    fallback: request.defaultName,
    separator,
  });
  const extra = propPath(prop, "statements");
  const statements = [...request.statements, ...(options.statements ?? []).map(toIamStatement)];
  const policy = policyJson(site, id, statements);
  // IAM is stricter with a policy's path than with a role's (policyPathType in its API model).
  const pathRule = 'Start and end it with "/", and use letters, digits and + = , . @ _ - between.';
  site.check(checkPattern(propPath(prop, "path"), known(options.path), /^(\/[\w+=,.@-]+)*\/$/, pathRule));
  site.check(checkIamOptions(prop, options), checkStatements(extra, options.statements));
  const size = options.statements?.length
    ? checkPolicySize(extra, statements, policy, POLICY_SIZE.managed)
    : [];
  return site.resource(IamPolicy, id, {
    ...name.config,
    checks: [...name.config.checks, ...size],
    path: options.path,
    description: options.description,
    policy,
    tags: site.tags(options.tags),
  });
}

/** Policy documents, as JSON text, to merge with ours by statement id. */
interface PolicyLayers {
  readonly source?: readonly string[];
  readonly override?: readonly string[];
}

/** A policy's JSON. Only a merge with the user's documents needs a data source. */
export function policyJson(
  site: AwsSite,
  id: readonly string[],
  statements: readonly IamStatement[],
  { source = [], override = [] }: PolicyLayers = {},
): string {
  const ours = site.json([...id, "document"], policyDocument(statements));
  if (source.length + override.length === 0) return ours;
  return site.data(DataAwsIamPolicyDocument, id, {
    sourcePolicyDocuments: source,
    overridePolicyDocuments: tf`concat(${[ours]}, ${override})`.asList,
  }).json;
}

/** Takes out what `policyJson` made for this id, so that it can be called again. */
export function discardPolicyJson(site: AwsSite, id: readonly string[]): void {
  site.discard("local", [...id, "document"]);
  site.discard("data.aws_iam_policy_document", id);
}

/** The characters that IAM counts, without the tokens. */
function policySize(statements: readonly IamStatement[]): number {
  return replaceTokens(JSON.stringify(policyDocument(statements)).replace(/\s/g, ""), "").length;
}

export function* checkPolicySize(
  prop: string,
  statements: readonly IamStatement[],
  json: string,
  limit: number,
): Problems {
  const cause = `takes the policy past IAM's limit of ${limit} characters.`;
  const fix = "Move some statements to a policy of your own, and attach it with additionalPolicies.";
  if (policySize(statements) > limit) yield error(prop, cause, fix);
  else if (holdsToken(statements))
    yield atPlan(tf`length(replace(${json}, " ", "")) <= ${limit}`, prop, cause, fix);
}

export function* checkIamOptions(prop: string, { path, description }: IamOptions): Problems {
  const pathRule =
    'Start and end it with "/", and use ASCII letters, digits and signs between, with no space.';
  yield* checkPattern(propPath(prop, "path"), known(path), /^\/([!-~]+\/)?$/, pathRule);
  const latin = /^[\t\n\r -~¡-ÿ]*$/;
  yield* checkPattern(
    propPath(prop, "description"),
    known(description),
    latin,
    "IAM allows Latin-1 text only.",
  );
}

export function* checkPolicyTexts(prop: string, documents: readonly string[] | undefined): Problems {
  for (const [index, text] of knownItems(documents)) {
    try {
      JSON.parse(text);
    } catch {
      yield error(propPath(prop, index), "is not JSON.", "Give a policy document as JSON text.");
    }
  }
}
