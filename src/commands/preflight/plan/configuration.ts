import { groupedBy } from "../../review/inventory.js";
import { type JsonObject, listOf, objectOf, textOf, textsOf } from "../../state/json.js";
import type { Plan, PlannedChange } from "../../state/plan.js";
import { withoutKeys } from "../../state/syntax.js";
import { allAt } from "./values.js";

/** The resources from which a value will come at apply. */
export interface Sources {
  readonly changes: readonly PlannedChange[];
  /** False if the value may come from only some of them, or from others. */
  readonly isExact: boolean;
}

const KEY = String.raw`\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\]`;
const REFERENCE = new RegExp(String.raw`^([^.]+)\.([^.[]+)(${KEY})?(?:\.([^.[]+))?`);

function within(module: string, name: string): string {
  return module === "" ? name : `${module}.${name}`;
}

/** The plan's blocks, by their addresses without instance keys. */
export class Configuration {
  private readonly blocks = new Map<string, JsonObject>();
  private readonly instances: Map<string, PlannedChange[]>;

  constructor(private readonly plan: Plan) {
    const modules: [string, JsonObject][] = [["", objectOf(plan.configuration.root_module)]];
    for (const [path, { resources, module_calls }] of modules) {
      for (const block of listOf(resources).map(objectOf))
        this.blocks.set(within(path, String(block.address)), block);
      for (const [name, call] of Object.entries(objectOf(module_calls))) {
        this.blocks.set(within(path, `module.${name}`), objectOf(call));
        modules.push([within(path, `module.${name}`), objectOf(objectOf(call).module)]);
      }
    }
    const staying = plan.changes.filter(({ action }) => action !== "destroy");
    this.instances = groupedBy(staying, ({ address }) => withoutKeys(address));
  }

  /** The arguments of a resource's provider. Undefined for a resource whose block was removed. */
  providerOf(address: string): JsonObject | undefined {
    const key = textOf(this.blocks.get(withoutKeys(address))?.provider_config_key);
    if (key === undefined) return undefined;
    const providers = objectOf(this.plan.configuration.provider_config);
    return objectOf(objectOf(providers[key] ?? providers[key.replace(/.*:/, "")]).expressions);
  }

  get defaultProvider(): JsonObject {
    return objectOf(objectOf(objectOf(this.plan.configuration.provider_config).aws).expressions);
  }

  /** The strings of a provider's argument, if it is a constant or one input variable. */
  setting(provider: JsonObject, path: string): string[] {
    return allAt(provider, path).flatMap((expression) => {
      const { constant_value: constant, references } = objectOf(expression);
      if (references === undefined) return textsOf(constant).filter((text) => !text.includes("${"));
      const [, name] = /^var\.([\w-]+)$/.exec(textsOf(references).join(" ")) ?? [];
      // JSON syntax shows the expression, so a variable that is only a part of the value can be told.
      const isWhole = constant === undefined || constant === `\${var.${name}}`;
      return name && isWhole ? textsOf(objectOf(this.plan.variables[name]).value) : [];
    });
  }

  /** Follows the expression at `path` to resources of a type, through modules and other resources. */
  sources(change: PlannedChange, path: string, type: string): Sources {
    const found = new Set<PlannedChange>();
    const seen = new Set<unknown>();
    let isExact = true;
    const follow = (module: string, expression: unknown): void => {
      if (seen.has(expression)) return;
      seen.add(expression);
      // Terraform lists each reference, and then its shorter forms.
      const references = textsOf(objectOf(expression).references).filter(
        (each, index, all) => ![".", "["].some((mark) => all[index - 1]?.startsWith(each + mark)),
      );
      for (const reference of references) {
        const [, first, name = "", key, attribute] = REFERENCE.exec(reference) ?? [];
        const address = within(module, `${first}.${name}`);
        const block = this.blocks.get(address);
        if (!block || !attribute || first === "module") isExact = false;
        if (first === "var") {
          const parent = module.replace(/\.?module\.[^.]+$/, "");
          follow(parent, objectOf(this.blocks.get(module)?.expressions)[name]);
        } else if (first === "module") {
          follow(address, allAt(block, `module.outputs.${attribute}.expression`)[0]);
        } else if (first === type) {
          const all = (this.instances.get(address) ?? []).filter((each) => each.address.endsWith(key ?? ""));
          const near = all.filter((each) => each.module === change.module);
          for (const each of near.length > 0 ? near : all) found.add(each);
        } else if (attribute) {
          const next = objectOf(block?.expressions)[attribute];
          if (next === undefined) isExact = false;
          follow(module, next);
        }
      }
    };
    const { expressions } = this.blocks.get(withoutKeys(change.address)) ?? {};
    for (const expression of allAt(expressions, path)) follow(withoutKeys(change.module), expression);
    return { changes: [...found], isExact: isExact && found.size > 0 };
  }
}
