// What the add-ons of the catalog ask of AWS. The comments name the source that the calls are from.
import { arn, calls, ec2, type Software, tagged, tagging } from "./calls.js";
import { ACCOUNT } from "./simulator.js";

const serviceRole = (service: string, name: string) =>
  calls(
    "iam",
    "CreateServiceLinkedRole",
    `arn:aws:iam::${ACCOUNT}:role/aws-service-role/${service}/${name}`,
    { "iam:AWSServiceName": service },
  );

const writingLogs = (group: string) =>
  calls("logs", "CreateLogStream PutLogEvents", arn("logs", `log-group:${group}:log-stream:pod`));

export const groupArn = (cluster: string): string =>
  arn("autoscaling", `autoScalingGroup:0:autoScalingGroupName/${cluster}`);

/** Fluent Bit's output cloudwatch_logs, as AWS's guide to Fargate logging lists its permissions. */
export const fluentBit: Software = { open: [], own: ({ cluster }) => writingLogs(`/${cluster}/pods`) };

/** The agent writes its metrics as log events, and reads the tags and volumes of its instance. */
export const cloudwatchAgent: Software = {
  open: [
    ...calls("ec2", "DescribeTags DescribeVolumes"),
    ...writingLogs("/aws/containerinsights/a/performance"),
  ],
};

/** kubernetes-sigs/aws-fsx-csi-driver: pkg/cloud/cloud.go. */
export const fsxDriver: Software = {
  open: [
    ...calls("fsx", "DescribeFileSystems"),
    ...serviceRole("fsx.amazonaws.com", "AWSServiceRoleForAmazonFSx"),
    ...calls(
      "fsx",
      "TagResource CreateFileSystem DeleteFileSystem UpdateFileSystem",
      arn("fsx", "file-system/fs-1"),
    ),
  ],
};

/** aws/aws-application-networking-k8s: pkg/aws. */
export const gatewayController: Software = {
  open: [
    ...calls("vpc-lattice", "CreateService DeleteService UpdateService", arn("vpc-lattice", "service/svc-1")),
    ...calls("vpc-lattice", "CreateTargetGroup RegisterTargets", arn("vpc-lattice", "targetgroup/tg-1")),
    ...calls("vpc-lattice", "ListServiceNetworks ListServices ListTargetGroups"),
    ...calls("tag", "GetResources TagResources UntagResources"),
    ...serviceRole("vpc-lattice.amazonaws.com", "AWSServiceRoleForVpcLattice"),
    ...calls("ec2", "DescribeTags"),
    ...calls("acm", "ListCertificates"),
  ],
};

/** aws/aws-node-termination-handler: pkg/monitor/sqsevent. */
export const terminationHandler: Software = {
  open: [...calls("ec2", "DescribeInstances"), ...calls("autoscaling", "DescribeLifecycleHooks")],
  own: ({ cluster }) => [
    ...calls("sqs", "DeleteMessage ReceiveMessage", arn("sqs", `aws-nth-${cluster}`)),
    ...calls("autoscaling", "CompleteLifecycleAction RecordLifecycleActionHeartbeat", groupArn(cluster)),
  ],
};

/** cert-manager/aws-privateca-issuer: pkg/aws/pca.go. */
export const privateCaIssuer: Software = {
  open: calls(
    "acm-pca",
    "DescribeCertificateAuthority GetCertificate IssueCertificate",
    arn("acm-pca", "certificate-authority/1"),
  ),
};

/** vmware-tanzu/velero-plugin-for-aws: object_store.go and volume_snapshotter.go. */
export const velero: Software = {
  open: [
    ...calls("ec2", "DescribeSnapshots DescribeVolumes"),
    ...calls("ec2", "CreateSnapshot CreateVolume CreateTags", ["snapshot", "volume"].map(ec2)),
    ...calls("ec2", "DeleteSnapshot", ec2("snapshot")),
    ...calls("s3", "ListBucket", "arn:aws:s3:::backups"),
  ],
  own: ({ cluster }) =>
    calls(
      "s3",
      "AbortMultipartUpload DeleteObject GetObject PutObject",
      `arn:aws:s3:::backups/${cluster}/backups/a.tar.gz`,
    ),
};

const ACCELERATOR = `arn:aws:globalaccelerator::${ACCOUNT}:accelerator/1`;
const OWNED = { "elbv2.k8s.aws/cluster": "a", "aga.k8s.aws/resource": "GlobalAccelerator" };

/** The load balancer controller's guide to Global Accelerator. */
export const globalAccelerators: Software = {
  open: [
    ...calls("globalaccelerator", "CreateAccelerator", "*", tagging(OWNED)),
    ...calls(
      "globalaccelerator",
      "CreateEndpointGroup DeleteListener",
      `${ACCELERATOR}/listener/2`,
      tagged(OWNED),
    ),
    ...calls(
      "globalaccelerator",
      "CreateListener DeleteAccelerator DescribeAccelerator",
      ACCELERATOR,
      tagged(OWNED),
    ),
  ],
  foreign: calls("globalaccelerator", "DeleteAccelerator UpdateAccelerator", ACCELERATOR),
};
