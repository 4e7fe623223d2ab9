/** Why a module call cannot be converted faithfully. It then stays HCL. */
export class Refusal extends Error {
  constructor(
    reason: string,
    /** The variables whose values might lift it. */
    readonly blockers: readonly string[] = [],
  ) {
    super(reason);
  }
}

/** A decision has changed, so the conversion starts again. */
export class Restart extends Error {}

export const SWITCHED_OFF = "It is switched off with the present values.";
