export { expandDocuments } from "./documents.js";
export { type ElementType, type MatcherResult, matchers } from "./matchers.js";
export { synthStack } from "./synth.js";
export { type SynthWarning, warningsOf } from "./warnings.js";
