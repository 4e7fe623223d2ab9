export { Karpenter } from "./karpenter.js";
export type * from "./node-class-spec.js";
export type * from "./node-pool-spec.js";
export type { KarpenterObject } from "./objects.js";
export type * from "./props.js";
export type { KarpenterResources } from "./resources.js";
