import { randomUUID } from "node:crypto";
import { arn, type AwsCall, inUse, invalid, type Scope, xmlValues } from "./call.js";
import type { ChildOf, ClusterDescription, ClusterRequest, EksObject } from "./eks-types.js";
import type { Moto } from "./moto.js";

export const OIDC_HOST = "oidc.eks.test";
export const CREATED = { status: "ACTIVE", createdAt: 1.7e9, modifiedAt: 1.7e9 };
export const DEFAULT_VERSION = "1.35";

interface ApiServer {
  readonly endpoint: string;
  readonly certificate: string;
}

export const minorOf = (version: string): number => Number(version.split(".")[1]);

/** One EKS cluster, with what belongs to it. */
export class Cluster {
  private readonly collections = new Map<string, Map<string, EksObject>>();

  private constructor(
    readonly scope: Scope,
    /** As DescribeCluster gives it. */
    readonly description: ClusterDescription,
    /** The creator, unless the request turned down its permissions. */
    readonly administrator: AwsCall | undefined,
  ) {}

  static async create(
    scope: AwsCall,
    body: ClusterRequest,
    apiServer: ApiServer,
    moto: Moto,
  ): Promise<Cluster> {
    const id = randomUUID();
    const subnet = { Action: "DescribeSubnets", "SubnetId.1": body.resourcesVpcConfig.subnetIds[0] ?? "" };
    // A made-up subnet is accepted, so that a test need not build a network.
    const [vpcId] = xmlValues(await moto.query("ec2", scope, subnet), "vpcId");
    const group = await moto.query("ec2", scope, {
      Action: "CreateSecurityGroup",
      GroupName: `eks-cluster-sg-${body.name}-${id.slice(0, 8)}`,
      GroupDescription: "EKS created security group",
      ...(vpcId && { VpcId: vpcId }),
    });
    const serviceRange =
      body.kubernetesNetworkConfig?.ipFamily === "ipv6"
        ? { serviceIpv6Cidr: "fd00:ec2:1::/108" }
        : { ipFamily: "ipv4", serviceIpv4Cidr: "172.20.0.0/16" };
    return new Cluster(
      scope,
      {
        version: DEFAULT_VERSION,
        upgradePolicy: { supportType: "EXTENDED" },
        controlPlaneScalingConfig: { tier: "standard" },
        deletionProtection: false,
        ...body,
        ...CREATED,
        ...(body.outpostConfig
          ? { id }
          : {
              identity: {
                oidc: { issuer: `https://${OIDC_HOST}/id/${id.replaceAll("-", "").toUpperCase()}` },
              },
            }),
        arn: arn("eks", scope, `cluster/${body.name}`),
        platformVersion: "eks.1",
        endpoint: apiServer.endpoint,
        certificateAuthority: { data: apiServer.certificate },
        accessConfig: { authenticationMode: body.accessConfig?.authenticationMode ?? "CONFIG_MAP" },
        kubernetesNetworkConfig: { ...serviceRange, ...body.kubernetesNetworkConfig },
        resourcesVpcConfig: {
          publicAccessCidrs: ["0.0.0.0/0"],
          ...body.resourcesVpcConfig,
          clusterSecurityGroupId: xmlValues(group, "groupId")[0] ?? "",
          vpcId,
        },
      },
      body.accessConfig?.bootstrapClusterCreatorAdminPermissions === false ? undefined : scope,
    );
  }

  /** Node groups, add-ons and so on, by the word in their URL and then by key. */
  children<Word extends string>(kind: Word): Map<string, ChildOf<Word>> {
    const collection = this.collections.get(kind) ?? new Map<string, EksObject>();
    this.collections.set(kind, collection);
    return collection as Map<string, ChildOf<Word>>;
  }

  /** The cluster and each of its children. */
  get objects(): EksObject[] {
    return [
      this.description,
      ...[...this.collections.values()].flatMap((children) => [...children.values()]),
    ];
  }

  upgrade(version: string): void {
    if (minorOf(version) !== minorOf(this.description.version) + 1) {
      throw invalid(
        `Unsupported Kubernetes minor version update from ${this.description.version} to ${version}`,
      );
    }
    this.description.version = version;
  }

  reconfigure({ clientRequestToken, ...changes }: EksObject): void {
    for (const [field, value] of Object.entries(changes)) {
      const merges = typeof value === "object" && !Array.isArray(value) && field !== "computeConfig";
      this.description[field] = merges ? { ...(this.description[field] as object), ...value } : value;
    }
  }

  async delete(moto: Moto): Promise<void> {
    if (this.description.deletionProtection) throw invalid("The cluster has deletion protection enabled.");
    for (const kind of ["node-groups", "fargate-profiles", "capabilities"]) {
      if (this.children(kind).size > 0) throw inUse(`Cluster has ${kind} attached`);
    }
    const GroupId = this.description.resourcesVpcConfig.clusterSecurityGroupId;
    await moto.query("ec2", this.scope, { Action: "DeleteSecurityGroup", GroupId });
  }
}
