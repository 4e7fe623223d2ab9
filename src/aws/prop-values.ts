import { propPath } from "../terraform/problem.js";
import { isPlainObject, isToken } from "../terraform/expressions/tokens.js";

interface PropValue {
  readonly value: string | number;
  readonly prop: string;
  /** The last two names of the prop's path, without indexes. */
  readonly name: string;
  readonly parent: string;
}

/** Each string and number in a construct's props, but for those under a key that matches `skipped`. */
export function propValues(props: object, skipped: RegExp): Iterable<PropValue> {
  function* walk(value: unknown, prop: string, name: string, parent: string): Iterable<PropValue> {
    if (typeof value === "string" || typeof value === "number") yield { value, prop, name, parent };
    else if (Array.isArray(value) && !isToken(value)) {
      for (const [index, item] of value.entries()) yield* walk(item, propPath(prop, index), name, parent);
    } else if (isPlainObject(value)) {
      for (const [key, item] of Object.entries(value)) {
        if (!skipped.test(key)) yield* walk(item, propPath(prop, key), key, name);
      }
    }
  }
  return walk(props, "", "", "");
}
