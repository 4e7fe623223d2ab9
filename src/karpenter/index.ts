export { Karpenter } from "./karpenter.js";
export type * from "./objects/node-class-spec.js";
export type * from "./objects/node-pool-spec.js";
export type { KarpenterObject } from "./objects/objects.js";
export type * from "./props.js";
export type { KarpenterResources } from "./controller/resources.js";
