export * from "./aws/index.js";
export * from "./terraform/index.js";
export * from "./network/index.js";
export * from "./versions/index.js";
export * from "./kubernetes/index.js";
export * from "./rke2/index.js";
export * from "./addons/index.js";
export * from "./karpenter/index.js";
