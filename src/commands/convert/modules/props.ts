// From a module's inputs to a construct's props, by the props' shapes and the names that "did you mean" knows.
import { adviceFor } from "../../../terraform/props/retired.js";
import {
  casesOf,
  type Field,
  fieldOf,
  inWords,
  isObjectShape,
  type ObjectShape,
  type Shape,
  type Shapes,
} from "../../../terraform/props/shape.js";
import { camelCase, propFor } from "../../../terraform/props/suggestion.js";
import type { Comments } from "../hcl/syntax.js";
import { Refusal } from "../refusal.js";
import {
  type Entry,
  isEmpty,
  isNull,
  list,
  map,
  type MapValue,
  type Opaque,
  partsOf,
  plainOf,
  scalar,
  stringIn,
  text,
  type Value,
  valueAt,
} from "../values/value.js";
import { isSecretName } from "../values/variables.js";
import { knownData, knownMap, unknownValue } from "./inputs.js";

/** What a translation needs from the conversion around it. */
interface Translation {
  readonly shapes: Shapes;
  note(message: string): void;
  /** A variable in place of the secret at this input. */
  hide(label: string): Opaque;
  /** Starts again with these variables' values, if there are any. */
  fix(variables: readonly string[]): void;
}

/** A module takes an empty list here for "not set". */
const UNSET_IF_EMPTY =
  /^(controlPlaneSubnetIds|administrators|\w+Subnet(Names|Ipv6Prefixes)|externalNatIpIds|amiIdSsmParameterArns)$/;
const SWITCH = /^(create|attach|use)_/;

export class PropsTranslator {
  constructor(private readonly context: Translation) {}

  props(name: string, inputs: MapValue, label = ""): MapValue {
    return this.object(this.context.shapes[name] ?? { fields: {} }, inputs, label, false);
  }

  /** A module passes over the attributes that it does not know in the entries of its maps. */
  private object(shape: ObjectShape, inputs: MapValue, parent: string, isEntry: boolean): MapValue {
    const { shapes } = this.context;
    const groups = new Map<string, { own?: Entry; isOn?: boolean; comments?: Comments; options: Entry[] }>();
    for (const entry of inputs.entries.filter(({ value }) => !isNull(value))) {
      const label = parent + entry.key;
      const [prop, option] = propFor(entry.key, shape, shapes)?.split(".") ?? [];
      if (prop === undefined) {
        this.passOver(shape, entry, label, isEntry);
        continue;
      }
      const group = groups.get(prop) ?? { options: [] };
      groups.set(prop, group);
      const isSwitch = SWITCH.test(entry.key) && camelCase(entry.key) !== prop;
      if (option !== undefined) group.options.push({ ...entry, key: option });
      else if (isSwitch) group.isOn = String(knownData(label, entry.value)) === "true";
      else group.own = entry;
      if (option === undefined) group.comments ??= entry.comments;
    }
    const entries = [...groups].flatMap(([prop, { own, isOn, comments, options }]): Entry[] => {
      const field = fieldOf(shape, prop) ?? { shape: "document" };
      const label = parent + (own?.key ?? prop);
      const given =
        isOn === undefined && options.length === 0 ? own?.value : this.folded(label, own, isOn, options);
      if (!given || this.isUnset(prop, field, given)) return [];
      const value = this.value(field.shape, given, label, field);
      return [{ key: prop, value, comments }];
    });
    return { ...map(entries), constant: inputs.constant && { ...inputs.constant, needsType: true } };
  }

  private passOver(shape: ObjectShape, { key, value }: Entry, label: string, isEntry: boolean): void {
    if (isEmpty(value)) return;
    const advice = adviceFor(camelCase(key), Object.keys(shape.fields));
    if (advice || !isEntry) throw new Refusal(`${label} has no prop.${advice ? ` By hand: ${advice}` : ""}`);
    this.context.note(`${label} is left out: it has no prop, and the module does not read it either.`);
  }

  /** One resource's inputs become `options`, `{ existing }` or `false`. */
  private folded(
    label: string,
    own: Entry | undefined,
    isOn: boolean | undefined,
    options: readonly Entry[],
  ): Value | undefined {
    const given = [...(own && own.value.kind === "map" ? own.value.entries : []), ...options].filter(
      ({ key, value }) => !isEmpty(value) || key === "description",
    );
    const existing = given.filter(({ key }) => key === "existing");
    if (isOn === false)
      return existing.length > 0
        ? map([...existing, ...given.filter(({ key }) => key === "version")])
        : scalar(false);
    if (existing.length > 0)
      this.context.note(`The existing ${label} is left out, since the module creates its own and uses that.`);
    const rest = given.filter(({ key }) => key !== "existing");
    return rest.length > 0 || (isOn && label.endsWith("instanceProfile")) ? map(rest) : undefined;
  }

  private isUnset(prop: string, field: Field, value: Value): boolean {
    if (field.required || !isEmpty(value) || prop === "instanceProfile") return false;
    if (value.kind === "scalar") return !/(^d|D)escription(Prefix)?$|^(value|prefixSeparator)$/.test(prop);
    const takesStrings = casesOf(field.shape, this.context.shapes).some(
      (each) =>
        typeof each === "object" &&
        "list" in each &&
        !casesOf(each.list, this.context.shapes).some(isObjectShape),
    );
    return value.kind === "map" || !takesStrings || UNSET_IF_EMPTY.test(prop) || field.minItems !== undefined;
  }

  private value(shape: Shape, value: Value, label: string, field: Partial<Field>, isEntry = false): Value {
    const cases = casesOf(shape, this.context.shapes);
    const find = <Key extends string>(key: Key): Extract<Shape, Record<Key, unknown>> | undefined =>
      cases.find(
        (each): each is Extract<Shape, Record<Key, unknown>> => typeof each === "object" && key in each,
      );
    const [listShape, mapShape] = [find("list"), find("map")];
    const objects = cases.filter(isObjectShape);
    if (cases.includes("document")) return this.document(value, label);
    if (
      value.kind === "opaque" &&
      (value.isDependency || value.member?.path.length === 0 || value.member?.path[0] === "clusterData")
    )
      return value;
    if (field.secret && !isEmpty(value) && stringIn(value) !== undefined)
      return { ...this.context.hide(label), type: "string" };
    if (value.kind === "encoded" && mapShape && value.content.kind === "map")
      return this.value(mapShape, value.content, label, field);
    if (value.readBy && (field.literal || !cases.includes("string")))
      return this.value(shape, { ...value, readBy: undefined }, label, field);
    if (value.kind === "list" || value.kind === "map") {
      const inner = { secret: field.secret };
      const isItem =
        value.kind === "map" && listShape && value.entries.some((entry) => entry.value.kind !== "map");
      if (value.kind === "map" && objects.length > 0) {
        const isExisting = valueAt(value, "existing") !== undefined;
        const chosen =
          objects.find((each) => isExisting === (fieldOf(each, "existing") !== undefined)) ?? objects[0];
        return this.object(chosen as ObjectShape, knownMap(label, value), `${label}.`, isEntry);
      }
      if (mapShape && (value.kind === "map" || !listShape))
        return this.mapOf(mapShape.map, value, label, inner);
      if (listShape) {
        const items = (
          isItem ? [value] : value.kind === "map" ? value.entries.map(withSid) : value.items
        ).filter((item) => !isNull(item));
        const converted = items.map((item, index) => ({
          ...this.value(listShape.list, item, `${label}[${index}]`, inner),
          comments: item.comments,
        }));
        const needsType = !casesOf(listShape.list, this.context.shapes).some(
          (each) => each === "string" || each === "number",
        );
        return {
          ...list(converted),
          isDefault: value.isDefault,
          constant: value.constant && { ...value.constant, needsType },
        };
      }
      const [only, second] = partsOf(value);
      if (value.kind === "list" && only && !second && objects.length > 0)
        return this.value(shape, only, label, field);
    } else if (value.kind === "opaque") {
      return this.token(cases, value, label, field);
    } else {
      const converted = this.primitive(cases, value, label, field);
      if (converted) return converted;
    }
    throw new Refusal(`${label} has a value that its prop does not take: that is ${inWords(cases)}.`);
  }

  private mapOf(item: Shape, value: Value, label: string, field: Partial<Field>): MapValue {
    const takesNull =
      item === "document" ||
      casesOf(item, this.context.shapes).some(
        (each) => typeof each === "object" && "is" in each && each.is === null,
      );
    const convert = (whole: MapValue): MapValue => ({
      ...whole,
      constant: whole.constant && {
        ...whole.constant,
        needsType: casesOf(item, this.context.shapes).some(isObjectShape),
      },
      bases: whole.bases?.map(convert),
      entries: whole.entries
        .filter((entry) => takesNull || !isNull(entry.value))
        .map((entry) => ({
          ...entry,
          value:
            item === "document"
              ? this.documentEntry(entry, label)
              : this.value(item, entry.value, `${label}.${entry.key}`, field, true),
        })),
    });
    if (value.kind === "map")
      return convert(
        casesOf(item, this.context.shapes).some(isObjectShape) ? { ...value, bases: undefined } : value,
      );
    // Older modules took a list where they now take a map.
    const names = partsOf(value).map((each) =>
      stringIn(valueAt(each, "key") ?? valueAt(each, "device_name") ?? valueAt(each, "sid")),
    );
    const isNamed = !names.includes(undefined) && new Set(names).size === names.length;
    return convert(
      map(
        partsOf(value).map((each, index) => ({
          key: String(isNamed ? names[index] : index),
          value: each,
          comments: each.comments,
        })),
      ),
    );
  }

  private token(cases: readonly Shape[], value: Opaque, label: string, field: Partial<Field>): Value {
    const listShape = cases.find((each) => typeof each === "object" && "list" in each);
    const isChoice = cases.some(
      (each) => typeof each === "object" && "is" in each && typeof each.is === "string",
    );
    const plain = cases.includes("string") ? "string" : cases.includes("number") ? "number" : undefined;
    const type = isChoice
      ? (plain ?? "choice")
      : (plain ?? (listShape?.list === "string" ? "list" : undefined));
    if (field.literal || !type) throw unknownValue(label, value);
    if (isChoice) this.context.fix(value.blockers);
    return { ...value, type };
  }

  private primitive(
    cases: readonly Shape[],
    value: Value,
    label: string,
    field: Partial<Field>,
  ): Value | undefined {
    const plain = plainOf(value);
    const as = (converted: string | number | boolean): Value =>
      converted === plain ? value : { ...scalar(converted), isDefault: value.isDefault };
    if (plain === undefined) {
      if (field.literal || !cases.includes("string")) throw unknownValue(label, value);
      return value.kind === "encoded" ? { ...value, content: this.document(value.content, label) } : value;
    }
    const choice = cases.find(
      (each) =>
        typeof each === "object" &&
        "is" in each &&
        String(each.is).toLowerCase() === String(plain).toLowerCase(),
    );
    // A template has the type `string`, and no narrower one.
    if (typeof choice === "object" && "is" in choice)
      return value.kind === "scalar" && choice.is === plain ? value : scalar(choice.is);
    if (cases.includes(typeof plain as "string")) return value;
    if (cases.includes("boolean") && /^(true|false)$/.test(String(plain))) return as(plain === "true");
    if (cases.includes("number") && plain !== "" && Number.isFinite(Number(plain))) return as(Number(plain));
    return cases.includes("string") && plain !== null
      ? value.constant
        ? text([value])
        : as(String(plain))
      : undefined;
  }

  /** The user's own data keeps its keys and types. */
  document(value: Value, label: string): Value {
    if (value.kind === "opaque") return { ...value, type: value.type ?? "value" };
    if (value.kind === "encoded") return { ...value, content: this.document(value.content, label) };
    if (value.kind === "list")
      return { ...value, items: value.items.map((item, index) => this.document(item, `${label}[${index}]`)) };
    if (value.kind !== "map") return value;
    const convert = (whole: MapValue): MapValue => ({
      ...whole,
      bases: whole.bases?.map(convert),
      entries: whole.entries.map((entry) => ({ ...entry, value: this.documentEntry(entry, label, whole) })),
    });
    return convert(value);
  }

  private documentEntry({ key, value }: Entry, parent: string, siblings?: MapValue): Value {
    // An environment variable has its name beside its value.
    const name = key === "value" ? (stringIn(valueAt(siblings, "name")) ?? key) : key;
    const isSecret = isSecretName(name) && Boolean(stringIn(value));
    return isSecret
      ? { ...this.context.hide(`${parent}.${name}`), type: "string" }
      : this.document(value, `${parent}.${key}`);
  }
}

/** In a map of policy statements, a key is the `sid` of a statement that has none. */
function withSid({ key, value, comments }: Entry): Value {
  const needsSid =
    value.kind === "map" &&
    valueAt(value, "actions") &&
    isNull(valueAt(value, "sid")) &&
    /^[A-Za-z\d]+$/.test(key);
  return {
    ...(needsSid
      ? map([{ key: "sid", value: scalar(key) }, ...value.entries.filter((entry) => entry.key !== "sid")])
      : value),
    comments,
  };
}
