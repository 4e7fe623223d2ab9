export { literal } from "./expressions/literal.js";
export type { Dependency } from "./synth/ordering.js";
export { acknowledgeWarning, InvalidPropsError, type ReportedProblem } from "./synth/findings.js";
