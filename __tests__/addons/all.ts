import type { TerraformStack } from "cdktf";
import * as library from "../../src/index.js";

/** The eight add-ons, under the names that the Terraform module has for them. */
export function addAll(stack: TerraformStack, cluster: library.ICluster, shared: object = {}): void {
  const props = { cluster, ...shared };
  new library.MetricsServer(stack, "metrics_server", props);
  new library.AwsLoadBalancerController(stack, "aws_load_balancer_controller", props);
  new library.ExternalDns(stack, "external_dns", {
    ...props,
    route53ZoneArns: ["arn:aws:route53:::hostedzone/Z1"],
  });
  new library.ExternalSecrets(stack, "external_secrets", props);
  new library.AwsEfsCsiDriver(stack, "aws_efs_csi_driver", props);
  new library.AwsEbsCsiDriver(stack, "aws_ebs_csi_driver", props);
  new library.CertManager(stack, "cert_manager", props);
  new library.ClusterAutoscaler(stack, "cluster_autoscaler", props);
}

const GROUP_ARN =
  "arn:aws:autoscaling:eu-west-1:123456789012:autoScalingGroup:0:autoScalingGroupName/workers";

/** The add-ons that install a chart and that the first release lacked, by the Terraform module's names. */
export const CATALOG: Record<string, [name: keyof typeof library, props?: object]> = {
  argo_events: ["ArgoEvents"],
  argo_rollouts: ["ArgoRollouts"],
  argo_workflows: ["ArgoWorkflows"],
  argocd: ["ArgoCd"],
  aws_cloudwatch_metrics: ["AwsCloudwatchMetrics"],
  aws_for_fluentbit: ["AwsForFluentBit"],
  aws_fsx_csi_driver: ["AwsFsxCsiDriver"],
  aws_gateway_api_controller: ["AwsGatewayApiController"],
  aws_node_termination_handler: ["AwsNodeTerminationHandler", { asgArns: [GROUP_ARN] }],
  aws_privateca_issuer: ["AwsPrivatecaIssuer"],
  bottlerocket_update_operator: ["BottlerocketUpdateOperator"],
  cluster_proportional_autoscaler: ["ClusterProportionalAutoscaler"],
  gatekeeper: ["Gatekeeper"],
  ingress_nginx: ["IngressNginx"],
  keda: ["Keda", { iamPolicy: { statements: [{ actions: ["sqs:GetQueueAttributes"], resources: ["*"] }] } }],
  kube_prometheus_stack: ["KubePrometheusStack"],
  nvidia_device_plugin: ["NvidiaDevicePlugin"],
  secrets_store_csi_driver: ["SecretsStoreCsiDriver"],
  secrets_store_csi_driver_provider_aws: ["SecretsStoreCsiDriverProviderAws"],
  velero: ["Velero", { s3BackupLocation: "arn:aws:s3:::backups/demo" }],
  vpa: ["Vpa"],
};

export function addFromCatalog(
  stack: TerraformStack,
  cluster: library.ICluster,
  id: string,
  more = {},
): library.Addon {
  const [name, props] = CATALOG[id]!;
  return new (library[name] as any)(stack, id, { cluster, ...props, ...more });
}
