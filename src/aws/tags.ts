import { checkSize } from "../terraform/props/limits.js";
import { error, propPath, warning, type Problems } from "../terraform/problem.js";
import { known } from "../terraform/expressions/tokens.js";

/** AWS tags. A tag set to `null` removes an inherited one. */
export type Tags = Readonly<Record<string, string | null>>;

export const MAX_TAGS = 50;

const IAM_TAG_CHARACTERS = /^[\p{L}\p{Z}\p{N}_.:/=+@-]*$/u;

/** Later layers win. */
export function mergeTags(...layers: (Tags | undefined)[]): Record<string, string> {
  const merged = new Map(layers.flatMap((layer) => Object.entries(layer ?? {})));
  return Object.fromEntries([...merged].filter((tag): tag is [string, string] => tag[1] !== null));
}

export function* checkTags(parent: string, tags: Tags): Problems {
  const spellings = new Map<string, string>();
  for (const [key, value] of Object.entries(mergeTags(tags))) {
    const prop = propPath(parent, key);
    const duplicate = spellings.get(key.toLowerCase());
    spellings.set(key.toLowerCase(), key);
    if (duplicate !== undefined)
      yield warning(
        "tag-case",
        prop,
        `differs from ${duplicate} only in case, which an IAM role refuses.`,
        "Keep one.",
      );
    const size = [...(known(key) ?? "token")].length;
    if (size < 1 || size > 128)
      yield error(prop, `has a key of ${size} characters.`, "Give a key of 1 to 128.");
    if (/^aws:/i.test(key))
      yield error(prop, 'starts with "aws:", which AWS keeps for itself.', "Rename the tag.");
    yield* checkSize(prop, value, undefined, 256);
    if (![key, value].every((text) => IAM_TAG_CHARACTERS.test(known(text) ?? ""))) {
      const cause = "has characters that EC2 accepts in a tag, but IAM, EKS and most other services refuse.";
      yield warning("tag-characters", prop, cause, "Use letters, digits, spaces and _ . : / = + - @.");
    }
  }
}
