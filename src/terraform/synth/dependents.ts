import { DefaultTokenResolver, StringConcat, TerraformResource, TerraformStack, Tokenization } from "cdktf";
import { addressOf } from "../address.js";
import { orderAfter } from "./ordering.js";

/** Which resources wait for which by `depends_on`. Make one at synth, and add all later orders through it. */
export class Dependents {
  private readonly stacks = new Map<TerraformStack, Map<string, Set<TerraformResource>>>();

  /** The resource, and all in its stack that wait for it, however indirectly. */
  of(resource: TerraformResource): Set<TerraformResource> {
    const waiting = this.waitingIn(TerraformStack.of(resource));
    const found = new Set([resource]);
    for (const each of found) waiting.get(addressOf(each) ?? "")?.forEach((other) => found.add(other));
    return found;
  }

  orderAfter(resource: TerraformResource, dependencies: readonly TerraformResource[]): void {
    orderAfter(resource, dependencies);
    index(this.waitingIn(TerraformStack.of(resource)), resource);
  }

  private waitingIn(stack: TerraformStack): Map<string, Set<TerraformResource>> {
    let waiting = this.stacks.get(stack);
    if (!waiting) {
      this.stacks.set(stack, (waiting = new Map()));
      for (const each of stack.node.findAll()) {
        if (TerraformResource.isTerraformResource(each)) index(waiting, each);
      }
    }
    return waiting;
  }
}

function index(waiting: Map<string, Set<TerraformResource>>, resource: TerraformResource): void {
  for (const address of waitsFor(resource)) {
    waiting.set(address, (waiting.get(address) ?? new Set<TerraformResource>()).add(resource));
  }
}

/** The addresses in a resource's `depends_on`. CDKTF keeps those of the resource's own config as tokens. */
export function waitsFor(resource: TerraformResource): string[] {
  return (resource.dependsOn ?? []).map((entry) =>
    entry.includes("{")
      ? String(Tokenization.resolve(entry, { scope: resource, resolver })).replace(/^\$\{|\}$/g, "")
      : entry,
  );
}

const resolver = new DefaultTokenResolver(new StringConcat());
