import type { StateResource } from "../commands/state/state.js";
import { INSTANCE_KEY, withoutKeys } from "../commands/state/syntax.js";

export { withoutKeys };

const STEP = new RegExp(`[^.[]+|${INSTANCE_KEY.source}`, "g");

/** Whether an address is that of a resource or an instance of one, as opposed to a module's or none. */
function isResourceAddress(address: string): boolean {
  return /^(module\.[^\s.[\]]+\.)*(?!module\.)[\w-]+\.[^\s.[\]]+$/.test(withoutKeys(address));
}

/** Shells strip the quotes from `this["a"]` unless they are escaped, so a key without them counts too. */
export function withQuotedKeys(address: string): string {
  return address
    .trim()
    .replace(new RegExp(`${INSTANCE_KEY.source}|\\[([^\\]]+)\\]`, "g"), (key, bare?: string) =>
      bare === undefined ? key : `[${JSON.stringify(bare)}]`,
    );
}

/** Every address that stands for this instance: its own, its resource's and its modules', with and without keys. */
export function enclosingAddresses({ address }: StateResource): Set<string> {
  const starts = [...address.matchAll(STEP)].map((step) => address.slice(0, step.index + step[0].length));
  const whole = starts.filter(
    (start) => isResourceAddress(start) || /^(module\.[^.]+\.?)+$/.test(withoutKeys(start)),
  );
  return new Set([...whole, ...whole.map(withoutKeys)]);
}
