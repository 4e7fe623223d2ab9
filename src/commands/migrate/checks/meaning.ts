import { isRecord, itemsOf, partAt, unknownIn } from "../../../evaluation/values.js";
import type { FindingKind } from "../findings.js";
import { groupBy } from "../groups.js";
import { fingerprint } from "../values.js";
import { containsCidr } from "../../state/patterns.js";
import { beyond, type Grant, grantsIn, isPolicy, nameOf, shortList } from "./grants.js";

/** What a change in place means. The message reads on from the resource's address. */
interface Meaning {
  readonly kind: FindingKind;
  readonly message: string;
}

/** The values that a setting has and would have. There are several where it is a list, or is in a list of blocks. */
interface Change {
  readonly name: string;
  readonly before: readonly unknown[];
  readonly after: readonly unknown[];
}

type Rule = (change: Change) => Meaning[];

const weakened = (message: string): Meaning[] => [{ kind: "weakened", message }];
const cutOff = (message: string): Meaning[] => [{ kind: "cut-off", message }];
const enabled = (values: readonly unknown[]): string[] =>
  values.filter((value) => value && value !== "false").map(String);
const missing = (items: readonly unknown[], from: readonly unknown[]): string[] =>
  enabled(items).filter((item) => !enabled(from).includes(item));

const protection: Rule = ({ name, before, after }) => {
  if (enabled(after).length < enabled(before).length) return weakened(`would lose its ${name}.`);
  return missing(before, after).length > 0 ? weakened(`would get another ${name}.`) : [];
};

const exposure: Rule = ({ name, before, after }) =>
  enabled(after).length > enabled(before).length ? weakened(`would have ${name} turned on.`) : [];

const retention: Rule = ({ name, before, after }) => {
  // A log group with no retention keeps its events for ever.
  const [from = 0, to = 0] = [before, after].map(
    ([value]) => Number(value ?? 0) || (name === "retention_in_days" ? Infinity : 0),
  );
  const show = (length: number): string => (length === Infinity ? "unlimited" : String(length));
  return to < from
    ? weakened(`would keep its data for less time: ${name} goes from ${show(from)} to ${to}.`)
    : [];
};

const limit: Rule = ({ name, before: [from], after: [to] }) =>
  Number(from) > 0 && Number(to) > Number(from)
    ? weakened(`would have ${name} raised from ${from} to ${to}.`)
    : [];

const members: Rule = ({ name, before, after }) => [
  ...(missing(after, before).length > 0
    ? weakened(`would gain ${shortList(missing(after, before))} in its ${name}.`)
    : []),
  ...(missing(before, after).length > 0
    ? cutOff(`would lose ${shortList(missing(before, after))} from its ${name}.`)
    : []),
];

const logs: Rule = ({ before, after }) =>
  missing(before, after).length > 0
    ? weakened(`would stop writing these logs: ${shortList(missing(before, after))}.`)
    : [];

const allowList: Rule = ({ name, before, after }) => {
  const outside = (blocks: readonly unknown[], others: readonly unknown[]): string[] =>
    enabled(blocks).filter((block) => !enabled(others).some((outer) => containsCidr(outer, block)));
  const [opened, closed] = [outside(after, before), outside(before, after)];
  return [
    ...(opened.length > 0 ? weakened(`would be opened to ${shortList(opened)}, by its ${name}.`) : []),
    ...(closed.length > 0 ? cutOff(`would no longer allow all of ${shortList(closed)} in its ${name}.`) : []),
  ];
};

const instanceMetadata: Rule = ({ before, after }) =>
  before.includes("required") && !after.includes("required") ? weakened("would accept IMDSv1 requests.") : [];

/** EKS changes the mode in this direction only. */
const AUTHENTICATION_MODES: readonly unknown[] = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"];

const authentication: Rule = ({ before: [from], after: [to] }) => {
  if (!from || !to) return [];
  const change = `would go from the authentication mode ${from} to ${to}`;
  if (AUTHENTICATION_MODES.indexOf(to) < AUTHENTICATION_MODES.indexOf(from))
    return [{ kind: "blocked", message: `${change}, which EKS refuses.` }];
  if (to === "API")
    return cutOff(`${change}. Its aws-auth entries would stop working, and EKS cannot undo that.`);
  return [{ kind: "notice", message: `${change}, which EKS cannot undo.` }];
};

/** By the end of a setting's path. Providers name settings alike, so these serve every type of resource. */
const RULES: readonly (readonly [RegExp, Rule])[] = [
  [/\bauthentication_mode$/, authentication],
  [/\b(public_access_cidrs|(ipv6_)?cidr_blocks|cidr_ipv[46])$/, allowList],
  [/retention(_in_days|_seconds|_period)$|\b(deletion|recovery)_window_in_days$/, retention],
  [
    /(encrypted|encryption_enabled|sse_enabled|sse_algorithm|key_rotation|kms_\w*(id|arn)|\bkms_key)$/,
    protection,
  ],
  [/(protection(_enabled)?|\b(block|restrict|ignore)_public_\w+|_logs\.enabled)$/, protection],
  [
    /\b(skip_destroy|preserve|protect_from_scale_in|disable_api_termination|permissions_boundary)$/,
    protection,
  ],
  [
    /public_(access|ip)(_on_launch|_address)?$|\b(publicly_accessible|force_destroy|skip_final_snapshot)$/,
    exposure,
  ],
  [/\b(max_session_duration|http_put_response_hop_limit)$/, limit],
  [/\b(kubernetes_groups|client_id_list)$/, members],
  [/\benabled_(cluster_log_types|cloudwatch_logs_exports)$/, logs],
  [/\bhttp_tokens$/, instanceMetadata],
];

const ruleFor = (name: string): Rule | undefined => RULES.find(([pattern]) => pattern.test(name))?.[1];

/** Whether a setting is about access, exposure, retention or encryption. */
export function isSecuritySetting(name: string): boolean {
  return ruleFor(name) !== undefined || /(^|_)policy$/.test(name);
}

/** What a change of the value at a path means for access, exposure, retention and encryption. */
export function meaningOf(path: readonly string[], before: unknown, after: unknown): Meaning[] {
  if (isPolicy(before) || isPolicy(after)) return policyChange(path.join("."), before, after);
  const [oldSettings, newSettings] = [before, after].map((value) =>
    groupBy(settingsIn(value, path.join(".")), ([name]) => name),
  );
  return [...new Set([...(oldSettings?.keys() ?? []), ...(newSettings?.keys() ?? [])])].flatMap((name) => {
    const [from = [], to = []] = [oldSettings, newSettings].map((side) =>
      side?.get(name)?.map(([, value]) => value),
    );
    if (unknownIn(to)?.isNew === false || fingerprint(from) === fingerprint(to)) return [];
    return (
      ruleFor(name)?.({
        name,
        before: from,
        after: to.map((value) => (unknownIn(value) ? nameOf(value) : value)),
      }) ?? []
    );
  });
}

function settingsIn(value: unknown, name: string): (readonly [string, unknown])[] {
  return itemsOf(value).flatMap((item) =>
    isRecord(item)
      ? Object.keys(item).flatMap((key) => settingsIn(partAt(item, [key]), `${name}.${key}`))
      : [[name, item] as const],
  );
}

/** Later versions of the modules give these to principals that have the related actions already. */
const ADDED_BY_MODULES: readonly unknown[] = ["sts:TagSession", "kms:ReplicateKey", "kms:ImportKeyMaterial"];

function policyChange(name: string, before: unknown, after: unknown): Meaning[] {
  if (unknownIn(after) && !isPolicy(after)) return [];
  const describe = (grants: readonly Grant[]): string =>
    [...groupBy(grants, ({ principal }) => nameOf(principal))]
      .map(
        ([principal, own]) =>
          `${shortList(own.map(({ action }) => nameOf(action)))} to ${principal === "*" ? "anyone" : principal}`,
      )
      .join("; ");
  const [allowed, allowedAfter] = [grantsIn(before), grantsIn(after)];
  const principals = new Set(allowed.map(({ principal }) => principal));
  const gained = beyond(allowedAfter, allowed).filter(
    ({ principal, action }) => !(principals.has(principal) && ADDED_BY_MODULES.includes(action)),
  );
  // checkPermissions knows which of a role's trusted principals are in use.
  const lost = name === "assume_role_policy" ? [] : beyond(allowed, allowedAfter);
  const [denied, deniedAfter] = [grantsIn(before, "Deny"), grantsIn(after, "Deny")];
  const changes: [FindingKind, string, Grant[]][] = [
    ["weakened", "newly allow", gained],
    ["weakened", "no longer deny", beyond(denied, deniedAfter)],
    ["cut-off", "no longer allow", lost],
    ["notice", "newly deny", beyond(deniedAfter, denied)],
  ];
  return changes
    .filter(([, , grants]) => grants.length > 0)
    .map(([kind, verb, grants]) => ({ kind, message: `would ${verb} ${describe(grants)}, by its ${name}.` }));
}
