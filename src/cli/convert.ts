import type { Command, Outcome } from "./command.js";
import { packageRoot } from "./package.js";

export const command: Command = {
  usage: `Usage: cdktf-aws-clusters convert DIR --out DIR [OPTIONS]

Writes a project for a Terraform configuration. Its calls of terraform-aws-eks, terraform-aws-vpc,
eks-blueprints-addons, the IRSA and pod-identity modules and rke2-aws-tf become constructs, and all else stays HCL
beside them. It only reads the configuration, runs nothing from it, calls no service and overwrites nothing.

  DIR              The folder in which you run terraform plan
  --out DIR        The project's folder
  --state FILE     The output of terraform state pull (- for standard input). The project then takes it over
  --var-file FILE  Values of the variables, as Terraform takes them. May be repeated
  --library SPEC   Where the project gets this library, as for init

Exit codes: 0 written, 1 written, but something live would be lost, replaced or weakened, 2 bad usage or input.`,
  options: { out: "value", state: "value", "var-file": "values", library: "value" },
  maxPositionals: 1,
  async run(args): Promise<Outcome> {
    const [[directory], out] = [args.positionals, args.value("out")];
    if (directory === undefined || out === undefined)
      throw new Error(
        `Give ${directory === undefined ? "the configuration's folder" : "--out"}. See: cdktf-aws-clusters convert --help`,
      );
    // These load CDKTF, which --help does not need.
    const { convertProject, REPORT_FILE } = await import("../commands/convert/convert.js");
    const { reportText } = await import("../commands/convert/report.js");
    const options = {
      state: args.value("state"),
      variableFiles: args.values("var-file"),
      library: args.value("library"),
    };
    const report = await convertProject({ root: packageRoot(), directory, out, ...options });
    const text = `Wrote a project in ${out}. Its ${REPORT_FILE} holds this report.\n\n${reportText(report)}`;
    return { exitCode: report.safe ? 0 : 1, text, json: report };
  },
};
