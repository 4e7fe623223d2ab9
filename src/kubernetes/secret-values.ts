// Secrets reach a chart through `set_sensitive`, in the syntax of `helm --set` (Helm's pkg/strvals). The provider
// prints the value of an entry that Helm cannot parse, so no such entry may reach it. No message here shows a value.
import type { ReleaseConfig, ReleaseSetSensitive } from "@cdktf/provider-helm/lib/release/index.js";
import { tf } from "../terraform/expressions/expression.js";
import { isPlainObject, isToken, known } from "../terraform/expressions/tokens.js";
import { error, propPath, warning, type Problems } from "../terraform/problem.js";
import type { ReleaseSettings, Values } from "./chart-options.js";

const KEY = String.raw`(?:[^.,=[\\]|\\.)+`;
const PATH = new RegExp(String.raw`^${KEY}(?:\[\d{1,4}\])*(?:\.${KEY}(?:\[\d{1,4}\])*)*$`, "s");
const STEP = new RegExp(String.raw`\[(\d+)\]|${KEY}`, "gs");

/** What Helm would split, unescape, or turn into a list, a number, a boolean or null. */
const REINTERPRETED = /[,\\]|^\{|^(true|false|null|0|[+-]\d+|[1-9]\d*)$/i;

/** Helm takes the character after a backslash as it is. One before an accent stops Terraform from composing it. */
function escaped(secret: string): string {
  if (!isToken(secret)) return secret.replace(/[\\,{]|\P{ASCII}/gu, "\\$&");
  return tf`replace(${secret}, ${String.raw`/[\\,{]/`}, ${String.raw`\$0`})`.asString;
}

/** Whether Helm would find a list with no end, or after a comma a key with no value. */
function isUnparsable(value: string): boolean {
  const bare = value.replace(/\\./gs, "_");
  const [first = "", ...more] = bare.replace(/^\{[^}]*\},?/, ",").split(",");
  return first.startsWith("{") || more.some((pair) => pair !== "" && !pair.includes("="));
}

export function secretSettings({
  setSensitive = {},
  secretValues = {},
}: ReleaseSettings): Pick<ReleaseConfig, "setSensitive" | "setWoRevision"> {
  const exact = (name: string, secret: string): ReleaseSetSensitive => ({
    name,
    value: escaped(secret),
    type: "string",
  });
  const entries = [
    ...Object.entries(setSensitive).map(([name, value]) =>
      !isToken(value) && isUnparsable(value) ? exact(name, value) : { name, value },
    ),
    ...Object.entries(secretValues).map(([name, secret]) => exact(name, secret)),
  ];
  // Plans print `metadata.values`, in which the provider hides only plain paths. With a revision it leaves that empty.
  const wouldShow = entries.some(({ name }) => /[[\\]/.test(name) || isToken(name));
  return { setSensitive: entries.length > 0 ? entries : undefined, setWoRevision: wouldShow ? 1 : undefined };
}

export function* checkSecrets(
  { setSensitive = {}, secretValues = {} }: ReleaseSettings,
  values: Values,
): Problems {
  for (const [path, value] of Object.entries(setSensitive)) {
    if (!isToken(value) && !REINTERPRETED.test(value)) continue;
    const cause =
      "goes through the syntax of helm --set, which splits at commas, drops backslashes and makes numbers of digits.";
    const fix = "Move it to secretValues, which delivers any text unchanged.";
    yield warning("set-sensitive-syntax", propPath("setSensitive", known(path) ?? "<token>"), cause, fix);
  }
  const structure = structureOf(values);
  for (const [path, secret] of Object.entries(secretValues)) {
    const prop = propPath("secretValues", path);
    if (!PATH.test(path)) {
      yield error(prop, "is not a path.", String.raw`Write one like auth.password, env[0].value or a\.b.`);
    } else if (Object.hasOwn(setSensitive, path)) {
      yield error(prop, "is in setSensitive too.", "Remove it there.");
    } else if (!place(structure, stepsOf(path))) {
      const cause = "does not fit the values or an earlier secret, which have something else on its path.";
      yield error(prop, cause, "Correct the path, or remove that value.");
    }
    const text = isToken(secret) ? "" : escaped(secret);
    if (text.normalize() !== text || /\p{Surrogate}/u.test(text))
      yield error(
        prop,
        "has a character that Terraform would replace.",
        "Give it in base64, if the chart takes that.",
      );
  }
}

type Step = string | number;

/** The maps and lists among values, by their steps. Anything else is a leaf, and a token is left out as unknown. */
type Structure = { readonly isList: boolean; readonly items: Map<Step, Structure> } | "leaf";

function structureOf(value: unknown): Structure {
  const isList = Array.isArray(value);
  if (!isList && !isPlainObject(value)) return "leaf";
  const entries: [Step, unknown][] = isList ? [...value.entries()] : Object.entries(value);
  const items = entries.filter(([, item]) => !isToken(item) && !(isList && item === null));
  return { isList, items: new Map(items.map(([step, item]) => [step, structureOf(item)])) };
}

function stepsOf(path: string): Step[] {
  return [...path.matchAll(STEP)].map(([key, index]) =>
    index ? Number(index) : key.replace(/\\(.)/gs, "$1"),
  );
}

/** Adds a leaf as Helm would. False if a step meets a leaf, or a list where it needs a map or the other way round. */
function place(structure: Structure, [step = "", ...rest]: readonly Step[]): boolean {
  if (structure === "leaf" || structure.isList !== (typeof step === "number")) return false;
  const next = structure.items.get(step) ?? { isList: typeof rest[0] === "number", items: new Map() };
  structure.items.set(step, rest.length > 0 ? next : "leaf");
  return rest.length === 0 || place(next, rest);
}
