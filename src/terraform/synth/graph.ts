import { TerraformElement, TerraformOutput, TerraformProvider, TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import { addressOf } from "../address.js";
import { addressIn, referencesIn } from "./references.js";

/** The fields by which a resource, a data source or a module names others without an expression. */
interface MetaArguments {
  readonly terraformResourceType?: string;
  readonly provider?: TerraformProvider;
  readonly providers?: readonly (TerraformProvider | { readonly provider: TerraformProvider })[];
}

interface StackIndex {
  readonly elements: readonly TerraformElement[];
  readonly byAddress: ReadonlyMap<string, IConstruct>;
  readonly defaultProviders: ReadonlyMap<string, IConstruct>;
}

/** What waits for what, within each stack and between stacks, as Terraform and CDKTF will see it. */
export class DependencyGraph {
  private readonly edges = new Map<object, object[]>();
  private readonly addedEdges = new Map<object, object[]>();
  private readonly stacksRead = new Map<IConstruct, TerraformStack[]>();
  private readonly stackEdges = new Map<TerraformStack, Set<TerraformStack>>();
  private readonly indexes = new Map<TerraformStack, StackIndex>();
  private stacks?: readonly TerraformStack[];

  /** These, and all in their stack that they wait for, however indirectly. */
  upstreamOf(nodes: readonly object[]): Set<object> {
    const found = new Set(nodes);
    for (const node of found) {
      for (const next of this.edgesOf(node)) found.add(next);
      for (const next of this.addedEdges.get(node) ?? []) found.add(next);
    }
    return found;
  }

  /** The stack, and all stacks that it waits for. */
  stacksUpstreamOf(stack: TerraformStack): Set<TerraformStack> {
    const found = new Set([stack]);
    for (const each of found) for (const next of this.stackEdgesOf(each)) found.add(next);
    return found;
  }

  /** Whether any other stack refers to this one, or has been told to wait for it. */
  isReadByAnother(stack: TerraformStack): boolean {
    this.stacks ??= stack.node.root.node.findAll().filter(TerraformStack.isStack);
    return this.stacks.some((other) => other !== stack && this.stackEdgesOf(other).has(stack));
  }

  /** A node that stands for all of these, so that many can wait for them with one edge each. */
  group(nodes: readonly object[]): object {
    const group = {};
    this.edges.set(group, [...nodes]);
    return group;
  }

  addEdge(from: object, to: object): void {
    const edges = this.addedEdges.get(from);
    if (edges) edges.push(to);
    else this.addedEdges.set(from, [to]);
  }

  addStackEdge(from: TerraformStack, to: TerraformStack): void {
    this.stackEdgesOf(from).add(to);
  }

  /** An element is read only when a question leads to it. */
  private edgesOf(node: object): object[] {
    let edges = this.edges.get(node);
    if (!edges) this.edges.set(node, (edges = this.read(node as TerraformElement)));
    return edges;
  }

  private stackEdgesOf(stack: TerraformStack): Set<TerraformStack> {
    let edges = this.stackEdges.get(stack);
    if (!edges) {
      const { elements } = this.indexOf(stack);
      for (const element of elements) this.edgesOf(element);
      const read = elements.flatMap((element) => this.stacksRead.get(element) ?? []);
      this.stackEdges.set(stack, (edges = new Set([...stack.dependencies, ...read])));
    }
    return edges;
  }

  private read(element: TerraformElement): object[] {
    const stack = TerraformStack.of(element);
    const { byAddress, defaultProviders } = this.indexOf(stack);
    const rendered: unknown = element.toTerraform();
    const references = referencesIn(rendered, element);
    this.stacksRead.set(
      element,
      references.map((each) => each.stack).filter((other) => other !== stack),
    );
    const { terraformResourceType = "", provider, providers = [] } = element as MetaArguments;
    const identifiers = [
      ...references.filter((each) => each.stack === stack).map(({ identifier }) => identifier),
      ...namedIn(rendered),
    ];
    const found = [
      ...identifiers.map((identifier) => byAddress.get(addressIn(identifier))),
      ...providers.map((each) => ("provider" in each ? each.provider : each)),
      provider ?? defaultProviders.get(terraformResourceType.split("_")[0] ?? ""),
    ];
    return [...new Set(found)].filter((other) => other !== undefined && other !== element) as object[];
  }

  private indexOf(stack: TerraformStack): StackIndex {
    let index = this.indexes.get(stack);
    if (!index) {
      const elements = stack.node.findAll().filter(TerraformElement.isTerraformElement);
      const addressed = elements.flatMap((element) => {
        const address = addressOf(element);
        return address === undefined ? [] : [[address, element] as const];
      });
      const providers = elements.filter(TerraformProvider.isTerraformProvider);
      const defaults = providers.filter(({ alias }) => alias === undefined);
      index = {
        elements: [
          ...addressed.map(([, element]) => element),
          ...providers,
          ...elements.filter(TerraformOutput.isTerraformOutput),
        ],
        byAddress: new Map(addressed),
        defaultProviders: new Map(defaults.map((each) => [each.terraformResourceType, each])),
      };
      this.indexes.set(stack, index);
    }
    return index;
  }
}

/** The addresses in a block's `depends_on` and `replace_triggered_by`, overrides included. */
function namedIn(value: unknown, depth = 0): string[] {
  if (typeof value !== "object" || value === null || depth > 4) return [];
  return Object.entries(value).flatMap(([key, item]: [string, unknown]) =>
    /^(depends_on|replace_triggered_by)$/.test(key) && Array.isArray(item)
      ? item.filter((entry) => typeof entry === "string")
      : namedIn(item, depth + 1),
  );
}
