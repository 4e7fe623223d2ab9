import type { CloudwatchEventRule } from "@cdktf/provider-aws/lib/cloudwatch-event-rule/index.js";
import type { CloudwatchEventTarget } from "@cdktf/provider-aws/lib/cloudwatch-event-target/index.js";
import type { EksAccessEntry } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import type { EksPodIdentityAssociation } from "@cdktf/provider-aws/lib/eks-pod-identity-association/index.js";
import type { IamInstanceProfile } from "@cdktf/provider-aws/lib/iam-instance-profile/index.js";
import type { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import type { IamServiceLinkedRole } from "@cdktf/provider-aws/lib/iam-service-linked-role/index.js";
import type { SecurityGroupRule } from "@cdktf/provider-aws/lib/security-group-rule/index.js";
import type { SqsQueuePolicy } from "@cdktf/provider-aws/lib/sqs-queue-policy/index.js";
import type { SqsQueue } from "@cdktf/provider-aws/lib/sqs-queue/index.js";
import type { SsmParameter } from "@cdktf/provider-aws/lib/ssm-parameter/index.js";
import type { Release } from "@cdktf/provider-helm/lib/release/index.js";
import type { AwsSide } from "./aws-side.js";
import type { Releases } from "./charts.js";

/** The resources of a `Karpenter`, for `addOverride` and `dependsOn`. */
export interface KarpenterResources {
  readonly iamRole?: IamRole;
  /** By key: "nodes", "instance-profiles", "discovery" and "statements". */
  readonly iamPolicies: Readonly<Record<string, IamPolicy>>;
  readonly podIdentityAssociation?: EksPodIdentityAssociation;
  readonly queue?: SqsQueue;
  readonly queuePolicy?: SqsQueuePolicy;
  readonly eventRules: Readonly<Record<string, CloudwatchEventRule>>;
  readonly eventTargets: Readonly<Record<string, CloudwatchEventTarget>>;
  readonly nodeIamRole?: IamRole;
  readonly accessEntry?: EksAccessEntry;
  readonly instanceProfile?: IamInstanceProfile;
  readonly spotServiceLinkedRole?: IamServiceLinkedRole;
  readonly securityGroupRules: readonly SecurityGroupRule[];
  readonly crdRelease?: Release;
  /** The controller's release. */
  readonly release?: Release;
  /** The deployed version, for the upgrade guard. */
  readonly versionRecord?: SsmParameter;
}

export function resourcesOf(aws?: AwsSide, releases?: Releases): KarpenterResources {
  const { role, identity, interruption, nodes } = aws ?? {};
  return {
    iamRole: role?.resource,
    iamPolicies: role?.policies ?? {},
    get podIdentityAssociation() {
      return identity?.associations[0];
    },
    queue: interruption?.queue,
    queuePolicy: interruption?.policy,
    eventRules: interruption?.rules ?? {},
    eventTargets: interruption?.targets ?? {},
    nodeIamRole: nodes?.role.resource,
    accessEntry: nodes?.accessEntry,
    instanceProfile: nodes?.instanceProfile?.resource,
    spotServiceLinkedRole: nodes?.spotServiceLinkedRole,
    securityGroupRules: nodes?.securityGroupRules ?? [],
    ...releases,
  };
}
