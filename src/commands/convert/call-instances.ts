// The instances of a module call, and where their outputs are in the code.
import { camelCase } from "../../terraform/props/suggestion.js";
import type { Provision } from "./bridge.js";
import type { Context, Convertible, Keyed } from "./context.js";
import { attributeOf, type Path, stepsAsHcl } from "./hcl/syntax.js";
import { knownData, unknownValue } from "./modules/inputs.js";
import { Refusal, SWITCHED_OFF } from "./refusal.js";
import { elementsOf } from "./values/functions.js";
import { embedded, fromPlain, plainOf } from "./values/value.js";

const MAX_INSTANCES = 200;

export function expand(context: Context, call: Convertible): Keyed[] {
  const instances = instancesIn(context, call);
  if (instances.length === 0) throw new Refusal(SWITCHED_OFF);
  if (instances.length > MAX_INSTANCES) throw new Refusal(`It has over ${MAX_INSTANCES} instances.`);
  return instances;
}

function instancesIn({ decisions, evaluator, task }: Context, call: Convertible): Keyed[] {
  const { address, block, converter } = call;
  const isRenamed = decisions.renamed.has(address);
  const id = `${block.labels[0]}${isRenamed ? "-module" : ""}`;
  const [count, each] = [attributeOf(block, "count"), attributeOf(block, "for_each")];
  if (count) {
    const length = Math.min(Number(knownData("count", evaluator.evaluate(count.value))), MAX_INSTANCES + 1);
    return Array.from({ length }, (_, key) => ({
      id: length === 1 ? id : `${id}-${key}`,
      key,
      scope: new Map([["count", fromPlain({ index: key })]]),
    }));
  }
  if (each) {
    const collection = evaluator.evaluate(each.value);
    const elements = elementsOf(collection);
    if (!elements) throw unknownValue("for_each", collection);
    return elements.map(([name, value]) => {
      const key = String(plainOf(name));
      return {
        id: `${id}-${key.replaceAll("/", "--")}`,
        key,
        scope: new Map([["each", fromPlain({ key, value: embedded(value) })]]),
      };
    });
  }
  const rivals = task.calls.filter(
    (other) =>
      other !== call &&
      (other.converter === converter || converter.ownIds?.test(other.block.labels[0] ?? "")),
  );
  return [{ id: converter.ownIds && !isRenamed && rivals.length === 0 ? "" : id, scope: new Map() }];
}

/** What gives the start of a reference to a call, and how many steps that takes up. */
export function outputOf(
  call: Convertible,
  instances: readonly Keyed[],
  steps: Path,
): { provision: Provision; used: number } {
  const owner = call.address;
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
