export type {
  LimitRangeItem,
  NamespaceRules,
  PodSecurityLevel,
  Quantities,
  TeamAccess,
  TeamLimitRange,
  TeamNamespace,
  TeamNetworkPolicy,
  TeamProps,
  TeamResourceQuota,
  TeamServiceAccount,
} from "./props.js";
export { Team, type TeamResources } from "./team.js";
