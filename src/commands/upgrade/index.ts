export { planUpgrade } from "./upgrade.js";
export { UpgradeError } from "./types.js";
export type { UpgradePlan, UpgradeRequest, UpgradeStep, VersionChange } from "./types.js";
