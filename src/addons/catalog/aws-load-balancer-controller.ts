import type { Construct } from "constructs";
import type { AddonProps } from "../addon-props.js";
import type { AddonDefinition, AddonPolicy } from "../definition.js";
import { Addon } from "../addon.js";
import { loadBalancerStatements } from "./load-balancer-statements.js";
import { namedPods } from "../../scheduling/known-pods.js";
import { globalAcceleratorStatements } from "./global-accelerator-statements.js";
import { EKS_CHARTS } from "./shared.js";

export interface AwsLoadBalancerControllerProps extends AddonProps {
  /**
   * Whether it also manages Global Accelerators, with a second policy. That needs chart 1.17 or later.
   * @default false
   */
  readonly enableGlobalAccelerator?: boolean;
}

const DEFINITION: AddonDefinition<AwsLoadBalancerControllerProps> = {
  chart: "aws-load-balancer-controller",
  repository: EKS_CHARTS,
  version: "3.5.0",
  namespace: "kube-system",
  description: "A Helm chart to deploy aws-load-balancer-controller for ingress resources",
  serviceAccounts: { serviceAccount: "aws-load-balancer-controller-sa" },
  roleName: "alb-controller",
  roleDescription: "IRSA for aws-load-balancer-controller project",
  policyDescription: "IAM Policy for AWS Load Balancer Controller",
  hasBlockingWebhook: true,
  values: ({ cluster, region, props }) => ({
    clusterName: cluster.clusterName,
    region,
    vpcId: cluster.vpcId,
    // A new certificate would make the webhook refuse Services until the pods have reloaded it.
    keepTLSSecret: true,
    ...(props.enableGlobalAccelerator && {
      controllerConfig: { featureGates: { GlobalAcceleratorController: true, EnableRGTAPI: true } },
    }),
  }),
  statements: ({ partition }) => loadBalancerStatements(partition),
  policies: ({ props, partition }): Record<string, AddonPolicy> =>
    props.enableGlobalAccelerator
      ? {
          "global-accelerator": {
            name: "aws-load-balancer-controller-aga",
            description: "IAM Policy for AWS Load Balancer Controller - Global Accelerator",
            statements: globalAcceleratorStatements(partition),
          },
        }
      : {},
  props: {
    enableGlobalAccelerator: { type: "boolean", formerNames: ["enable_aws_load_balancer_controller_aga"] },
  },
  pods: [
    namedPods("aws-load-balancer-controller", { replicas: 2, port: 9443, portValue: "webhookBindPort" }),
  ],
  awsServices: ["ec2", "elasticloadbalancing"],
  imageRegistry: "public.ecr.aws",
  internetValues: ["enableShield", "enableWaf", "enableWafv2"],
  apiGroups: ["elbv2.k8s.aws", "gateway.k8s.aws", "aga.k8s.aws"],
};

/** Load balancers for Ingresses, Services and Gateways. Other charts wait until its webhook runs. */
export class AwsLoadBalancerController extends Addon<AwsLoadBalancerControllerProps> {
  constructor(scope: Construct, id: string, props: AwsLoadBalancerControllerProps) {
    super(scope, id, props, DEFINITION);
  }
}
