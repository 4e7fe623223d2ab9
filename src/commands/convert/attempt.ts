// One pass over the module calls. It throws `Restart` whenever it changes a decision.
import { intersects } from "semver";
import type { StateResource } from "../state/state.js";
import { partitionOf } from "../../aws/partition.js";
import { camelCase } from "../../terraform/props/suggestion.js";
import { Bridge, type Provision } from "./bridge.js";
import { type Decisions, keysOf } from "./decisions.js";
import type { Configuration } from "./hcl/configuration.js";
import {
  addressOf,
  attributeOf,
  type Block,
  type Body,
  descendantsOf,
  type Expression,
  ownerOf,
  type Path,
  pathOf,
  placeOf,
  stepsAsHcl,
  textOf,
} from "./hcl/syntax.js";
import { AwsProviders } from "./modules/aws-providers.js";
import type { ModuleCall } from "./modules/calls.js";
import type { ConvertedCluster, Converter, Instance } from "./modules/converter.js";
import { Inputs, knownData, unknownValue } from "./modules/inputs.js";
import { PropsTranslator } from "./modules/props.js";
import { chartObstacle, needsAwsProvider5 } from "./obstacles.js";
import { constructValue, type Declaration, rankOf } from "./program/declaration.js";
import { Refusal, Restart } from "./refusal.js";
import { Evaluator, type Scope } from "./values/evaluator.js";
import { elementsOf, Failure } from "./values/functions.js";
import {
  asHcl,
  blockersOf,
  type Entry,
  fromPlain,
  holesIn,
  list,
  map,
  type MapValue,
  ONLY_TERRAFORM,
  opaque,
  plainOf,
  scalar,
  stringIn,
  type Value,
  valueAt,
  withValueAt,
} from "./values/value.js";
import { type Variable, Variables } from "./values/variables.js";

const META_ARGUMENTS = ["source", "version", "count", "for_each", "providers", "depends_on"];
const MAX_INSTANCES = 200;

export interface Note {
  readonly address: string;
  readonly message: string;
}

/** What every attempt starts from. */
export interface Task {
  readonly configuration: Configuration;
  readonly calls: readonly ModuleCall[];
  readonly variables: ReadonlyMap<string, Variable>;
  readonly stackName: string;
  /** Where Terraform will run. */
  readonly stackFolder: string;
  readonly state?: readonly StateResource[];
}

type Convertible = ModuleCall & { readonly converter: Converter; readonly major: number };

interface Keyed {
  readonly id: string;
  readonly key?: string | number;
  readonly scope: Scope;
}

export class Attempt {
  readonly bridge: Bridge;
  readonly variables: Variables;
  readonly evaluator: Evaluator;
  readonly providers: AwsProviders;
  readonly converted: readonly Convertible[];
  declarations: Declaration[] = [];
  readonly notes: Note[] = [];
  /** New blocks for the HCL. */
  readonly addedHcl: string[] = [];
  private readonly instances = new Map<ModuleCall, Keyed[]>();
  readonly chartObstacle?: string;

  constructor(
    readonly task: Task,
    readonly decisions: Decisions,
  ) {
    const { configuration, calls } = task;
    this.bridge = new Bridge(configuration, task.stackFolder);
    this.variables = new Variables(task.variables, decisions.fixed);
    this.evaluator = new Evaluator(configuration, this.variables, this.bridge);
    this.providers = new AwsProviders(configuration, this.evaluator);
    this.converted = calls.filter((call): call is Convertible => !decisions.kept.has(call.address));
    const kept = calls.filter(({ address }) => decisions.kept.has(address));
    const old = needsAwsProvider5(kept);
    const [first] = this.converted;
    if (old && first)
      this.keep(
        first.address,
        `${old.address} stays, and cannot run on the AWS provider 6 that the code needs.`,
      );
    this.chartObstacle = chartObstacle(configuration, kept);

    for (const call of this.converted)
      this.bridge.takeovers.set(call.address, { resolve: (steps) => this.outputOf(call, steps) });
    for (const [owner, member] of decisions.takenOver)
      this.bridge.takeovers.set(owner, {
        resolve: () => ({ provision: { owner, kind: "member", member, output: "" }, used: 0 }),
      });
    const clustersFirst = this.converted.toSorted(
      (a, b) => Number(b.converter.isCluster ?? false) - Number(a.converter.isCluster ?? false),
    );
    for (const call of clustersFirst)
      for (const keyed of this.instancesOf(call))
        this.declarations.push(
          ...this.guarded(call.block, () => this.convert(call, keyed), call.converter.isCluster),
        );
    this.declarations.push(...this.providers.declarations);
    const places = [...configuration.declared.keys()];
    const placeIn = ({ method, owner }: Declaration): number =>
      places.indexOf(this.declarations.find(({ id }) => id === method?.of)?.owner ?? owner);
    this.declarations = this.declarations.toSorted(
      (a, b) => rankOf(a) - rankOf(b) || placeIn(a) - placeIn(b),
    );
  }

  keep(address: string, reason: string): never {
    this.decisions.keep(address, reason);
    throw new Restart();
  }

  /** A refusal is lifted by a variable's value if it can be. Otherwise the block stays HCL. */
  private guarded<T>(block: Block, step: () => T, isCluster = false): T {
    try {
      return step();
    } catch (error) {
      const address = addressOf(block);
      if (error instanceof Failure) this.keep(address, `An expression that it uses ${error.message}.`);
      if (!(error instanceof Refusal)) throw error;
      this.variables.fix(error.blockers);
      const needed = error.blockers.includes(ONLY_TERRAFORM) ? [] : error.blockers;
      const missing = needed.filter((name) => !this.task.variables.get(name)?.isSecret);
      if (needed.length === 0) this.keep(address, error.message);
      const names = (missing.length > 0 ? missing : needed).map((name) => `var.${name}`).join(", ");
      if (missing.length === 0)
        this.keep(address, `${error.message} It needs ${names}, which is secret and is not copied.`);
      const reason = `${error.message.replace(/, and only Terraform knows its value\.$/, ".")} It needs a value for ${names}: give a default, or --var-file.`;
      if (isCluster) throw new Error(`${placeOf(block)}: in ${address}, ${reason}`);
      return this.keep(address, reason);
    }
  }

  private instancesOf(call: Convertible): Keyed[] {
    const known = this.instances.get(call);
    if (known) return known;
    const id = `${call.block.labels[0]}${this.decisions.renamed.has(call.address) ? "-module" : ""}`;
    const [count, each] = [attributeOf(call.block, "count"), attributeOf(call.block, "for_each")];
    this.instances.set(call, []);
    const expand = (): Keyed[] => {
      if (count) {
        const length = Math.min(
          Number(knownData("count", this.evaluator.evaluate(count.value))),
          MAX_INSTANCES + 1,
        );
        const scopeAt = (index: number): Scope => new Map([["count", fromPlain({ index })]]);
        return Array.from({ length }, (_, key) => ({
          id: length === 1 ? id : `${id}-${key}`,
          key,
          scope: scopeAt(key),
        }));
      }
      const { ownIds } = call.converter;
      const isAlone =
        ownIds &&
        id === call.block.labels[0] &&
        this.task.calls.every(
          (other) =>
            other === call ||
            (other.converter !== call.converter && !ownIds.test(other.block.labels[0] ?? "")),
        );
      if (!each) return [{ id: isAlone ? "" : id, scope: new Map() }];
      const collection = this.evaluator.evaluate(each.value);
      const elements = elementsOf(collection);
      if (!elements) throw unknownValue("for_each", collection);
      return elements.map(([key, value]) => {
        const scope = new Map([
          [
            "each",
            map([
              { key: "key", value: key },
              { key: "value", value },
            ]),
          ],
        ]);
        return {
          id: `${id}-${String(plainOf(key)).replaceAll("/", "--")}`,
          key: String(plainOf(key)),
          scope,
        };
      });
    };
    const instances = this.guarded(call.block, expand, call.converter.isCluster);
    if (instances.length === 0) this.keep(call.address, "It has no instance with the present values.");
    if (instances.length > MAX_INSTANCES) this.keep(call.address, `It has over ${MAX_INSTANCES} instances.`);
    this.instances.set(call, instances);
    return instances;
  }

  private outputOf(call: Convertible, steps: Path): { provision: Provision; used: number } {
    const owner = call.address;
    const instances = this.instancesOf(call);
    const skipped = instances[0]?.key === undefined ? 0 : 1;
    const instance = instances.find(({ key }) => key === undefined || String(key) === String(steps[0]));
    const rest = steps.slice(skipped);
    const [name] = rest;
    if (!instance || name === undefined) {
      const constructs = new Map(instances.map(({ key, id }) => [key, id]));
      const isWhole = !call.converter.output || call.converter.keepsFieldNames?.(call.major);
      return {
        provision: isWhole
          ? { owner, kind: "instances", constructs }
          : { owner, kind: "missing", output: "all its outputs at once" },
        used: 0,
      };
    }
    const source = call.converter.outputAsHcl?.(String(name), owner + stepsAsHcl(steps.slice(0, skipped)));
    if (source) return { provision: { owner, kind: "expression", source }, used: 1 + skipped };
    const { member, used } = call.converter.output?.(rest, instance.id, call.major) ?? {
      member: { construct: instance.id, path: [camelCase(String(name))] },
      used: 1,
    };
    return {
      provision: { owner, kind: "member", member, output: rest.slice(0, used).join(".") },
      used: used + skipped,
    };
  }

  private convert(call: Convertible, { id, scope }: Keyed): Declaration[] {
    const { address, block, converter, major } = call;
    const note = (message: string): void => void this.notes.push({ address, message });
    const translator = (shapes = {}): PropsTranslator =>
      new PropsTranslator({
        shapes,
        note,
        hide: (label) => this.bridge.secretFor(`${address}.${label}`),
        fix: (names) => this.variables.fix(names),
      });
    const providerOf = (name: string): string | undefined => {
      const passed = attributeOf(block, "providers")?.value;
      const field =
        passed?.kind === "object" ? passed.fields.find(({ key }) => textOf(key) === name) : undefined;
      return field && textOf(field.value);
    };
    const provider = this.providers.use(providerOf("aws") ?? "aws");
    let isFirst = true;
    const instance: Instance = {
      id,
      address,
      major,
      inputs: new Inputs("", this.attributesOf(block, scope)),
      configuration: this.task.configuration,
      partition: partitionOf(provider.region ?? "") ?? "aws",
      chartObstacle: this.chartObstacle,
      isOnlyOfItsKind:
        this.instancesOf(call).length === 1 &&
        this.task.calls.filter((each) => each.converter === converter).length === 1,
      allows: (range) => intersects(call.range ?? "*", range),
      stateHas: (resource) =>
        this.task.state?.some(
          (each) => ownerOf(each.address) === address && each.address.endsWith(`.${resource}`),
        ),
      note,
      providerOf,
      fix: (value) => this.variables.fix(value ? blockersOf(value) : []),
      clusterOf: (label, value) => this.clusterOf(label, value),
      fileAt: (path) => this.evaluator.fileAt(path),
      addHcl: (text) => void this.addedHcl.push(text),
      document: (value, label) => translator().document(value, label),
      declare: (className, inputs, { shapes, id: ownId = id, propsName = `${className}Props` }) => {
        const own = inputs.take("depends_on");
        const dependencies = [
          ...this.dependenciesOf(block, address),
          ...(own?.kind === "list" ? own.items : []),
        ];
        if (dependencies.length > 0)
          inputs.set(
            "depends_on",
            list([...new Map(dependencies.map((each) => [asHcl(each), each])).values()]),
          );
        if (provider.value && shapes[propsName]?.fields.provider) inputs.set("provider", provider.value);
        const props = this.decided(
          address,
          ownId,
          translator(shapes).props(propsName, inputs.value, inputs.label),
        );
        const comments = isFirst ? block.comments : undefined;
        isFirst = false;
        return { id: ownId, owner: address, className, props, comments };
      },
      inputsOf: (resource) => this.inputsOf(resource),
      valueOf: (resource, name) => {
        const attribute = attributeOf(resource, name);
        return attribute && this.evaluator.evaluate(attribute.value);
      },
      mentions: (expression, text) => this.mentions(expression, text),
      isRaw: (resource) => this.decisions.raw.has(addressOf(resource)),
      dependenciesOf: (resource) => this.dependenciesOf(resource, address),
      takeOver: (resource, member) => {
        if (this.decisions.takenOver.has(addressOf(resource))) return;
        this.decisions.takenOver.set(addressOf(resource), member);
        throw new Restart();
      },
      forResource: (resource, step) => this.guarded(resource, step),
    };
    return converter.convert(instance);
  }

  /** The props without those that have no effect, and with those that the state asks for. */
  private decided(address: string, id: string, translated: MapValue): MapValue {
    let props: Value = translated;
    const dropped = this.decisions.dropped.get(id) ?? new Map<string, string>();
    for (const [prop, plain] of this.decisions.fromState.get(id) ?? []) {
      if (dropped.has(prop)) continue;
      props = withValueAt(props, keysOf(prop), { ...fromPlain(plain), isDefault: true }) ?? props;
      this.notes.push({
        address,
        message: `${prop} is ${JSON.stringify(plain)}, to keep what the state has.`,
      });
    }
    for (const [prop, cause] of dropped) {
      const value = valueAt(props, ...keysOf(prop));
      if (!value) continue;
      const isOurs =
        value.isDefault || (value.kind === "map" && value.entries.every((entry) => entry.value.isDefault));
      if (!isOurs) this.notes.push({ address, message: `${prop} is left out, since it ${cause}` });
      props = withValueAt(props, keysOf(prop), undefined) ?? props;
    }
    return props as MapValue;
  }

  private attributesOf(body: Body, scope?: Scope, skipped = META_ARGUMENTS): MapValue {
    const attributes = body.attributes.filter(({ name }) => !skipped.includes(name));
    return map(
      attributes.map(({ name, value, comments }): Entry => ({
        key: name,
        value: this.evaluator.evaluate(value, scope),
        comments,
      })),
    );
  }

  /** A resource's attributes, with its blocks as lists. */
  private inputsOf(resource: Block): Inputs | undefined {
    const address = addressOf(resource);
    if (this.decisions.kept.has(address)) return undefined;
    if (this.task.configuration.overridden.has(address)) throw new Refusal("An override file changes it.");
    const inputs = new Inputs(
      "",
      this.attributesOf(resource, undefined, ["depends_on", "provider", "count", "for_each"]),
    );
    if (attributeOf(resource, "count") ?? attributeOf(resource, "for_each"))
      throw new Refusal("It has count or for_each.");
    for (const block of resource.blocks) {
      // The library's releases ignore the password too.
      if (
        block.type === "lifecycle" &&
        /^lifecycle\{ignore_changes=\[(repository_\w+,?)*\]\}$/.test(textOf(block).replace(/\s/g, ""))
      )
        continue;
      if (!/^(set|postrender)/.test(block.type)) throw new Refusal(`Its ${block.type} block has no prop.`);
      const earlier = inputs.get(block.type);
      inputs.set(
        block.type,
        list([...(earlier?.kind === "list" ? earlier.items : []), this.attributesOf(block, undefined, [])]),
      );
    }
    return inputs;
  }

  /** Without what is part of the same call, or of the cluster: the library orders those by itself. */
  private dependenciesOf(block: Block, owner: string): Value[] {
    const given = attributeOf(block, "depends_on")?.value;
    const paths = (given?.kind === "list" ? given.items : []).map((item) => pathOf(item) ?? []);
    const addresses = paths.map((path) => path.slice(0, path[0] === "data" ? 3 : 2).join("."));
    return [...new Set(addresses)].flatMap((address) => {
      const call = this.converted.find((each) => each.address === address);
      const isOwn = address === owner || (block.type === "resource" && this.decisions.takenOver.has(address));
      if (isOwn || call?.converter.isCluster) return [];
      const source = call
        ? this.bridge.resourcesOf(address)
        : (this.bridge.valueOf(address.split("."))?.source ?? address);
      const [only, second] = call && !call.converter.ownIds ? this.instancesOf(call) : [];
      return [
        {
          ...opaque(source),
          isDependency: true,
          member: only && !second ? { construct: only.id, path: [] } : undefined,
        },
      ];
    });
  }

  private mentions(expression: Expression, text: string, seen = new Set<string>()): boolean {
    if (textOf(expression).includes(text)) return true;
    return descendantsOf(expression).some((node) => {
      if (node.kind === "call" && /^(template)?file$/.test(node.name)) return !text.startsWith("module.");
      const [root, name] = (node.kind === "step" && pathOf(node)) || [];
      const local =
        root === "local" && !seen.has(String(name))
          ? this.task.configuration.locals.get(String(name))
          : undefined;
      return local !== undefined && this.mentions(local.value, text, seen.add(local.name));
    });
  }

  private clusterOf(label: string, value: Value | undefined): ConvertedCluster {
    const clusters = this.declarations.filter(({ className }) => className === "EksCluster");
    const isMeant = ({ id, owner, props }: Declaration): boolean => {
      if (!value) return clusters.length === 1;
      const name = valueAt(props, "name") ?? scalar("");
      const isSameName =
        stringIn(value) === undefined ? asHcl(value) === asHcl(name) : stringIn(value) === stringIn(name);
      const refersTo = (source: string): boolean =>
        [...this.bridge.provisions].some(
          ([local, provision]) =>
            provision.owner === owner && clusters.length === 1 && source.includes(`local.${local}`),
        );
      return (
        isSameName ||
        holesIn(value).some(({ member, source }) => member?.construct === id || refersTo(source))
      );
    };
    const cluster = clusters.find(isMeant);
    if (!cluster) throw new Refusal(`${label} does not lead to a cluster that is converted here.`);
    return { value: constructValue(cluster.id), name: valueAt(cluster.props, "name") ?? scalar("") };
  }
}
