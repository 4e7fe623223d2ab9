import type { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group/index.js";
import type { EksAccessEntry } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import type { EksAccessPolicyAssociation } from "@cdktf/provider-aws/lib/eks-access-policy-association/index.js";
import type { EksAddon } from "@cdktf/provider-aws/lib/eks-addon/index.js";
import type { EksCluster as ClusterResource } from "@cdktf/provider-aws/lib/eks-cluster/index.js";
import type { EksIdentityProviderConfig } from "@cdktf/provider-aws/lib/eks-identity-provider-config/index.js";
import type { IamOpenidConnectProvider } from "@cdktf/provider-aws/lib/iam-openid-connect-provider/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import type { KmsKey } from "@cdktf/provider-aws/lib/kms-key/index.js";
import type { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import type { SecurityGroup } from "@cdktf/provider-aws/lib/security-group/index.js";
import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AwsSite, type AwsProps } from "../../aws/site.js";
import { tf } from "../../terraform/expressions/expression.js";
import { withParentsFixed } from "../../terraform/synth/ordering.js";
import { readOptions, readProps } from "../../terraform/props/props.js";
import { isPlainObject, isToken } from "../../terraform/expressions/tokens.js";
import { checkAdministrator, createAccessEntry, entriesOf } from "../access/access-entries.js";
import type { AccessEntryOptions } from "../access/options.js";
import { checkNetworkAddons } from "./addon-checks.js";
import type { EksAddonOptions } from "./addon-options.js";
import { createAddon } from "./addons.js";
import { checkCluster, claimClusterName } from "./checks.js";
import type { AuthenticationMode, ICluster, IpFamily } from "./interface.js";
import { clusterState, registerCreatedCluster } from "./registry.js";
import type { EksClusterProps } from "./props.js";
import { createAutoModeNodeRole, createClusterRole, createCniIpv6Policy } from "./roles.js";
import { addFargateProfile, addManagedNodeGroup, addSelfManagedNodeGroup } from "../compute/add.js";
import type {
  EksManagedNodeGroup,
  EksManagedNodeGroupOptions,
  FargateProfile,
  FargateProfileOptions,
  SelfManagedNodeGroup,
  SelfManagedNodeGroupOptions,
} from "../compute/index.js";
import { createControlPlane, createEncryption, createLogGroup } from "./control-plane.js";
import { ImportedCluster, type ClusterAttributes } from "./imported-cluster.js";
import { createIdentityProviders, createIrsa, withoutScheme } from "./oidc.js";
import {
  createClusterRules,
  createNodeRules,
  createSecurityGroups,
  describeAccess,
} from "./security-groups.js";
import { SHAPES } from "../shapes.generated.js";
import { checkClusterSubnets } from "./subnet-checks.js";
import { knownSubnets } from "../../aws/known-subnets.js";
import { checkTimeouts } from "../../aws/formats.js";
import type { FargateSelector } from "../../scheduling/nodes.js";
import { DECIDES_RESOURCES, error, propPath, withoutEffect } from "../../terraform/problem.js";
import { checkAtSynth } from "../../terraform/synth/synth.js";
import { report } from "../../terraform/synth/report.js";
import { checkPodSlots } from "./pod-checks.js";
import { supplyAutoMode, supplyControllerPolicy, supplyPrimaryGroupRules } from "./supplies.js";

/** The resources of an `EksCluster`, for `addOverride` and `dependsOn`. Each is there if it was created. */
export interface EksClusterResources {
  readonly cluster: ClusterResource;
  readonly iamRole?: IamRole;
  readonly nodeIamRole?: IamRole;
  readonly kmsKey?: KmsKey;
  readonly cloudwatchLogGroup?: CloudwatchLogGroup;
  readonly securityGroup?: SecurityGroup;
  readonly nodeSecurityGroup?: SecurityGroup;
  readonly oidcProvider?: IamOpenidConnectProvider;
}

/** What constructs in other stacks read of a cluster. */
const SHARED_ATTRIBUTES = [
  "clusterName",
  "clusterArn",
  "clusterVersion",
  "clusterEndpoint",
  "clusterCertificateAuthorityData",
  "clusterServiceCidr",
  "oidcProvider",
  "oidcProviderArn",
  "clusterPrimarySecurityGroupId",
  "nodeSecurityGroupId",
  "vpcId",
  "subnetIds",
] as const satisfies readonly (keyof ICluster)[];

/** An EKS cluster, with the resources of terraform-aws-eks. An output is undefined where it has no resource. */
export class EksCluster extends Construct implements ICluster {
  /** A cluster that exists, looked up by its name. */
  static fromName(
    scope: Construct,
    id: string,
    name: string,
    attributes: Omit<ClusterAttributes, "name"> = {},
  ): ICluster {
    return new ImportedCluster(scope, id, { ...attributes, name });
  }

  /** A cluster that exists. It is looked up only for an attribute that is needed and not given. */
  static fromAttributes(scope: Construct, id: string, attributes: ClusterAttributes): ICluster {
    return new ImportedCluster(scope, id, attributes);
  }

  readonly name: string;
  readonly kubernetesVersion?: string;
  readonly clusterName: string;
  readonly clusterArn: string;
  readonly clusterVersion: string;
  readonly clusterEndpoint: string;
  readonly clusterCertificateAuthorityData: string;
  readonly clusterServiceCidr: string;
  readonly oidcProvider?: string;
  readonly oidcProviderArn?: string;
  readonly clusterPrimarySecurityGroupId: string;
  readonly nodeSecurityGroupId?: string;
  readonly vpcId: string;
  readonly subnetIds: readonly string[];
  readonly ipFamily: IpFamily;
  readonly authenticationMode: AuthenticationMode;
  readonly provider?: AwsProvider;
  readonly region?: string;
  /** The id of a local cluster on Outposts. Other clusters have none. */
  readonly clusterId: string;
  /** EKS's platform version. */
  readonly clusterPlatformVersion: string;
  /** "ACTIVE", "CREATING" and so on. */
  readonly clusterStatus: string;
  /** The IP family, as EKS reports it. */
  readonly clusterIpFamily: string;
  /** The control plane's tier. */
  readonly clusterControlPlaneScalingTier: string;
  /** The OIDC issuer's URL. */
  readonly clusterOidcIssuerUrl?: string;
  /** The issuer's URL for IPv4 and IPv6. */
  readonly clusterDualstackOidcIssuerUrl?: string;
  /** The thumbprint of the issuer's root certificate. */
  readonly clusterTlsCertificateSha1Fingerprint?: string;
  /** The control plane's role. */
  readonly clusterIamRoleArn: string;
  /** That role's name. */
  readonly clusterIamRoleName: string;
  /** That role's unique id. */
  readonly clusterIamRoleUniqueId?: string;
  /** The role of Auto Mode's nodes. */
  readonly nodeIamRoleArn?: string;
  /** That role's name. */
  readonly nodeIamRoleName?: string;
  /** That role's unique id. */
  readonly nodeIamRoleUniqueId?: string;
  /** The control plane's own security group. */
  readonly clusterSecurityGroupId?: string;
  /** That group's ARN. */
  readonly clusterSecurityGroupArn?: string;
  /** The node security group's ARN. */
  readonly nodeSecurityGroupArn?: string;
  /** The key that encrypts secrets. */
  readonly kmsKeyArn?: string;
  /** That key's id. */
  readonly kmsKeyId?: string;
  /** That key's policy. */
  readonly kmsKeyPolicy?: string;
  /** The log group's name. */
  readonly cloudwatchLogGroupName?: string;
  /** The log group's ARN. */
  readonly cloudwatchLogGroupArn?: string;
  /** The access entries so far, by key. */
  readonly accessEntries: Readonly<Record<string, EksAccessEntry>> = {};
  /** Their policies, by the entry's key, "_" and the policy's key. */
  readonly accessPolicyAssociations: Readonly<Record<string, EksAccessPolicyAssociation>> = {};
  /** The add-ons so far, by key. */
  readonly clusterAddons: Readonly<Record<string, EksAddon>> = {};
  /** The identity providers, by key. */
  readonly clusterIdentityProviders: Readonly<Record<string, EksIdentityProviderConfig>>;
  /** The managed node groups so far, by key. */
  readonly eksManagedNodeGroups: Record<string, EksManagedNodeGroup> = {};
  /** The self-managed node groups so far, by key. */
  readonly selfManagedNodeGroups: Record<string, SelfManagedNodeGroup> = {};
  /** The Fargate profiles so far, by key. */
  readonly fargateProfiles: Record<string, FargateProfile> = {};
  /** The underlying resources. */
  readonly resources: EksClusterResources;
  private readonly site: AwsSite;
  private readonly addonsTimeouts: EksClusterProps["addonsTimeouts"];
  private readonly inherited: Pick<AwsProps, "tags" | "dependsOn">;

  constructor(scope: Construct, id: string, input: EksClusterProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "EksClusterProps", input);
    // Node groups and profiles check their own props.
    const { eksManagedNodeGroups, selfManagedNodeGroups, fargateProfiles, ...own } = props;
    const site = new AwsSite(this, own);
    this.site = site;
    this.addonsTimeouts = props.addonsTimeouts;
    const state = Object.assign(clusterState(this), {
      autoMode: props.computeConfig?.enabled ? { nodePools: props.computeConfig.nodePools ?? [] } : undefined,
      region: site.knownRegion,
      hybrid: props.remoteNetworkConfig !== undefined,
      outpost: props.outpostConfig !== undefined,
    });
    site.check(checkCluster(props), checkClusterSubnets(this, props), claimClusterName(site, props.name));

    const logGroup = createLogGroup(site, props);
    const role = createClusterRole(site, props);
    const nodeRole = createAutoModeNodeRole(site, props);
    const encryption = createEncryption(site, props, role);
    if (props.createCniIpv6IamPolicy) state.cniIpv6PolicyArn = createCniIpv6Policy(site).arn;
    const groups = createSecurityGroups(site, props);
    const securityGroupId = groups.cluster.id;
    // The cluster waits for the rules, so that nothing else has to. Rules that name its primary group cannot come first.
    const rules = [
      ...createClusterRules(site, props, groups),
      ...(securityGroupId ? createNodeRules(site, props, groups, securityGroupId) : []),
    ];
    const cluster = createControlPlane(site, props, {
      role,
      nodeRole,
      keyArn: encryption.arn,
      securityGroupId,
      others: [logGroup, ...rules],
    });
    this.clusterPrimarySecurityGroupId = cluster.vpcConfig.clusterSecurityGroupId;
    if (!securityGroupId)
      state.nodeRules.push(...createNodeRules(site, props, groups, this.clusterPrimarySecurityGroupId));
    const issuer = state.outpost ? undefined : cluster.identity.get(0).oidc.get(0).issuer;
    const irsa = issuer && props.enableIrsa !== false ? createIrsa(site, props, issuer) : undefined;

    this.resources = {
      cluster,
      iamRole: role.resource,
      nodeIamRole: nodeRole?.resource,
      kmsKey: encryption.key,
      cloudwatchLogGroup: logGroup,
      securityGroup: groups.cluster.resource,
      nodeSecurityGroup: groups.node.resource,
      oidcProvider: irsa?.provider,
    };
    this.inherited = { tags: props.tags, dependsOn: withParentsFixed(this, props.dependsOn ?? []) };
    this.name = props.name;
    this.kubernetesVersion = props.kubernetesVersion;
    this.provider = props.provider;
    this.region = props.region;
    this.subnetIds = props.subnetIds;
    this.vpcId = props.vpcId ?? cluster.vpcConfig.vpcId;
    this.ipFamily = props.ipFamily ?? "ipv4";
    this.authenticationMode = props.authenticationMode ?? "API_AND_CONFIG_MAP";
    this.clusterName = cluster.name;
    this.clusterArn = cluster.arn;
    this.clusterId = cluster.clusterId;
    this.clusterVersion = cluster.version;
    this.clusterPlatformVersion = cluster.platformVersion;
    this.clusterStatus = cluster.status;
    this.clusterEndpoint = cluster.endpoint;
    this.clusterCertificateAuthorityData = cluster.certificateAuthority.get(0).data;
    const network = cluster.kubernetesNetworkConfig;
    this.clusterServiceCidr = this.ipFamily === "ipv6" ? network.serviceIpv6Cidr : network.serviceIpv4Cidr;
    this.clusterIpFamily = network.ipFamily;
    this.clusterControlPlaneScalingTier = tf`try(${cluster.controlPlaneScalingConfig.tier}, null)`.asString;
    this.clusterOidcIssuerUrl = issuer;
    this.clusterDualstackOidcIssuerUrl = issuer && dualStack(issuer);
    this.oidcProvider = issuer && withoutScheme(issuer);
    this.oidcProviderArn = irsa?.provider.arn;
    this.clusterTlsCertificateSha1Fingerprint = irsa?.fingerprint;
    this.clusterIamRoleArn = role.arn;
    this.clusterIamRoleName = role.name;
    this.clusterIamRoleUniqueId = role.resource?.uniqueId;
    this.nodeIamRoleArn = nodeRole?.arn;
    this.nodeIamRoleName = nodeRole?.name;
    this.nodeIamRoleUniqueId = nodeRole?.resource?.uniqueId;
    this.clusterSecurityGroupId = securityGroupId;
    this.clusterSecurityGroupArn = groups.cluster.resource?.arn;
    this.nodeSecurityGroupId = groups.node.id;
    this.nodeSecurityGroupArn = groups.node.resource?.arn;
    this.kmsKeyArn = encryption.arn;
    this.kmsKeyId = encryption.key?.keyId;
    this.kmsKeyPolicy = encryption.key?.policy;
    this.cloudwatchLogGroupName = logGroup?.name;
    this.cloudwatchLogGroupArn = logGroup?.arn;

    registerCreatedCluster(this, {
      controlPlane: cluster,
      // The id is the name, but unknown until the cluster exists, so that a new cluster gets new parts.
      nameOnceCreated: cluster.id,
      vpcId: this.vpcId,
      guardSite: props.upgradeGuard === false ? undefined : site,
      routes: knownSubnets(this, props.subnetIds).map(({ association }) => association),
      attributes: [cluster.id, ...SHARED_ATTRIBUTES.map((name) => this[name])],
    });
    Object.assign(state, describeAccess(props, groups));
    supplyControllerPolicy(site, props, state, role);
    supplyPrimaryGroupRules(site, props, state);
    supplyAutoMode(site, props, state, nodeRole);
    this.clusterIdentityProviders = createIdentityProviders(site, props, cluster.id);
    for (const [key, options] of Object.entries(entriesOf(site, props))) this.createEntry(key, options);
    for (const [key, options] of Object.entries(props.addons ?? {})) this.createAddon(key, options);
    this.addComputeOf(props);
    site.check(checkTimeouts("addonsTimeouts", props.addonsTimeouts));
    checkAtSynth(this, () => [
      ...checkAdministrator(this),
      ...checkNetworkAddons(state),
      ...checkPodSlots(state),
      ...(Object.keys(this.clusterAddons).length > 0
        ? []
        : withoutEffect(props, ["addonsTimeouts"], "without add-ons", "Remove it.")),
    ]);
  }

  get fargateSelectors(): readonly FargateSelector[] {
    return [...clusterState(this).fargateSelectors];
  }

  /** The Auto Scaling groups of the managed node groups so far. */
  get eksManagedNodeGroupsAutoscalingGroupNames(): string[] {
    const names = Object.values(this.eksManagedNodeGroups).map(
      (group) => group.nodeGroupAutoscalingGroupNames,
    );
    return tf`compact(flatten(${names}))`.asList;
  }

  /** The Auto Scaling groups of the self-managed node groups so far. */
  get selfManagedNodeGroupsAutoscalingGroupNames(): string[] {
    return Object.values(this.selfManagedNodeGroups).flatMap((group) => group.autoscalingGroupName ?? []);
  }

  /** The same as an entry of the prop `accessEntries`, at the same addresses. For another stack, see `EksAccessEntry`. */
  addAccessEntry(key: string, options: AccessEntryOptions): EksAccessEntry {
    return this.addPart("accessEntries", key, "AccessEntryOptions", options, (read) =>
      this.createEntry(key, read),
    );
  }

  /** The same as an entry of the prop `addons`, at the same addresses. For another stack, see `EksAddon`. */
  addAddon(key: string, options: EksAddonOptions = {}): EksAddon {
    if (clusterState(this).outpost)
      this.site.check([error("addons", "has no effect on a local cluster on Outposts.", "Remove it.")]);
    return this.addPart("addons", key, "EksAddonOptions", options, (read) => this.createAddon(key, read));
  }

  /** The same as an entry of the prop `eksManagedNodeGroups`, at the same addresses. */
  addManagedNodeGroup(key: string, options: EksManagedNodeGroupOptions = {}): EksManagedNodeGroup {
    return (this.eksManagedNodeGroups[key] = addManagedNodeGroup(this, key, this.inherit(options)));
  }

  /** The same as an entry of the prop `selfManagedNodeGroups`, at the same addresses. */
  addSelfManagedNodeGroup(key: string, options: SelfManagedNodeGroupOptions = {}): SelfManagedNodeGroup {
    return (this.selfManagedNodeGroups[key] = addSelfManagedNodeGroup(this, key, this.inherit(options)));
  }

  /** The same as an entry of the prop `fargateProfiles`, at the same addresses. */
  addFargateProfile(key: string, options: FargateProfileOptions): FargateProfile {
    return (this.fargateProfiles[key] = addFargateProfile(this, key, this.inherit(options)));
  }

  /** The options may come from resources that wait for the cluster, so their plan checks go on the part itself. */
  private addPart<Options extends object, Part extends TerraformResource>(
    map: string,
    key: string,
    type: string,
    input: Options,
    create: (options: Options) => Part,
  ): Part {
    const prop = propPath(map, String(key));
    if (isToken(key))
      this.site.check([
        error(map, `has a key that ${DECIDES_RESOURCES}`, "Give a key that is known at synth."),
      ]);
    const { copy, planChecks, declared } = readOptions(this, SHAPES, type, input, prop);
    const part = create(copy);
    report(this, [...planChecks, ...this.site.checkValues(declared)], part);
    return part;
  }

  private createEntry(key: string, options: AccessEntryOptions): EksAccessEntry {
    const request = { id: [key], prop: propPath("accessEntries", key), options };
    const { accessEntry, policyAssociations } = createAccessEntry(this.site, this, request);
    for (const [policyKey, association] of Object.entries(policyAssociations))
      Object.assign(this.accessPolicyAssociations, { [`${key}_${policyKey}`]: association });
    Object.assign(this.accessEntries, { [key]: accessEntry });
    return accessEntry;
  }

  private createAddon(key: string, options: EksAddonOptions): EksAddon {
    const addon = createAddon(this.site, this, {
      id: [key],
      prop: propPath("addons", key),
      options: { ...options, name: options.name ?? key },
      defaultTimeouts: this.addonsTimeouts,
    });
    Object.assign(this.clusterAddons, { [key]: addon });
    return addon;
  }

  private addComputeOf(props: EksClusterProps): void {
    for (const [key, options] of Object.entries(props.fargateProfiles ?? {})) {
      this.fargateProfiles[key] = addFargateProfile(this, key, this.inherit(options), "fargateProfiles");
    }
    for (const [key, options] of Object.entries(props.eksManagedNodeGroups ?? {})) {
      this.eksManagedNodeGroups[key] = addManagedNodeGroup(
        this,
        key,
        this.inherit(options),
        "eksManagedNodeGroups",
      );
    }
    for (const [key, options] of Object.entries(props.selfManagedNodeGroups ?? {})) {
      this.selfManagedNodeGroups[key] = addSelfManagedNodeGroup(
        this,
        key,
        this.inherit(options),
        "selfManagedNodeGroups",
      );
    }
  }

  /** Adds the cluster's tags and dependencies. A value of the wrong type is left as it is, to be reported. */
  private inherit<Options extends AwsProps>(options: Options): Options {
    const tags = options?.tags ?? {};
    const dependsOn = options?.dependsOn ?? [];
    return {
      ...options,
      tags: isPlainObject(tags) && !isToken(tags) ? { ...this.inherited.tags, ...tags } : tags,
      dependsOn: Array.isArray(dependsOn) ? dependsOn.concat(this.inherited.dependsOn ?? []) : dependsOn,
    };
  }
}

function dualStack(issuer: string): string {
  return tf`replace(replace(${issuer}, "https://oidc.eks.", "https://oidc-eks."), ".amazonaws.com/", ".api.aws/")`
    .asString;
}
