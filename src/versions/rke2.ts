/**
 * The keys on which a server must agree with the others before it may join, with RKE2's defaults.
 * Source: `CriticalControlArgs` in k3s's pkg/daemons/config/types.go, less the flags that RKE2 drops.
 */
export const RKE2_CRITICAL_KEYS = {
  "cluster-cidr": "10.42.0.0/16",
  "service-cidr": "10.43.0.0/16",
  "cluster-domain": "cluster.local",
  "egress-selector-mode": "agent",
  "secrets-encryption-provider": "aescbc",
  "embedded-registry": "false",
  "enable-servicelb": "false",
  "supervisor-metrics": "false",
};
