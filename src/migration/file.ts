import { randomUUID } from "node:crypto";
import { lstatSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { readJsonFile } from "../commands/state/json-file.js";
import { type JsonObject, listOf, objectOf, textOf } from "../commands/state/json.js";
import type { MoveBlocks } from "../terraform/moves.js";
import { STORED_NAME } from "../stored-name.js";

/** Files of this format are in users' repositories. A change that an older library would misread takes a new number. */
const FORMAT = 1;
const GENERATOR = `${STORED_NAME} migrate`;
const HOW_TO_MAKE =
  "Write it with: cdktf-aws-clusters migrate --state OLD.tfstate --stack cdktf.out/stacks/NAME --out FILE";

/** The comment on a provider block that is there only for resources to be forgotten. */
export const STAND_IN = "Only for forgetting old resources";

/** The blocks of a migration file, in Terraform's JSON syntax. */
export interface MigrationBlocks extends MoveBlocks {
  readonly provider?: Readonly<Record<string, readonly JsonObject[]>>;
}

export interface MigrationFile {
  readonly blocks: MigrationBlocks;
  /** The number of errors that the command reported when it wrote the file. */
  readonly errors: number;
}

/** Throws a plain `Error` unless the path is free, an empty file or an earlier migration file. */
export function checkOverwrite(path: string): void {
  let stats;
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return;
    stats = statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    throw cannotWrite(path, error);
  }
  if (stats?.isDirectory()) throw new Error(`${path} cannot be written: it is a folder.`);
  if (stats?.isFile() && (stats.size === 0 || isMigrationFile(path))) return;
  throw new Error(
    `${path} exists and is not a migration file, so it was left as it is. Give another file, such as migration.json, or delete it.`,
  );
}

function isMigrationFile(path: string): boolean {
  try {
    return objectOf(readJsonFile(path, "")["//"]).generator === GENERATOR;
  } catch {
    return false;
  }
}

/** Writes the whole file or leaves the old one. A link is followed. */
export function writeMigrationFile(path: string, migration: MigrationFile): void {
  checkOverwrite(path);
  const file = lstatSync(path, { throwIfNoEntry: false }) ? realpathSync(path) : path;
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, migrationFileText(migration), { flush: true });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw cannotWrite(path, error);
  }
}

function cannotWrite(path: string, error: unknown): Error {
  const { code = "" } = error as NodeJS.ErrnoException;
  const noFolder = "its folder does not exist";
  const causes: Record<string, string> = { ENOENT: noFolder, ENOTDIR: noFolder, ENOSPC: "the disk is full" };
  return new Error(`${path} cannot be written: ${causes[code] ?? code}.`);
}

/** The texts that each kind of block needs. */
const FIELDS = { moved: ["from", "to"], removed: ["from"], import: ["to", "id"] };

/** Throws a plain `Error` that names the file and the cause. */
export function readMigrationFile(path: string): MigrationFile {
  const { "//": header, ...blocks } = readJsonFile(path, HOW_TO_MAKE);
  const { generator, format, errors } = objectOf(header);
  const refuse = (cause: string): Error => new Error(`${path} ${cause}. ${HOW_TO_MAKE}`);
  if (generator !== GENERATOR || typeof format !== "number") throw refuse("is not a migration file");
  if (format > FORMAT)
    throw new Error(
      `${path} has format ${format}, and this library reads ${FORMAT}. Update cdktf-aws-clusters.`,
    );
  const unknown = Object.keys(blocks).find((key) => key !== "provider" && !Object.hasOwn(FIELDS, key));
  if (unknown !== undefined) throw refuse(`has the unknown key ${JSON.stringify(unknown)}`);
  for (const [kind, fields] of Object.entries(FIELDS)) {
    if (!Array.isArray(blocks[kind] ?? [])) throw refuse(`is damaged at ${kind}`);
    const index = listOf(blocks[kind])
      .map(objectOf)
      .findIndex((block) => {
        // Without this setting, a removed block destroys.
        const destroys = kind === "removed" && objectOf(block.lifecycle).destroy !== false;
        return destroys || !fields.every((field) => textOf(block[field]));
      });
    if (index >= 0) throw refuse(`is damaged at ${kind}[${index}]`);
  }
  return { blocks, errors: Number(errors ?? 0) };
}

export function migrationFileText({ blocks, errors }: MigrationFile): string {
  const filled = Object.entries(blocks).filter(([, content]) => Object.keys(content).length > 0);
  const content = { "//": { generator: GENERATOR, format: FORMAT, errors }, ...Object.fromEntries(filled) };
  return `${JSON.stringify(content, undefined, 2)}\n`;
}
