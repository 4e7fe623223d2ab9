import type { Construct } from "constructs";
import type { AddonProps } from "../addon-props.js";
import type { AddonDefinition } from "../definition.js";
import { Addon } from "../addon.js";
import { loadBalancerStatements } from "./load-balancer-statements.js";
import { namedPods } from "../../scheduling/known-pods.js";

export type AwsLoadBalancerControllerProps = AddonProps;

const DEFINITION: AddonDefinition = {
  chart: "aws-load-balancer-controller",
  repository: "https://aws.github.io/eks-charts",
  version: "3.5.0",
  namespace: "kube-system",
  description: "A Helm chart to deploy aws-load-balancer-controller for ingress resources",
  serviceAccounts: { serviceAccount: "aws-load-balancer-controller-sa" },
  roleName: "alb-controller",
  roleDescription: "IRSA for aws-load-balancer-controller project",
  policyDescription: "IAM Policy for AWS Load Balancer Controller",
  hasBlockingWebhook: true,
  values: ({ cluster, region }) => ({
    clusterName: cluster.clusterName,
    region,
    vpcId: cluster.vpcId,
    // A new certificate would make the webhook refuse Services until the pods have reloaded it.
    keepTLSSecret: true,
  }),
  statements: ({ partition }) => loadBalancerStatements(partition),
  pods: [
    namedPods("aws-load-balancer-controller", { replicas: 2, port: 9443, portValue: "webhookBindPort" }),
  ],
  awsServices: ["ec2", "elasticloadbalancing"],
  imageRegistry: "public.ecr.aws",
  internetValues: ["enableShield", "enableWaf", "enableWafv2"],
  apiGroups: ["elbv2.k8s.aws", "gateway.k8s.aws", "aga.k8s.aws"],
};

/** Load balancers for Ingresses, Services and Gateways. Other charts wait until its webhook runs. */
export class AwsLoadBalancerController extends Addon {
  constructor(scope: Construct, id: string, props: AwsLoadBalancerControllerProps) {
    super(scope, id, props, DEFINITION);
  }
}
