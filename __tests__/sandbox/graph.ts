/** What `terraform graph` says of the order of resources. Terraform destroys in the reverse order. */
export class Graph {
  private readonly edges = new Map<string, string[]>();

  constructor(readonly dot: string) {
    const address = (node = ""): string => node.replace(/^\[root\] | \(expand\)$/g, "");
    for (const [, from, to] of dot.matchAll(/^\s*"(.+)" -> "(.+)"/gm)) {
      this.edges.set(address(from), [...(this.edges.get(address(from)) ?? []), address(to)]);
      if (!this.edges.has(address(to))) this.edges.set(address(to), []);
    }
    for (const [, node] of dot.matchAll(/^\s*"(.+)" \[label/gm)) {
      if (!this.edges.has(address(node))) this.edges.set(address(node), []);
    }
  }

  get addresses(): string[] {
    return [...this.edges.keys()].sort();
  }

  /** Everything that is created before `address`, and so is destroyed after it. */
  dependenciesOf(address: string): string[] {
    if (!this.edges.has(address))
      throw new Error(`The graph has no ${address}, only:\n${this.addresses.join("\n")}`);
    const found = new Set(this.edges.get(address));
    for (const node of found) this.edges.get(node)?.forEach((next) => found.add(next));
    return [...found].sort();
  }
}
