import { type Deployed, deployedVersions } from "../commands/review/deployed.js";
import { readState } from "../commands/state/state.js";
import {
  UpgradeError,
  type UpgradePlan,
  type UpgradeRequest,
  type VersionChange,
} from "../commands/upgrade/types.js";
import { planUpgrade } from "../commands/upgrade/upgrade.js";
import { minorOf, parseVersion, plainVersion } from "../versions/version.js";
import type { Arguments, Command, Outcome } from "./command.js";
import { wrap } from "./wrap.js";

export const command: Command = {
  usage: `Usage: cdktf-aws-clusters upgrade [--kubernetes FROM[:TO]] [--karpenter FROM[:TO]] [--json]
       cdktf-aws-clusters upgrade --state FILE [--kubernetes TO] [--karpenter TO] [--json]

Prints the fewest safe steps from the present versions to the targets. It changes nothing.

  --kubernetes  The control plane's versions, such as 1.29:1.30
  --karpenter   Karpenter's versions, such as 0.34.1:0.37. With no target, one is picked
  --state       Read the present versions from a state or from terraform show -json (- for standard input)
  --cluster     The cluster's name, when the state has several

Exit codes: 0 there are safe steps, 1 there are none, 2 bad usage or input.`,
  options: { kubernetes: "value", karpenter: "value", state: "value", cluster: "value" },
  maxPositionals: 0,
  run(args): Outcome {
    try {
      const plan = planUpgrade(requestOf(args));
      return { exitCode: 0, text: asText(plan), json: plan };
    } catch (error) {
      if (!(error instanceof UpgradeError)) throw error;
      return { exitCode: 1, text: error.message, json: { steps: [], error: error.message } };
    }
  },
};

function requestOf(args: Arguments): UpgradeRequest {
  const path = args.value("state");
  if (path === undefined && args.value("cluster"))
    throw new Error("--cluster has no effect without --state.");
  const deployed = path === undefined ? undefined : deployedVersions(readState(path), args.value("cluster"));
  const kubernetes = changeOf("kubernetes", args, deployed);
  const karpenter = changeOf("karpenter", args, deployed);
  if (kubernetes ?? karpenter) return { ...deployed, kubernetes, karpenter };
  throw new Error(
    deployed
      ? "The state has no EKS cluster and no Karpenter release. Is it the right stack's?"
      : "Give --kubernetes, --karpenter or --state. See: cdktf-aws-clusters upgrade --help",
  );
}

function changeOf(
  flag: "kubernetes" | "karpenter",
  args: Arguments,
  deployed?: Deployed,
): VersionChange | undefined {
  const present = deployed?.[flag];
  const typed = args.value(flag);
  if (typed === undefined) return present === undefined ? undefined : { from: present };

  const versions = typed.split(":");
  const [first = "", second] = versions;
  if (versions.length > 2 || !versions.every(parseVersion)) {
    const example = flag === "kubernetes" ? "1.29:1.30" : "0.34.1:0.37.0";
    throw new Error(`--${flag} ${JSON.stringify(typed)} is not a version, or FROM:TO as in ${example}.`);
  }
  if (!deployed) return { from: first, to: second };
  if (present === undefined) {
    if (second !== undefined) return { from: first, to: second };
    throw new Error(`The state does not show the ${flag} version. Give --${flag} FROM:${first}.`);
  }
  const start = plainVersion(first);
  const agrees = start === minorOf(present) || start === present || minorOf(start) === present;
  if (second === undefined || agrees) return { from: present, to: second ?? first };
  throw new Error(`The state has ${flag} ${present}, not ${start}. With --state, give only the target.`);
}

function asText({ steps, warnings }: UpgradePlan): string {
  const blocks = steps.map(({ component, from, to, notes }, index) =>
    [`${index + 1}. ${component}: ${from} -> ${to}`, ...notes.map(noteAsText)].join("\n"),
  );
  if (steps.length === 0) blocks.push("There is nothing to do.");
  return [...blocks, warnings.map((text) => wrap("Note: ", text)).join("\n")].join("\n\n");
}

/** A command keeps a line of its own, unbroken, so that it can be pasted. */
function noteAsText(note: string): string {
  const [, label = "", text = ""] = /^(.+?:) (.*)$/.exec(note) ?? [];
  const lead = `   ${label.padEnd(10)}`;
  if (label === "Check:") return lead + text;
  const [prose = "", shell] = text.split(/(?<=:) (?=(?:aws|kubectl) )/);
  return wrap(lead, prose) + (shell ? `\n${" ".repeat(lead.length)}${shell}` : "");
}
