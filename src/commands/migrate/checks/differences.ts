import { objectOf } from "../../state/json.js";
import type { StateResource } from "../../state/state.js";
import { type Finding, type Fix, fixOf } from "../findings.js";
import { groupBy } from "../groups.js";
import { NAMES, stateValue, wantedValue } from "../pairing/identities.js";
import { argumentsOf, MANIFEST_FIELDS, type Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";
import { isRecord, itemsOf, partAt, Unknown, UNKNOWN } from "../../../evaluation/values.js";
import { type Mismatch, mismatches } from "../values.js";
import { propsToKeep } from "./advice.js";
import { isPartOf } from "./constructs.js";
import {
  clearedAttributes,
  type Effect,
  effectOf,
  hasKnownEffects,
  isCosmetic,
  PROVIDER_DEFAULTS,
} from "./effects.js";
import { isPolicy } from "./grants.js";
import { checkApiVersion, isKarpenterObject } from "./karpenter-objects.js";
import { isSecuritySetting, meaningOf } from "./meaning.js";
import { isIdentityPolicy } from "./permissions.js";

/** What the apply changes in a resource that it keeps. */
export interface Update {
  readonly address: string;
  readonly attributes: readonly string[];
  readonly fix?: Fix;
}

/** Settings of the provider's own, which change nothing that runs. */
const IGNORED = ["timeouts", "region"];
const MAPS = ["tags", "labels"];

const MESSAGES: Record<Effect | "unchecked" | "notice", (attributes: string) => string> = {
  replace: (list) => `would be replaced, for its ${list}.`,
  roll: (list) => `would have its nodes replaced, for its ${list}.`,
  "cut-off": (list) => `would cut off what relies on it, for its ${list}.`,
  unchecked: (list) => `may be replaced or changed, for its ${list}. Look for it in the plan.`,
  notice: (list) => `would change in place, in its ${list}.`,
};

/** A mismatch, with the state's value and the stack's. */
interface Change extends Mismatch {
  readonly before: unknown;
  readonly after: unknown;
}

/** What the stack would do to the old resource that it takes over. */
export function comparePair(
  comparison: Comparison,
  target: Target,
  old: StateResource,
): { findings: Finding[]; update?: Update } {
  const { address } = old;
  const newApi = checkApiVersion(comparison, target, old);
  if (newApi) return { findings: [newApi] };
  const all = differences(comparison, target, old);
  const groups = groupBy(all, (mismatch) => outcomeOf(comparison, target, old, mismatch));
  const describe = (found: readonly Mismatch[]): { attributes: string[]; fix?: Fix } => ({
    attributes: [...new Set(found.map(({ path }) => nameOf(old, path)))].sort(),
    fix: fixOf(
      target,
      Object.assign({}, ...found.map(({ path }) => propsToKeep({ comparison, target, old, path }))),
    ),
  });
  const finding = (kind: keyof typeof MESSAGES, found: readonly Mismatch[]): Finding => {
    const { attributes, fix } = describe(found);
    return { kind, address, message: MESSAGES[kind](attributes.join(", ")), fix };
  };
  const findings = [...groups].flatMap(([kind, found]) => (kind === "update" ? [] : [finding(kind, found)]));
  if (groups.has("replace")) return { findings };

  const reported = new Set([...(groups.get("roll") ?? []), ...(groups.get("cut-off") ?? [])]);
  const updates = groups.get("update");
  const inPlace = new Set<Mismatch>(updates);
  const unexplained: Mismatch[] = [];
  for (const each of all.filter((found) => !reported.has(found) && needsJudging(target, old, found))) {
    const { path, before, after } = each;
    const meanings = old.sensitive.includes(path[0] ?? "") ? [] : meaningOf(path, before, after);
    findings.push(...meanings.map((meaning) => ({ ...meaning, address, fix: describe([each]).fix })));
    if (meanings.length === 0 && inPlace.has(each) && !isPolicy(after)) unexplained.push(each);
  }
  if (unexplained.length > 0) findings.push(finding("notice", unexplained));
  return { findings, update: updates && { address: target.address, ...describe(updates) } };
}

/** Every change in place is a finding, unless it is known to mean nothing or another check reports it. */
function needsJudging(target: Target, old: StateResource, { path }: Mismatch): boolean {
  const [attribute = ""] = path;
  const isCheckedElsewhere =
    (isIdentityPolicy(target) && attribute === "policy") ||
    (isKarpenterObject(old) && attribute === "yaml_body") ||
    (target.type === "aws_eks_cluster" && attribute === "version") ||
    (target.type === "helm_release" && /^(version|values|set(_list|_sensitive)?)$/.test(attribute));
  const isIdleAllowList =
    path[1] === "public_access_cidrs" && !partAt(old.attributes, ["vpc_config", "endpoint_public_access"]);
  return isRecorded(old, path) && !isCheckedElsewhere && !isIdleAllowList && !isCosmetic(target.type, path);
}

/** An older provider's state lacks the settings that came later, and says nothing about their values. */
function isRecorded({ attributes }: StateResource, [attribute = "", field]: readonly string[]): boolean {
  const [block] = itemsOf(attributes[attribute]);
  const lacksField = Array.isArray(attributes[attribute]) && isRecord(block) && field && !(field in block);
  return attribute in attributes && !lacksField;
}

/** Keys inside a secret are not printed either. */
function nameOf(old: StateResource, path: readonly string[]): string {
  return path.slice(0, old.sensitive.includes(path[0] ?? "") ? 1 : 2).join(".");
}

function differences(comparison: Comparison, target: Target, old: StateResource): Change[] {
  const { type, config } = target;
  const ignored = itemsOf(partAt(config, ["lifecycle", "ignore_changes"])).map((path) =>
    String(path).replace(/\[0\]/g, ""),
  );
  const fields = type === "kubectl_manifest" ? MANIFEST_FIELDS.keys() : [];
  // Of another type it is not known what the provider does with a setting that is left out.
  const omitted = hasKnownEffects(type)
    ? []
    : Object.keys(old.attributes).filter((name) => isSecuritySetting(name) && !(name in config));
  const attributes = new Set([...argumentsOf(config), ...clearedAttributes(type), ...fields, ...omitted]);
  return [...attributes]
    .filter((attribute) => !IGNORED.includes(attribute) && !ignored.includes("all"))
    .flatMap((attribute) => {
      const [wanted, held] =
        attribute === "tags" ? allTags(comparison, target, old) : sides(comparison, target, old, attribute);
      const isData = type === "aws_launch_template" && attribute !== "metadata_options";
      const exact = wanted === undefined || isData || MAPS.includes(attribute);
      const isOmitted = omitted.includes(attribute);
      return mismatches(wanted, held, exact).map(({ path, isCertain }) => ({
        path: [...attribute.split("."), ...path],
        isCertain: isCertain && !isOmitted,
        before: partAt(held, path),
        after: isOmitted ? UNKNOWN : partAt(wanted, path),
      }));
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
  mismatch: Mismatch,
): Effect | "unchecked" | "update" | undefined {
  const { path, isCertain } = mismatch;
  const [attribute = ""] = path;
  const matters =
    NAMES.includes(attribute) || (isSecuritySetting(path.join(".")) && needsJudging(target, old, mismatch));
  if (!hasKnownEffects(target.type) && attribute !== "tags")
    return isCertain || matters ? "unchecked" : undefined;
  const effect = effectOf(target.type, path);
  if (!effect || isHarmless(comparison, target, old, effect, path))
    return isCertain || isLookedUp(target, attribute) ? "update" : matters ? "unchecked" : undefined;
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
