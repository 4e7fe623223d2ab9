import { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group/index.js";
import { Ec2Tag } from "@cdktf/provider-aws/lib/ec2-tag/index.js";
import { EksCluster, type EksClusterConfig } from "@cdktf/provider-aws/lib/eks-cluster/index.js";
import type { KmsKey } from "@cdktf/provider-aws/lib/kms-key/index.js";
import { createKmsKey } from "../../aws/kms-key.js";
import { isExisting } from "../../aws/options.js";
import type { Role } from "../../aws/role.js";
import type { AwsSite } from "../../aws/site.js";
import { joinLists } from "../../terraform/expressions/expression.js";
import type { Dependency } from "../../terraform/synth/ordering.js";
import type { PartConfig } from "../../terraform/site.js";
import type { EksClusterProps } from "./props.js";
import { grantKey } from "./roles.js";
import { guardControlPlane } from "./upgrade-guard.js";
import { withoutRoutes } from "../../aws/known-subnets.js";

/** What the control plane is built on. */
interface Prerequisites {
  readonly role: Role;
  readonly nodeRole?: Role;
  readonly keyArn?: string;
  readonly securityGroupId?: string;
  readonly others: readonly (Dependency | undefined)[];
}

/** Clusters that move here have this tag, and policies may rely on it. `null` in `tags` removes it. */
const MODULE_TAG = { "terraform-aws-modules": "eks" };

export function createLogGroup(
  site: AwsSite,
  { name, cloudwatchLogGroup: options }: EksClusterProps,
): CloudwatchLogGroup | undefined {
  if (options === false) return undefined;
  const Name = `/aws/eks/${name}/cluster`;
  return site.resource(CloudwatchLogGroup, [], {
    name: Name,
    retentionInDays: options?.retentionInDays ?? 90,
    kmsKeyId: options?.kmsKeyId,
    logGroupClass: options?.class,
    tags: site.tags({ Name }, options?.tags),
  });
}

export function createEncryption(
  site: AwsSite,
  props: EksClusterProps,
  role: Role,
): { arn?: string; key?: KmsKey } {
  const { kmsKey, name } = props;
  if (kmsKey === false || props.outpostConfig) return {};
  if (isExisting(kmsKey)) {
    grantKey(site, props, role, kmsKey.existing);
    return { arn: kmsKey.existing };
  }
  const key = createKmsKey(site, {
    prop: "kmsKey",
    options: { description: `${name} cluster encryption key`, ...kmsKey },
    alias: `eks/${name}`,
    rotate: props.enableKmsKeyRotation ?? true,
    userArn: role.arn,
    defaultTags: MODULE_TAG,
  });
  grantKey(site, props, role, key.arn);
  return { arn: key.arn, key };
}

export function createControlPlane(site: AwsSite, props: EksClusterProps, on: Prerequisites): EksCluster {
  const { authenticationMode = "API_AND_CONFIG_MAP", computeConfig, outpostConfig } = props;
  const checks = guardControlPlane(site, props);
  const subnetIds = props.controlPlaneSubnetIds ?? props.subnetIds;
  // Only nodes need the NAT gateway. With Auto Mode and on Outposts, the cluster itself launches instances.
  const needsRoutes = computeConfig?.enabled || outpostConfig;
  const cluster = site.resource(EksCluster, [], {
    name: props.name,
    version: props.kubernetesVersion,
    roleArn: on.role.arn,
    forceUpdateVersion: props.forceUpdateVersion,
    deletionProtection: props.deletionProtection,
    enabledClusterLogTypes: props.enabledLogTypes ?? ["audit", "api", "authenticator"],
    // A local cluster has no EKS add-ons, so this is its only source of a CNI, DNS and kube-proxy.
    bootstrapSelfManagedAddons: outpostConfig !== undefined,
    accessConfig: {
      authenticationMode,
      // Without access entries only the creator can log in, and EKS requires this.
      bootstrapClusterCreatorAdminPermissions: authenticationMode === "CONFIG_MAP",
    },
    vpcConfig: {
      subnetIds: needsRoutes ? subnetIds : withoutRoutes(site.scope, subnetIds),
      securityGroupIds: joinLists(
        props.additionalSecurityGroupIds,
        on.securityGroupId ? [on.securityGroupId] : [],
      ),
      endpointPrivateAccess: props.endpointPrivateAccess ?? true,
      endpointPublicAccess: props.endpointPublicAccess ?? false,
      publicAccessCidrs: props.endpointPublicAccessCidrs ?? ["0.0.0.0/0"],
    },
    kubernetesNetworkConfig: outpostConfig
      ? undefined
      : {
          ipFamily: props.ipFamily ?? "ipv4",
          serviceIpv4Cidr: props.serviceIpv4Cidr,
          elasticLoadBalancing: computeConfig && { enabled: computeConfig.enabled ?? false },
        },
    ...autoMode(props, on.nodeRole),
    encryptionConfig: on.keyArn
      ? { provider: { keyArn: on.keyArn }, resources: props.encryptionConfig?.resources ?? ["secrets"] }
      : undefined,
    outpostConfig,
    remoteNetworkConfig: props.remoteNetworkConfig,
    controlPlaneScalingConfig: props.controlPlaneScalingConfig,
    upgradePolicy: props.upgradePolicy,
    zonalShiftConfig: props.zonalShiftConfig,
    timeouts: props.timeouts,
    tags: site.tagsOver(MODULE_TAG, props.clusterTags),
    dependsOn: [...on.role.grants, ...(on.nodeRole?.grants ?? []), ...on.others],
    checks,
    lifecycle: {
      // Both count at creation only, and a change would replace the cluster.
      ignoreChanges: [
        "access_config[0].bootstrap_cluster_creator_admin_permissions",
        "bootstrap_self_managed_addons",
      ],
    },
  });
  site.guard(cluster);
  if (props.createPrimarySecurityGroupTags ?? true)
    tagPrimaryGroup(site, props, cluster.vpcConfig.clusterSecurityGroupId);
  return cluster;
}

function autoMode(
  { computeConfig }: EksClusterProps,
  nodeRole?: Role,
): Partial<PartConfig<EksClusterConfig>> {
  if (!computeConfig) return {};
  const { enabled = false, nodePools } = computeConfig;
  return {
    computeConfig: { enabled, nodePools, nodeRoleArn: nodePools?.length ? nodeRole?.arn : undefined },
    storageConfig: { blockStorage: { enabled } },
  };
}

/** EKS owns that group's `Name`. */
function tagPrimaryGroup(site: AwsSite, props: EksClusterProps, resourceId: string): void {
  for (const [key, value] of Object.entries(site.tags(props.clusterTags, { Name: null }) ?? {})) {
    site.resource(Ec2Tag, ["primary", key], { resourceId, key, value });
  }
}
