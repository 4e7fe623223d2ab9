import { createHash } from "node:crypto";
import { TerraformElement, TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";

/** Text that can stand in an address as it is. It never holds the separator, two underscores. */
const PLAIN_SEGMENT = /^[A-Za-z0-9-]+(_[A-Za-z0-9-]+)*$/;

/** One part of an address. Other characters are replaced, and a hash keeps such keys apart. */
export function addressSegment(text: string): string {
  if (PLAIN_SEGMENT.test(text)) return text;
  const hash = createHash("sha256").update(text, "utf16le").digest("hex").slice(0, 8);
  return [...text.split(/[^A-Za-z0-9]+/).filter(Boolean), hash].join("-");
}

/**
 * A resource's name in Terraform: the construct's path below its stack, then a fixed role and map keys.
 * These names are in users' states. Changing one needs a `moved` block.
 */
export function logicalId(scope: IConstruct, names: readonly string[]): string {
  const scopes = scope.node.scopes;
  const path = scopes.slice(scopes.indexOf(TerraformStack.of(scope)) + 1).map(({ node }) => node.id);
  const id = [...path, ...names].map(addressSegment).join("__");
  return /^[A-Za-z]/.test(id) ? id : `_${id}`;
}

/** A name for a construct that is unique in the app, and valid in an address. */
export function qualifiedId({ node }: IConstruct): string {
  return node.scopes
    .slice(1)
    .map((scope) => addressSegment(scope.node.id))
    .join("__");
}

/** The address of a resource, data source, module or local. Other constructs have none. */
export function addressOf(construct: IConstruct): string | undefined {
  if (!TerraformElement.isTerraformElement(construct)) return undefined;
  const name = construct.friendlyUniqueId;
  if ("terraformResourceType" in construct) {
    const prefix =
      "importFrom" in construct ? "" : "terraformMetaArguments" in construct ? "data." : undefined;
    return prefix === undefined ? undefined : `${prefix}${String(construct.terraformResourceType)}.${name}`;
  }
  if ("interpolationForOutput" in construct) return `module.${name}`;
  return "asAnyMap" in construct && "expression" in construct ? `local.${name}` : undefined;
}

/** An id that no child of the scope has yet, so that a repeated name is reported and not thrown. */
export function freeId(scope: IConstruct, wanted: string): string {
  let id = wanted;
  for (let copy = 2; scope.node.tryFindChild(id); copy++) id = `${wanted}-copy-${copy}`;
  return id;
}
