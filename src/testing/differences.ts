import { isRecord } from "../evaluation/values.js";
import { snakeCase } from "../terraform/props/suggestion.js";
import { Embedded, FORMS, inForm, UnknownDocument } from "./documents.js";

/** Such as `expect.stringContaining("x")`. */
interface AsymmetricMatcher {
  asymmetricMatch(value: unknown): boolean;
  toAsymmetricMatcher?(): string;
  readonly sample?: unknown;
  /** Set by `expect.not`. */
  readonly inverse?: boolean;
}

export function isAsymmetric(value: unknown): value is AsymmetricMatcher {
  return isRecord(value) && typeof value.asymmetricMatch === "function";
}

export function show(value: unknown): string {
  if (value === undefined) return "nothing";
  if (value instanceof Embedded) return show(value.forms.data);
  if (value instanceof RegExp) return String(value);
  if (isAsymmetric(value)) return value.toAsymmetricMatcher?.() ?? `${String(value)} ${show(value.sample)}`;
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `${key}: ${show(field)}`);
  return `{ ${fields.join(", ")} }`;
}

/** A property may be named as in TypeScript or as in Terraform. */
export function terraformKey(key: string, actual: Record<string, unknown>): string {
  if (Object.hasOwn(actual, key) || !/^[a-z][a-zA-Z\d]*$/.test(key)) return key;
  return snakeCase(key);
}

/** A place where a value is not as expected. */
interface Difference {
  readonly text: string;
  /** The value is a document that only Terraform can work out, so it may match after all. */
  readonly isUnknown: boolean;
}

/** An object may have more keys than expected, a list must have the same length, and `undefined` expects no such key. */
export function differences(expected: unknown, actual: unknown, path = ""): Difference[] {
  const mismatch = (): Difference[] => [
    {
      text: `${path}: expected ${show(expected)}, found ${show(actual)}`,
      isUnknown: expected !== undefined && holdsUnknown(actual),
    },
  ];
  if (isAsymmetric(expected)) {
    const results = FORMS.map((form) => expected.asymmetricMatch(inForm(actual, form)));
    return (expected.inverse ? results.every(Boolean) : results.some(Boolean)) ? [] : mismatch();
  }
  if (actual instanceof Embedded) {
    const [data = [], single = [], ...others] = FORMS.map((form) =>
      differences(expected, actual.forms[form], path),
    );
    if ([data, single, ...others].some(({ length }) => length === 0)) return [];
    return actual instanceof UnknownDocument ? mismatch() : Array.isArray(expected) ? data : single;
  }
  if (expected instanceof RegExp)
    return typeof actual === "string" && actual.search(expected) >= 0 ? [] : mismatch();
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || actual.length !== expected.length) return mismatch();
    return expected.flatMap((item, index) => differences(item, actual[index], `${path}[${index}]`));
  }
  if (!isRecord(expected)) return expected === actual ? [] : mismatch();
  if (!isRecord(actual)) return mismatch();
  return Object.entries(expected).flatMap(([given, value]) => {
    const converted = terraformKey(given, actual);
    // Keys inside a document are not Terraform's, so an absent one is named as it was given.
    const key = path === "" || Object.hasOwn(actual, converted) ? converted : given;
    return differences(value, actual[key], path ? `${path}.${key}` : key);
  });
}

function holdsUnknown(value: unknown): boolean {
  if (value instanceof Embedded) return value instanceof UnknownDocument || holdsUnknown(value.forms.data);
  return Array.isArray(value) && value.some(holdsUnknown);
}
