export type Tags = Readonly<Record<string, unknown>>;

/** AWS's list of tags, as the map that a plan has. */
export function tagsOf(list: readonly { Key?: string; Value?: string }[] = []): Tags {
  return Object.fromEntries(list.map(({ Key = "", Value = "" }) => [Key, Value]));
}

/** The input of an EC2 call that keeps what has one of these values. Unlike a list of ids, it fails for none. */
export function filtered(
  Name: string,
  ...Values: string[]
): { Filters: { Name: string; Values: string[] }[] } {
  return { Filters: [{ Name, Values }] };
}
