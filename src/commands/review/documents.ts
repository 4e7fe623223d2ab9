import { parse } from "yaml";
import { type JsonObject, listOf, objectOf, textOf, textsOf, valueAt } from "../state/json.js";
import { matchesWildcards } from "../state/patterns.js";

/** Text that does not parse gives undefined, and no message: it may hold secrets. */
export function parseDocument(text: unknown): unknown {
  if (typeof text !== "string") return undefined;
  try {
    if (text.startsWith('{"')) return JSON.parse(text);
    return parse(text, { logLevel: "error", uniqueKeys: false });
  } catch {
    return undefined;
  }
}

/** Reads the values of a Helm release by their dotted paths, with `set` over the later documents over the earlier. */
export function helmValues(release: JsonObject): (path: string) => unknown {
  const documents = listOf(release.values).map(parseDocument);
  const settings = [...listOf(release.set), ...listOf(release.set_sensitive)].map(objectOf);
  return (path) => {
    const setting = settings.findLast(({ name }) => name === path);
    if (setting) return parseDocument(setting.value);
    return documents.map((document) => valueAt(document, path)).findLast((value) => value !== undefined);
  };
}

export interface Statement {
  readonly isAllow: boolean;
  readonly isConditional: boolean;
  readonly actions: readonly string[];
  /** ARNs, account ids, service names or `*`. */
  readonly principals: readonly string[];
}

/** The statements of an IAM, trust or key policy. `NotAction` is read as every action. */
export function statementsOf(policy: unknown): Statement[] {
  return [objectOf(parseDocument(policy)).Statement ?? []]
    .flat()
    .map(objectOf)
    .map(({ Effect, Action, NotAction, Principal, Condition }) => ({
      isAllow: Effect === "Allow",
      isConditional: Object.keys(objectOf(Condition)).length > 0,
      actions: NotAction === undefined ? textsOf(Action) : ["*"],
      principals: textOf(Principal)
        ? textsOf(Principal)
        : Object.values(objectOf(Principal)).flatMap(textsOf),
    }));
}

export function coversAction({ actions }: Statement, action: string): boolean {
  return actions.some((each) => matchesWildcards(each.toLowerCase(), action.toLowerCase()));
}
