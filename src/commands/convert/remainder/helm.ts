// Version 3 of the Helm provider takes attributes where version 2 took blocks.
import type { Bridge } from "../bridge.js";
import { type Edit, edited, removal, replacement } from "../hcl/edits.js";
import { attributeOf, type Block, expressionsIn, textOf } from "../hcl/syntax.js";

/** Each old block's attribute, and whether that is a list. */
const ATTRIBUTES: Readonly<Record<string, readonly [name: string, isList: boolean]>> = {
  kubernetes: ["kubernetes", false],
  exec: ["exec", false],
  experiments: ["experiments", false],
  postrender: ["postrender", false],
  registry: ["registries", true],
  set: ["set", true],
  set_list: ["set_list", true],
  set_sensitive: ["set_sensitive", true],
};

const kindOf = ({ type, labels }: Block): string => (type === "dynamic" ? (labels[0] ?? "") : type);
const oldBlocksIn = ({ blocks }: Block): Block[] =>
  blocks.filter((each) => Object.hasOwn(ATTRIBUTES, kindOf(each)));

export function hasHelm2Syntax(block: Block): boolean {
  return (
    /^helm(_release|_template)?$/.test(block.labels[0] ?? "") &&
    block.type !== "module" &&
    oldBlocksIn(block).length > 0
  );
}

export function helm3Edits(block: Block, bridge: Bridge): Edit[] {
  const old = oldBlocksIn(block);
  return [...new Set(old.map(kindOf))].flatMap((kind) => {
    const [first, ...others] = old.filter((each) => kindOf(each) === kind) as [Block, ...Block[]];
    const [name, isList] = ATTRIBUTES[kind] ?? [kind, false];
    const indent = /[ \t]*$/.exec(first.file.text.slice(0, first.start))?.[0] ?? "";
    const all = [first, ...others];
    const deeper = (code: string): string => (code.includes("<<") ? code : code.replaceAll("\n", "\n  "));
    const lines = (items: readonly string[]): string =>
      `\n${items.map((item) => `${indent}  ${deeper(item)},\n`).join("")}${indent}`;
    const isStatic = all.every(({ type }) => type !== "dynamic");
    const items = all.map((each) =>
      [
        ...(each === first ? [] : (each.comments?.above ?? [])).map((line) => `# ${line}\n${indent}`),
        isStatic ? objectOf(each, bridge) : listOf(each, bridge),
      ].join(""),
    );
    const [only = ""] = items;
    const whole = isStatic ? `[${lines(items)}]` : others.length === 0 ? only : `concat(${lines(items)})`;
    return [
      replacement(first, `${name} = ${isList ? whole : isStatic ? only : `one(${whole})`}`),
      ...others.map(removal),
    ];
  });
}

function objectOf(block: Block, bridge: Bridge): string {
  const references = expressionsIn(block).flatMap((expression) => bridge.editsFor(expression));
  return edited({ ...block, start: block.bodyStart }, [...helm3Edits(block, bridge), ...references]);
}

function listOf(block: Block, bridge: Bridge): string {
  const [each, content] = [
    attributeOf(block, "for_each"),
    block.blocks.find(({ type }) => type === "content"),
  ];
  if (!each || !content) return `[${objectOf(block, bridge)}]`;
  const iterator = attributeOf(block, "iterator");
  const rounds = `[for key, value in ${bridge.rewritten(each.value)} : { key = key, value = value }]`;
  return `[for ${iterator ? textOf(iterator.value) : kindOf(block)} in ${rounds} : ${objectOf(content, bridge)}]`;
}
