import { error, type Finding } from "../../findings/finding.js";
import { isLost } from "../../review/changes.js";
import { textOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { shellLine } from "../aws/account.js";
import { isCreated } from "../plan/values.js";
import type { Check, Target } from "../target.js";
import { hclLiteral } from "../../state/syntax.js";
import { FOREIGN, NAMED_TYPES, type NamedType } from "./named-types.js";

const RULE = "name-taken";

export function takenNames(target: Target): Check[] {
  return Object.entries(NAMED_TYPES).flatMap(([type, kind]) => {
    const keyOf = (attributes: PlannedChange["after"]): string =>
      JSON.stringify([kind.name, ...(kind.within ?? [])].map((key) => attributes[key]));
    const freed = new Map(
      target
        .ofType(type)
        .filter(isLost)
        .map((each) => [keyOf(each.before), each]),
    );
    return target.ofType(type).flatMap((change) => {
      const { after, before, action, destroysOld } = change;
      const name = textOf(after[kind.name]);
      // What lies in a cluster or a VPC that is still to be made cannot clash with anything.
      const isInNewParent =
        kind.within?.some((key) => textOf(after[key]) === undefined) || isInNewCluster(change, target);
      if (!isCreated(change) || name === undefined || isInNewParent || after.overwrite === true) return [];
      const keepsName = action === "replace" && keyOf(before) === keyOf(after);
      if (keepsName && destroysOld === "first") return [];
      const run = async (): Promise<Finding | undefined> => {
        const id = await kind.find(target.aws, name, after);
        if (id === undefined) return undefined;
        const holder = keepsName ? change : freed.get(keyOf(after));
        return taken(change, kind, `The ${kind.what} ${name}`, id, holder);
      };
      return { at: change, subject: `Whether the name ${name} is free`, run };
    });
  });
}

function isInNewCluster({ after }: PlannedChange, target: Target): boolean {
  return (
    after.cluster_name !== undefined &&
    target
      .ofType("aws_eks_cluster")
      .some((cluster) => isCreated(cluster) && cluster.after.name === after.cluster_name)
  );
}

/** `holder` is the resource of this plan that has the name now. */
function taken(
  change: PlannedChange,
  kind: NamedType,
  thing: string,
  id: string,
  holder?: PlannedChange,
): Finding {
  const otherwise = change.module === "" ? kind.prop : (kind.input ?? `give it another ${kind.name}`);
  if (id === FOREIGN)
    return error(RULE, change, `${thing} belongs to another account. To go on, ${otherwise}.`);
  if (holder === change) {
    const cause = "is replaced by one of the same name that is created first, which AWS refuses";
    return error(RULE, change, `${thing} ${cause}. To go on, ${otherwise}.`);
  }
  if (holder) {
    const cause = `is now ${holder.address}, which Terraform may not have destroyed when it creates this one`;
    return error(RULE, change, `${thing} ${cause}. Add a moved block from that address to this one.`);
  }
  const effect = kind.effect ?? "the apply would fail to create it";
  if (change.action === "replace")
    return error(RULE, change, `${thing} exists already, so ${effect}. To go on, ${otherwise}.`);
  return {
    ...error(
      RULE,
      change,
      `${thing} exists already, so ${effect}. If nothing else manages it, import it: run this where Terraform runs, and plan again. Otherwise ${otherwise}.`,
    ),
    commands: [importCommand(change.address, id)],
  };
}

/** It writes an import block. `terraform import` fails while a Helm or Kubernetes provider waits for its cluster. */
function importCommand(address: string, id: string): string {
  return `${shellLine("printf", "import {\\n  to = %s\\n  id = %s\\n}\\n", address, hclLiteral(id))} >> imports.tf`;
}
