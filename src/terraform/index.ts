export { literal } from "./literal.js";
export type { Dependency } from "./ordering.js";
export { acknowledgeWarning, InvalidPropsError, type ReportedProblem } from "./synth.js";
