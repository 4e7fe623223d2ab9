export { planUpgrade } from "./upgrade.js";
export { UpgradeError } from "./upgrade-types.js";
export type { UpgradePlan, UpgradeRequest, UpgradeStep, VersionChange } from "./upgrade-types.js";
