import { CloudformationStack } from "@cdktf/provider-aws/lib/cloudformation-stack/index.js";
import { isExisting } from "../aws/options.js";
import type { AwsSite } from "../aws/site.js";
import { policyDocument } from "../aws/statements.js";
import { fullName, snapshotBucketName, type Stem } from "./names.js";
import type { Rke2ClusterProps } from "./props.js";
import { denyInsecureTransport } from "./state-store.js";

export interface SnapshotBucket {
  readonly name?: string;
  readonly stack?: CloudformationStack;
}

const RETAINED = { DeletionPolicy: "Retain", UpdateReplacePolicy: "Retain" };

/**
 * Terraform can only delete a bucket, or fail the destroy. CloudFormation can let go of one, so a
 * CloudFormation stack holds it.
 */
export function createSnapshotBucket(site: AwsSite, props: Rke2ClusterProps, stem: Stem): SnapshotBucket {
  const { snapshotBucket = {} } = props;
  if (snapshotBucket === false) return {};
  if (isExisting(snapshotBucket)) return { name: snapshotBucket.existing };
  const name = snapshotBucket.name ?? snapshotBucketName(stem);
  const policy = policyDocument([denyInsecureTransport(`arn:${site.partition}:s3:::${name}`)]);
  const Resources = {
    Bucket: { Type: "AWS::S3::Bucket", ...RETAINED, Properties: bucketProperties(name) },
    Policy: {
      Type: "AWS::S3::BucketPolicy",
      ...RETAINED,
      Properties: { Bucket: { Ref: "Bucket" }, PolicyDocument: policy },
    },
  };
  const stack = site.resource(CloudformationStack, "snapshots", {
    name: `rke2-snapshots-${fullName(stem)}`,
    templateBody: site.json(["snapshots", "template"], { Resources }),
    tags: site.tags(),
  });
  return { name, stack };
}

function bucketProperties(name: string): object {
  const expiry = {
    Status: "Enabled",
    NoncurrentVersionExpiration: { NoncurrentDays: 14 },
    ExpiredObjectDeleteMarker: true,
    AbortIncompleteMultipartUpload: { DaysAfterInitiation: 1 },
  };
  return {
    BucketName: name,
    BucketEncryption: {
      ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: { SSEAlgorithm: "aws:kms" } }],
    },
    PublicAccessBlockConfiguration: {
      BlockPublicAcls: true,
      BlockPublicPolicy: true,
      IgnorePublicAcls: true,
      RestrictPublicBuckets: true,
    },
    // Servers prune snapshots, so a broken one could delete them all. Old versions give two weeks to notice.
    VersioningConfiguration: { Status: "Enabled" },
    LifecycleConfiguration: { Rules: [expiry] },
  };
}
