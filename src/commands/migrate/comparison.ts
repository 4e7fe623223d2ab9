import { type JsonObject, objectOf } from "../state/json.js";
import { keyedAddress, type StateResource } from "../state/state.js";
import { groupBy } from "./groups.js";
import { contentOf, PLACEHOLDER, NEW, partAt, UNKNOWN } from "../../evaluation/values.js";
import { descend, Evaluator } from "../../evaluation/evaluator.js";
import { Lookups } from "./stack/lookups.js";
import type { Stack } from "./stack/stack.js";
import { instancesOf, type Target } from "./stack/targets.js";

/** The keys of a block that are for Terraform itself. */
const META_ARGUMENTS = [
  "//",
  "connection",
  "count",
  "depends_on",
  "for_each",
  "lifecycle",
  "provider",
  "provisioner",
];

/** The attributes that the kubectl provider takes from a manifest. */
export const MANIFEST_FIELDS = new Map([
  ["api_version", ["apiVersion"]],
  ["kind", ["kind"]],
  ["name", ["metadata", "name"]],
  ["namespace", ["metadata", "namespace"]],
]);

export function argumentsOf(config: JsonObject): string[] {
  return Object.keys(config).filter((name) => !META_ARGUMENTS.includes(name));
}

/** A stack beside an old state: which resources are paired, and what the stack's values come to with those pairs. */
export class Comparison {
  readonly targets = new Map<string, Target>();
  /** The old state's managed resources. */
  readonly oldResources: readonly StateResource[];
  /** Each instance of a module that the stack calls, by its address. */
  readonly moduleCalls = new Map<string, Target>();
  /** The resources and modules of the stack whose instances only a plan can tell. */
  readonly unexpanded = new Set<string>();
  private readonly oldByTarget = new Map<Target, StateResource>();
  private readonly targetByOld = new Map<StateResource, Target>();
  private readonly constructs: Map<string, Target[]>;
  private readonly modules: Map<string, StateResource[]>;
  private readonly addresses: Map<string, StateResource>;
  private readonly indexes = new Map<string, Map<unknown, StateResource[]>>();
  private readonly evaluator = new Evaluator();
  private readonly lookups: Lookups;
  private known = new Map<string, unknown>();

  constructor(
    readonly stack: Stack,
    state: readonly StateResource[],
  ) {
    this.oldResources = state.filter(({ mode }) => mode === "managed");
    this.modules = groupBy(this.oldResources, ({ module }) => module);
    this.lookups = new Lookups(state);
    this.addresses = new Map(this.oldResources.map((old) => [old.address, old]));
    const expand = (address: string, config: JsonObject, into: Map<string, Target>): void => {
      const instances = instancesOf(address, config, (json) => this.evaluate(json));
      if (!instances) this.unexpanded.add(address);
      for (const target of instances ?? []) into.set(target.address, target);
    };
    for (const [address, config] of stack.resources) expand(address, config, this.targets);
    for (const [name, config] of Object.entries(stack.modules))
      expand(`module.${name}`, objectOf(config), this.moduleCalls);
    this.known = new Map();
    this.constructs = groupBy(this.targets.values(), ({ construct }) => construct);
  }

  pair(target: Target, old: StateResource): void {
    this.oldByTarget.set(target, old);
    this.targetByOld.set(old, target);
    if (this.known.size > 0) this.known = new Map();
  }

  get pairs(): ReadonlyMap<Target, StateResource> {
    return this.oldByTarget;
  }

  targetOf(old: StateResource | undefined): Target | undefined {
    return old && this.targetByOld.get(old);
  }

  /** The resources of the target's construct. */
  siblings({ construct }: Target): readonly Target[] {
    return this.constructs.get(construct) ?? [];
  }

  sibling(target: Target, part: string): Target | undefined {
    return this.siblings(target).find((other) => other.part === part);
  }

  oldInModule(module: string): readonly StateResource[] {
    return this.modules.get(module) ?? [];
  }

  oldAt(address: string): StateResource | undefined {
    return this.addresses.get(address);
  }

  /** All instances of an old resource. */
  oldInstances(old: StateResource): StateResource[] {
    return this.oldInModule(old.module).filter(({ type, name }) => type === old.type && name === old.name);
  }

  /** The old resources of a type with this value in an attribute. */
  oldWithValue(type: string, attribute: string, value: unknown): readonly StateResource[] {
    const name = `${type}.${attribute}`;
    const index =
      this.indexes.get(name) ??
      groupBy(this.oldResources, (old) =>
        old.type === type ? (old.attributes[attribute] ?? undefined) : undefined,
      );
    this.indexes.set(name, index);
    return index.get(value) ?? [];
  }

  /** What the stack asks for in an attribute. */
  wanted(target: Target, attribute: string): unknown {
    const field = target.type === "kubectl_manifest" ? MANIFEST_FIELDS.get(attribute) : undefined;
    if (!field) return this.evaluate(target.config[attribute], target.instance);
    if (attribute === "namespace" && target.config.override_namespace)
      return this.wanted(target, "override_namespace");
    const value = partAt(contentOf(this.wanted(target, "yaml_body")) ?? UNKNOWN, field);
    return String(value).includes(PLACEHOLDER) ? UNKNOWN : value;
  }

  /** A setting of the provider that a resource or data source uses. */
  providerSetting(provider: string, name: string): unknown {
    return this.evaluate(this.stack.providers.get(provider)?.[name]);
  }

  private evaluate(json: unknown, instance?: JsonObject): unknown {
    return this.evaluator.value(json, (path) => this.resolve(path, instance));
  }

  private resolve(path: readonly unknown[], instance: JsonObject | undefined): unknown {
    const [root, name, ...steps] = path;
    if (root === "count" || root === "each") return descend(instance, path);
    if (root === "var") return descend(this.stack.variables, [name, "default", ...steps]);
    if (root === "local")
      return descend(
        this.once(`local.${name}`, () => this.evaluate(descend(this.stack.locals, [name]))),
        steps,
      );
    if (root === "data") return descend(this.source(String(name), String(steps[0])), steps.slice(1));
    const address = `${root}.${name}`;
    const single = this.targets.get(address);
    const key = typeof steps[0] === "number" ? steps[0] : String(steps[0]);
    const target = single ?? this.targets.get(keyedAddress(address, key));
    const [attribute, ...rest] = single ? steps : steps.slice(1);
    return target && typeof attribute === "string"
      ? descend(this.attribute(target, attribute), rest)
      : UNKNOWN;
  }

  /** A paired resource answers with its old value, so that one difference is reported once and not along every reference. */
  private attribute(target: Target, name: string): unknown {
    const old = this.oldByTarget.get(target);
    if (old) return descend(old.attributes, [name]);
    if (target.config[name] === undefined) return NEW;
    return this.once(`${target.address}.${name}`, () => this.wanted(target, name));
  }

  private source(type: string, name: string): unknown {
    const config = this.stack.sources.get(`${type}.${name}`);
    if (!config) return UNKNOWN;
    return this.once(`data.${type}.${name}`, () => {
      const { region, ...args } = Object.fromEntries(
        argumentsOf(config).map((key) => [key, this.evaluate(config[key])]),
      );
      const home = region ?? this.providerSetting(String(config.provider ?? "aws"), "region");
      return this.lookups.answer(type, objectOf(args), home);
    });
  }

  /** A value that refers to itself is unknown. */
  private once(key: string, compute: () => unknown): unknown {
    if (!this.known.has(key)) this.known.set(key, UNKNOWN).set(key, compute());
    return this.known.get(key);
  }
}
