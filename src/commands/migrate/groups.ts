export { groupBy } from "../../terraform/group-by.js";

/** The item of a list of exactly one. */
export function only<Item>(items: readonly Item[] | undefined): Item | undefined {
  return items?.length === 1 ? items[0] : undefined;
}
