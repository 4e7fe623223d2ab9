import { tf } from "../expressions/expression.js";
import { atPlan, error, propPath, type Problems } from "../problem.js";
import type { Field } from "./shape.js";
import { isToken, knownItems } from "../expressions/tokens.js";

/** Holds a value to the limits in its prop's doc comment: now, or at plan if it is a token. */
export function* checkLimits(prop: string, value: unknown, field: Field): Problems {
  if (typeof value === "number") {
    if (field.whole && !isToken(value) && !Number.isInteger(value)) {
      yield error(prop, `is ${value}, which is not a whole number.`, "Round it.");
    } else yield* checkRange(prop, value, field.minimum, field.maximum);
  }
  if (typeof value === "string") {
    if (field.identifier && value === "") yield error(prop, "is empty.", "Give it a value, or leave it out.");
    else yield* checkSize(prop, value, field.minLength, field.maxLength);
  }
  if (!Array.isArray(value)) return;
  yield* checkSize(prop, value, field.minItems, field.maxItems);
  const { shape, whole, identifier } = field;
  if (!whole && !identifier) return;
  for (const [index, item] of knownItems(value))
    yield* checkLimits(propPath(prop, index), item, { shape, whole, identifier });
}

export function* checkRange(prop: string, value: number, min?: number, max?: number): Problems {
  if (min === undefined && max === undefined) return;
  const fix = `Give a number ${rangeInWords(min, max)}.`;
  if (!isToken(value)) {
    if (value < (min ?? value) || value > (max ?? value))
      yield error(prop, `is ${value}, which is out of range.`, fix);
    return;
  }
  const inRange = tf`${value} >= ${min ?? value} && ${value} <= ${max ?? value}`;
  yield atPlan(tf`${value} == null ? true : ${inRange}`, prop, "is out of range.", fix);
}

/** Checks the characters of a string, or the items of a list. */
export function* checkSize(
  prop: string,
  value: string | readonly unknown[],
  min?: number,
  max?: number,
): Problems {
  if (min === undefined && max === undefined) return;
  const unit = typeof value === "string" ? "characters" : "items";
  const fix = `Give it a number of ${unit} ${rangeInWords(min, max)}.`;
  if (!isToken(value)) {
    const size = [...value].length;
    if (size < (min ?? 0) || size > (max ?? size)) {
      yield error(
        prop,
        size === 0 ? "is empty." : `has ${size} ${size === 1 ? unit.slice(0, -1) : unit}.`,
        fix,
      );
    }
    return;
  }
  const size = tf`length(${value})`;
  const fits = max === undefined ? tf`${size} >= ${min}` : tf`${size} >= ${min ?? 0} && ${size} <= ${max}`;
  yield atPlan(tf`${value} == null ? true : ${fits}`, prop, `has too many or too few ${unit}.`, fix);
}

/** Checks text against a pattern that JavaScript and Terraform (RE2) read alike. `rule` says it in words. */
export function* checkPattern(
  prop: string,
  value: string | undefined,
  pattern: RegExp,
  rule: string,
): Problems {
  if (value === undefined) return;
  if (isToken(value)) {
    const matches = tf`${value} == null || can(regex(${pattern.source}, ${value}))`;
    yield atPlan(matches, prop, "is not valid.", rule);
  } else if (!pattern.test(value)) yield error(prop, `is ${quoted(value)}, which is not valid.`, rule);
}

/** Checks text against a set of plain words. */
export function checkOneOf(prop: string, value: string | undefined, words: readonly string[]): Problems {
  return checkPattern(prop, value, new RegExp(`^(${words.join("|")})$`), `Give one of ${words.join(", ")}.`);
}

/** A user's text, cut short for a message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 77)}...` : text);
}

function rangeInWords(min?: number, max?: number): string {
  if (min === undefined) return `up to ${max}`;
  return max === undefined ? `of at least ${min}` : `from ${min} to ${max}`;
}
