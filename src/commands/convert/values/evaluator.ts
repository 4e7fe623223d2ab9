import { statSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import type { Bridge } from "../bridge.js";
import { type Configuration, readSource } from "../hcl/configuration.js";
import {
  type Expression,
  type Loop,
  type Path,
  pathOf,
  placeOf,
  stepsAsHcl,
  type TemplatePart,
  textOf,
} from "../hcl/syntax.js";
import { applyFunction, elementsOf, Failure } from "./functions.js";
import {
  asHcl,
  blockersOf,
  type Entry,
  entryFor,
  hasUnknownKeys,
  isNull,
  list,
  map,
  ONLY_TERRAFORM,
  type Opaque,
  opaque,
  plainOf,
  REFERENCE,
  scalar,
  sizeOf,
  stringIn,
  text,
  type Value,
  valueAt,
} from "./value.js";
import { isSecretName, type Variables } from "./variables.js";
import { decodedYaml } from "./yaml.js";

/** The names that loops, `each`, `count` and a template's variables bind. */
export type Scope = ReadonlyMap<string, Value>;

type Of<Kind> = Extract<Expression, { kind: Kind }>;

const MAX_STEPS = 1_000_000;
const MAX_SIZE = 250_000;

/** Thrown inside a loop or a template, when the whole of it has to be left to Terraform. */
class Undecided extends Error {
  constructor(readonly cause: Value) {
    super();
  }
}

/** Works out what it can of an expression, and leaves the rest as HCL. */
export class Evaluator {
  private readonly locals = new Map<string, Value | undefined>();
  private steps = 0;

  constructor(
    private readonly configuration: Configuration,
    private readonly variables: Variables,
    private readonly bridge: Bridge,
    /** The values of resources and data sources, where a state has them. */
    private readonly recorded: (path: Path) => Value | undefined = () => undefined,
  ) {}

  /** Throws a `Failure` where Terraform would give an error. */
  evaluate(expression: Expression, scope: Scope = new Map()): Value {
    if (++this.steps > MAX_STEPS)
      throw new Error(
        `${placeOf(expression)} takes over ${MAX_STEPS} steps to work out, the most that this command takes.`,
      );
    try {
      const value = this.workOut(expression, scope);
      if (sizeOf(value) > MAX_SIZE)
        throw new Error(
          `${placeOf(expression)} gives over ${MAX_SIZE} values, the most that this command takes.`,
        );
      return value;
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      return this.leave(expression, scope, [error.cause]);
    }
  }

  /** The names of the locals that have been read. */
  get usedLocals(): ReadonlySet<string> {
    return new Set(this.locals.keys());
  }

  /** The value that a variable which stays a variable has now. */
  presentValueOf({ source }: Opaque): Value | undefined {
    return source.startsWith("var.") ? this.variables.all.get(source.slice("var.".length))?.value : undefined;
  }

  private workOut(expression: Expression, scope: Scope): Value {
    const inner = (part: Expression): Value => this.evaluate(part, scope);
    const path = pathOf(expression);
    const referenced = path && !scope.has(String(path[0])) ? this.reference(path, expression) : undefined;
    if (referenced) return referenced;
    switch (expression.kind) {
      case "literal":
        // A double would round it.
        return Math.abs(Number(expression.value)) > Number.MAX_SAFE_INTEGER &&
          typeof expression.value === "number"
          ? opaque(textOf(expression))
          : scalar(expression.value);
      case "name":
        return scope.get(expression.name) ?? opaque(expression.name);
      case "template": {
        const [only] = expression.parts;
        const isWrapper = expression.parts.length === 1 && typeof only === "object" && "start" in only;
        return isWrapper ? inner(only) : text(this.parts(expression.parts, scope));
      }
      case "step":
        return this.step(inner(expression.of), expression.key, scope);
      case "splat": {
        const [of, { keys }] = [inner(expression.of), expression];
        if (of.kind === "opaque") throw new Undecided(of);
        const items = of.kind === "list" ? of.items : isNull(of) ? [] : [of];
        return list(items.map((item) => keys.reduce((value, key) => this.step(value, key, scope), item)));
      }
      case "list":
        return list(expression.items.map((item) => ({ ...inner(item), comments: item.comments })));
      case "object":
        return map(
          expression.fields.map(({ key, value, comments }) =>
            entryFor(this.key(key, scope), inner(value), comments),
          ),
        );
      case "for":
        return this.loop(expression, scope);
      case "call":
        return this.call(expression, scope);
    }
  }

  private reference(path: Path, expression: Expression): Value | undefined {
    const [root, name] = path;
    const bridged = this.bridge.valueOf(path) ?? this.recorded(path);
    if (bridged || path.length !== 2) return bridged;
    if (root === "var") return this.variables.read(String(name));
    return root === "local" ? this.local(String(name), expression) : undefined;
  }

  private local(name: string, use: Expression): Value {
    const [address, attribute] = [`local.${name}`, this.configuration.locals.get(name)];
    if (!attribute && this.configuration.jsonFiles.length === 0)
      throw new Error(`${placeOf(use)}: ${address} is not declared.`);
    if (!attribute || this.configuration.overridden.has(address)) return opaque(address);
    if (this.locals.has(name)) {
      const known = this.locals.get(name);
      if (!known) throw new Error(`${placeOf(use)}: ${address} refers to itself.`);
      return known;
    }
    this.locals.set(name, undefined);
    let value: Value;
    try {
      value = this.evaluate(attribute.value);
    } finally {
      this.locals.delete(name);
    }
    if (isSecretName(name) && stringIn(value)) value = opaque(address);
    if (value.kind === "opaque" && !REFERENCE.test(value.source)) value = { ...value, source: address };
    const named = { ...value, constant: { address, comments: attribute.comments } };
    this.locals.set(name, named);
    return named;
  }

  private step(of: Value, keyExpression: Expression, scope: Scope): Value {
    const key = this.evaluate(keyExpression, scope);
    const name = plainOf(key);
    if (name === undefined || (of.kind === "map" && hasUnknownKeys(of)))
      return opaque(`${asHcl(of)}[${asHcl(key)}]`, blockersOf(name === undefined ? key : of));
    const step = typeof name === "number" ? name : String(name);
    if (of.kind !== "opaque") {
      const part = valueAt(of, step);
      if (!part) throw new Failure(`reads ${JSON.stringify(step)}, which is not there`);
      const isSecret = of.constant && isSecretName(String(step)) && stringIn(part);
      return isSecret ? opaque(asHcl(of) + stepsAsHcl([step])) : part;
    }
    const isSubnet = typeof step === "number" && /Subnets$/.test(String(of.member?.path.at(-1)));
    const member = of.member && isSubnet ? { ...of.member, path: [...of.member.path, step] } : undefined;
    const whole = /^[\w-]+$/.test(of.source) ? of.source : asHcl(of);
    // An instance of a resource takes only an index, and its attribute only a dot.
    const written = textOf(keyExpression).startsWith(".") ? stepsAsHcl([step]) : `[${asHcl(scalar(step))}]`;
    return { ...opaque(whole + written, of.blockers), member };
  }

  private key(expression: Expression, scope: Scope): Value {
    const key = this.evaluate(expression, scope);
    this.variables.fix(blockersOf(key));
    return key;
  }

  private holds(condition: Expression, scope: Scope): boolean {
    const value = this.evaluate(condition, scope);
    if (plainOf(value) !== undefined) return String(plainOf(value)) === "true";
    this.variables.fix(blockersOf(value));
    throw new Undecided(value);
  }

  private rounds({ names, of }: Loop, scope: Scope): Scope[] {
    const collection = this.evaluate(of, scope);
    const elements = elementsOf(collection);
    if (!elements) throw new Undecided(collection);
    return elements.map((pair) => {
      const bound = pair.slice(-names.length).map((value, place) => [names[place] ?? "", value] as const);
      return new Map([...scope, ...bound]);
    });
  }

  private loop(loop: Of<"for">, scope: Scope): Value {
    const { key, value, condition, groups } = loop;
    const rounds = this.rounds(loop, scope).filter((round) => !condition || this.holds(condition, round));
    if (!key) return list(rounds.map((round) => this.evaluate(value, round)));
    const entries = new Map<string, Entry>();
    for (const round of rounds) {
      const entry = entryFor(this.key(key, round), this.evaluate(value, round));
      const earlier = entries.get(entry.key)?.value;
      if (earlier && !groups) throw new Failure(`gives the key ${entry.key} twice`);
      const group = list([...(earlier?.kind === "list" ? earlier.items : []), entry.value]);
      entries.set(entry.key, groups ? { ...entry, value: group } : entry);
    }
    return map(entries.values());
  }

  private parts(parts: readonly TemplatePart[], scope: Scope): Value[] {
    return parts.flatMap((part) => {
      if (typeof part === "string") return scalar(part);
      if (part.kind === "%if")
        return this.parts(this.holds(part.condition, scope) ? part.parts : part.otherwise, scope);
      if (part.kind === "%for")
        return this.rounds(part, scope).flatMap((round) => this.parts(part.parts, round));
      const value = this.evaluate(part, scope);
      if (isNull(value) || value.kind === "list" || value.kind === "map")
        throw new Failure("puts what is no text into a template");
      return value;
    });
  }

  private call(call: Of<"call">, scope: Scope): Value {
    const {
      name,
      args: [first, second, third],
    } = call;
    const folder = this.bridge.folderNameFor(call);
    if (folder !== undefined) return scalar(folder);
    if (name === "?" && first && second && third)
      return this.evaluate(this.holds(first, scope) ? second : third, scope);
    if (name === "try" || name === "can") return this.attempt(call, scope);
    if ((name === "&&" || name === "||") && first) {
      const decisive = name === "||";
      if (plainOf(this.evaluate(first, scope)) === decisive) return scalar(decisive);
    }
    const args = call.args.map((arg) => this.evaluate(arg, scope));
    const last = call.expandsLast ? args.pop() : undefined;
    if (last?.kind === "list") args.push(...last.items);
    else if (last) throw new Undecided(last);
    const result = this.fileFunction(name, args) ?? applyFunction(name, args);
    if (result)
      return name.endsWith("file") ? { ...result, readBy: this.bridge.rewritten(call, scope) } : result;
    // Whether a variable is empty decides what these give.
    if (name.startsWith("coalesce")) this.variables.fix(blockersOf(...args));
    const length = name === "slice" ? Number(plainOf(args[2])) - Number(plainOf(args[1])) : NaN;
    return { ...this.leave(call, scope, args), ...(length >= 0 && length <= 1024 && { length }) };
  }

  private attempt({ name, args }: Of<"call">, scope: Scope): Value {
    for (const arg of args) {
      try {
        const value = this.evaluate(arg, scope);
        // What is unknown may still fail, unless it is only handed on.
        const isHandedOn =
          value.kind === "opaque" && (value.member !== undefined || this.isBound(arg, scope));
        if (value.kind === "opaque" && !isHandedOn) throw new Undecided(value);
        return name === "can" ? scalar(true) : value;
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
      }
    }
    if (name === "can") return scalar(false);
    throw new Failure("has no argument of try that works");
  }

  /** Whether the last step of an expression goes into a list or a map that is known. */
  private isBound(expression: Expression, scope: Scope): boolean {
    if (expression.kind !== "step") return expression.kind === "name";
    return expression.key.kind === "literal" && this.evaluate(expression.of, scope).kind !== "opaque";
  }

  /** The file in the configuration's folder that a path leads to, relative to that folder. */
  fileAt(value: Value): string | undefined {
    const { directory } = this.configuration;
    const flat = (part: Value): Value[] => (part.kind === "text" ? part.parts.flatMap(flat) : [part]);
    const [first = value, ...rest] = flat(value);
    const isFromHere = first.kind === "opaque" && /^path\.(module|root|cwd)$/.test(first.source);
    const given = stringIn(text([isFromHere ? scalar(".") : first, ...rest]));
    if (given === undefined) return undefined;
    const file = relative(directory, resolve(directory, given)).replaceAll("\\", "/");
    const isInside = !isAbsolute(file) && !file.startsWith("..");
    return isInside && statSync(resolve(directory, file), { throwIfNoEntry: false })?.isFile()
      ? file
      : undefined;
  }

  private fileFunction(name: string, [first, variables]: readonly Value[]): Value | undefined {
    if (first && (name === "yamldecode" || name === "jsondecode")) return decodedYaml(first);
    if (!first || (name !== "file" && name !== "templatefile")) return undefined;
    const { directory, parser } = this.configuration;
    const file = this.fileAt(first);
    if (file === undefined) return undefined;
    const source = readSource(resolve(directory, file), file);
    if (name === "file" || !/[$%]\{/.test(source.text)) return { ...scalar(source.text), file };
    const template = parser.template(source);
    if (!template || variables?.kind !== "map") return undefined;
    const scope = new Map(variables.entries.map(({ key, value }) => [key, value]));
    const rendered =
      template.kind === "template" ? text(this.parts(template.parts, scope)) : this.evaluate(template);
    if (source.text.endsWith("\n")) return rendered;
    const parts = rendered.kind === "text" ? rendered.parts : [rendered];
    return text([...parts.slice(0, -1), scalar(stringIn(parts.at(-1))?.replace(/\n$/, "") ?? "")]);
  }

  /** The expression as it stays in HCL. It waits first for the arguments that are wholly unknown. */
  private leave(expression: Expression, scope: Scope, args: readonly Value[]): Value {
    const outline = blockersOf(...args.filter(({ kind }) => kind === "opaque"));
    const blockers = outline.length > 0 ? outline : blockersOf(...args);
    return opaque(
      this.bridge.rewritten(expression, scope),
      blockers.length > 0 ? blockers : [ONLY_TERRAFORM],
    );
  }
}
