export * from "./aws/index.js";
export * from "./terraform/index.js";
