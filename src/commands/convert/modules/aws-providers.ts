// The AWS providers that the converted calls use. The library reads their region, profile and role.
import type { Configuration } from "../hcl/configuration.js";
import { isOverrideFile } from "../hcl/configuration.js";
import { type Attribute, type Block, stringOf } from "../hcl/syntax.js";
import { camelCase } from "../../../terraform/props/suggestion.js";
import { constructValue, type Declaration } from "../program/declaration.js";
import type { Evaluator } from "../values/evaluator.js";
import {
  type Entry,
  isEmpty,
  list,
  map,
  type Opaque,
  scalar,
  stringIn,
  type Value,
} from "../values/value.js";

const SETTINGS = ["alias", "region", "profile"];
const ROLE_SETTINGS = ["role_arn", "session_name", "external_id", "duration"];

interface UsedProvider {
  /** Undefined for the default provider, which no prop has to name. */
  readonly value?: Opaque;
  readonly region?: string;
}

export function providerName(block: Block): string {
  return [block.labels[0], stringOf(block, "alias") ?? []].flat().join(".");
}

export class AwsProviders {
  readonly declarations: Declaration[] = [];
  /** The parts of provider blocks that the code now has. The others stay HCL, and are merged in. */
  readonly moved = new Set<Attribute | Block>();
  private readonly used = new Map<string, UsedProvider>();

  constructor(
    private readonly configuration: Configuration,
    private readonly evaluator: Evaluator,
  ) {}

  /** `name` is `aws` or `aws.ALIAS`. */
  use(name: string): UsedProvider {
    const known = this.used.get(name);
    if (known) return known;
    const block = this.configuration.blocks.find(
      (each) => each.type === "provider" && !isOverrideFile(each.file) && providerName(each) === name,
    );
    const [, alias] = name.split(".");
    const entries = this.entries(block?.attributes.filter((each) => SETTINGS.includes(each.name)) ?? []);
    const roles = block?.blocks.filter(({ type }) => type === "assume_role") ?? [];
    if (
      roles.length > 0 &&
      roles.every(({ attributes }) => attributes.every((each) => ROLE_SETTINGS.includes(each.name)))
    ) {
      entries.push({
        key: "assumeRole",
        value: list(roles.map(({ attributes }) => map(this.entries(attributes)))),
      });
      for (const role of roles) this.moved.add(role);
    }
    const id = name.replace(".", "-");
    const props = map([...(alias === undefined ? [] : [{ key: "alias", value: scalar(alias) }]), ...entries]);
    this.declarations.push({
      id: `${id}-provider`,
      owner: `provider.${name}`,
      className: "AwsProvider",
      props,
      comments: block?.comments,
    });
    const region = entries.find(({ key }) => key === "region")?.value;
    const provider = {
      value: alias === undefined ? undefined : constructValue(`${id}-provider`),
      region: this.regionIn(region),
    };
    this.used.set(name, provider);
    return provider;
  }

  private regionIn(value: Value | undefined): string | undefined {
    return stringIn(value?.kind === "opaque" ? this.evaluator.presentValueOf(value) : value);
  }

  private entries(attributes: readonly Attribute[]): Entry[] {
    return attributes.flatMap((attribute) => {
      const value = this.evaluator.evaluate(attribute.value);
      this.moved.add(attribute);
      const typed: Value = value.kind === "opaque" ? { ...value, type: "string" } : value;
      return isEmpty(value)
        ? []
        : [{ key: camelCase(attribute.name), value: typed, comments: attribute.comments }];
    });
  }
}
