import { checkOverwrite, writeMigrationFile } from "../migration/file.js";
import { type Finding, type Fix, isError } from "../commands/migrate/findings.js";
import { groupBy } from "../commands/migrate/groups.js";
import { type MigrationReport, planMigration } from "../commands/migrate/plan.js";
import { readStack } from "../commands/migrate/stack/stack.js";
import { withVariables } from "../commands/migrate/stack/variables.js";
import { fileLabel } from "../commands/state/json-file.js";
import { readState } from "../commands/state/state.js";
import type { Arguments, Command, Outcome } from "./command.js";
import { wrap } from "./wrap.js";
import { section } from "./section.js";

export const command: Command = {
  usage: `Usage: cdktf-aws-clusters migrate --state OLD.tfstate --stack cdktf.out/stacks/NAME --out FILE

Pairs the resources of a state that the Terraform modules wrote with those of a synthesized stack, and
writes the moved, removed and import blocks for new Migration(stack, "migration", { file }).
It changes no state, calls no service and prints no secret.

  --state FILE      The output of terraform state pull (- for standard input)
  --stack FOLDER    The synthesized stack
  --out FILE        The file to write, with exit code 1 too. Only a migration file is overwritten
  --map OLD=NEW     Pair these two addresses. May be repeated
  --forget ADDRESS  Leave this resource or module running and unmanaged. May be repeated
  --var-file FILE   Values of the stack's variables, as Terraform takes them. May be repeated
  --var NAME=VALUE  One such value. TF_VAR_NAME is read too

Exit codes: 0 safe, 1 something live would be lost, replaced or weakened, 2 bad usage or input.`,
  options: {
    state: "value",
    stack: "value",
    out: "value",
    map: "values",
    forget: "values",
    "var-file": "values",
    var: "values",
  },
  maxPositionals: 0,
  run(args): Outcome {
    const [statePath, stackPath, out] = [
      required(args, "state"),
      required(args, "stack"),
      required(args, "out"),
    ];
    checkOut(out);
    const state = readState(statePath);
    if (!state.some(({ mode }) => mode === "managed"))
      throw new Error(
        `${fileLabel(statePath)} has no resources. Pull it where the old configuration and its workspace are.`,
      );
    const choices = { map: args.values("map"), forget: args.values("forget") };
    const stack = withVariables(readStack(stackPath), {
      environment: process.env,
      files: args.values("var-file"),
      assignments: args.values("var"),
    });
    const { report, blocks } = planMigration(state, stack, choices);
    writeMigrationFile(out, { blocks, errors: report.findings.filter(isError).length });
    return { exitCode: report.safe ? 0 : 1, text: asText(report, out), json: report };
  },
};

function required(args: Arguments, option: string): string {
  const value = args.value(option);
  if (!value) throw new Error(`Give --${option}. See: cdktf-aws-clusters migrate --help`);
  return value;
}

function checkOut(out: string): void {
  if (out === "-") throw new Error("--out takes a file, since standard output carries the report.");
  if (/\.tfstate(\.backup)?$/.test(out))
    throw new Error(`--out ${out} has the name of a state. Give another file, such as migration.json.`);
  checkOverwrite(out);
}

function asText(report: MigrationReport, out: string): string {
  const { paired, created, forgotten, untouched, updates, findings } = report;
  const errors = findings.filter(isError);
  const warnings = findings.filter((finding) => !isError(finding));
  const destroyed = errors.filter(({ kind }) => kind === "destroy" || kind === "ambiguous");
  return [
    ...section(
      "Paired",
      paired.map(({ from, to, imported }) => `${from} -> ${to}${imported ? " (imported again)" : ""}`),
    ),
    ...section("New", created),
    ...section(
      "Forgotten, and left as they are",
      forgotten.map(({ address, reason }) => `${address} (${reason})`),
    ),
    ...section("Left in the modules that the stack still calls", untouched),
    ...section(
      "Changed in place",
      updates.map(({ address, attributes }) => `${address}: ${attributes.join(", ")}`),
    ),
    ...section("To avoid changes in place, you may set", merged(updates, errors)),
    ...report.neededRights.flatMap(({ cluster, server, agent }) =>
      Object.entries({ servers: server, agents: agent }).flatMap(([nodes, policy]) =>
        section(`New ${nodes} of ${cluster} need these permissions, if their instance profile is your own`, [
          JSON.stringify(policy, undefined, 2),
        ]),
      ),
    ),
    ...section("Warnings", warnings.map(describe)),
    ...section("Errors", errors.map(describe)),
    ...section("Set these props, synthesize, and run this again", merged(errors)),
    `${paired.length} paired, ${created.length} new, ${forgotten.length} forgotten, ${destroyed.length} would be destroyed. Wrote ${out}.\n` +
      verdict(report),
  ].join("\n\n");
}

function verdict({ safe, findings }: MigrationReport): string {
  // Only this library's addresses have two underscores.
  if (findings.some(({ kind, address }) => kind === "destroy" && /^(?!module\.)\w+\.[\w-]+__/.test(address)))
    return "Do not apply yet. This library wrote that state: to rename a construct use movedFrom, and to put one in another stack use the move command.";
  if (!safe) return "Do not apply yet: see the errors above.";
  const hasUnchecked = findings.some(({ kind }) => kind === "unchecked");
  const scope = hasUnchecked ? ', as far as can be told without a plan: see the "unchecked" warnings' : "";
  return `Nothing live is lost or replaced${scope}. Read the plan before you apply it.`;
}

function describe({ kind, address, message, fix }: Finding): string {
  const advice = fix ? [`  Set on ${fix.construct}: ${settings(fix).join(", ")}`] : [];
  return [`[${kind}] ${address}`, wrap("  ", message), ...advice].join("\n");
}

function settings({ props }: Fix): string[] {
  return Object.entries(props).map(([prop, value]) => `${prop} = ${JSON.stringify(value)}`);
}

type Fixable = readonly { readonly fix?: Fix }[];

/** Each construct's settings once, without those that are printed elsewhere. */
function merged(items: Fixable, elsewhere: Fixable = []): string[] {
  const lines = (list: Fixable): string[] =>
    list.flatMap(({ fix }) => (fix ? settings(fix).map((setting) => `${fix.construct}\n  ${setting}`) : []));
  const printed = new Set(lines(elsewhere));
  const fresh = [...new Set(lines(items))]
    .filter((line) => !printed.has(line))
    .map((line) => line.split("\n"));
  return [...groupBy(fresh, ([construct]) => construct)].map(([construct, own]) =>
    [construct, ...own.map(([, setting]) => setting)].join("\n"),
  );
}
