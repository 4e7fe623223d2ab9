import { TerraformStack, type TerraformResource } from "cdktf";
import type { IConstruct } from "constructs";
import { addressOf } from "../address.js";
import { error } from "../problem.js";
import { atSynth, record } from "./synth.js";

/** A resource, a module, or any construct, which stands for the resources that it holds at that moment. */
export type Dependency = IConstruct;

/** The things in these constructs that `depends_on` can name. */
export function dependables(dependencies: readonly (Dependency | undefined)[]): IConstruct[] {
  return dependencies.flatMap((dependency) => {
    if (dependency === undefined) return [];
    if (addressOf(dependency) !== undefined) return [dependency];
    return dependency.node.findAll().filter((part) => !/^(data|local)\./.test(addressOf(part) ?? "data."));
  });
}

/**
 * Makes Terraform create the resource after the dependencies, and destroy it before them.
 * A dependency in another stack orders the two stacks, since `depends_on` cannot cross.
 */
export function orderAfter(
  resource: TerraformResource,
  dependencies: readonly (Dependency | undefined)[],
): void {
  const stack = TerraformStack.of(resource);
  const addresses = new Set(resource.dependsOn);
  for (const dependency of dependables(dependencies)) {
    const home = TerraformStack.of(dependency);
    const address = addressOf(dependency);
    if (home === stack) {
      if (dependency !== resource && address !== undefined) addresses.add(address);
    } else if (home.dependsOn(stack)) {
      const cause = `is in the stack ${home.node.id}, which itself waits for this stack.`;
      const problem = error(
        "dependsOn",
        `names ${dependency.node.path}, which ${cause}`,
        "Move one of them.",
      );
      record(resource.node.scope ?? resource, problem);
    } else stack.addDependency(home);
  }
  if (addresses.size > 0) resource.dependsOn = [...addresses].sort();
}

/** Like `orderAfter`, for dependencies that the program may still add. */
export function orderAtSynth(
  resource: TerraformResource,
  dependencies: () => readonly (Dependency | undefined)[],
): void {
  atSynth(resource, () => orderAfter(resource, dependencies()));
}
