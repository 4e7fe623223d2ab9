import { createHash } from "node:crypto";
import { tf } from "../terraform/expressions/expression.js";
import { quoted } from "../terraform/props/limits.js";
import { atPlan, error, propPath, type Problems } from "../terraform/problem.js";
import { isToken } from "../terraform/expressions/tokens.js";
import type { NameOptions } from "./options.js";

/** What AWS allows in the name of one kind of resource. */
export interface NameRule {
  readonly kind: string;
  readonly maxLength: number;
  readonly pattern: RegExp;
  /** The pattern in words. */
  readonly characters: string;
}

/** A default name, and the prop that it comes from, which is what a message has to name. */
export interface DerivedName {
  readonly value: string;
  readonly prop: string;
  /** That prop's value. */
  readonly input: string;
}

interface NameRequest {
  readonly rule: NameRule;
  /** The prop that holds the options, such as `iamRole`. Empty if they are the construct's own props. */
  readonly prop: string;
  readonly options: NameOptions;
  readonly fallback: DerivedName;
  /** Between the prefix and Terraform's suffix. @default "-" */
  readonly separator?: string;
}

interface ResourceName {
  /** For the resource's config. */
  readonly config: { readonly name?: string; readonly namePrefix?: string; readonly checks: Problems };
  /** The name without a suffix, from which others may be derived. */
  readonly base: DerivedName;
}

/** What Terraform appends to a name prefix. */
const SUFFIX_LENGTH = 26;

const IAM = { pattern: /^[\w+=,.@-]*$/, characters: "letters, digits and + = , . @ _ -" };
export const ROLE_NAME: NameRule = { ...IAM, kind: "IAM role", maxLength: 64 };
export const POLICY_NAME: NameRule = { ...IAM, kind: "IAM policy", maxLength: 128 };
export const INSTANCE_PROFILE_NAME: NameRule = { ...IAM, kind: "instance profile", maxLength: 128 };

/** The name that is a prop's value with fixed text around it. */
export function derivedName(prop: string, input: string, suffix = "", prefix = ""): DerivedName {
  return { prop, input, value: prefix + input + suffix };
}

/** A default name that is a prop's value. One that is too long is cut, and a hash keeps such names apart. */
export function shortenedName(
  rule: NameRule,
  prop: string,
  input: string,
  options: NameOptions = {},
): DerivedName {
  const maxInput = rule.maxLength - ((options.useNamePrefix ?? true) ? SUFFIX_LENGTH + 1 : 0);
  if (isToken(input) || input.length <= maxInput) return derivedName(prop, input);
  const hash = createHash("sha256").update(input).digest("hex").slice(0, 6);
  return derivedName(prop, `${input.slice(0, maxInput - hash.length - 1)}-${hash}`);
}

/** Chooses between `name` and `name_prefix`, and checks the result in terms of what the user wrote. */
export function resourceName(request: NameRequest): ResourceName {
  const { options, separator = "-" } = request;
  const option = (name: string): string => propPath(request.prop, name);
  const base = options.name === undefined ? request.fallback : derivedName(option("name"), options.name);
  const isPrefix = options.useNamePrefix ?? true;
  const otherFixes = [
    ...(base.prop === option("name") ? [] : [`set ${option("name")}`]),
    ...(isPrefix ? [`set ${option("useNamePrefix")} to false`] : []),
  ];
  const value = base.value + (isPrefix ? separator : "");
  const checks = [...checkName(request.rule, { ...base, value }, isPrefix, otherFixes)];
  return { base, config: { ...(isPrefix ? { namePrefix: value } : { name: value }), checks } };
}

/** `otherFixes` are the fixes other than changing the input, such as "set queue.name". */
export function* checkName(
  rule: NameRule,
  name: DerivedName,
  isPrefix: boolean,
  otherFixes: readonly string[],
): Problems {
  const limit = rule.maxLength - (isPrefix ? SUFFIX_LENGTH : 0);
  const maxInput = limit - (name.value.length - name.input.length);
  const target = `the ${rule.kind}'s name${isPrefix ? " prefix" : ""}`;
  const fix = `${[`Shorten it to ${maxInput} characters`, ...otherFixes].join(", or ")}.`;
  if (isToken(name.value)) {
    const shorten = isToken(name.value.replace(name.input, ""))
      ? fix.replace(/ to -?\d+ characters/, "")
      : fix;
    const cause = `makes ${target} longer than its limit of ${limit} characters.`;
    yield atPlan(tf`length(${name.value}) <= ${limit}`, name.prop, cause, shorten);
  } else if (name.value.length > limit) {
    const cause = `has ${name.input.length} characters, which takes ${target} past its limit of ${limit}.`;
    yield error(name.prop, cause, fix);
  }
  const rename = otherFixes.filter((other) => other.endsWith("ame")).map((other) => `, or ${other}`);
  const rules = `It goes into ${target}: use ${rule.characters}${rename.join("")}.`;
  if (!isToken(name.value) && !rule.pattern.test(name.value)) {
    yield error(name.prop, `is ${quoted(name.input)}, which is not valid.`, rules);
  }
}
