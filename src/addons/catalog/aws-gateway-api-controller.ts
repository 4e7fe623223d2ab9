import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { allow, type IamStatement } from "../../aws/statements.js";
import { LINUX, namedPods } from "../../scheduling/known-pods.js";
import type { AddonProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition, AddonContext } from "../definition.js";

export type AwsGatewayApiControllerProps = AddonProps;

const LOGS = `CreateLogDelivery DeleteLogDelivery DescribeLogGroups DescribeResourcePolicies GetLogDelivery
  ListLogDeliveries PutResourcePolicy UpdateLogDelivery`;

/**
 * The permissions of the controller's own recommended-inline-policy.json, but for changing any bucket's policy.
 * For access logs in S3, allow s3:GetBucketPolicy and s3:PutBucketPolicy on that bucket.
 */
function statements({ partition }: AddonContext): IamStatement[] {
  const services = ["vpc-lattice.amazonaws.com", "delivery.logs.amazonaws.com"];
  const roles = services.map((service) => `arn:${partition}:iam::*:role/aws-service-role/${service}/*`);
  return [
    allow("Lattice", "vpc-lattice:*", "*"),
    allow("Network", actions("ec2", "DescribeSecurityGroups DescribeSubnets DescribeTags DescribeVpcs"), "*"),
    allow("AccessLogs", [...actions("logs", LOGS), "firehose:TagDeliveryStream"], "*"),
    allow("Tags", actions("tag", "GetResources TagResources UntagResources"), "*"),
    allow("Certificates", "acm:ListCertificates", "*"),
    allow("ServiceRoles", "iam:CreateServiceLinkedRole", roles, {
      StringLike: { "iam:AWSServiceName": services },
    }),
  ];
}

const DEFINITION: AddonDefinition<AwsGatewayApiControllerProps> = {
  chart: "aws-gateway-controller-chart",
  releaseName: "aws-gateway-api-controller",
  repository: "oci://public.ecr.aws/aws-application-networking-k8s",
  version: "v2.1.3",
  namespace: "aws-application-networking-system",
  description: "A Helm chart to deploy aws-gateway-api-controller",
  serviceAccounts: { serviceAccount: "gateway-api-controller" },
  roleName: "aws-gateway-api-controller",
  roleDescription: "IRSA for aws-gateway-api-controller",
  policyDescription: "IAM Policy for aws-gateway-api-controller",
  // Without these it asks the instance's metadata service.
  values: ({ cluster, region, accountId }) => ({
    awsRegion: region,
    awsAccountId: accountId,
    clusterName: cluster.clusterName,
    clusterVpcId: cluster.vpcId,
  }),
  statements,
  pods: [
    namedPods("aws-gateway-controller-chart", {
      valuesPath: "deployment",
      replicas: 2,
      replicasValue: "replicas",
      nodeSelector: LINUX,
      port: 9443,
    }),
  ],
  awsServices: ["vpc-lattice"],
  imageRegistry: "public.ecr.aws",
  apiGroups: ["application-networking.k8s.aws"],
  needs: [
    {
      apiGroup: "gateway.networking.k8s.io",
      fix: "Apply the CRDs of the Gateway API's release as manifests.",
    },
  ],
};

/** VPC Lattice services for the Gateway API. */
export class AwsGatewayApiController extends Addon<AwsGatewayApiControllerProps> {
  constructor(scope: Construct, id: string, props: AwsGatewayApiControllerProps) {
    super(scope, id, props, DEFINITION);
  }
}
