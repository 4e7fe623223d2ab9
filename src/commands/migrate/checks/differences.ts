import { objectOf } from "../../state/json.js";
import type { StateResource } from "../../state/state.js";
import { type Finding, type Fix, fixOf } from "../findings.js";
import { groupBy } from "../groups.js";
import { stateValue, wantedValue } from "../pairing/identities.js";
import { argumentsOf, MANIFEST_FIELDS, type Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";
import { itemsOf, partAt, Unknown } from "../../../evaluation/values.js";
import { type Mismatch, mismatches } from "../values.js";
import { propsToKeep } from "./advice.js";
import { isPartOf } from "./constructs.js";
import { clearedAttributes, type Effect, effectOf, hasKnownEffects, PROVIDER_DEFAULTS } from "./effects.js";

/** What the apply changes in a resource that it keeps. */
export interface Update {
  readonly address: string;
  readonly attributes: readonly string[];
  readonly fix?: Fix;
}

/** Settings of the provider's own, which change nothing that runs. */
const IGNORED = ["timeouts", "region"];
const MAPS = ["tags", "labels"];

const CONSEQUENCES: Record<Effect, string> = {
  replace: "would be replaced",
  roll: "would have its nodes replaced",
  "cut-off": "would cut off what relies on it",
};

/** What the stack would do to the old resource that it takes over. */
export function comparePair(
  comparison: Comparison,
  target: Target,
  old: StateResource,
): { findings: Finding[]; update?: Update } {
  const { address } = old;
  const groups = groupBy(differences(comparison, target, old), (mismatch) =>
    outcomeOf(comparison, target, old, mismatch),
  );
  const describe = (found: readonly Mismatch[]): { attributes: string[]; fix?: Fix } => ({
    attributes: [...new Set(found.map(({ path }) => nameOf(old, path)))].sort(),
    fix: fixOf(
      target,
      Object.assign({}, ...found.map(({ path }) => propsToKeep({ comparison, target, old, path }))),
    ),
  });
  const findings = [...groups].flatMap(([kind, found]): Finding[] => {
    if (kind === "update") return [];
    const { attributes, fix } = describe(found);
    const list = attributes.join(", ");
    if (kind !== "unchecked")
      return [{ kind, address, message: `${CONSEQUENCES[kind]}, for its ${list}.`, fix }];
    return [
      {
        kind,
        address,
        message: `may be replaced or disturbed, for its ${list}. Look for it in the plan.`,
        fix,
      },
    ];
  });
  const updates = groups.has("replace") ? undefined : groups.get("update");
  return { findings, update: updates && { address: target.address, ...describe(updates) } };
}

/** Keys inside a secret are not printed either. */
function nameOf(old: StateResource, path: readonly string[]): string {
  return path.slice(0, old.sensitive.includes(path[0] ?? "") ? 1 : 2).join(".");
}

function differences(comparison: Comparison, target: Target, old: StateResource): Mismatch[] {
  const { type, config } = target;
  const ignored = itemsOf(partAt(config, ["lifecycle", "ignore_changes"])).map((path) =>
    String(path).replace(/\[0\]/g, ""),
  );
  const fields = type === "kubectl_manifest" ? MANIFEST_FIELDS.keys() : [];
  const attributes = new Set([...argumentsOf(config), ...clearedAttributes(type), ...fields]);
  return [...attributes]
    .filter((attribute) => !IGNORED.includes(attribute) && !ignored.includes("all"))
    .flatMap((attribute) => {
      const [wanted, held] =
        attribute === "tags" ? allTags(comparison, target, old) : sides(comparison, target, old, attribute);
      const isData = type === "aws_launch_template" && attribute !== "metadata_options";
      const exact = wanted === undefined || isData || MAPS.includes(attribute);
      return mismatches(wanted, held, exact).map((found) => ({ ...found, path: [attribute, ...found.path] }));
    })
    .filter(({ path }) => !ignored.some((start) => `${path.join(".")}.`.startsWith(`${start}.`)));
}

function sides(comparison: Comparison, target: Target, old: StateResource, attribute: string): unknown[] {
  const fallback = PROVIDER_DEFAULTS[`${target.type}.${attribute}`];
  return [
    wantedValue(comparison, target, attribute) ?? fallback,
    stateValue(comparison, old, attribute) ?? fallback,
  ];
}

/** With the provider's default tags, on both sides. */
function allTags(comparison: Comparison, target: Target, { attributes }: StateResource): unknown[] {
  const own = comparison.wanted(target, "tags");
  const inherited = attributes.tags_all
    ? partAt(comparison.providerSetting(target.provider, "default_tags"), ["tags"])
    : {};
  const wanted = [own, inherited].find((tags) => tags instanceof Unknown) ?? {
    ...objectOf(inherited),
    ...objectOf(own),
  };
  return [wanted, { ...objectOf(attributes.tags_all), ...objectOf(attributes.tags) }];
}

function outcomeOf(
  comparison: Comparison,
  target: Target,
  old: StateResource,
  { path, isCertain }: Mismatch,
): Effect | "unchecked" | "update" | undefined {
  const [attribute = ""] = path;
  if (!hasKnownEffects(target.type) && attribute !== "tags") return isCertain ? "unchecked" : undefined;
  const effect = effectOf(target.type, path);
  if (!effect || isHarmless(comparison, target, old, effect, path))
    return isCertain || isLookedUp(target, attribute) ? "update" : undefined;
  return isCertain || isLookedUp(target, attribute) ? effect : "unchecked";
}

/** The newest image or version, which the old configuration did not ask for. It is all but sure to be another one. */
function isLookedUp({ config, part }: Target, attribute: string): boolean {
  return (
    part !== undefined && /data\.aws_(ssm_parameter|eks_addon_version)\./.test(String(config[attribute]))
  );
}

function isHarmless(
  comparison: Comparison,
  target: Target,
  old: StateResource,
  effect: Effect,
  path: readonly string[],
): boolean {
  const held = partAt(old.attributes, path);
  if (effect === "cut-off") return itemsOf(held).every((item) => !item);
  if (path[0] === "desired_capacity")
    return Number(comparison.wanted(target, "desired_capacity")) > Number(held);
  if (effect !== "roll" || target.type !== "aws_launch_template") return false;
  // Other groups use a new version for new nodes only.
  const refreshes =
    comparison.sibling(target, "aws_autoscaling_group")?.config.instance_refresh !== undefined;
  return target.part !== undefined && !refreshes && !isPartOf(comparison, target, "managed");
}
