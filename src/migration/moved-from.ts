import { Lazy, TerraformElement, TerraformOutput, TerraformProvider, TerraformStack } from "cdktf";
import { Construct, type IConstruct } from "constructs";
import { addressOf, addressSegment } from "../terraform/address.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { error, type Problems, warning } from "../terraform/problem.js";
import { SHARED_ID, sharedScope } from "../terraform/site.js";
import { report } from "../terraform/synth/report.js";
import { atSynth, checkAtSynth } from "../terraform/synth/synth.js";
import { formerDerivedNames, formerNames, type Path, pathOf } from "./former-names.js";

/**
 * Says where a construct was before it got another id or another parent, so that Terraform keeps all its resources.
 * `formerPath` is the ids from the stack down, such as "eks" or "platform/eks". Call it once for each former path.
 */
export function movedFrom(construct: IConstruct, formerPath: string): void {
  if (!Construct.isConstruct(construct) || !construct.node.scopes.slice(0, -1).some(TerraformStack.isStack))
    throw new TypeError(
      "movedFrom takes a construct inside a stack. For a stack with a new id, keep its backend's key.",
    );
  const problems = [...checkPath(construct, formerPath)];
  report(construct, problems);
  if (problems.some(({ warningId }) => warningId === undefined)) return;
  const shared = sharedScope(construct);
  const renames =
    (shared.node.tryFindChild("renames") as StackRenames | undefined) ?? new StackRenames(shared, "renames");
  renames.add(construct, formerPath.split("/"));
}

function* checkPath(construct: IConstruct, path: unknown): Problems {
  const fix = 'Give the ids from the stack down to the construct, such as "eks" or "platform/eks".';
  if (typeof path !== "string" || isToken(path) || path.split("/").includes("")) {
    yield error("movedFrom", "was not given a construct's path.", fix);
    return;
  }
  if (path === pathOf(construct).join("/"))
    yield error(
      "movedFrom",
      `was given "${path}", which is the path that the construct has now.`,
      "Give the one that it had.",
    );
  const { node } = TerraformStack.of(construct);
  if (path.startsWith(`${node.id}/`) && !node.tryFindChild(node.id)) {
    const cause = `was given "${path}", which starts with the stack's id. If no construct had that path, nothing moves.`;
    yield warning("moved-from-stack-id", "movedFrom", cause, fix);
  }
}

/** The `moved` blocks of one stack. They are worked out at synth, so a resource that is added later moves too. */
class StackRenames extends TerraformElement {
  private readonly renames = new Map<IConstruct, Path[]>();

  constructor(scope: Construct, id: string) {
    super(scope, id);
    atSynth(this, () => this.keepProviderAliases());
  }

  add(construct: IConstruct, former: Path): void {
    if (!this.renames.has(construct)) checkAtSynth(construct, () => this.checkVacated(construct));
    this.renames.set(construct, [...(this.renames.get(construct) ?? []), former]);
  }

  override toTerraform(): object {
    const elements = new Set([...this.renames.keys()].flatMap(elementsIn));
    // Terraform allows one move into an address, so former addresses form a chain that ends at the present one.
    const moved = [...elements].flatMap((element) => {
      const chain = [addressOf(element), ...this.formerAddresses(element)];
      return chain.slice(1).map((from, index) => ({ from, to: chain[index] }));
    });
    // Other configurations may read an output by its name.
    const outputs = [...elements]
      .filter((element) => TerraformOutput.isTerraformOutput(element))
      .flatMap((output) =>
        formerNames(output, this.renames).map((name) => [
          name,
          output.toTerraform().output[output.friendlyUniqueId],
        ]),
      );
    return {
      ...(moved.length > 0 && { moved }),
      ...(outputs.length > 0 && { output: Object.fromEntries(outputs) }),
    };
  }

  private formerAddresses(element: TerraformElement): string[] {
    const address = addressOf(element);
    if (address === undefined || /^(data|local)\./.test(address)) return [];
    return formerNames(element, this.renames).map(
      (name) => `${address.slice(0, address.indexOf("."))}.${name}`,
    );
  }

  private *checkVacated(construct: IConstruct): Problems {
    const declared = new Map(this.cdktfStack.node.findAll().map((each) => [addressOf(each), each]));
    const taken = elementsIn(construct)
      .flatMap((element) => this.formerAddresses(element))
      .find((address) => declared.has(address));
    if (taken === undefined) return;
    const cause = `would move ${taken}, which ${declared.get(taken)?.node.path} declares now.`;
    yield error(
      "movedFrom",
      cause,
      "Deploy the move and take out movedFrom before you use the former path again.",
    );
  }

  /**
   * A state names each release's provider by an alias that holds the cluster's path, and Terraform cannot destroy a
   * release whose provider is gone. So every stack keeps a copy of those providers under their former aliases.
   */
  private keepProviderAliases(): void {
    for (const stack of this.node.root.node.findAll().filter(TerraformStack.isStack)) {
      const providers = (stack.node.tryFindChild(SHARED_ID)?.node.findAll() ?? []).filter((each) =>
        TerraformProvider.isTerraformProvider(each),
      );
      const copies = new Map<string, unknown[]>();
      for (const provider of providers) {
        const type = provider.terraformResourceType;
        const isFree = (alias: string): boolean =>
          !providers.some((other) => other.terraformResourceType === type && other.alias === alias);
        const blocks = allFormerAliases(provider)
          .filter(isFree)
          .map((alias) =>
            Lazy.anyValue({ produce: () => ({ ...provider.toTerraform().provider[type][0], alias }) }),
          );
        if (blocks.length > 0) copies.set(type, [...(copies.get(type) ?? []), ...blocks]);
      }
      // CDKTF appends an override's list to the providers that the stack declares.
      for (const [type, blocks] of copies) stack.addOverride(`provider.${type}`, blocks);
    }
  }

  /** The former aliases of a provider whose cluster is in this stack. */
  formerAliases(provider: TerraformProvider): string[] {
    const { alias = "" } = provider;
    const start =
      provider.cdktfStack === this.cdktfStack ? "" : `stack__${addressSegment(this.cdktfStack.node.id)}__`;
    if (!alias.startsWith(start)) return [];
    const names = [...this.renames.keys()].flatMap((construct) =>
      formerDerivedNames(alias.slice(start.length), construct, this.renames),
    );
    return [...new Set(names)].map((name) => start + name);
  }
}

function elementsIn(construct: IConstruct): TerraformElement[] {
  return construct.node.findAll().filter((each) => TerraformElement.isTerraformElement(each));
}

/** An override replaces an earlier one, so each is made from the renames of all stacks. */
function allFormerAliases(provider: TerraformProvider): string[] {
  return provider.node.root.node.children.flatMap(
    (stack) =>
      (
        stack.node.tryFindChild(SHARED_ID)?.node.tryFindChild("renames") as StackRenames | undefined
      )?.formerAliases(provider) ?? [],
  );
}
