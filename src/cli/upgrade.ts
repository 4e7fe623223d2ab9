import { type Deployed, deployedVersions } from "../commands/review/deployed.js";
import { readState } from "../commands/state/state.js";
import {
  UpgradeError,
  type UpgradePlan,
  type UpgradeRequest,
  type VersionChange,
} from "../commands/upgrade/types.js";
import { planUpgrade } from "../commands/upgrade/upgrade.js";
import { karpenterMismatch } from "../versions/karpenter.js";
import { minorOf, parseVersion, plainVersion } from "../versions/version.js";
import { statePaths } from "./arguments.js";
import type { Arguments, Command, Outcome } from "./command.js";
import { rke2Upgrade } from "./upgrade-rke2.js";
import { wrap } from "./wrap.js";

export const command: Command = {
  usage: `Usage: cdktf-aws-clusters upgrade [--kubernetes FROM[:TO]] [--karpenter FROM[:TO]] [--json]
       cdktf-aws-clusters upgrade --state FILE [--kubernetes TO] [--karpenter TO] [--json]
       cdktf-aws-clusters upgrade [--state FILE] --rke2 [FROM:]TO [--json]

Prints the fewest safe steps from the present versions to the targets. It changes nothing.

  --kubernetes  The control plane's versions, such as 1.29:1.30
  --karpenter   Karpenter's versions, such as 0.34.1:0.37. With no target, one is picked
  --rke2        An RKE2 cluster's releases, such as 1.34:v1.35.7+rke2r1
  --state       Read the present versions from a state or from terraform show -json (- for standard input).
                Repeat it when Karpenter is in another stack than the cluster
  --cluster     The cluster's name, when the state has several

Exit codes: 0 there are safe steps, 1 there are none, 2 bad usage or input.`,
  options: { kubernetes: "value", karpenter: "value", rke2: "value", state: "values", cluster: "value" },
  maxPositionals: 0,
  run(args): Outcome {
    try {
      const rke2 = rke2Upgrade(args);
      if (rke2) return { exitCode: 0, text: asText(rke2), json: rke2 };
      const deployed = deployedOf(args);
      const request = requestOf(args, deployed);
      const { steps, warnings } = planUpgrade(request);
      const plan = { steps, warnings: [...sourceOfKarpenter(request, deployed), ...warnings] };
      return { exitCode: 0, text: asText(plan), json: plan };
    } catch (error) {
      if (!(error instanceof UpgradeError)) throw error;
      return { exitCode: 1, text: error.message, json: { steps: [], error: error.message } };
    }
  },
};

function deployedOf(args: Arguments): Deployed | undefined {
  const paths = statePaths(args);
  return paths.length === 0 ? undefined : deployedVersions(paths.map(readState), args.value("cluster"));
}

function requestOf(args: Arguments, deployed: Deployed | undefined): UpgradeRequest {
  const kubernetes = changeOf("kubernetes", args, deployed);
  const karpenter = typedKarpenterStart(args, deployed, kubernetes) ?? changeOf("karpenter", args, deployed);
  if (kubernetes ?? karpenter) return { ...deployed, kubernetes, karpenter };
  throw new Error(
    deployed
      ? "The state has no EKS cluster and no Karpenter release. Is it the right stack's? For RKE2, give --rke2."
      : "Give --kubernetes, --karpenter or --state. See: cdktf-aws-clusters upgrade --help",
  );
}

/**
 * Beside `--state` a lone version is the target, but the guard's messages give the present one that way.
 * It is the present one if no state shows a Karpenter, or if it cannot be the target.
 */
function typedKarpenterStart(
  args: Arguments,
  deployed: Deployed | undefined,
  kubernetes: VersionChange | undefined,
): VersionChange | undefined {
  const versions = args.value("karpenter")?.split(":") ?? [];
  const [from, to] = versions;
  if (!deployed || from === undefined || versions.length > 2 || !versions.every(parseVersion))
    return undefined;
  if (deployed.karpenter === undefined) return { from, to };
  // A lookup may be out of date, so what is typed wins.
  if (to !== undefined) return deployed.isKarpenterFromLookup ? { from, to } : undefined;
  const cannotBeTarget = kubernetes && karpenterMismatch(from, kubernetes.to ?? kubernetes.from);
  const mayBePresent = deployed.isKarpenterFromLookup || plainVersion(from) === deployed.karpenter;
  return cannotBeTarget && mayBePresent ? { from } : undefined;
}

function sourceOfKarpenter({ karpenter }: UpgradeRequest, deployed: Deployed | undefined): string[] {
  if (!deployed || !karpenter) return [];
  const fix = "Give the state of Karpenter's stack with a second --state, or --karpenter FROM:TO.";
  if (karpenter.from !== deployed.karpenter) {
    return karpenter.to
      ? []
      : [
          `Karpenter ${karpenter.from} was taken as the present version, since no state shows its release. ${fix}`,
        ];
  }
  return deployed.isKarpenterFromLookup
    ? [
        `Karpenter ${karpenter.from} is what the guard's record held at this stack's last apply, and may be out of date. ${fix}`,
      ]
    : [];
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
