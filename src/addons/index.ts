export type { AddonChartProps, AddonProps } from "./addon-props.js";
export type {
  AddonCheckContext,
  AddonContext,
  AddonDefinition,
  AddonFacts,
  AddonProblem,
  PropDeclaration,
} from "./definition.js";
export { Addon, type AddonResources } from "./addon.js";
export { AwsEbsCsiDriver, type AwsEbsCsiDriverProps } from "./catalog/aws-ebs-csi-driver.js";
export { AwsEfsCsiDriver, type AwsEfsCsiDriverProps } from "./catalog/aws-efs-csi-driver.js";
export {
  AwsLoadBalancerController,
  type AwsLoadBalancerControllerProps,
} from "./catalog/aws-load-balancer-controller.js";
export { CertManager, type CertManagerProps } from "./catalog/cert-manager.js";
export { ClusterAutoscaler, type ClusterAutoscalerProps } from "./catalog/cluster-autoscaler.js";
export { ExternalDns, type ExternalDnsProps } from "./catalog/external-dns.js";
export { ExternalSecrets, type ExternalSecretsProps } from "./catalog/external-secrets.js";
export { MetricsServer, type MetricsServerProps } from "./catalog/metrics-server.js";
