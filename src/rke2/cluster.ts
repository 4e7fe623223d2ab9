import type { CloudformationStack } from "@cdktf/provider-aws/lib/cloudformation-stack/index.js";
import type { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import type { S3Bucket } from "@cdktf/provider-aws/lib/s3-bucket/index.js";
import { Construct } from "constructs";
import { AwsSite } from "../aws/site.js";
import { joinLists, tf } from "../terraform/expressions/expression.js";
import { readProps } from "../terraform/props/props.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { checkCluster, checkLoadBalancerSubnets, checkSnapshotOwner } from "./cluster-checks.js";
import { createControlPlane, type ControlPlane, type Rke2NetworkResources } from "./control-plane.js";
import { installOptionsOf } from "./install-options.js";
import { pinJoinSettings } from "./join-settings.js";
import { checkScaleIn, LIFECYCLE_TAG } from "./lifecycle.js";
import { clusterNames, fullName, type Stem } from "./names.js";
import { nodeUserData } from "./node-files.js";
import { createNodeGroup, DEFAULT_TAGS, namesOf, type Rke2NodeResources } from "./node-group.js";
import { KEYS, serverPolicies } from "./node-policies.js";
import { createNodeRole, type NodeRole } from "./node-role.js";
import type { Rke2ClusterData, Rke2ClusterProps } from "./props.js";
import { createSuffix } from "./random.js";
import { claimClusterName, registerCluster } from "./registry.js";
import { generationText, serverBootstrap } from "./server-bootstrap.js";
import { SHAPES } from "./shapes.generated.js";
import { createSnapshotBucket, type SnapshotBucket } from "./snapshot-bucket.js";
import { createStateStore, markApplied, type StateStore } from "./state-store.js";

/** The resources of an `Rke2Cluster`. */
export interface Rke2ClusterResources extends Rke2NodeResources, Rke2NetworkResources {
  readonly stateBucket: S3Bucket;
  /** Holds the snapshot bucket, if the cluster creates one. */
  readonly snapshotBucketStack?: CloudformationStack;
}

interface Parts {
  readonly stem: Stem;
  readonly store: StateStore;
  readonly snapshots: SnapshotBucket;
  readonly controlPlane: ControlPlane;
}

/** The servers of an RKE2 cluster, with their load balancer and buckets. `Rke2AgentPool` adds workers. */
export class Rke2Cluster extends Construct {
  /** The name in lower case, with its suffix. */
  readonly clusterName: string;
  /** What an `Rke2AgentPool` joins with. It holds no secret. */
  readonly clusterData: Rke2ClusterData;
  /** The id of the security group of all nodes. */
  readonly clusterSg: string;
  /** The id of the servers' security group. */
  readonly serverSg: string;
  /** The load balancer's host name. */
  readonly serverUrl: string;
  /** The id of the servers' Auto Scaling group. */
  readonly serverNodepoolId: string;
  /** The name of the servers' Auto Scaling group. */
  readonly serverNodepoolName: string;
  /** The ARN of the servers' Auto Scaling group. */
  readonly serverNodepoolArn: string;
  /** The name of the servers' role. */
  readonly iamRole: string;
  /** The ARN of the servers' role. */
  readonly iamRoleArn: string;
  /** The name of the servers' instance profile. */
  readonly iamInstanceProfile: string;
  /** The "s3://" address to which the founding server uploads an administrator's kubeconfig. */
  readonly kubeconfigPath: string;
  /** The name of the bucket for etcd snapshots, if there is one. */
  readonly snapshotBucket?: string;
  /** The `provider` prop, which pools in this stack take over. */
  readonly provider?: AwsProvider;
  /** The `region` prop, which pools take over. */
  readonly region?: string;
  /** The underlying resources, for `addOverride` and `dependsOn`. */
  readonly resources: Rke2ClusterResources;

  constructor(scope: Construct, id: string, input: Rke2ClusterProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "Rke2ClusterProps", input);
    const site = new AwsSite(this, { ...props, tags: { ...DEFAULT_TAGS, ...props.tags } });
    site.check(checkCluster(props), checkLoadBalancerSubnets(this, props), claimClusterName(site, props));

    const parts = createParts(site, props);
    const clusterData = describeCluster(site, props, parts);
    const role = createServerRole(site, props, parts);
    const servers = createServers(site, props, parts, clusterData, role);
    const joinChecks = pinJoinSettings(site, props, {
      loadBalancerName: clusterNames(parts.stem, props.names).loadBalancer,
      serverToken: parts.store.serverToken,
      stateBucket: clusterData.bucket,
      servers: servers.autoscalingGroup,
    });
    // Agents wait for this, or they could join a cluster that a second attempt at the apply replaces.
    const applied = markApplied(site, parts.store, servers.autoscalingGroup, joinChecks);
    registerCluster(clusterData, this, [...parts.controlPlane.paths, applied]);

    this.clusterData = clusterData;
    this.clusterName = clusterData.name;
    this.clusterSg = clusterData.clusterSg;
    this.serverSg = parts.controlPlane.resources.serverSecurityGroup.id;
    this.serverUrl = clusterData.serverUrl;
    this.serverNodepoolId = servers.autoscalingGroup.id;
    this.serverNodepoolName = servers.autoscalingGroup.name;
    this.serverNodepoolArn = servers.autoscalingGroup.arn;
    this.iamRole = role.name;
    this.iamRoleArn = role.arn;
    this.iamInstanceProfile = role.profileName;
    this.kubeconfigPath = `s3://${clusterData.bucket}/${KEYS.kubeconfig}`;
    this.snapshotBucket = parts.snapshots.name;
    this.provider = site.provider;
    this.region = site.region;
    this.resources = {
      ...servers,
      ...parts.controlPlane.resources,
      stateBucket: parts.store.bucket,
      snapshotBucketStack: parts.snapshots.stack,
    };
  }
}

function createParts(site: AwsSite, props: Rke2ClusterProps): Parts {
  const { clusterName } = props;
  const stem = {
    cluster: isToken(clusterName) ? tf`lower(${clusterName})`.asString : clusterName.toLowerCase(),
    suffix: (props.uniqueSuffix ?? true) ? createSuffix(site) : undefined,
  };
  const names = clusterNames(stem, props.names);
  return {
    stem,
    store: createStateStore(site, props, names.stateBucket),
    snapshots: createSnapshotBucket(site, props, stem),
    controlPlane: createControlPlane(site, props, fullName(stem), names),
  };
}

function describeCluster(site: AwsSite, props: Rke2ClusterProps, parts: Parts): Rke2ClusterData {
  const { stem, store, controlPlane } = parts;
  return {
    name: fullName(stem),
    baseName: stem.cluster,
    suffix: stem.suffix,
    serverUrl: controlPlane.resources.loadBalancer.dnsName,
    clusterSg: controlPlane.resources.clusterSecurityGroup.id,
    bucket: store.bucket.bucket,
    region: site.regionName,
    tokenKey: store.agentTokenKey,
    registriesKey: store.registriesKey,
    enableCcm: props.enableCcm ?? false,
    ccmExternal: props.ccmExternal ?? false,
    install: installOptionsOf(props),
  };
}

function createServerRole(
  site: AwsSite,
  props: Rke2ClusterProps,
  { stem, store, snapshots }: Parts,
): NodeRole {
  const policies = serverPolicies({
    ...props,
    clusterName: fullName(stem),
    partition: site.partition,
    stateBucket: store.bucket.bucket,
    snapshotBucket: snapshots.name,
    agentTokenKey: store.agentTokenKey,
    cloudRoutes: props.ccmExternal || props.cloudController?.values?.args !== undefined,
  });
  const origin = { prop: "clusterName", input: stem.cluster };
  return createNodeRole(site, props, { names: namesOf(stem, props), origin, policies });
}

function createServers(
  site: AwsSite,
  props: Rke2ClusterProps,
  { stem, store, snapshots, controlPlane }: Parts,
  cluster: Rke2ClusterData,
  role: NodeRole,
): Rke2NodeResources {
  const names = namesOf(stem, props);
  const network = controlPlane.resources;
  const facts = {
    cluster,
    group: names.nodepool,
    tokenKey: store.serverTokenKey,
    snapshotBucket: snapshots.name,
  };
  const { servers = 3, rke2Start = true } = props;
  site.check(checkSnapshotOwner(props, cluster.name), [checkScaleIn(site, names.nodepool, servers)]);
  return createNodeGroup(site, props, {
    stem,
    names,
    role,
    defaultInstanceType: "t3a.medium",
    securityGroupIds: [network.clusterSecurityGroup.id, network.serverSecurityGroup.id],
    userData: nodeUserData(props, cluster, serverBootstrap(site, props, facts)),
    launchTags: { "rke2-generation": generationText(props), [LIFECYCLE_TAG]: "true" },
    group: {
      minSize: 1,
      maxSize: 7,
      desiredCapacity: servers,
      // A server that does not start never passes the load balancer's health check.
      minElbCapacity: rke2Start ? 1 : undefined,
      targetGroupArns: [network.apiTargetGroup.arn, network.supervisorTargetGroup.arn],
      // Rebalancing terminates healthy etcd members.
      suspendedProcesses: joinLists(["AZRebalance"], props.suspendedProcesses),
      terminationPolicies: props.terminationPolicies ?? ["Default"],
      dependsOn: [...controlPlane.paths, ...store.scripts, snapshots.stack],
    },
  });
}
