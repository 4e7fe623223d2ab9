import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { allow, type IamStatement } from "../../aws/statements.js";
import type { AddonProps } from "../addon-props.js";
import type { AddonContext, AddonDefinition } from "../definition.js";
import { Addon } from "../addon.js";
import { EBS_CSI_PODS } from "../../scheduling/known-pods.js";

export interface AwsEbsCsiDriverProps extends AddonProps {
  /**
   * The ARNs of your own keys that volumes may be encrypted with. The AWS managed key needs no permissions.
   * @default none
   */
  readonly kmsKeyArns?: readonly string[];
}

const DRIVER_TAG = "ebs.csi.aws.com/cluster";
/** Volumes from before the driver have only this tag. */
const CLAIM_TAG = "kubernetes.io/created-for/pvc/name";

const READ = `DescribeAvailabilityZones DescribeInstances DescribeInstanceTypes DescribeSnapshots DescribeVolumes
  DescribeVolumesModifications DescribeVolumeStatus`;

/** The permissions of the driver's own `AmazonEBSCSIDriverPolicyV2.json`, at 1.64. */
function statements({
  props: { kmsKeyArns = [] },
  partition,
}: AddonContext<AwsEbsCsiDriverProps>): IamStatement[] {
  const all = (kind: string): string => `arn:${partition}:ec2:*:*:${kind}`;
  const [volumes, sources, snapshots] = [all("volume/*"), all("volume/vol-*"), all("snapshot/*")];
  const taggedOnCreation = { StringEquals: { [`aws:RequestTag/${DRIVER_TAG}`]: "true" } };
  const owned = { StringEquals: { [`ec2:ResourceTag/${DRIVER_TAG}`]: "true" } };
  const claimed = { StringLike: { [`ec2:ResourceTag/${CLAIM_TAG}`]: "*" } };
  const changing = actions("ec2", "AttachVolume DeleteVolume DetachVolume ModifyVolume");
  const forKeys = [
    allow(
      "UseKeys",
      actions("kms", "Decrypt GenerateDataKeyWithoutPlaintext ReEncryptFrom ReEncryptTo"),
      kmsKeyArns,
    ),
    allow("GrantKeys", "kms:CreateGrant", kmsKeyArns, { Bool: { "kms:GrantIsForAWSResource": "true" } }),
  ];
  return [
    allow("Read", actions("ec2", READ), "*"),
    allow("CreateVolumes", actions("ec2", "CopyVolumes CreateVolume"), volumes, taggedOnCreation),
    allow("CreateSnapshots", "ec2:CreateSnapshot", snapshots, taggedOnCreation),
    allow("TagNew", "ec2:CreateTags", [volumes, snapshots], {
      StringEquals: { "ec2:CreateAction": ["CopyVolumes", "CreateSnapshot", "CreateVolume"] },
    }),
    allow("ChangeOwn", [...changing, "ec2:CreateSnapshot"], volumes, owned),
    allow("ChangeClaimed", changing, volumes, claimed),
    allow("CopyOwn", "ec2:CopyVolumes", sources, owned),
    allow("CopyClaimed", "ec2:CopyVolumes", sources, claimed),
    allow(
      "OwnSnapshots",
      actions("ec2", "CreateVolume DeleteSnapshot EnableFastSnapshotRestores LockSnapshot"),
      snapshots,
      owned,
    ),
    allow("Attach", actions("ec2", "AttachVolume DetachVolume"), all("instance/*")),
    allow("RetagOwn", actions("ec2", "CreateTags DeleteTags"), volumes, {
      ...owned,
      Null: { "aws:TagKeys": "false" },
      "ForAllValues:StringNotEquals": { "aws:TagKeys": [DRIVER_TAG, `${DRIVER_TAG}-name`, CLAIM_TAG] },
    }),
    ...(kmsKeyArns.length > 0 ? forKeys : []),
  ];
}

const DEFINITION: AddonDefinition<AwsEbsCsiDriverProps> = {
  chart: "aws-ebs-csi-driver",
  repository: "https://kubernetes-sigs.github.io/aws-ebs-csi-driver",
  version: "2.64.0",
  namespace: "kube-system",
  serviceAccounts: { "controller.serviceAccount": "ebs-csi-controller-sa" },
  roleDescription: "Role of the EBS CSI driver's controller",
  policyDescription: "Rights of the EBS CSI driver's controller",
  values: ({ region }) => ({ controller: { region } }),
  statements,
  pods: EBS_CSI_PODS,
  awsServices: ["ec2"],
  imageRegistry: "public.ecr.aws",
  apiGroups: [],
  props: { kmsKeyArns: { type: "resources" } },
};

/** Volumes on EBS. The chart brings no StorageClass: give one as its value `storageClasses`. */
export class AwsEbsCsiDriver extends Addon<AwsEbsCsiDriverProps> {
  constructor(scope: Construct, id: string, props: AwsEbsCsiDriverProps) {
    super(scope, id, props, DEFINITION);
  }
}
