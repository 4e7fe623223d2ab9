import { Refusal } from "../refusal.js";
import { merged } from "../values/functions.js";
import {
  asJson,
  blockersOf,
  type Entry,
  fromPlain,
  hasUnknownKeys,
  isEmpty,
  isNull,
  map,
  type MapValue,
  plainOf,
  type Value,
} from "../values/value.js";

/** The refusal of a value that has to be known when the code is written. */
export function unknownValue(label: string, value: Value): Refusal {
  return new Refusal(
    `${label} has to be known at synth, and only Terraform knows its value.`,
    blockersOf(value),
  );
}

export function knownData(label: string, value: Value): unknown {
  const plain = plainOf(value);
  if (plain === undefined) throw unknownValue(label, value);
  return plain;
}

export function knownMap(label: string, value: Value | undefined): MapValue {
  if (value === undefined || isEmpty(value)) return map([]);
  if (value.kind === "opaque") throw unknownValue(label, value);
  if (value.kind !== "map") throw new Refusal(`${label} is not a map.`);
  if (hasUnknownKeys(value))
    throw unknownValue(
      label,
      map(value.entries.map((entry) => ({ ...entry, value: entry.computedKey ?? map([]) }))),
    );
  return value;
}

export function knownItems(label: string, value: Value | undefined): readonly Value[] {
  if (value?.kind === "list") return value.items;
  return knownMap(label, value).entries.map((entry) => entry.value);
}

/** The inputs of a module call, or the attributes of one of its objects, while they are rewritten. Null is "not set". */
export class Inputs {
  private entries: Entry[];
  private readonly original: MapValue;

  constructor(
    /** How messages name the whole, with a dot at the end unless it is the call itself. */
    readonly label: string,
    value: Value | undefined,
  ) {
    this.original = knownMap(label.slice(0, -1), value);
    this.entries = this.original.entries.filter((entry) => !isNull(entry.value));
  }

  get keys(): string[] {
    return this.entries.map(({ key }) => key);
  }

  get value(): MapValue {
    return { ...map(this.entries), constant: this.original.constant };
  }

  get(key: string): Value | undefined {
    return this.entries.find((entry) => entry.key === key)?.value;
  }

  /** As the user wrote it, null included. */
  given(key: string): Value | undefined {
    return this.original.entries.find((entry) => entry.key === key)?.value;
  }

  /** Whether it is set to more than an empty string, list or map. */
  has(key: string): boolean {
    return !isEmpty(this.get(key));
  }

  take(key: string): Value | undefined {
    const value = this.get(key);
    this.drop(key);
    return value;
  }

  drop(...keys: string[]): void {
    this.entries = this.entries.filter(({ key }) => !keys.includes(key));
  }

  flag(key: string, otherwise: boolean): boolean {
    const value = this.get(key);
    return value === undefined ? otherwise : String(knownData(this.label + key, value)) === "true";
  }

  takeFlag(key: string, otherwise: boolean): boolean {
    const isOn = this.flag(key, otherwise);
    this.drop(key);
    return isOn;
  }

  /** One of its objects, to be rewritten in turn. */
  open(key: string): Inputs {
    return new Inputs(`${this.label}${key}.`, this.get(key));
  }

  set(key: string, value: Value | undefined): void {
    const old = this.entries.find((entry) => entry.key === key);
    if (value === undefined) this.drop(key);
    else this.entries = [...map([...this.entries, { ...old, key, value }]).entries];
  }

  prepend(key: string, value: Value): void {
    this.entries.unshift({ key, value });
  }

  /** Writes out a default of the module. */
  setDefault(key: string, plain: unknown): void {
    if (!this.get(key) || plainOf(this.get(key)) === "")
      this.set(key, { ...fromPlain(plain), isDefault: true });
  }

  /** Adds to a map what it does not set itself. */
  addDefaults(key: string, plain: Readonly<Record<string, unknown>>): void {
    const own = this.get(key);
    if (own && own.kind !== "map" && !isEmpty(own)) throw unknownValue(this.label + key, own);
    const given = own?.kind === "map" ? own : map([]);
    const added = Object.entries(plain)
      .filter(([name]) => !given.entries.some((entry) => entry.key === name && !isNull(entry.value)))
      .map(([name, item]) => ({ key: name, value: { ...fromPlain(item), isDefault: true } }));
    if (added.length > 0) this.set(key, merged([given, map(added)]));
  }

  rename(change: (key: string) => string): void {
    this.entries = this.entries.map((entry) => ({
      ...entry,
      key: change(entry.key),
      computedKey: undefined,
    }));
  }

  /** Rewrites each object of a map, and leaves out those for which `change` gives false. */
  eachOf(key: string, change: (item: Inputs, name: string) => boolean | void, defaults?: Value): void {
    const whole = knownMap(this.label + key, this.get(key));
    const entries = whole.entries.flatMap((entry) => {
      const label = `${this.label}${key}.${entry.key}`;
      const own = knownMap(label, entry.value);
      const item = new Inputs(
        `${label}.`,
        defaults ? merged([knownMap(`The defaults of ${key}`, defaults), own]) : own,
      );
      return change(item, entry.key) === false ? [] : [{ ...entry, value: item.value }];
    });
    this.set(key, entries.length > 0 ? { ...map(entries), constant: whole.constant } : undefined);
  }

  /** Takes out inputs that have no prop, which is faithful only while they have these values. */
  requireDefaults(defaults: Readonly<Record<string, unknown>>): void {
    for (const [key, plain] of Object.entries(defaults)) {
      const value = this.take(key);
      if (!value || isEmpty(value)) continue;
      if (
        asJson(knownData(this.label + key, value)).replaceAll('"', "") !== asJson(plain).replaceAll('"', "")
      )
        throw new Refusal(`${this.label}${key} has no prop, unless it is ${JSON.stringify(plain)}.`);
    }
  }
}
