import { contentOf, isRecord, itemsOf, partAt, Unknown } from "../../../evaluation/values.js";
import { objectOf } from "../../state/json.js";
import { matchesWildcards } from "../../state/patterns.js";
import { fingerprint } from "../values.js";

/** What a policy says about one principal, one action and one resource. Any part may be unknown. */
export interface Grant {
  readonly principal: unknown;
  readonly action: unknown;
  readonly resource: unknown;
  readonly condition: unknown;
}

export function isPolicy(value: unknown): boolean {
  return partAt(contentOf(value), ["Statement"]) !== undefined;
}

export function statementsOf(policy: unknown, effect: "Allow" | "Deny"): unknown[] {
  return itemsOf(partAt(contentOf(policy), ["Statement"])).filter(
    (statement) => partAt(statement, ["Effect"]) === effect,
  );
}

export function grantsIn(policy: unknown, effect: "Allow" | "Deny" = "Allow"): Grant[] {
  return statementsOf(policy, effect)
    .map(objectOf)
    .flatMap((statement) => {
      const listed = (key: string, items: (value: unknown) => unknown[] = itemsOf): unknown[] => {
        const excepted = statement[`Not${key}`];
        if (excepted !== undefined) return [`all but ${items(excepted).map(String).sort().join(" and ")}`];
        return statement[key] === undefined ? ["*"] : items(statement[key]);
      };
      return listed("Principal", principalsIn).flatMap((principal) =>
        listed("Action").flatMap((action) =>
          listed("Resource").map((resource) => ({
            principal,
            action,
            resource,
            condition: statement.Condition,
          })),
        ),
      );
    });
}

/** An account's id and its root's ARN are one principal. */
function principalsIn(value: unknown): unknown[] {
  return (isRecord(value) ? Object.values(value).flatMap(itemsOf) : [value]).map((each) =>
    typeof each === "string" ? each.replace(/^arn:[\w-]+:iam::(\d{12}):root$/, "$1") : each,
  );
}

/** Whether an IAM pattern covers a text. What only a plan can tell may equal anything, unless it is new. */
export function covers(pattern: unknown, text: unknown): boolean {
  if (pattern === text || pattern === "*") return true;
  const unknown = [pattern, text].find((side) => side instanceof Unknown);
  if (unknown) return !unknown.isNew;
  return matchesWildcards(String(pattern).toLowerCase(), String(text).toLowerCase());
}

/** Whether every request that meets the narrow condition meets the wide one. */
function conditionCovers(wide: unknown, narrow: unknown): boolean {
  if (wide instanceof Unknown) return true;
  return Object.entries(objectOf(wide)).every(
    ([operator, tests]) =>
      tests instanceof Unknown ||
      Object.entries(objectOf(tests)).every(([key, values]) => {
        // `Bool` holds wherever `StringEquals` does for "true" or "false".
        const given =
          partAt(narrow, [operator, key]) ??
          (operator === "Bool" ? partAt(narrow, ["StringEquals", key]) : undefined);
        if (given === undefined) return false;
        const [few, many] = operator.includes("Not") ? [values, given] : [given, values];
        return itemsOf(few).every((value) => itemsOf(many).some((pattern) => covers(pattern, value)));
      }),
  );
}

/** The grants that none of the others includes. */
export function beyond(grants: readonly Grant[], others: readonly Grant[]): Grant[] {
  const textOf = ({ principal, action, resource, condition }: Grant): string =>
    JSON.stringify([principal, action, resource, fingerprint(condition)]);
  const identical = new Set(others.map(textOf));
  return grants.filter(
    (grant) =>
      !identical.has(textOf(grant)) &&
      !others.some(
        (other) =>
          covers(other.action, grant.action) &&
          covers(other.principal, grant.principal) &&
          covers(other.resource, grant.resource) &&
          conditionCovers(other.condition, grant.condition),
      ),
  );
}

const MAX_LISTED = 6;

/** The first few of some texts, each once. */
export function shortList(texts: readonly string[]): string {
  const all = [...new Set(texts)].sort();
  const more = all.length > MAX_LISTED ? ` and ${all.length - MAX_LISTED} more` : "";
  return all.slice(0, MAX_LISTED).join(", ") + more;
}

export function nameOf(part: unknown): string {
  if (!(part instanceof Unknown)) return String(part);
  return part.isNew ? "something that the apply creates" : "something that only a plan knows";
}
