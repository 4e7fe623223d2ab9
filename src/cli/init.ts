import { initProject, stackNames } from "../commands/init/init.js";
import { PLATFORM } from "../commands/init/platform.js";
import type { Command, Outcome } from "./command.js";
import { packageRoot } from "./package.js";

const root = packageRoot();

export const command: Command = {
  usage: `Usage: cdktf-aws-clusters init STACK [DIR] [OPTIONS]

Writes a project of your own: the stack, a test and a CI workflow. It overwrites nothing.
"platform" is dev and prod in three stacks each, with add-ons and teams.

  STACK                    ${stackNames(root).join(", ")}
  DIR                      The project's folder (default: this one)
  --backend-bucket NAME    Keep the state in this S3 bucket, which must exist
  --backend-region REGION  The bucket's region
  --library SPEC           Where the project gets this library: a git URL, a version, a tarball or a folder
                           (default: a tarball of the copy that is running, written to vendor/)

Exit codes: 0 written, 2 bad usage, or a file is in the way.`,
  options: { "backend-bucket": "value", "backend-region": "value", library: "value" },
  maxPositionals: 2,
  run(args): Outcome {
    const [stack, directory = "."] = args.positionals;
    const backend = { bucket: args.value("backend-bucket"), region: args.value("backend-region") };
    const files = initProject({ root, stack, directory, backend, library: args.value("library") });
    const [firstFile, stacks] = stack === PLATFORM ? ["settings.ts", " -- 'dev-*'"] : ["stack.ts", ""];
    const next = ["npm install", "npm test", "npm run synth", `npm run deploy${stacks}`];
    const indented = (lines: readonly string[]): string => lines.map((line) => `  ${line}`).join("\n");
    const text = `Wrote in ${directory}:\n${indented(files)}\n\nNext, in that folder:\n${indented(next)}\n
Edit ${firstFile} first: its names and regions are examples.
A deploy needs Terraform, the AWS CLI and AWS credentials, and what it builds costs money.`;
    return { exitCode: 0, text, json: { stack, directory, files, next } };
  },
};
