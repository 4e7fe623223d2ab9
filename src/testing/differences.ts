/** Such as `expect.stringContaining("x")`. */
interface AsymmetricMatcher {
  asymmetricMatch(value: unknown): boolean;
  toAsymmetricMatcher?(): string;
  readonly sample?: unknown;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isAsymmetric(value: unknown): value is AsymmetricMatcher {
  return isObject(value) && typeof value.asymmetricMatch === "function";
}

export function show(value: unknown): string {
  if (value === undefined) return "nothing";
  if (value instanceof RegExp) return String(value);
  if (isAsymmetric(value)) return value.toAsymmetricMatcher?.() ?? `${String(value)} ${show(value.sample)}`;
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `${key}: ${show(field)}`);
  return `{ ${fields.join(", ")} }`;
}

/** A property may be named as in TypeScript or as in Terraform. */
function terraformKey(key: string, actual: Record<string, unknown>): string {
  if (Object.hasOwn(actual, key) || !/^[a-z][a-zA-Z\d]*$/.test(key)) return key;
  return key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

/**
 * One line for each place where `actual` is not as expected. An object may have more keys than expected,
 * a list must have the same length, and `undefined` expects a key to be absent.
 */
export function differences(expected: unknown, actual: unknown, path = ""): string[] {
  const mismatch = (): string[] => [`${path}: expected ${show(expected)}, found ${show(actual)}`];
  if (isAsymmetric(expected)) return expected.asymmetricMatch(actual) ? [] : mismatch();
  if (expected instanceof RegExp)
    return typeof actual === "string" && actual.search(expected) >= 0 ? [] : mismatch();
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || actual.length !== expected.length) return mismatch();
    return expected.flatMap((item, index) => differences(item, actual[index], `${path}[${index}]`));
  }
  if (!isObject(expected)) return expected === actual ? [] : mismatch();
  if (!isObject(actual)) return mismatch();
  return Object.entries(expected).flatMap(([given, value]) => {
    const key = terraformKey(given, actual);
    return differences(value, actual[key], path ? `${path}.${key}` : key);
  });
}
