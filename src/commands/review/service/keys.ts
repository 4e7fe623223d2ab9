import type { PlannedChange } from "../../state/plan.js";
import { coversAction, type Statement, statementsOf } from "../documents.js";
import { error, type Finding, warning } from "../../findings/finding.js";
import { changedAttributes } from "../changes.js";
import type { Inventory } from "../inventory.js";
import { machineRoles } from "../roles.js";

const RULE = "key-use-lost";

/** Changes of a key's policy that stop its use, or lock everyone out of it. People may come and go. */
export function keyPolicies(inventory: Inventory): Finding[] {
  return inventory
    .ofType("aws_kms_key", "aws_kms_key_policy")
    .filter((key) => changedAttributes(key).includes("policy"))
    .flatMap((key) => {
      if (key.unknown.includes("policy"))
        return warning("not-checked", key, "The key's new policy is not known until apply.");
      return newPolicy(key, inventory) ?? [];
    });
}

function whoMay(statements: readonly Statement[], action: string): Set<string> {
  const allowing = statements.filter((statement) => statement.isAllow && coversAction(statement, action));
  return new Set(allowing.flatMap(({ principals }) => principals));
}

/** The account as a principal lets its IAM policies decide. */
function isAccount(principal: string): boolean {
  return /^(\*|\d{12})$|:root$/.test(principal);
}

function newPolicy(key: PlannedChange, inventory: Inventory): Finding | undefined {
  const [before, after] = [statementsOf(key.before.policy), statementsOf(key.after.policy)];
  const unreadable = "What it encrypted, such as a cluster's secrets or a node's disk, could not be read.";
  const isNeeded = (principal: string): boolean =>
    /\.amazonaws\.com(\.cn)?$|:role\/aws-service-role\//.test(principal) ||
    inventory.once(machineRoles).has(principal);
  const denies = (statement: Statement): boolean =>
    !statement.isAllow &&
    !statement.isConditional &&
    coversAction(statement, "kms:Decrypt") &&
    statement.principals.some((each) => isAccount(each) || isNeeded(each));
  if (after.some(denies) && !before.some(denies))
    return error(RULE, key, `The key's policy would deny its use. ${unreadable}`);

  const [users, remaining] = [[...whoMay(before, "kms:Decrypt")], whoMay(after, "kms:Decrypt")];
  const losesIam = users.some(isAccount) && ![...remaining].some(isAccount);
  if (
    users.some((user) => isNeeded(user) && !remaining.has(user)) ||
    (losesIam && ![...remaining].some(isNeeded))
  ) {
    return error(
      RULE,
      key,
      `The key's policy would no longer let a cluster, a service or a workload use it. ${unreadable}`,
    );
  }
  if (whoMay(before, "kms:PutKeyPolicy").size > 0 && whoMay(after, "kms:PutKeyPolicy").size === 0) {
    return error(
      RULE,
      key,
      "The key's policy would leave it with no administrator, which only AWS Support can undo.",
    );
  }
  return losesIam
    ? warning(
        RULE,
        key,
        "IAM policies would no longer give access to the key. Only those whom its own policy names keep it.",
      )
    : undefined;
}
