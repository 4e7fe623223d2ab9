import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { readTextFile } from "../../state/json-file.js";
import type { HclParser } from "./parser.js";
import { addressOf, type Attribute, type Block, placeOf, type SourceFile } from "./syntax.js";

const MAX_FILE_MEGABYTES = 5;
const UNIQUE_BLOCKS = ["module", "resource", "data", "variable", "output"];

/** The files of one root module. */
export interface Configuration {
  readonly directory: string;
  readonly parser: HclParser;
  readonly files: readonly SourceFile[];
  /** The blocks of all files, override files included. */
  readonly blocks: readonly Block[];
  /** The blocks that have an address, without those of override files. */
  readonly declared: ReadonlyMap<string, Block>;
  readonly locals: ReadonlyMap<string, Attribute>;
  /** The addresses, such as `local.name`, that an override file changes. */
  readonly overridden: ReadonlySet<string>;
  /** The `.tf.json` files, which are copied as they are. */
  readonly jsonFiles: readonly SourceFile[];
}

export function isOverrideFile({ name }: SourceFile): boolean {
  return /(^|_)override\.tf(\.json)?$/.test(name);
}

export function readSource(path: string, name: string): SourceFile {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_MEGABYTES * 2 ** 20)
    throw new Error(`${path} is over ${MAX_FILE_MEGABYTES} MB, the most that this command reads of HCL.`);
  const text = readTextFile(path);
  // Among line feeds, a lone carriage return ends no comment.
  return { name, text: text.replaceAll(text.includes("\n") ? "\r\n" : "\r", "\n") };
}

/** Throws a plain `Error` for a folder that Terraform could not read either. */
export function readConfiguration(directory: string, parser: HclParser): Configuration {
  if (!existsSync(directory)) throw new Error(`${directory} does not exist.`);
  if (!statSync(directory).isDirectory())
    throw new Error(`${directory} is a file. Give the folder that holds it.`);
  const names = readdirSync(directory)
    .filter((name) => !/^[.#]/.test(name))
    .sort();
  const read = (ending: string): SourceFile[] =>
    names.filter((name) => name.endsWith(ending)).map((name) => readSource(join(directory, name), name));
  const [files, jsonFiles] = [read(".tf"), read(".tf.json")];
  if (files.length === 0)
    throw new Error(`${directory} has no .tf files. Give the folder in which you run terraform plan.`);
  const unreadable = jsonFiles.find(({ text }) => /"(terraform|provider)"\s*:\s*[[{]/.test(text));
  if (unreadable)
    throw new Error(`${unreadable.name} has a terraform or provider block. Move those into a .tf file.`);

  const blocks = files.flatMap((file) => {
    const { attributes, blocks: own } = parser.body(file);
    if (attributes[0])
      throw new Error(`${placeOf(attributes[0])} sets ${attributes[0].name} outside any block.`);
    return own;
  });
  const [declared, locals, overridden] = [
    new Map<string, Block>(),
    new Map<string, Attribute>(),
    new Set<string>(),
  ];
  const add = <T extends Block | Attribute>(
    map: Map<string, T>,
    key: string,
    address: string,
    item: T,
  ): void => {
    const first = map.get(key);
    if (isOverrideFile(item.file)) overridden.add(address);
    else if (first) throw new Error(`${placeOf(item)} declares ${address} again, after ${placeOf(first)}.`);
    else map.set(key, item);
  };
  for (const block of blocks) {
    if (UNIQUE_BLOCKS.includes(block.type)) add(declared, addressOf(block), addressOf(block), block);
    if (block.type === "locals")
      for (const local of block.attributes) add(locals, local.name, `local.${local.name}`, local);
  }
  return { directory, parser, files, blocks, declared, locals, overridden, jsonFiles };
}
