export { type ElementType, type MatcherResult, matchers } from "./matchers.js";
export { synthStack } from "./synth.js";
