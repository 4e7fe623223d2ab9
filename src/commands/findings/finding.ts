/** One thing that a command found in a plan. */
export interface Finding {
  /** An error makes the command exit with 1. */
  readonly severity: "error" | "warning";
  /** A stable name for the kind of finding. Allowances refer to it. */
  readonly rule: string;
  /** Empty for a finding about the whole plan. */
  readonly address: string;
  /** It holds no value that the plan marks as sensitive. */
  readonly message: string;
  /** Shell commands that settle it, in order. */
  readonly commands?: readonly string[];
}

export function error(rule: string, at: { address: string }, message: string): Finding {
  return { severity: "error", rule, address: at.address, message };
}

export function warning(rule: string, at: { address: string }, message: string): Finding {
  return { severity: "warning", rule, address: at.address, message };
}
