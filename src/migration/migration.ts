import { TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { addressOf } from "../terraform/address.js";
import { Moves } from "../terraform/moves.js";
import { error, type Problems, warning } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { report } from "../terraform/synth/report.js";
import { checkAtSynth } from "../terraform/synth/synth.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { withoutKeys } from "./addresses.js";
import { type MigrationFile, readMigrationFile } from "./file.js";
import { SHAPES } from "./shapes.generated.js";

/** @checked */
export interface MigrationProps {
  /**
   * The file that `cdktf-aws-clusters migrate` wrote. A relative path starts where the app runs.
   * @literal
   * @minLength 1
   */
  readonly file: string;
}

const AGAIN = "Take the Migration out, synthesize, run migrate again and put it back.";

/** Makes a stack take over the resources of an old state. Take it out once it has been applied. */
export class Migration extends Construct {
  constructor(scope: Construct, id: string, input: MigrationProps) {
    super(scope, id);
    const { file } = readProps(this, SHAPES, "MigrationProps", input);
    const content = isToken(file) ? undefined : read(this, file);
    if (!content) return;
    new Moves(this, "blocks", content.blocks);
    checkAtSynth(this, () => checkFile(TerraformStack.of(this), content));
  }
}

function read(scope: Construct, file: string): MigrationFile | undefined {
  try {
    return readMigrationFile(file);
  } catch (thrown) {
    const fix = "The first run of migrate needs the stack without the Migration.";
    report(scope, [error("file", `cannot be used: ${(thrown as Error).message}`, fix)]);
    return undefined;
  }
}

/** Terraform destroys what moves to an address that the stack does not declare. */
function* checkFile(stack: TerraformStack, { blocks, errors }: MigrationFile): Problems {
  const { moved = [], removed = [], import: imported = [] } = blocks;
  const declared = new Set([...stack.node.findAll().map(addressOf), ...removed.map(({ from }) => from)]);
  const missing = [...moved, ...imported].map(({ to }) => withoutKeys(to)).filter((to) => !declared.has(to));
  if (missing.length > 0) {
    const cause = `moves resources to ${missing.length} addresses that this stack does not have, such as ${missing[0]}.`;
    yield error("file", cause, `${AGAIN} If it has been applied, just take it out.`);
  }
  if (errors > 0) {
    const cause = `was written while migrate reported ${errors} ${errors === 1 ? "error" : "errors"}, so something live may be lost or replaced.`;
    yield warning("migration-unsafe", "file", cause, "Run migrate again until it exits with 0.");
  }
}
