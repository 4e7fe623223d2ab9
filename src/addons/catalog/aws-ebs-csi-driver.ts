import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { allow, type IamStatement } from "../../aws/statements.js";
import type { AddonProps } from "../addon-props.js";
import type { AddonContext, AddonDefinition } from "../definition.js";
import { Addon } from "../addon.js";
import { EBS_CSI_PODS } from "../../scheduling/known-pods.js";
import type { Values } from "../../kubernetes/chart-options.js";
import { joinLists } from "../../terraform/expressions/expression.js";

export interface AwsEbsCsiDriverProps extends AddonProps {
  /**
   * The ARNs of your own keys that volumes may be encrypted with. The AWS managed key needs no permissions.
   * @default none
   */
  readonly kmsKeyArns?: readonly string[];
  /**
   * An encrypted gp3 StorageClass. `{}` makes one named gp3, which is the cluster's default.
   * @default none
   */
  readonly storageClass?: EbsStorageClass;
}

/** Kubernetes lets none of a class's settings change, but for `isDefault`. Give new ones a new name. */
export interface EbsStorageClass {
  /** The class's name. @default "gp3" */
  readonly name?: string;
  /** Whether claims that name no class get this one. @default true */
  readonly isDefault?: boolean;
  /** What becomes of a volume when its claim is deleted. @default "Delete" */
  readonly reclaimPolicy?: "Delete" | "Retain";
  /** The ARN of the volumes' key, which the driver may then use. @default the account's default key for EBS */
  readonly kmsKeyArn?: string;
}

const DRIVER_TAG = "ebs.csi.aws.com/cluster";
/** Volumes from before the driver have only this tag. */
const CLAIM_TAG = "kubernetes.io/created-for/pvc/name";

const READ = `DescribeAvailabilityZones DescribeInstances DescribeInstanceTypes DescribeSnapshots DescribeVolumes
  DescribeVolumesModifications DescribeVolumeStatus`;

/** The permissions of the driver's own `AmazonEBSCSIDriverPolicyV2.json`, at 1.64. */
function statements({ props, partition }: AddonContext<AwsEbsCsiDriverProps>): IamStatement[] {
  const classKey = props.storageClass?.kmsKeyArn;
  const kmsKeyArns =
    classKey === undefined ? (props.kmsKeyArns ?? []) : joinLists(props.kmsKeyArns, [classKey]);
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

function storageClassOf({
  name = "gp3",
  isDefault = true,
  reclaimPolicy = "Delete",
  kmsKeyArn,
}: EbsStorageClass): Values {
  return {
    apiVersion: "storage.k8s.io/v1",
    kind: "StorageClass",
    metadata: { name, annotations: { "storageclass.kubernetes.io/is-default-class": String(isDefault) } },
    provisioner: "ebs.csi.aws.com",
    parameters: { type: "gp3", encrypted: "true", ...(kmsKeyArn !== undefined && { kmsKeyId: kmsKeyArn }) },
    reclaimPolicy,
    allowVolumeExpansion: true,
    // The volume is then created in the zone of its pod.
    volumeBindingMode: "WaitForFirstConsumer",
  };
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
  manifests: ({ props: { storageClass } }): Record<string, Values> =>
    storageClass ? { "storage-class": storageClassOf(storageClass) } : {},
  props: {
    kmsKeyArns: { type: "resources" },
    storageClass: {
      type: {
        name: { type: "string" },
        isDefault: { type: "boolean" },
        reclaimPolicy: { type: "string", choices: ["Delete", "Retain"] },
        kmsKeyArn: { type: "string" },
      },
    },
  },
};

/** Volumes on EBS. Set `storageClass`, since a new cluster has no default class. */
export class AwsEbsCsiDriver extends Addon<AwsEbsCsiDriverProps> {
  constructor(scope: Construct, id: string, props: AwsEbsCsiDriverProps) {
    super(scope, id, props, DEFINITION);
  }
}
