import { groupedBy } from "../../review/inventory.js";
import { isKubernetesType } from "../../review/objects.js";
import { type JsonObject, textOf } from "../../state/json.js";
import type { Plan, PlannedChange } from "../../state/plan.js";
import type { Configuration } from "./configuration.js";
import { isWritten, textsAt } from "./values.js";

/** The AWS resources that a plan manages with one login in one region. */
export interface Place {
  readonly region?: string;
  /** The provider's own. */
  readonly profile?: string;
  /** The accounts that the plan is for. Empty if it does not say. */
  readonly accounts: readonly string[];
  readonly changes: readonly PlannedChange[];
}

const ARN = /^arn:[^:]+:[^:]+:([a-z0-9-]*):(\d{12}):/;

/** `fallbackRegion` serves the resources whose region the plan does not show. */
export function placesOf(plan: Plan, configuration: Configuration, fallbackRegion?: string): Place[] {
  const providerOf = ({ address }: { address: string }): JsonObject =>
    configuration.providerOf(address) ?? configuration.defaultProvider;
  const loginOf = (resource: { address: string }): string => {
    const { profile, assume_role, assume_role_with_web_identity, access_key } = providerOf(resource);
    return JSON.stringify([profile, assume_role, assume_role_with_web_identity, access_key]);
  };
  const changes = plan.changes.filter(({ type }) => type.startsWith("aws_"));
  const lookups = plan.prior.filter(({ mode }) => mode === "data");

  const ownRegion = ({ type, before, after }: PlannedChange): string | undefined =>
    // Before version 6 of the provider, a bucket's `region` was only an output.
    (type === "aws_s3_bucket" ? undefined : (textOf(after.region) ?? textOf(before.region))) ??
    textOf(ARN.exec(String(before.arn))?.[1]);
  const providerRegions = new Map<JsonObject, string>();
  const note = (resource: { address: string }, region: string | undefined): void => {
    if (region && !providerRegions.has(providerOf(resource)))
      providerRegions.set(providerOf(resource), region);
  };
  for (const change of changes) note(change, configuration.setting(providerOf(change), "region")[0]);
  for (const change of changes) note(change, ownRegion(change));
  for (const lookup of lookups.filter(({ type }) => /^aws_(region|availability_zones)$/.test(type)))
    note(lookup, textOf(lookup.attributes.id));
  const regionOf = (change: PlannedChange): string | undefined =>
    ownRegion(change) ?? providerRegions.get(providerOf(change)) ?? fallbackRegion;

  const logins = groupedBy(changes, loginOf);
  if (logins.size === 0) logins.set(loginOf({ address: "" }), []);
  const places = [...logins].flatMap(([login, ofLogin]) => {
    const provider = providerOf(ofLogin[0] ?? { address: "" });
    const accountIn = (arn: unknown): string[] => ARN.exec(String(arn))?.slice(2) ?? [];
    const identities = lookups.filter(
      (each) => each.type === "aws_caller_identity" && loginOf(each) === login,
    );
    const evidence = [
      identities.flatMap(({ attributes }) => textsAt(attributes, "account_id")),
      configuration.setting(provider, "assume_role.role_arn").slice(-1).flatMap(accountIn),
      ofLogin.flatMap(({ before }) => accountIn(before.arn)),
      configuration.setting(provider, "allowed_account_ids"),
    ];
    const accounts = [...new Set(evidence.find((ids) => ids.length > 0))];
    const [profile] = configuration.setting(provider, "profile");
    const regions = groupedBy(ofLogin, regionOf);
    if (regions.size === 0) regions.set(configuration.setting(provider, "region")[0] ?? fallbackRegion, []);
    return [...regions].map(([region, here]) => ({ region, profile, accounts, changes: here }));
  });
  // Karpenter's objects name things in AWS too.
  const writesObjects = plan.changes.some((change) => isKubernetesType(change.type) && isWritten(change));
  const isActive = ({ action }: PlannedChange): boolean => action !== "keep" && action !== "forget";
  const active = places.filter((place) => place.changes.some(isActive));
  return writesObjects || active.length === 0 ? places : active;
}
