import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { allow, type IamStatement } from "../../aws/statements.js";
import { joinLists } from "../../terraform/expressions/expression.js";
import type { AddonProps } from "../addon-props.js";
import type { AddonContext, AddonDefinition } from "../definition.js";
import { Addon } from "../addon.js";
import { EFS_CSI_PODS } from "../../scheduling/known-pods.js";

export interface AwsEfsCsiDriverProps extends AddonProps {
  /**
   * The ARNs of the file systems that it may use.
   * @default all of the account in the region
   */
  readonly efsArns?: readonly string[];
  /**
   * The ARNs of the access points that it may delete, if it made them.
   * @default all of the account in the region
   */
  readonly efsAccessPointArns?: readonly string[];
  /**
   * The ARNs of the S3 Files file systems that it may mount. With none it has no permissions for S3 Files.
   * @default all of the account in the region, or none if `efsArns` is given
   */
  readonly s3FilesArns?: readonly string[];
}

const EFS = "elasticfilesystem";

function statements({
  props,
  partition,
  region,
  accountId,
}: AddonContext<AwsEfsCsiDriverProps>): IamStatement[] {
  const all = (kind: string): string[] => [`arn:${partition}:${EFS}:${region}:${accountId}:${kind}/*`];
  const { efsArns = all("file-system"), efsAccessPointArns: accessPoints = all("access-point") } = props;
  const both = joinLists(efsArns, accessPoints);
  return [
    allow("Zones", "ec2:DescribeAvailabilityZones", "*"),
    allow("Read", actions(EFS, "DescribeAccessPoints DescribeFileSystems DescribeMountTargets"), both),
    allow("CreateAccessPoints", actions(EFS, "CreateAccessPoint TagResource"), both, {
      StringEquals: { "aws:RequestTag/efs.csi.aws.com/cluster": "true" },
    }),
    allow("DeleteOwnAccessPoints", `${EFS}:DeleteAccessPoint`, accessPoints, {
      StringEquals: { "aws:ResourceTag/efs.csi.aws.com/cluster": "true" },
    }),
    allow("Mount", actions(EFS, "ClientMount ClientRootAccess ClientWrite"), efsArns, {
      Bool: { [`${EFS}:AccessedViaMountTarget`]: "true" },
    }),
    ...s3FilesStatements(
      props.s3FilesArns ??
        (props.efsArns ? [] : [`arn:${partition}:s3files:${region}:${accountId}:file-system/*`]),
    ),
  ];
}

/** From the driver's example policy. */
function s3FilesStatements(fileSystems: readonly string[]): IamStatement[] {
  if (fileSystems.length === 0) return [];
  const tagged = (kind: string): IamStatement["Condition"] => ({
    StringEquals: { [`aws:${kind}/efs.csi.aws.com/cluster`]: "true" },
  });
  return [
    allow("ReadS3Files", actions("s3files", "ListAccessPoints ListFileSystems"), "*"),
    allow(
      "CreateS3AccessPoints",
      actions("s3files", "CreateAccessPoint TagResource"),
      "*",
      tagged("RequestTag"),
    ),
    allow("DeleteOwnS3AccessPoints", "s3files:DeleteAccessPoint", "*", tagged("ResourceTag")),
    allow("MountS3Files", actions("s3files", "ClientMount ClientRootAccess ClientWrite"), fileSystems),
  ];
}

const DEFINITION: AddonDefinition<AwsEfsCsiDriverProps> = {
  chart: "aws-efs-csi-driver",
  repository: "https://kubernetes-sigs.github.io/aws-efs-csi-driver/",
  version: "4.4.1",
  namespace: "kube-system",
  description: "A Helm chart to deploy aws-efs-csi-driver",
  serviceAccounts: {
    "controller.serviceAccount": "efs-csi-controller-sa",
    "node.serviceAccount": "efs-csi-node-sa",
  },
  roleDescription: "IRSA for aws-efs-csi-driver project",
  policyDescription: "IAM Policy for AWS EFS CSI Driver",
  statements,
  pods: EFS_CSI_PODS,
  awsServices: [EFS],
  imageRegistry: "public.ecr.aws",
  apiGroups: [],
  props: {
    efsArns: { type: "resources", minItems: 1 },
    efsAccessPointArns: { type: "resources", minItems: 1 },
    s3FilesArns: { type: "resources" },
  },
};

/** Volumes on EFS file systems. */
export class AwsEfsCsiDriver extends Addon<AwsEfsCsiDriverProps> {
  constructor(scope: Construct, id: string, props: AwsEfsCsiDriverProps) {
    super(scope, id, props, DEFINITION);
  }
}
