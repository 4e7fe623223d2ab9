// What a converter gets for one instance of a call.
import { join } from "node:path";
import type { Context, Convertible, Keyed } from "./context.js";
import { readSource } from "./hcl/configuration.js";
import { intersects } from "semver";
import { partitionOf } from "../../aws/partition.js";
import { keysOf } from "./decisions.js";
import {
  addressOf,
  attributeOf,
  type Block,
  type Body,
  descendantsOf,
  type Expression,
  ownerOf,
  pathOf,
  textOf,
} from "./hcl/syntax.js";
import type { ConvertedCluster, Instance } from "./modules/converter.js";
import { Inputs } from "./modules/inputs.js";
import { PropsTranslator } from "./modules/props.js";
import { constructValue, type Declaration } from "./program/declaration.js";
import { Refusal, Restart } from "./refusal.js";
import { type Scope } from "./values/evaluator.js";
import {
  asHcl,
  blockersOf,
  type Entry,
  fromPlain,
  holesIn,
  list,
  map,
  type MapValue,
  opaque,
  scalar,
  stringIn,
  type Value,
  valueAt,
  withValueAt,
} from "./values/value.js";

const META_ARGUMENTS = ["source", "version", "count", "for_each", "providers", "depends_on"];

export function instanceOf(context: Context, call: Convertible, { id, scope }: Keyed): Instance {
  const { address, block, converter, major } = call;
  const note = (message: string): void => void context.notes.push({ address, message });
  const translator = (shapes = {}): PropsTranslator =>
    new PropsTranslator({
      shapes,
      note,
      hide: (label) => context.bridge.secretFor(`${address}.${label}`),
      fix: (names) => context.variables.fix(names),
    });
  const providerOf = (name: string): string | undefined => {
    const passed = attributeOf(block, "providers")?.value;
    const field =
      passed?.kind === "object" ? passed.fields.find(({ key }) => textOf(key) === name) : undefined;
    return field && textOf(field.value);
  };
  const provider = context.providers.use(providerOf("aws") ?? "aws");
  let isFirst = true;
  return {
    id,
    address,
    major,
    inputs: new Inputs("", attributesOf(context, block, scope)),
    configuration: context.task.configuration,
    partition: partitionOf(provider.region ?? "") ?? "aws",
    chartObstacle: context.chartObstacle,
    isOnlyOfItsKind:
      context.instancesOf(call).length === 1 &&
      context.task.calls.filter((each) => each.converter === converter).length === 1,
    hasOneCluster:
      context.task.calls.filter((each) => each.converter?.isCluster).length === 1 &&
      context.declarations.filter(({ className }) => className === "EksCluster").length === 1,
    allows: (range) => intersects(call.range ?? "*", range),
    stateHas: (resource) =>
      context.task.state?.some(
        (each) => ownerOf(each.address) === address && each.address.endsWith(`.${resource}`),
      ),
    note,
    providerOf,
    fix: (value) => context.variables.fix(value ? blockersOf(value) : []),
    clusterOf: (label, value) => clusterOf(context, label, value),
    fileAt: (path) => context.evaluator.fileAt(path),
    addHcl: (text) => void context.addedHcl.push(text),
    document: (value, label) => translator().document(value, label),
    declare: (className, inputs, { shapes, id: ownId = id, propsName = `${className}Props` }) => {
      const own = inputs.take("depends_on");
      const dependencies = [
        ...dependenciesOf(context, block, address),
        ...(own?.kind === "list" ? own.items : []),
      ];
      if (dependencies.length > 0)
        inputs.set(
          "depends_on",
          list([...new Map(dependencies.map((each) => [asHcl(each), each])).values()]),
        );
      if (provider.value && shapes[propsName]?.fields.provider) inputs.set("provider", provider.value);
      const props = decided(
        context,
        address,
        ownId,
        translator(shapes).props(propsName, inputs.value, inputs.label),
      );
      const comments = isFirst ? block.comments : undefined;
      isFirst = false;
      return { id: ownId, owner: address, className, props, comments };
    },
    inputsOf: (resource) => inputsOf(context, resource),
    valueOf: (resource, name) => {
      const attribute = attributeOf(resource, name);
      return attribute && context.evaluator.evaluate(attribute.value);
    },
    mentions: (expression, text) => mentions(context, expression, text),
    isRaw: (other) => context.decisions.raw.has(other),
    dependenciesOf: (resource) => dependenciesOf(context, resource, address),
    takeOver: (resource, member) => {
      if (context.decisions.takenOver.has(addressOf(resource))) return;
      context.decisions.takenOver.set(addressOf(resource), member);
      throw new Restart();
    },
    forResource: (resource, step) => context.guarded(resource, step),
  };
}

/** The props without those that have no effect, and with those that the state asks for. */
function decided(context: Context, address: string, id: string, translated: MapValue): MapValue {
  let props: Value = translated;
  const dropped = context.decisions.dropped.get(id) ?? new Map<string, string>();
  for (const [prop, plain] of context.decisions.fromState.get(id) ?? []) {
    if (dropped.has(prop)) continue;
    props = withValueAt(props, keysOf(prop), { ...fromPlain(plain), isDefault: true }) ?? props;
    context.notes.push({
      address,
      message: `${prop} of ${id} is ${JSON.stringify(plain)}, to keep what the state has.`,
    });
  }
  for (const [prop, cause] of dropped) {
    const value = valueAt(props, ...keysOf(prop));
    if (!value) continue;
    const isOurs =
      value.isDefault || (value.kind === "map" && value.entries.every((entry) => entry.value.isDefault));
    if (!isOurs) context.notes.push({ address, message: `${prop} is left out, since it ${cause}` });
    props = withValueAt(props, keysOf(prop), undefined) ?? props;
  }
  return props as MapValue;
}

function attributesOf(context: Context, body: Body, scope?: Scope, skipped = META_ARGUMENTS): MapValue {
  const attributes = body.attributes.filter(({ name }) => !skipped.includes(name));
  return map(
    attributes.map(({ name, value, comments }): Entry => ({
      key: name,
      value: context.evaluator.evaluate(value, scope),
      comments,
    })),
  );
}

/** A resource's attributes, with its blocks as lists. */
function inputsOf(context: Context, resource: Block): Inputs | undefined {
  const address = addressOf(resource);
  if (context.decisions.kept.has(address)) return undefined;
  if (context.task.configuration.overridden.has(address)) throw new Refusal("An override file changes it.");
  const inputs = new Inputs(
    "",
    attributesOf(context, resource, undefined, ["depends_on", "provider", "count", "for_each"]),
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
      list([...(earlier?.kind === "list" ? earlier.items : []), attributesOf(context, block, undefined, [])]),
    );
  }
  return inputs;
}

/** Without what is part of the same call, or of the cluster: the library orders those by itself. */
function dependenciesOf(context: Context, block: Block, owner: string): Value[] {
  const given = attributeOf(block, "depends_on")?.value;
  const paths = (given?.kind === "list" ? given.items : []).map((item) => pathOf(item) ?? []);
  const addresses = paths.map((path) => path.slice(0, path[0] === "data" ? 3 : 2).join("."));
  return [...new Set(addresses)].flatMap((address) => {
    const call = context.converted.find((each) => each.address === address);
    const isOwn =
      address === owner || (block.type === "resource" && context.decisions.takenOver.has(address));
    if (isOwn || call?.converter.isCluster) return [];
    const source = call
      ? context.bridge.resourcesOf(address)
      : (context.bridge.valueOf(address.split("."))?.source ?? address);
    const [only, second] = call && !call.converter.ownIds ? context.instancesOf(call) : [];
    return [
      {
        ...opaque(source),
        isDependency: true,
        member: only && !second ? { construct: only.id, path: [] } : undefined,
      },
    ];
  });
}

function mentions(context: Context, expression: Expression, text: string, seen = new Set<string>()): boolean {
  if (textOf(expression).includes(text)) return true;
  return descendantsOf(expression).some((node) => {
    if (node.kind === "call" && /^(template)?file$/.test(node.name))
      return readsFileWith(context, node.args[0], text);
    const [root, name] = (node.kind === "step" && pathOf(node)) || [];
    const local =
      root === "local" && !seen.has(String(name))
        ? context.task.configuration.locals.get(String(name))
        : undefined;
    return local !== undefined && mentions(context, local.value, text, seen.add(local.name));
  });
}

function clusterOf(context: Context, label: string, value: Value | undefined): ConvertedCluster {
  const clusters = context.declarations.filter(({ className }) => className === "EksCluster");
  const isMeant = ({ id, owner, props }: Declaration): boolean => {
    if (!value) return clusters.length === 1;
    const name = valueAt(props, "name") ?? scalar("");
    const isSameName =
      stringIn(value) === undefined ? asHcl(value) === asHcl(name) : stringIn(value) === stringIn(name);
    const refersTo = (source: string): boolean =>
      [...context.bridge.provisions].some(
        ([local, provision]) =>
          provision.owner === owner && clusters.length === 1 && source.includes(`local.${local}`),
      );
    return (
      isSameName || holesIn(value).some(({ member, source }) => member?.construct === id || refersTo(source))
    );
  };
  const cluster = clusters.find(isMeant);
  if (!cluster) throw new Refusal(`${label} does not lead to a cluster that is converted here.`);
  return { value: constructValue(cluster.id), name: valueAt(cluster.props, "name") ?? scalar("") };
}

function readsFileWith({ evaluator, task }: Context, path: Expression | undefined, text: string): boolean {
  const isPlain =
    path !== undefined &&
    !/\b(var|each|count|module)\.(?!\w+")/.test(textOf(path).replace("path.module", ""));
  const file = isPlain ? evaluator.fileAt(evaluator.evaluate(path)) : undefined;
  return file !== undefined && readSource(join(task.configuration.directory, file), file).text.includes(text);
}
