import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { allow, type IamStatement } from "../../aws/statements.js";
import type { Values } from "../../kubernetes/chart-options.js";
import { namedPods } from "../../scheduling/known-pods.js";
import { tf } from "../../terraform/expressions/expression.js";
import { known } from "../../terraform/expressions/tokens.js";
import { error } from "../../terraform/problem.js";
import { parseVersion } from "../../versions/version.js";
import type { AddonProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition, AddonContext } from "../definition.js";

export interface VeleroProps extends AddonProps {
  /** The ARN of the bucket for backups, with or without a prefix: "arn:aws:s3:::backups/prod". */
  readonly s3BackupLocation: string;
}

/** The plugin for the Velero of each major version of the chart, from 3 on. */
const PLUGINS = "1.7.1 1.7.1 1.8.2 1.9.2 1.10.1 1.11.1 1.12.2 1.12.2 1.13.2 1.14.0".split(" ");

const bucketArn = (location: string): string => tf`split("/", ${location})[0]`.asString;

function values({ props: { s3BackupLocation }, region, version }: AddonContext<VeleroProps>): Values {
  const major = parseVersion(version)?.major ?? Infinity;
  const image = `velero/velero-plugin-for-aws:v${PLUGINS[Math.max(major - 3, 0)] ?? PLUGINS.at(-1)}`;
  const part = (index: number): string =>
    tf`regex(":::([^/]*)/?(.*)", ${s3BackupLocation})[${index}]`.asString;
  const snapshots = { name: "default", provider: "aws", config: { region } };
  const backups = { ...snapshots, bucket: part(0), prefix: part(1) };
  return {
    initContainers: [
      { name: "velero-plugin-for-aws", image, volumeMounts: [{ name: "plugins", mountPath: "/target" }] },
    ],
    credentials: { useSecret: false },
    configuration:
      major < 4
        ? { provider: "aws", backupStorageLocation: backups, volumeSnapshotLocation: snapshots }
        : { backupStorageLocation: [backups], volumeSnapshotLocation: [snapshots] },
  };
}

const VOLUMES = "CreateSnapshot CreateSnapshots CreateTags CreateVolume DeleteSnapshot";
const OBJECTS =
  "AbortMultipartUpload DeleteObject GetObject ListMultipartUploadParts PutObject PutObjectTagging";

/** The permissions of the plugin's own README, for this region and location. */
function statements({ props, partition, region, accountId }: AddonContext<VeleroProps>): IamStatement[] {
  const volumes = ["instance", "snapshot", "volume"].map(
    (kind) => `arn:${partition}:ec2:${region}:${kind === "snapshot" ? "" : accountId}:${kind}/*`,
  );
  return [
    allow("Read", actions("ec2", "DescribeSnapshots DescribeVolumes"), "*"),
    allow("Snapshots", actions("ec2", VOLUMES), volumes),
    allow("Backups", actions("s3", OBJECTS), `${props.s3BackupLocation}/*`),
    allow("ListBackups", "s3:ListBucket", bucketArn(props.s3BackupLocation)),
  ];
}

const DEFINITION: AddonDefinition<VeleroProps> = {
  chart: "velero",
  repository: "https://vmware-tanzu.github.io/helm-charts/",
  version: "12.1.0",
  namespace: "velero",
  description: "A Helm chart to install the Velero",
  serviceAccounts: { "serviceAccount.server": "velero-server" },
  roleDescription: "IRSA for Velero",
  policyDescription: "IAM Policy for Velero",
  values,
  statements,
  pods: [namedPods("velero")],
  awsServices: ["ec2", "s3"],
  imageRegistry: "docker.io",
  apiGroups: ["velero.io"],
  props: { s3BackupLocation: { type: "string", required: true } },
  *check({ props }) {
    if (/^arn:[^:]+:s3:::[^/:*]+(\/[^*]*[^/*])?$/.test(known(props.s3BackupLocation) ?? "arn:aws:s3:::a"))
      return;
    yield error(
      "s3BackupLocation",
      "is not a bucket's ARN.",
      'Give one such as "arn:aws:s3:::backups/prod".',
    );
  },
};

/** Backups of the cluster's objects to S3, with snapshots of its EBS volumes. */
export class Velero extends Addon<VeleroProps> {
  constructor(scope: Construct, id: string, props: VeleroProps) {
    super(scope, id, props, DEFINITION);
  }
}
