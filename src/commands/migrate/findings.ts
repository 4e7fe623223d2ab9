/** What would harm something live, or stop Terraform. Each makes the command exit with 1. */
const ERRORS = ["destroy", "replace", "roll", "cut-off", "weakened", "ambiguous", "blocked"] as const;

/** Besides the errors: what only a plan can tell, and what is worth knowing. */
export type FindingKind = (typeof ERRORS)[number] | "unchecked" | "notice";

export type Props = Readonly<Record<string, unknown>>;

/** Props that keep things as they are, by their paths such as `iamRole.name`. */
export interface Fix {
  readonly construct: string;
  readonly props: Props;
}

export interface Finding {
  readonly kind: FindingKind;
  /** The resource's address in the old state. */
  readonly address: string;
  readonly message: string;
  readonly fix?: Fix;
}

export function isError({ kind }: Finding): boolean {
  return (ERRORS as readonly string[]).includes(kind);
}

export function fixOf({ construct }: { construct: string }, props: Props): Fix | undefined {
  const known = Object.entries(props).filter(([, value]) => value !== undefined);
  return known.length > 0 ? { construct, props: Object.fromEntries(known) } : undefined;
}

/** Stands in a fix for a value that the report must not print. */
export function withheld(what: string): string {
  return `<${what}>`;
}
