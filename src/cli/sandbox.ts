import type { Command } from "./command.js";

export const command: Command = {
  usage: `Usage: cdktf-aws-clusters sandbox COMMAND [ARGUMENT...]

Runs a command (cdktf, terraform, tofu, aws, kubectl, helm, bash) against stand-ins for AWS, with no account.
The sandbox starts with the first command and keeps what was deployed until you stop it.

  cdktf-aws-clusters sandbox cdktf deploy karpenter
  cdktf-aws-clusters sandbox kubectl get nodes

Its own commands:
  install    Get the tools from conda-forge, as the first command does by itself
  chart DIR  Serve the real chart in that folder in place of its stand-in
  rotate     Expire the ECR password, as twelve hours do
  leftovers  List what AWS holds
  stop       End the sandbox, and forget what was deployed and its state

SANDBOX_NAME gives a project several sandboxes. SANDBOX_CACHE moves their files and the tools.

Exit codes: the command's own, 1 if the sandbox failed, 2 bad usage.`,
  options: {},
  maxPositionals: Infinity,
  run() {
    throw new Error(command.usage);
  },
  async runProgram(program, args) {
    const { runInSandbox } = await import("../sandbox/command.js");
    return runInSandbox(program, args);
  },
};
