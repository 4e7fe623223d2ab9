export type {
  AddonChartProps,
  AddonContext,
  AddonDefinition,
  AddonFacts,
  AddonProps,
} from "./addon-props.js";
export { Addon, type AddonResources } from "./addon.js";
export { AwsEbsCsiDriver, type AwsEbsCsiDriverProps } from "./aws-ebs-csi-driver.js";
export { AwsEfsCsiDriver, type AwsEfsCsiDriverProps } from "./aws-efs-csi-driver.js";
export {
  AwsLoadBalancerController,
  type AwsLoadBalancerControllerProps,
} from "./aws-load-balancer-controller.js";
export { CertManager, type CertManagerProps } from "./cert-manager.js";
export { ClusterAutoscaler, type ClusterAutoscalerProps } from "./cluster-autoscaler.js";
export { ExternalDns, type ExternalDnsProps } from "./external-dns.js";
export { ExternalSecrets, type ExternalSecretsProps } from "./external-secrets.js";
export { MetricsServer, type MetricsServerProps } from "./metrics-server.js";
