// A module has one `required_providers` block and one block for each provider. An override file may add to both.
import { coerce, gtr, intersects, subset } from "semver";
import { type JsonObject, objectOf, textOf as textIn } from "../../state/json.js";
import { type Configuration, isOverrideFile } from "../hcl/configuration.js";
import { type Attribute, type Block, escaped, type Expression, textOf } from "../hcl/syntax.js";
import { rangeOf } from "../modules/calls.js";

interface Requirement {
  readonly attribute: Attribute;
  readonly source?: string;
  readonly version?: string;
  readonly aliases?: Expression;
}

export function requirementBlocks({ blocks }: Configuration): Block[] {
  const settings = blocks.filter(({ type, file }) => type === "terraform" && !isOverrideFile(file));
  return settings.flatMap((each) => each.blocks).filter(({ type }) => type === "required_providers");
}

export function requirementsOf(configuration: Configuration): Map<string, Requirement> {
  const stringIn = (value: Expression | undefined): string | undefined =>
    value?.kind === "literal" ? String(value.value) : undefined;
  return new Map(
    requirementBlocks(configuration)
      .flatMap(({ attributes }) => attributes)
      .map((attribute) => {
        const { value } = attribute;
        const field = (name: string): Expression | undefined =>
          value.kind === "object" ? value.fields.find(({ key }) => stringIn(key) === name)?.value : undefined;
        const version = stringIn(value) ?? stringIn(field("version"));
        return [
          attribute.name,
          { attribute, source: stringIn(field("source")), version, aliases: field("configuration_aliases") },
        ];
      }),
  );
}

/**
 * The requirements of the HCL and of the code as one block. The code's providers may be any later release of their
 * major version, since a module that stays may ask for one.
 */
export function mergedRequirements(
  configuration: Configuration,
  ours: JsonObject,
  note: (address: string, message: string) => void,
): string {
  const theirs = requirementsOf(configuration);
  const entries = [...new Set([...theirs.keys(), ...Object.keys(ours)])].map((name) => {
    const own = theirs.get(name);
    const [source, tested] = [
      textIn(objectOf(ours[name]).source),
      coerce(textIn(objectOf(ours[name]).version)),
    ];
    if (!source || !tested) return own ? textOf(own.attribute) : "";
    const range = rangeOf(own?.version) ?? "*";
    const isFork =
      own?.source !== undefined &&
      !own.source.toLowerCase().endsWith(source.includes("/") ? source : `hashicorp/${source}`);
    const isNewer = !intersects(range, `^${tested.version}`) && !gtr(tested.version, range);
    const floor = `~> ${tested.major}.${tested.minor}`;
    const isCompatible = intersects(range, `^${tested.version}`);
    const version =
      isFork || isNewer
        ? own?.version
        : isCompatible && own?.version && !subset(`^${tested.version}`, range)
          ? `${floor}, ${own.version}`
          : floor;
    if (isFork || isNewer)
      note(
        `provider.${name}`,
        `It stays as it was, and the library is tested with ${source} ${tested.version}.`,
      );
    else if (!isCompatible)
      note(
        `provider.${name}`,
        `Its version goes from "${own?.version}" to "${floor}", which the code needs. What stays HCL has to work with that too.`,
      );
    const fields = [
      `source  = "${escaped(own?.source ?? (source.includes("/") ? source : `hashicorp/${source}`))}"`,
      ...(version === undefined ? [] : [`version = "${escaped(version)}"`]),
      ...(own?.aliases ? [`\n      configuration_aliases = ${textOf(own.aliases)}`] : []),
    ];
    return `${name} = {\n      ${fields.join("\n      ").replace("      \n", "\n")}\n    }`;
  });
  return `terraform {\n  required_providers {\n    ${entries.filter(Boolean).join("\n    ")}\n  }\n}\n`;
}
