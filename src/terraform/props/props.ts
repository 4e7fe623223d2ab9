import { Token, Tokenization } from "cdktf";
import type { Construct } from "constructs";
import { tf } from "../expressions/expression.js";
import { checkLimits, quoted } from "./limits.js";
import { DECIDES_RESOURCES, error, propPath, type Problem } from "../problem.js";
import { report } from "../synth/report.js";
import {
  casesOf,
  fieldOf,
  inWords,
  isObjectShape,
  type Field,
  type ObjectShape,
  type Shape,
  type Shapes,
} from "./shape.js";
import { adviceFor } from "./retired.js";
import { camelCase, meantProp, nearest } from "./suggestion.js";
import { failNow } from "../synth/synth.js";
import { holdsToken, isPlainObject, isToken } from "../expressions/tokens.js";
import { declareValues, type Declaration, type DeclaredValue } from "./declared.js";

/** Far above real use: Helm values seldom pass 10 levels. */
export const MAX_DEPTH = 64;
export const MAX_VALUES = 250_000;
/** Nobody reads more, and a long list of wrong items would give megabytes. */
const MAX_ERRORS = 100;

/** Stands in for a required value that is wrong. Checks skip it as they skip any token, and synth fails. */
const UNKNOWN = tf`null`;

/**
 * Holds props to their interface, as the compiler cannot for JavaScript and settings files, and reports each
 * difference. It returns a copy that fits the type, so that the constructor can go on and find the rest.
 */
export function readProps<Props>(
  scope: Construct,
  shapes: Shapes,
  type: string,
  props: Props,
  prop = "",
): Props {
  const { copy, planChecks, declared } = readOptions(scope, shapes, type, props, prop);
  declareValues(scope, declared);
  report(scope, planChecks);
  return copy;
}

/** The same for the options of one part, whose resource gets the checks that only a plan can make. */
export function readOptions<Props>(
  scope: Construct,
  shapes: Shapes,
  type: string,
  props: Props,
  prop: string,
): { copy: Props; planChecks: Problem[]; declared: DeclaredValue[] } {
  const reader = new PropsReader(shapes, isSubclass(scope, type));
  const shape = { named: type };
  const copy = reader.read(props ?? {}, shape, prop) ?? reader.placeholder(shape);
  report(
    scope,
    reader.problems.filter(({ condition }) => !condition),
  );
  if (reader.lacksConstruct || reader.hasStopped) failNow(scope);
  const planChecks = reader.problems.filter(({ condition }) => condition);
  return { copy: copy as Props, planChecks, declared: reader.declared };
}

/** Whether a class that extends the one of these props has passed them on. */
function isSubclass(scope: Construct, type: string): boolean {
  for (let base = Object.getPrototypeOf(scope.constructor); base; base = Object.getPrototypeOf(base))
    if (`${base.name}Props` === type) return true;
  return false;
}

class PropsReader {
  readonly declared: DeclaredValue[] = [];
  /** The prop that is being read, if rules apply to it. */
  private declaration?: Declaration;
  readonly problems: Problem[] = [];
  /** A required construct is missing, and nothing can stand in for it. */
  lacksConstruct = false;
  /** A limit is passed, and the rest is not read. */
  hasStopped = false;
  private readonly ancestors = new Set<object>();
  private values = 0;
  private errorCount = 0;
  private isSecret = false;

  constructor(
    private readonly shapes: Shapes,
    private readonly fromSubclass: boolean,
  ) {}

  /** Gives undefined for a value that it refused. */
  read(value: unknown, shape: Shape, prop: string): unknown {
    if (++this.values + (Array.isArray(value) ? value.length : 0) > MAX_VALUES)
      this.stop(prop, `takes the props past ${MAX_VALUES} values.`, "Give less data.");
    if (this.hasStopped) return undefined;
    const cases = casesOf(shape, this.shapes);
    if (typeof value === "string" && value.includes("#{TfToken[")) {
      return this.refuse(
        prop,
        "holds a list token as if it were one item.",
        "Use Fn.concat, Fn.element or Fn.join.",
      );
    }
    if (isToken(value)) return this.token(value, cases, prop);
    const fitting = cases.filter((option) => fits(value, option));
    const chosen = isPlainObject(value) ? bestCase(value, fitting) : fitting[0];
    if (chosen === undefined) return this.mismatch(value, cases, prop);
    if (typeof value !== "object" || value === null || (typeof chosen === "object" && "instance" in chosen))
      return value;
    if (this.ancestors.has(value)) return this.refuse(prop, "contains itself.", "Remove the cycle.");
    if (this.ancestors.size >= MAX_DEPTH)
      return this.refuse(prop, `is over ${MAX_DEPTH} levels deep.`, "Flatten it.");
    this.ancestors.add(value);
    const copy = isObjectShape(chosen)
      ? this.object(value as Record<string, unknown>, chosen, fitting, prop)
      : this.collection(value, chosen, prop);
    this.ancestors.delete(value);
    return copy;
  }

  placeholder(shape: Shape): unknown {
    const cases = casesOf(shape, this.shapes);
    const [first = "string"] = cases;
    if (first === "number") return UNKNOWN.asNumber;
    if (first === "boolean") return false;
    if (typeof first === "string") return UNKNOWN.asString;
    if ("is" in first) return first.is;
    if ("list" in first) return first.list === "string" ? UNKNOWN.asList : [];
    if ("instance" in first) this.lacksConstruct = true;
    if (!isObjectShape(first)) return {};
    const required = Object.entries(first.fields).filter(([, field]) => field.required);
    return Object.fromEntries(required.map(([key, field]) => [key, this.placeholder(field.shape)]));
  }

  private object(
    value: Record<string, unknown>,
    shape: ObjectShape,
    alternatives: Shape[],
    prop: string,
  ): object {
    const copy: Record<string, unknown> = {};
    const misspelt = new Set<string | undefined>();
    for (const [key, item] of Object.entries(value)) {
      const field = fieldOf(shape, key);
      const path = propPath(prop, key);
      if (item === undefined) continue;
      if (!field) misspelt.add(this.unknownKey(key, shape, alternatives, path));
      // Settings files write null for "not set".
      else if (item === null && !casesOf(field.shape, this.shapes).some((option) => fits(null, option)))
        continue;
      else if (field.literal && decidesByToken(item)) {
        this.refuse(path, DECIDES_RESOURCES, "Give a value that is known at synth.");
      } else copy[key] = this.field(item, key, field, path);
      if (field && !isPlaceholder(copy[key])) this.problems.push(...checkLimits(path, copy[key], field));
    }
    for (const [key, field] of Object.entries(shape.fields)) {
      if (!field.required || copy[key] !== undefined) continue;
      if ((value[key] ?? null) === null && !misspelt.has(key)) {
        this.refuse(
          propPath(prop, key),
          "is required.",
          `Give ${inWords(casesOf(field.shape, this.shapes))}.`,
        );
      }
      copy[key] = this.placeholder(field.shape);
    }
    return Object.fromEntries(Object.entries(copy).filter(([, item]) => item !== undefined));
  }

  private field(value: unknown, key: string, field: Field, prop: string): unknown {
    const outer = this.declaration;
    const declaration = {
      name: field.external ? "" : key,
      parent: outer?.name ?? "",
      root: outer?.root ?? key,
    };
    this.declaration = field.external && !field.identifier ? undefined : declaration;
    const wasSecret = this.isSecret;
    this.isSecret ||= field.secret === true;
    const copy = this.read(value, field.shape, prop);
    this.isSecret = wasSecret;
    if (field.tags && isPlainObject(copy))
      this.declared.push({
        ...declaration,
        value: copy as Record<string, string | null>,
        prop,
        inMap: false,
      });
    else this.declare(copy, field.shape, prop, false);
    this.declaration = outer;
    return copy;
  }

  private declare(value: unknown, shape: Shape, prop: string, inMap: boolean): void {
    if (this.declaration && shape !== "document" && (typeof value === "string" || typeof value === "number"))
      this.declared.push({ ...this.declaration, value, prop, inMap });
  }

  private unknownKey(
    key: string,
    shape: ObjectShape,
    alternatives: Shape[],
    path: string,
  ): string | undefined {
    if (alternatives.some((other) => isObjectShape(other) && fieldOf(other, key))) {
      const [other = ""] = Object.entries(shape.fields).flatMap(([name, { required }]) =>
        required ? [name] : [],
      );
      this.refuse(path, `has no effect beside ${other || "the other props here"}.`, "Remove one of them.");
      return undefined;
    }
    const names = Object.keys(shape.fields);
    const advice = adviceFor(camelCase(key), names);
    if (advice !== undefined) return this.refuse(path, "is not a known prop.", advice);
    const meant = meantProp(key, shape, this.shapes);
    const choices = names.length <= 12 ? `The props here are ${names.join(", ")}.` : "Remove it.";
    const fix = meant === undefined ? choices : `Did you mean ${meant}?`;
    const isOwn = this.fromSubclass && path === propPath("", key);
    const own = ` If it is the subclass's own, keep it from super: constructor(scope, id, { ${key}, ...props }).`;
    this.refuse(path, "is not a known prop.", isOwn ? fix + own : fix);
    return meant;
  }

  private collection(value: object, shape: Shape, prop: string): object {
    const items =
      typeof shape === "string" ? shape : "list" in shape ? shape.list : "map" in shape ? shape.map : shape;
    if (Array.isArray(value)) {
      const hole = value.findIndex((_, index) => !(index in value));
      if (hole >= 0) {
        this.refuse(propPath(prop, hole), "is a hole in the list.", "Give a list with no empty places.");
        return [this.placeholder(items)];
      }
      return Array.from(value, (item, index) => {
        const copy = this.read(item, items, propPath(prop, index));
        this.declare(copy, items, propPath(prop, index), false);
        return copy === undefined ? this.placeholder(items) : copy;
      });
    }
    const entries = Object.entries(value).flatMap(([key, item]) => {
      const copy = item === undefined ? undefined : this.read(item, items, propPath(prop, key));
      this.declare(copy, items, propPath(prop, key), true);
      return copy === undefined ? [] : [[key, copy]];
    });
    return Object.fromEntries(entries);
  }

  /** Gives a token the JavaScript type that its prop has. */
  private token(value: unknown, cases: Shape[], prop: string): unknown {
    if (cases.includes("document")) return value;
    const isText = cases.some(
      (shape) =>
        shape === "string" || (typeof shape === "object" && "is" in shape && typeof shape.is === "string"),
    );
    const list = cases.find((shape) => typeof shape === "object" && "list" in shape);
    const items = list ? casesOf(list.list, this.shapes) : [];
    const isList = items.length > 0 && !items.some(isObjectShape);
    if (Array.isArray(value) ? isList : typeof value === "number" && cases.includes("number")) return value;
    if (!Array.isArray(value) && !isPlainObject(value)) {
      if (isText) return typeof value === "number" ? tf`tostring(${value})`.asString : Token.asString(value);
      if (cases.includes("number")) return tf`tonumber(${value})`.asNumber;
      if (isList) return items.includes("number") ? Token.asNumberList(tf`${value}`) : tf`${value}`.asList;
    }
    if (cases.includes("token")) return Tokenization.isResolvable(value) ? value : tf`${value}`;
    const fix = `Give ${inWords(cases)}, written out. Strings, numbers and lists inside it may be tokens.`;
    return this.refuse(prop, "is a token, but synth has to know it.", fix);
  }

  private mismatch(value: unknown, cases: Shape[], prop: string): undefined {
    const choices = cases.flatMap((shape) =>
      typeof shape === "object" && "is" in shape ? [String(shape.is)] : [],
    );
    const meant = typeof value === "string" ? nearest(value, choices) : undefined;
    const quote = typeof value === "number" && cases.includes("string") ? quoteHint(value, prop) : "";
    const hint = meant === undefined || meant === value ? quote : ` Did you mean "${meant}"?`;
    const words = this.isSecret && typeof value !== "object" ? `a ${typeof value}` : valueInWords(value);
    return this.refuse(prop || "props", `is ${words}.`, `Give ${inWords(cases)}.${hint}`);
  }

  private refuse(prop: string, cause: string, fix: string): undefined {
    if (this.errorCount++ === MAX_ERRORS)
      this.stop(prop, "is wrong too, and the props were read no further.", "Correct the problems above.");
    if (!this.hasStopped) this.problems.push(error(prop, cause, fix));
    return undefined;
  }

  private stop(prop: string, cause: string, fix: string): void {
    if (!this.hasStopped) this.problems.push(error(prop, cause, fix));
    this.hasStopped = true;
  }
}

function quoteHint(value: number, prop: string): string {
  return /version$/i.test(prop) && /^\d+\.\d$/.test(String(value))
    ? ` Put it in quotes. A number loses its last zero: if you wrote ${value}0, write "${value}0".`
    : " Put it in quotes.";
}

function isPlaceholder(value: unknown): boolean {
  // CDKTF cannot reverse a token for a list of numbers.
  if (Array.isArray(value) && typeof value[0] === "number") return false;
  return value !== undefined && isToken(value) && Tokenization.reverse(value).includes(UNKNOWN);
}

/** A list or map decides by its length or keys, so its items may still be tokens. */
function decidesByToken(value: unknown): boolean {
  if (isPlaceholder(value)) return false;
  return isToken(value) || (isPlainObject(value) && holdsToken(Object.keys(value)));
}

function fits(value: unknown, shape: Shape): boolean {
  if (shape === "document") {
    const isScalar = value === null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value);
    return isScalar || Array.isArray(value) || isPlainObject(value);
  }
  if (typeof shape === "string") return shape === "number" ? Number.isFinite(value) : typeof value === shape;
  if ("is" in shape) return value === shape.is;
  if ("list" in shape) return Array.isArray(value);
  if ("instance" in shape)
    return typeof value === "object" && value !== null && shape.has.every((key) => key in value);
  return isPlainObject(value);
}

/** Of a union's cases, the one whose required props are there and that knows the most keys. */
function bestCase(value: Record<string, unknown>, cases: Shape[]): Shape | undefined {
  if (cases.length < 2) return cases[0];
  const score = (shape: Shape): number => {
    if (!isObjectShape(shape)) return 0;
    return Object.entries(shape.fields).reduce((sum, [key, field]) => {
      const given = (value[key] ?? null) !== null;
      const wrongKind =
        typeof field.shape === "object" && "is" in field.shape && given && !fits(value[key], field.shape);
      if (wrongKind) return sum - 1000;
      if (field.required) return sum + (given ? 100 : -1.5);
      return sum + Number(given);
    }, 0);
  };
  return cases.reduce((best, shape) => (score(shape) > score(best) ? shape : best));
}

function valueInWords(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (Array.isArray(value)) return "a list";
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return isPlainObject(value) ? "an object" : `an instance of ${value.constructor.name}`;
}
