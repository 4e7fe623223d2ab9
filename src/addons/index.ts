export type {
  AddonChartProps,
  AddonLogGroupOptions,
  AddonLogProps,
  AddonProps,
  AddonQueueProps,
} from "./addon-props.js";
export type {
  AddonCheckContext,
  AddonContext,
  AddonDefinition,
  AddonFacts,
  AddonNeed,
  AddonPolicy,
  AddonProblem,
  AddonQueue,
  CrdChart,
  PropDeclaration,
} from "./definition.js";
export { Addon, type AddonResources } from "./addon.js";
export {
  AwsEbsCsiDriver,
  type AwsEbsCsiDriverProps,
  type EbsStorageClass,
} from "./catalog/aws-ebs-csi-driver.js";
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
export { ArgoCd, type ArgoCdProps } from "./catalog/argo-cd.js";
export { ArgoEvents, type ArgoEventsProps } from "./catalog/argo-events.js";
export { ArgoRollouts, type ArgoRolloutsProps } from "./catalog/argo-rollouts.js";
export { ArgoWorkflows, type ArgoWorkflowsProps } from "./catalog/argo-workflows.js";
export { AwsCloudwatchMetrics, type AwsCloudwatchMetricsProps } from "./catalog/aws-cloudwatch-metrics.js";
export { AwsForFluentBit, type AwsForFluentBitProps } from "./catalog/aws-for-fluent-bit.js";
export { AwsFsxCsiDriver, type AwsFsxCsiDriverProps } from "./catalog/aws-fsx-csi-driver.js";
export {
  AwsGatewayApiController,
  type AwsGatewayApiControllerProps,
} from "./catalog/aws-gateway-api-controller.js";
export {
  AwsNodeTerminationHandler,
  type AwsNodeTerminationHandlerProps,
} from "./catalog/aws-node-termination-handler.js";
export { AwsPrivatecaIssuer, type AwsPrivatecaIssuerProps } from "./catalog/aws-privateca-issuer.js";
export {
  BottlerocketUpdateOperator,
  type BottlerocketUpdateOperatorProps,
} from "./catalog/bottlerocket-update-operator.js";
export {
  ClusterProportionalAutoscaler,
  type ClusterProportionalAutoscalerProps,
} from "./catalog/cluster-proportional-autoscaler.js";
export { Gatekeeper, type GatekeeperProps } from "./catalog/gatekeeper.js";
export { IngressNginx, type IngressNginxProps } from "./catalog/ingress-nginx.js";
export { Keda, type KedaProps } from "./catalog/keda.js";
export { KubePrometheusStack, type KubePrometheusStackProps } from "./catalog/kube-prometheus-stack.js";
export { NvidiaDevicePlugin, type NvidiaDevicePluginProps } from "./catalog/nvidia-device-plugin.js";
export {
  SecretsStoreCsiDriver,
  type SecretsStoreCsiDriverProps,
} from "./catalog/secrets-store-csi-driver.js";
export {
  SecretsStoreCsiDriverProviderAws,
  type SecretsStoreCsiDriverProviderAwsProps,
} from "./catalog/secrets-store-csi-driver-provider-aws.js";
export { Velero, type VeleroProps } from "./catalog/velero.js";
export { Vpa, type VpaProps } from "./catalog/vpa.js";
export { FargateFluentBit, type FargateFluentBitProps } from "./catalog/fargate-fluent-bit.js";
