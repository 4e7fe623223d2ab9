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
