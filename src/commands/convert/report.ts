import { existsSync } from "node:fs";
import { join } from "node:path";
import { isError } from "../migrate/findings.js";
import type { MigrationReport } from "../migrate/plan.js";
import type { Note } from "./context.js";
import { addressOf, placeOf } from "./hcl/syntax.js";
import type { Conversion } from "./settle.js";

const LOCK_FILE = ".terraform.lock.hcl";

/** What a conversion came to. It holds no secret. */
export interface ConversionReport {
  /** False if the migration would lose, replace or weaken something live. */
  readonly safe: boolean;
  readonly stack: string;
  readonly converted: readonly {
    readonly address: string;
    readonly place: string;
    readonly constructs: readonly string[];
  }[];
  /** The module calls that stay HCL, and the resources that could not be taken over. */
  readonly stayed: readonly { readonly address: string; readonly place: string; readonly reason: string }[];
  /** The addresses of the other blocks that stay as they are. */
  readonly untouched: readonly string[];
  readonly differences: readonly Note[];
  readonly migration?: MigrationReport;
  readonly next: readonly string[];
}

export function reportOn(
  { attempt, declarations, remainder, migration }: Conversion,
  stack: string,
): ConversionReport {
  const { task, bridge, decisions, variables } = attempt;
  const blocks = [...task.configuration.declared.values()].map((block) => ({
    address: addressOf(block),
    place: placeOf(block),
  }));
  const constructsOf = (address: string): string[] => {
    const own = declarations.filter(
      ({ id, owner }) => owner === address || id === decisions.takenOver.get(address)?.construct,
    );
    return own.map(({ id, className, method }) =>
      method ? `${method.name} of ${method.of}` : `${className} ${id}`,
    );
  };
  const folder = `cdktf.out/stacks/${stack}`;
  const differences = [
    ...attempt.converted
      .filter(({ range, converter }) => range === undefined && converter.majors.at(-1) === 21)
      .map(({ address, major }) => ({
        address,
        message: `It names no version, and is read as version ${major}.`,
      })),
    ...attempt.notes,
    ...[...variables.written].map(({ name }) => ({
      address: `var.${name}`,
      message: "Its value is written into stack.ts, so change it there.",
    })),
    ...[...task.variables.values()]
      .filter(({ isSecret, given }) => isSecret && given !== undefined)
      .map(({ name }) => ({
        address: `var.${name}`,
        message: `It is secret, so its value is not copied. Give it as TF_VAR_${name}.`,
      })),
    ...[...bridge.secrets].map(([name, place]) => ({
      address: place,
      message: `It is secret, so its value is not copied. Give it as TF_VAR_${name}.`,
    })),
    ...[...bridge.outsidePaths].map((path) => ({
      address: path,
      message: "It is outside the configuration's folder, so the HCL still reads it from there.",
    })),
    ...(existsSync(join(task.configuration.directory, LOCK_FILE))
      ? [
          {
            address: LOCK_FILE,
            message: "It is not copied, so Terraform chooses the providers' versions anew.",
          },
        ]
      : []),
    ...(bridge.usesFolderName
      ? [
          {
            address: "path.cwd",
            message:
              "The name of the configuration's folder is written out, since Terraform now runs in another.",
          },
        ]
      : []),
  ];
  const isSafe = migration?.report.safe ?? true;
  return {
    safe: isSafe,
    stack,
    converted: blocks
      .filter(({ address }) => bridge.takeovers.has(address))
      .map((block) => ({ ...block, constructs: constructsOf(block.address) })),
    stayed: blocks.flatMap((block) =>
      decisions.kept.has(block.address)
        ? [{ ...block, reason: decisions.kept.get(block.address) ?? "" }]
        : [],
    ),
    untouched: blocks
      .map(({ address }) => address)
      .filter((address) => !bridge.takeovers.has(address) && !decisions.kept.has(address)),
    differences: [...new Map(differences.map((note) => [JSON.stringify(note), note])).values()],
    migration: migration?.report,
    next: [
      "npm install",
      "npm run synth",
      ...(task.state && !remainder.hasBackend ? [`cp YOUR.tfstate terraform.${stack}.tfstate`] : []),
      `terraform -chdir=${folder} init`,
      `terraform -chdir=${folder} plan`,
    ],
  };
}

/** The report as text, for the terminal and for the project. */
export function reportText(report: ConversionReport): string {
  const { converted, stayed, untouched, differences, migration, next } = report;
  const clean = (line: string): string => line.replace(/(?!\n)\p{Cc}/gu, " ");
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0
      ? [[`${title}:`, ...lines.map((line) => clean(line).replace(/^/gm, "  "))].join("\n")]
      : [];
  const findings = (wanted: boolean): string[] =>
    migration?.findings
      .filter((finding) => isError(finding) === wanted)
      .map(({ kind, address, message }) => `[${kind}] ${address}\n  ${message}`) ?? [];
  const verdict = !migration
    ? converted.length > 0
      ? "There is no migration, so do not apply this to a state of the old configuration: convert with --state for that."
      : "No call was converted."
    : migration.safe
      ? `${migration.paired.length} resources move and ${migration.created.length} are new. Nothing live is lost, as far as can be told without a plan: read the plan before you apply it.`
      : "Do not apply yet: see the errors above.";
  return [
    ...section(
      "Converted",
      converted.map(({ address, place, constructs }) => `${address} (${place}): ${constructs.join(", ")}`),
    ),
    ...section("Stayed HCL", [
      ...stayed.map(({ address, place, reason }) => `${address} (${place})\n  ${reason}`),
      ...(untouched.length > 0
        ? [`${untouched.length} other resources, data sources, variables and outputs, at their old addresses`]
        : []),
    ]),
    ...section(
      "Differs",
      differences.map(({ address, message }) => `${address}: ${message}`),
    ),
    ...section("New in the first plan", migration?.created ?? []),
    ...section(
      "Forgotten, and left as they are",
      migration?.forgotten.map(({ address, reason }) => `${address} (${reason})`) ?? [],
    ),
    ...section("Warnings of the migration", findings(false)),
    ...section("Errors of the migration", findings(true)),
    verdict,
    ...section("Next, in the project's folder", next),
  ].join("\n\n");
}
