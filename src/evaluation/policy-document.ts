import { contentOf, Document, isRecord, itemsOf, partAt, UNKNOWN } from "./values.js";

type Fields = Readonly<Record<string, unknown>>;

/** The `json` of an `aws_iam_policy_document` data source with these arguments. */
export function policyDocumentOf(args: Fields): unknown {
  const statementsOf = (documents: unknown): unknown[] =>
    itemsOf(documents).flatMap((document) => {
      const content = contentOf(document);
      return isRecord(content) ? itemsOf(content.Statement) : [UNKNOWN];
    });
  const own = itemsOf(args.statement).map((block) => (isRecord(block) ? statementOf(block) : UNKNOWN));
  const layers = [
    ...statementsOf(args.source_policy_documents),
    ...own,
    ...statementsOf(args.override_policy_documents),
  ];
  if (args.dynamic !== undefined || !layers.every(isRecord)) return UNKNOWN;
  // A later statement takes the place of an earlier one with the same id.
  const byId = new Map(layers.map((statement) => [statement.Sid || statement, statement]));
  return new Document({ Version: args.version ?? "2012-10-17", Statement: [...byId.values()] });
}

/** The provider writes a list of one as that item, and turns `&{` into `${`. */
function asWritten(list: unknown): unknown {
  const items = itemsOf(list).map((item) => (typeof item === "string" ? item.replaceAll("&{", "${") : item));
  return items.length > 1 ? items : items[0];
}

function statementOf(block: Fields): Fields {
  const fields = {
    Sid: block.sid,
    Effect: block.effect ?? "Allow",
    Action: asWritten(block.actions),
    NotAction: asWritten(block.not_actions),
    Resource: asWritten(block.resources),
    NotResource: asWritten(block.not_resources),
    Principal: principalOf(block.principals),
    NotPrincipal: principalOf(block.not_principals),
    Condition: conditionOf(block.condition),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** The values of blocks, gathered by one of their fields. Unknown if one of those fields is. */
function gather(blocks: unknown, field: string, combine: (alike: unknown[]) => unknown): unknown {
  const groups = new Map<string, unknown[]>();
  for (const block of itemsOf(blocks)) {
    const key = partAt(block, [field]);
    if (typeof key !== "string") return UNKNOWN;
    groups.set(key, [...(groups.get(key) ?? []), block]);
  }
  if (groups.size === 0) return undefined;
  return Object.fromEntries([...groups].map(([key, alike]) => [key, combine(alike)]));
}

const joined = (field: string) => (blocks: unknown[]) =>
  asWritten(blocks.flatMap((block) => itemsOf(partAt(block, [field]))));

function principalOf(blocks: unknown): unknown {
  const byType = gather(blocks, "type", joined("identifiers"));
  return isRecord(byType) && byType["*"] === "*" ? "*" : byType;
}

function conditionOf(blocks: unknown): unknown {
  return gather(blocks, "test", (alike) => gather(alike, "variable", joined("values")));
}
