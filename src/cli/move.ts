import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { readStack, stackFile } from "../commands/migrate/stack/stack.js";
import { type MovePlan, planMove } from "../commands/move/plan.js";
import { States } from "../commands/move/states.js";
import type { Command, Outcome } from "./command.js";
import { section } from "./section.js";

export const command: Command = {
  usage: `Usage: cdktf-aws-clusters move --from cdktf.out/stacks/A --to cdktf.out/stacks/B [--apply]

After constructs have gone from one stack to another in your program, moves their resources from the first
stack's state to the second's. It runs Terraform's init and state commands, and changes nothing that runs.

  --from FOLDER  The synthesized stack that the constructs left
  --to FOLDER    The synthesized stack that has them now
  --apply        Change the two states. Without it, only print what would move

Exit codes: 0 fine, 1 a resource is in neither stack or in both states, 2 bad usage or Terraform failed.`,
  options: { from: "value", to: "value", apply: "flag" },
  maxPositionals: 0,
  run(args): Outcome {
    const [from, to] = [args.value("from"), args.value("to")];
    if (!from || !to || [from, to].includes("-"))
      throw new Error("Give the two stacks' folders as --from and --to. See: cdktf-aws-clusters move --help");
    const stacks = { from: readStack(from, { mayBeEmpty: true }), to: readStack(to) };
    const folders = {
      from: realpathSync(dirname(stackFile(from))),
      to: realpathSync(dirname(stackFile(to))),
    };
    if (
      folders.from === folders.to ||
      (stacks.from.backend !== undefined && stacks.from.backend === stacks.to.backend)
    )
      throw new Error(
        "--from and --to have the same state. Give two stacks, each with a backend key of its own.",
      );
    const states = new States(folders);
    try {
      const plan = planMove(
        { stack: stacks.from, state: states.pull("from") },
        { stack: stacks.to, state: states.pull("to") },
      );
      if (args.flag("apply") && plan.conflicts.length === 0 && plan.moving.length + plan.copied.length > 0)
        states.move(plan);
      const backups = states.isChanged ? states.backups : undefined;
      return {
        exitCode: plan.abandoned.length + plan.conflicts.length > 0 ? 1 : 0,
        text: asText(plan, backups),
        json: { ...plan, applied: states.isChanged, backups },
      };
    } catch (error) {
      if (!states.isChanged) throw error;
      const next = `No resource is lost. Deploy neither stack, and run this again. The states as they were are in ${states.backups}.`;
      throw new Error(`${(error as Error).message}\n${next}`);
    } finally {
      states.cleanUp();
    }
  },
};

function asText({ moving, copied, abandoned, conflicts }: MovePlan, backups: string | undefined): string {
  const all = [...moving, ...copied];
  const next = (): string => {
    if (conflicts.length > 0) return "Nothing was moved.";
    if (backups)
      return `The states as they were are in ${backups}. They hold secrets: delete them once both stacks are deployed.`;
    return all.length > 0 ? "Nothing was changed. Run this again with --apply." : "There is nothing to move.";
  };
  return [
    ...section(backups ? "Moved" : "Would move", all),
    ...section(
      "In neither stack, so a deploy of the first would destroy them. If their construct has another path now, give it movedFrom",
      abandoned,
    ),
    ...section(
      "The second state has other resources at these addresses. Take one of each out of its state with terraform state rm",
      conflicts,
    ),
    next(),
  ].join("\n\n");
}
