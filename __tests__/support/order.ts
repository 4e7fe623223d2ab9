// The order that a stack's JSON gives, read with no help from the library.

const NAME = /(?:data\.)?[a-z][\w-]*\.[A-Za-z_][\w-]*/g;

/** For each address, provider and local, what it names itself. */
function edgesOf(json: any): Map<string, string[]> {
  const blocks = new Map<string, any>();
  for (const [prefix, section] of [
    ["", json.resource],
    ["data.", json.data],
  ]) {
    for (const [type, all] of Object.entries<object>(section ?? {}))
      for (const [name, block] of Object.entries(all)) blocks.set(`${prefix}${type}.${name}`, block);
  }
  for (const [name, value] of Object.entries(json.locals ?? {})) blocks.set(`local.${name}`, [value]);
  for (const [name, block] of Object.entries(json.module ?? {})) blocks.set(`module.${name}`, block);
  for (const [type, all] of Object.entries<any[]>(json.provider ?? {}))
    for (const block of all) blocks.set(`${type}.${block.alias}`, block);
  return new Map(
    [...blocks].map(([address, block]) => [
      address,
      [...new Set(JSON.stringify(block).match(NAME))].filter((name) => blocks.has(name)),
    ]),
  );
}

export class Order {
  private readonly edges: Map<string, string[]>;

  constructor(json: any) {
    this.edges = edgesOf(json);
  }

  /** All that is created before this address, and destroyed after it. */
  before(address: string): string[] {
    if (!this.edges.has(address))
      throw new Error(`There is no ${address}, only:\n${[...this.edges.keys()].join("\n")}`);
    const found = new Set(this.edges.get(address));
    for (const each of found) this.edges.get(each)!.forEach((next) => found.add(next));
    return [...found].sort();
  }

  /** The addresses that wait for themselves. */
  get cycles(): string[] {
    return [...this.edges.keys()].filter((address) => this.before(address).includes(address));
  }
}
