import { TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import { addressOf, qualifiedId } from "../address.js";
import { error } from "../problem.js";
import { stateOf } from "./app-state.js";
import { DEPENDS_ON_RANK, type Waiter } from "./creation-order.js";
import { orderAtSynth, record } from "./synth.js";

/** A resource, a module, or any construct, which stands for all the resources that it holds at synth. */
export type Dependency = IConstruct;

/** The things in a construct that `depends_on` can name. */
export function dependables(dependency: Dependency): IConstruct[] {
  if (addressOf(dependency) !== undefined) return [dependency];
  return dependency.node.findAll().filter((part) => !/^(data|local)\./.test(addressOf(part) ?? "data."));
}

/** A construct cannot wait for all that its own parent will hold, so a parent stands for what it holds now. */
export function withParentsFixed(scope: IConstruct, dependencies: readonly Dependency[]): Dependency[] {
  return dependencies.flatMap((each) => (scope.node.scopes.includes(each) ? dependables(each) : [each]));
}

/**
 * Makes Terraform create the resource after the dependencies, and destroy it before them.
 * A dependency in another stack orders the two stacks, since `depends_on` cannot cross.
 */
export function orderAfter(waiter: Waiter, dependencies: readonly (Dependency | undefined)[]): void {
  const stack = TerraformStack.of(waiter);
  const addresses = new Set(waiter.dependsOn);
  for (const dependency of dependencies.filter((each) => each !== undefined)) {
    const otherStack = dependency.node.scopes.findLast(TerraformStack.isStack);
    const address = addressOf(dependency);
    if (otherStack === undefined) for (const part of dependables(dependency)) orderStacks(waiter, part);
    else if (otherStack !== stack) orderStacks(waiter, dependency);
    else if (address === undefined) waitersOf(dependency, waiter).push(waiter);
    else if (dependency !== waiter) addresses.add(address);
  }
  if (addresses.size > 0) waiter.dependsOn = [...addresses].sort();
}

/** Like `orderAfter`, for parts of the waiter's own construct that may still change. */
export function orderAfterParts(waiter: Waiter, parts: () => readonly IConstruct[]): void {
  orderAtSynth(waiter.node.scope ?? waiter, () => [
    { name: qualifiedId(waiter), rank: 0, waiters: [waiter], prerequisites: parts() },
  ]);
}

function waitersOf(construct: IConstruct, first: Waiter): Waiter[] {
  return stateOf(construct, "waiters", () => {
    const waiters: Waiter[] = [];
    orderAtSynth(first.node.scope ?? first, () => [
      { name: qualifiedId(construct), rank: DEPENDS_ON_RANK, waiters, prerequisites: dependables(construct) },
    ]);
    return waiters;
  });
}

function orderStacks(waiter: Waiter, dependency: IConstruct): void {
  const [stack, otherStack] = [TerraformStack.of(waiter), TerraformStack.of(dependency)];
  if (!otherStack.dependsOn(stack)) return stack.addDependency(otherStack);
  const cause = `names ${dependency.node.path}, which is in the stack ${otherStack.node.id}, which itself waits for this stack.`;
  record(waiter.node.scope ?? waiter, error("dependsOn", cause, "Move one of them."));
}
