import { TerraformElement, TerraformStack } from "cdktf";
import { Construct, type IConstruct } from "constructs";
import { logicalId } from "../terraform/address.js";

/** The ids from a stack down to a construct. */
export type Path = readonly string[];

/** The former paths of the constructs that `movedFrom` was called for. */
type Renames = ReadonlyMap<IConstruct, readonly Path[]>;

export function pathOf(construct: IConstruct): Path {
  const { scopes } = construct.node;
  return scopes.slice(scopes.indexOf(TerraformStack.of(construct)) + 1).map(({ node }) => node.id);
}

/** Every path that a construct may have had, since it and its parents may have moved in any order. */
function formerPaths(construct: IConstruct, renames: Renames): Path[] {
  const paths = [pathOf(construct)];
  for (const scope of construct.node.scopes.toReversed()) {
    const formerStarts = renames.get(scope) ?? [];
    const start = formerStarts.length > 0 ? pathOf(scope) : [];
    const below = paths.filter((path) => start.every((id, index) => path[index] === id));
    paths.push(
      ...below.flatMap((path) => formerStarts.map((former) => [...former, ...path.slice(start.length)])),
    );
  }
  return paths.slice(1);
}

/** A construct at this path, in a stack that belongs to no app. It serves only to work out names. */
function standInAt(path: Path): Construct {
  const stack = new TerraformStack(new Construct(undefined as never, ""), "former");
  return path.reduce<Construct>((scope, id) => new Construct(scope, id), stack);
}

/** What `name` was called under each former path, if `logicalId` made it from the scope's path. */
export function formerDerivedNames(name: string, scope: IConstruct, renames: Renames): string[] {
  const start = logicalId(scope, []);
  if (name !== start && !name.startsWith(`${start}__`)) return [];
  const names = formerPaths(scope, renames).map(
    (path) => logicalId(standInAt(path), []) + name.slice(start.length),
  );
  return [...new Set(names)].filter((former) => former !== name);
}

/** The names that a resource, module or output had in Terraform. One that its user named has none. */
export function formerNames(element: TerraformElement, renames: Renames): string[] {
  const name = element.friendlyUniqueId;
  const stack = TerraformStack.of(element);
  if (name !== stack.getLogicalId(element))
    return formerDerivedNames(name, element.node.scope ?? stack, renames);
  const names = formerPaths(element, renames).map((path) =>
    stack.getLogicalId(new TerraformElement(standInAt(path.slice(0, -1)), path.at(-1) ?? "")),
  );
  return [...new Set(names)].filter((former) => former !== name);
}
