import { Construct } from "constructs";
import { AwsSite } from "../aws/site.js";
import { readProps } from "../terraform/props/props.js";
import { inherit } from "./install-options.js";
import type { Stem } from "./names.js";
import { nodeUserData } from "./node-files.js";
import { createNodeGroup, DEFAULT_TAGS, namesOf, type Rke2NodeResources } from "./node-group.js";
import { agentPolicies } from "./node-policies.js";
import { createNodeRole, type NodeRole } from "./node-role.js";
import { checkPool, poolSize } from "./pool-checks.js";
import type { Rke2AgentPoolProps } from "./props.js";
import { claimName, linkOf, type ClusterLink } from "./registry.js";
import { SHAPES } from "./shapes.generated.js";

/** An Auto Scaling group of RKE2 agents, in the cluster's stack or in another. */
export class Rke2AgentPool extends Construct {
  /** The id of the Auto Scaling group. */
  readonly nodepoolId: string;
  /** The name of the Auto Scaling group. */
  readonly nodepoolName: string;
  /** The ARN of the Auto Scaling group. */
  readonly nodepoolArn: string;
  /** The id of the pool's own security group. */
  readonly securityGroup: string;
  /** The name of the agents' role. */
  readonly iamRole: string;
  /** The ARN of the agents' role. */
  readonly iamRoleArn: string;
  /** The name of the agents' instance profile. */
  readonly iamInstanceProfile: string;
  /** The underlying resources, for `addOverride` and `dependsOn`. */
  readonly resources: Rke2NodeResources;

  constructor(scope: Construct, id: string, input: Rke2AgentPoolProps) {
    super(scope, id);
    const own = readProps(this, SHAPES, "Rke2AgentPoolProps", input);
    const link = linkOf(input?.clusterData);
    const site = new AwsSite(this, { ...own, tags: { ...DEFAULT_TAGS, ...own.tags } }, link?.cluster);
    const props = inherit(own.clusterData.install, own);
    site.check(
      checkPool(own, props, site.knownRegion),
      link ? claimName(link.cluster, this, "name", own.name) : [],
    );

    const stem = { cluster: props.clusterData.baseName, suffix: props.clusterData.suffix, pool: props.name };
    const role = createAgentRole(site, props, stem);
    this.resources = createAgents(site, props, stem, role, link);

    this.nodepoolId = this.resources.autoscalingGroup.id;
    this.nodepoolName = this.resources.autoscalingGroup.name;
    this.nodepoolArn = this.resources.autoscalingGroup.arn;
    this.securityGroup = this.resources.securityGroup.id;
    this.iamRole = role.name;
    this.iamRoleArn = role.arn;
    this.iamInstanceProfile = role.profileName;
  }
}

function createAgentRole(site: AwsSite, props: Rke2AgentPoolProps, stem: Stem): NodeRole {
  const cluster = props.clusterData;
  const policies = agentPolicies({
    clusterName: cluster.name,
    partition: site.partition,
    stateBucket: cluster.bucket,
    agentTokenKey: cluster.tokenKey,
    enableCcm: props.enableCcm ?? cluster.enableCcm,
    enableAutoscaler: props.enableAutoscaler,
  });
  const origin = { prop: "name", input: props.name };
  return createNodeRole(site, props, { names: namesOf(stem, props), origin, policies });
}

function createAgents(
  site: AwsSite,
  props: Rke2AgentPoolProps,
  stem: Stem,
  role: NodeRole,
  link: ClusterLink | undefined,
): Rke2NodeResources {
  const cluster = props.clusterData;
  const size = poolSize(props);
  // Cluster Autoscaler looks at the keys only, so a value of "false" would not hide a pool.
  const discovery = {
    "k8s.io/cluster-autoscaler/enabled": "true",
    [`k8s.io/cluster-autoscaler/${cluster.name}`]: "true",
  };
  return createNodeGroup(site, props, {
    stem,
    names: namesOf(stem, props),
    role,
    defaultInstanceType: "t3.medium",
    securityGroupIds: [cluster.clusterSg],
    userData: nodeUserData(props, cluster, { role: "agent", settings: {}, config: {}, files: [] }),
    groupTags: props.enableAutoscaler ? discovery : undefined,
    ignoresSize: props.enableAutoscaler,
    group: {
      minSize: size.min,
      maxSize: size.max,
      desiredCapacity: size.desired,
      suspendedProcesses: props.asg?.suspendedProcesses,
      terminationPolicies: props.asg?.terminationPolicies ?? ["Default"],
      dependsOn: link?.paths,
    },
  });
}
