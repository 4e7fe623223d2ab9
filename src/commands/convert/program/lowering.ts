// Settles how the code reaches each hole: by an earlier construct's field, or by a reference into the HCL.
import type { Bridge } from "../bridge.js";
import { asHcl, type MapValue, type Opaque, opaque, plainOf, scalar, type Value } from "../values/value.js";
import type { Declaration } from "./declaration.js";

/** Afterwards an opaque value has either a `member` that is declared before it, or a short reference as its `source`. */
export function lowered(declarations: readonly Declaration[], bridge: Bridge): Declaration[] {
  const earlier = new Set<string>();
  const hole = (value: Opaque, hint: string): Opaque => {
    const isDirect =
      value.member &&
      earlier.has(value.member.construct) &&
      value.type !== "number" &&
      value.type !== "choice";
    if (isDirect) return { ...value, isDependency: false };
    if (value.isDependency) return { ...value, member: undefined };
    return { ...value, member: undefined, source: bridge.referenceFor(value.source, hint) };
  };
  const lower = (value: Value, hint: string): Value => {
    if (value.readBy) return hole({ ...opaque(value.readBy), type: "string" }, hint);
    switch (value.kind) {
      case "scalar":
        return value;
      case "opaque":
        return hole(value, hint);
      case "encoded": {
        const plain = plainOf(value);
        return typeof plain === "string"
          ? scalar(plain)
          : hole({ ...opaque(asHcl(value)), type: "string" }, hint);
      }
      case "text":
        return {
          ...value,
          parts: value.parts.map((part) =>
            lower(part.kind === "opaque" ? { ...part, type: "string" } : part, hint),
          ),
        };
      case "list":
        return { ...value, items: value.items.map((item) => lower(item, hint)) };
      case "map":
        return lowerMap(value, hint);
    }
  };
  const lowerMap = (value: MapValue, hint: string): MapValue => ({
    ...value,
    bases: value.bases?.map((base) => lowerMap(base, hint)),
    entries: value.entries.map((entry) => {
      const { computedKey: key } = entry;
      // The construct's id and the innermost key name an expression well enough.
      const own = `${hint.split(" ")[0]} ${entry.key}`;
      const computedKey = key && lower(key.kind === "opaque" ? { ...key, type: "string" } : key, own);
      return { ...entry, computedKey, value: lower(entry.value, own) };
    }),
  });
  return declarations.map((declaration) => {
    const { id, method, props } = declaration;
    const result = {
      ...declaration,
      props: lowerMap(props, id),
      method: method && { ...method, args: method.args.map((arg) => lower(arg, id)) },
    };
    earlier.add(id);
    return result;
  });
}
