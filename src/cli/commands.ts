import type { Command } from "./command.js";

interface CommandEntry {
  readonly summary: string;
  /** Each command is loaded only when it runs, so that none pays for another's imports. */
  load(): Promise<{ command: Command }>;
}

export const COMMANDS: Readonly<Record<string, CommandEntry>> = {
  init: { summary: "Write a new project from a ready stack", load: () => import("./init.js") },
  upgrade: {
    summary: "List the safe steps between two sets of versions",
    load: () => import("./upgrade.js"),
  },
  review: { summary: "Check a Terraform plan for harm to a cluster", load: () => import("./review.js") },
  preflight: {
    summary: "Ask the AWS account whether a plan can be applied",
    load: () => import("./preflight.js"),
  },
  convert: { summary: "Write a project from a Terraform configuration", load: () => import("./convert.js") },
  migrate: { summary: "Move a live cluster from the Terraform modules", load: () => import("./migrate.js") },
  move: { summary: "Move constructs' resources to another stack's state", load: () => import("./move.js") },
  sandbox: { summary: "Deploy with no AWS account", load: () => import("./sandbox.js") },
};
