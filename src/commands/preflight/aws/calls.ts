// The only file that imports AWS's SDK. The build bundles into it the little of the SDK that it uses,
// so that the package installs none of it.
import * as autoScaling from "@aws-sdk/client-auto-scaling";
import * as logs from "@aws-sdk/client-cloudwatch-logs";
import * as ec2 from "@aws-sdk/client-ec2";
import * as eks from "@aws-sdk/client-eks";
import * as classic from "@aws-sdk/client-elastic-load-balancing";
import * as elb from "@aws-sdk/client-elastic-load-balancing-v2";
import * as events from "@aws-sdk/client-eventbridge";
import * as iam from "@aws-sdk/client-iam";
import * as kms from "@aws-sdk/client-kms";
import * as s3 from "@aws-sdk/client-s3";
import * as quotas from "@aws-sdk/client-service-quotas";
import * as sqs from "@aws-sdk/client-sqs";
import * as ssm from "@aws-sdk/client-ssm";
import * as sts from "@aws-sdk/client-sts";

interface Client {
  send(command: never): Promise<unknown>;
  destroy(): void;
}

type Settings = Pick<sts.STSClientConfig, "region" | "profile" | "credentials"> & {
  readonly requestHandler: object;
  readonly forcePathStyle: boolean;
};
type ClientClass<Kind extends Client> = new (settings: Settings) => Kind;
type CommandClass<Input, Output> = new (input: never) => {
  readonly input: Input;
  resolveMiddleware(...args: never[]): (args: never) => Promise<{ output: Output }>;
};

/** The SDK's clients for one region. They share their credentials, so a login is asked for once. */
export class Clients {
  private readonly made = new Map<unknown, Client>();
  private settings: Settings;

  constructor(region: string | undefined, profile: string | undefined) {
    // The bundled SDK is fixed, so its notice about the Node versions of later releases does not apply.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
    const requestHandler = {
      connectionTimeout: 20_000,
      requestTimeout: 60_000,
      throwOnRequestTimeout: true,
      httpsAgent: { proxyEnv: process.env },
    };
    this.settings = { region, profile, requestHandler, forcePathStyle: true };
    this.settings = { ...this.settings, credentials: this.of(sts.STSClient).config.credentials };
  }

  region(): Promise<string> {
    return this.of(sts.STSClient).config.region();
  }

  of<Kind extends Client>(Class: ClientClass<Kind>): Kind {
    if (!this.made.has(Class)) this.made.set(Class, new Class(this.settings));
    return this.made.get(Class) as Kind;
  }

  close(): void {
    for (const client of this.made.values()) client.destroy();
  }
}

export interface Call<Input, Result> {
  /** Gives undefined if the reply lacks what was asked for, as that of an endpoint that does not know the call may. */
  send(clients: Clients, input: Input): Promise<Result | undefined>;
  /** The errors that say that there is no such thing. */
  readonly absent?: RegExp;
}

function single<Input, Output, Result>(
  Class: ClientClass<Client>,
  Command: CommandClass<Input, Output>,
  pick: (output: Output) => Result | undefined,
  absent?: RegExp,
): Call<Input, Result> {
  return {
    absent,
    send: async (clients, input) =>
      pick((await clients.of(Class).send(new Command(input as never) as never)) as Output),
  };
}

function paged<Kind extends Client, Input, Page, Item>(
  Class: ClientClass<Kind>,
  paginate: (options: { client: NoInfer<Kind>; stopOnSameToken: true }, input: Input) => AsyncIterable<Page>,
  pick: (page: Page) => readonly Item[] | undefined,
  absent?: RegExp,
): Call<Input, Item[]> {
  return {
    absent,
    async send(clients, input) {
      const pages: (readonly Item[] | undefined)[] = [];
      // A paginator writes its token into the input.
      for await (const page of paginate({ client: clients.of(Class), stopOnSameToken: true }, { ...input }))
        pages.push(pick(page));
      return pages.some(Boolean) ? pages.flatMap((items) => items ?? []) : undefined;
    },
  };
}

const [EC2, EKS, IAM] = [ec2.EC2Client, eks.EKSClient, iam.IAMClient] as const;
const [ELB, CLASSIC] = [elb.ElasticLoadBalancingV2Client, classic.ElasticLoadBalancingClient] as const;
const NO_RESOURCE = /^ResourceNotFoundException$/;
const NO_ENTITY = /^NoSuchEntity/;
const NO_BALANCER = /^(LoadBalancer|AccessPoint|TargetGroup)NotFound/;

/** Every call that preflight makes, by its IAM action. A word after the action tells two calls apart. */
// prettier-ignore
export const CALLS = {
  "autoscaling:DescribeAutoScalingGroups": paged(autoScaling.AutoScalingClient, autoScaling.paginateDescribeAutoScalingGroups, (page) => page.AutoScalingGroups),

  "ec2:DescribeAddresses": single(EC2, ec2.DescribeAddressesCommand, (reply) => reply.Addresses),
  "ec2:DescribeAvailabilityZones": single(EC2, ec2.DescribeAvailabilityZonesCommand, (reply) => reply.AvailabilityZones),
  "ec2:DescribeImages": paged(EC2, ec2.paginateDescribeImages, (page) => page.Images, /^InvalidAMIID\./),
  "ec2:DescribeInstances": paged(EC2, ec2.paginateDescribeInstances, (page) => page.Reservations?.flatMap((each) => each.Instances ?? [])),
  "ec2:DescribeInstanceTypeOfferings": paged(EC2, ec2.paginateDescribeInstanceTypeOfferings, (page) => page.InstanceTypeOfferings),
  "ec2:DescribeInstanceTypes": paged(EC2, ec2.paginateDescribeInstanceTypes, (page) => page.InstanceTypes, /^InvalidInstanceType/),
  "ec2:DescribeInternetGateways": paged(EC2, ec2.paginateDescribeInternetGateways, (page) => page.InternetGateways),
  "ec2:DescribeKeyPairs": single(EC2, ec2.DescribeKeyPairsCommand, (reply) => reply.KeyPairs, /^InvalidKeyPair\.NotFound$/),
  "ec2:DescribeLaunchTemplates": paged(EC2, ec2.paginateDescribeLaunchTemplates, (page) => page.LaunchTemplates, /^InvalidLaunchTemplate(Name|Id)\.(NotFound|Malformed)/),
  "ec2:DescribeNatGateways": paged(EC2, ec2.paginateDescribeNatGateways, (page) => page.NatGateways),
  "ec2:DescribeNetworkInterfaces": paged(EC2, ec2.paginateDescribeNetworkInterfaces, (page) => page.NetworkInterfaces),
  "ec2:DescribeRouteTables": paged(EC2, ec2.paginateDescribeRouteTables, (page) => page.RouteTables),
  "ec2:DescribeSecurityGroups": paged(EC2, ec2.paginateDescribeSecurityGroups, (page) => page.SecurityGroups),
  "ec2:DescribeSubnets": paged(EC2, ec2.paginateDescribeSubnets, (page) => page.Subnets),
  "ec2:DescribeVolumes": paged(EC2, ec2.paginateDescribeVolumes, (page) => page.Volumes),
  "ec2:DescribeVpcAttribute": single(EC2, ec2.DescribeVpcAttributeCommand, (reply) => (reply.EnableDnsSupport ?? reply.EnableDnsHostnames)?.Value),
  "ec2:DescribeVpcEndpoints": paged(EC2, ec2.paginateDescribeVpcEndpoints, (page) => page.VpcEndpoints),
  "ec2:DescribeVpcs": paged(EC2, ec2.paginateDescribeVpcs, (page) => page.Vpcs),

  "eks:DescribeAccessEntry": single(EKS, eks.DescribeAccessEntryCommand, (reply) => reply.accessEntry, NO_RESOURCE),
  "eks:DescribeAddon": single(EKS, eks.DescribeAddonCommand, (reply) => reply.addon, NO_RESOURCE),
  "eks:DescribeAddonConfiguration": single(EKS, eks.DescribeAddonConfigurationCommand, (reply) => reply.configurationSchema),
  "eks:DescribeAddonVersions": paged(EKS, eks.paginateDescribeAddonVersions, (page) => page.addons?.flatMap((each) => each.addonVersions ?? [])),
  "eks:DescribeCluster": single(EKS, eks.DescribeClusterCommand, (reply) => reply.cluster, NO_RESOURCE),
  "eks:DescribeClusterVersions": paged(EKS, eks.paginateDescribeClusterVersions, (page) => page.clusterVersions),
  "eks:DescribeFargateProfile": single(EKS, eks.DescribeFargateProfileCommand, (reply) => reply.fargateProfile, NO_RESOURCE),
  "eks:DescribeNodegroup": single(EKS, eks.DescribeNodegroupCommand, (reply) => reply.nodegroup, NO_RESOURCE),
  "eks:ListClusters": paged(EKS, eks.paginateListClusters, (page) => page.clusters),
  "eks:ListInsights": paged(EKS, eks.paginateListInsights, (page) => page.insights),
  "eks:ListPodIdentityAssociations": paged(EKS, eks.paginateListPodIdentityAssociations, (page) => page.associations, NO_RESOURCE),

  "elasticloadbalancing:DescribeLoadBalancers": paged(ELB, elb.paginateDescribeLoadBalancers, (page) => page.LoadBalancers, NO_BALANCER),
  "elasticloadbalancing:DescribeLoadBalancers classic": paged(CLASSIC, classic.paginateDescribeLoadBalancers, (page) => page.LoadBalancerDescriptions, NO_BALANCER),
  "elasticloadbalancing:DescribeTags": single(ELB, elb.DescribeTagsCommand, (reply) => reply.TagDescriptions),
  "elasticloadbalancing:DescribeTags classic": single(CLASSIC, classic.DescribeTagsCommand, (reply) => reply.TagDescriptions),
  "elasticloadbalancing:DescribeTargetGroups": paged(ELB, elb.paginateDescribeTargetGroups, (page) => page.TargetGroups, NO_BALANCER),

  "events:DescribeRule": single(events.EventBridgeClient, events.DescribeRuleCommand, (reply) => reply.Arn, NO_RESOURCE),

  "iam:GetInstanceProfile": single(IAM, iam.GetInstanceProfileCommand, (reply) => reply.InstanceProfile, NO_ENTITY),
  "iam:GetPolicy": single(IAM, iam.GetPolicyCommand, (reply) => reply.Policy, NO_ENTITY),
  "iam:GetRole": single(IAM, iam.GetRoleCommand, (reply) => reply.Role, NO_ENTITY),
  "iam:GetUser": single(IAM, iam.GetUserCommand, (reply) => reply.User, NO_ENTITY),
  "iam:ListOpenIDConnectProviders": single(IAM, iam.ListOpenIDConnectProvidersCommand, (reply) => reply.OpenIDConnectProviderList),
  "iam:ListPolicies": paged(IAM, iam.paginateListPolicies, (page) => page.Policies),
  "iam:ListRoles": paged(IAM, iam.paginateListRoles, (page) => page.Roles),

  "kms:DescribeKey": single(kms.KMSClient, kms.DescribeKeyCommand, (reply) => reply.KeyMetadata, /^NotFoundException$/),
  "kms:GetKeyPolicy": single(kms.KMSClient, kms.GetKeyPolicyCommand, (reply) => reply.Policy),
  "kms:ListAliases": paged(kms.KMSClient, kms.paginateListAliases, (page) => page.Aliases),

  "logs:DescribeLogGroups": paged(logs.CloudWatchLogsClient, logs.paginateDescribeLogGroups, (page) => page.logGroups),

  "s3:GetBucketLocation": single(s3.S3Client, s3.GetBucketLocationCommand, () => true as const, /^NoSuchBucket$/),
  "s3:ListAllMyBuckets": paged(s3.S3Client, s3.paginateListBuckets, (page) => page.Buckets),

  "servicequotas:GetAWSDefaultServiceQuota": single(quotas.ServiceQuotasClient, quotas.GetAWSDefaultServiceQuotaCommand, (reply) => reply.Quota?.Value),
  "servicequotas:GetServiceQuota": single(quotas.ServiceQuotasClient, quotas.GetServiceQuotaCommand, (reply) => reply.Quota?.Value, /^NoSuchResourceException$/),

  "sqs:GetQueueUrl": single(sqs.SQSClient, sqs.GetQueueUrlCommand, (reply) => reply.QueueUrl, /QueueDoesNotExist|NonExistentQueue/),

  "ssm:DescribeParameters": paged(ssm.SSMClient, ssm.paginateDescribeParameters, (page) => page.Parameters),

  "sts:GetCallerIdentity": single(sts.STSClient, sts.GetCallerIdentityCommand, (reply) => reply.Arn),
};
