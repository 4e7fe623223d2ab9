import { S3BucketAcl } from "@cdktf/provider-aws/lib/s3-bucket-acl/index.js";
import { S3BucketOwnershipControls } from "@cdktf/provider-aws/lib/s3-bucket-ownership-controls/index.js";
import { S3BucketPolicy } from "@cdktf/provider-aws/lib/s3-bucket-policy/index.js";
import { S3BucketPublicAccessBlock } from "@cdktf/provider-aws/lib/s3-bucket-public-access-block/index.js";
import { S3BucketServerSideEncryptionConfigurationA } from "@cdktf/provider-aws/lib/s3-bucket-server-side-encryption-configuration/index.js";
import { S3Bucket } from "@cdktf/provider-aws/lib/s3-bucket/index.js";
import { S3Object } from "@cdktf/provider-aws/lib/s3-object/index.js";
import type { TerraformResource } from "cdktf";
import { policyJson } from "../aws/policy.js";
import type { AwsSite } from "../aws/site.js";
import type { IamStatement } from "../aws/statements.js";
import { base64, tf } from "../terraform/expressions/expression.js";
import type { Problems } from "../terraform/problem.js";
import { yamlText } from "./documents.js";
import { KEYS } from "./node-policies.js";
import type { Rke2ClusterProps } from "./props.js";
import { createToken } from "./random.js";
import { script } from "./user-data.js";

/** The keys are the objects' attributes, so that whatever names one waits for it. */
export interface StateStore {
  readonly bucket: S3Bucket;
  readonly serverTokenKey: string;
  readonly agentTokenKey: string;
  readonly registriesKey?: string;
  readonly serverToken: string;
  /** The scripts that servers load from the bucket. */
  readonly scripts: readonly S3Object[];
}

const BUCKET_SCRIPTS = ["lifecycle", "recovery"];

export function createStateStore(site: AwsSite, props: Rke2ClusterProps, name: string): StateStore {
  // The servers write objects that Terraform does not know, and the bucket goes with the cluster.
  const bucket = site.resource(S3Bucket, "state", { bucket: name, forceDestroy: true, tags: site.tags() });
  const dependsOn = protect(site, props, bucket);
  const store = (id: string, key: string, body: Body): string =>
    createObject(site, bucket, id, key, body, dependsOn).key;
  const secret = (text: string): string => tf`sensitive(${text})`.asString;

  const serverToken =
    props.serverToken === undefined ? createToken(site, "token") : secret(props.serverToken);
  const serverTokenKey = store("token", KEYS.serverToken, { content: serverToken });
  const agentTokenKey =
    props.separateAgentToken === false
      ? serverTokenKey
      : store("agent-token", KEYS.agentToken, { content: createToken(site, "agent-token") });
  const registries = yamlText(props.registries ?? "");
  const registriesKey =
    registries === ""
      ? undefined
      : store("registries", KEYS.registries, { contentBase64: secret(base64(registries)) });
  const scripts = BUCKET_SCRIPTS.map((id) =>
    createObject(site, bucket, id, `${KEYS.scripts}/${id}.sh`, { content: script(`${id}.sh`) }, dependsOn),
  );
  return { bucket, serverTokenKey, agentTokenKey, registriesKey, serverToken, scripts };
}

/** Until this object exists, the servers of a new group may found the cluster again. See recovery.sh. */
export function markApplied(
  site: AwsSite,
  { bucket }: StateStore,
  servers: TerraformResource,
  checks: Problems,
): S3Object {
  const content = "Terraform has created the servers' group.\n";
  return createObject(site, bucket, "applied", KEYS.applied, { content }, [servers], checks);
}

type Body = { readonly content: string } | { readonly contentBase64: string };

function createObject(
  site: AwsSite,
  bucket: S3Bucket,
  id: string,
  key: string,
  body: Body,
  dependsOn: readonly TerraformResource[],
  checks?: Problems,
): S3Object {
  return site.resource(S3Object, id, {
    bucket: bucket.id,
    key,
    ...body,
    contentType: "text/plain",
    serverSideEncryption: "aws:kms",
    dependsOn,
    checks,
  });
}

export function denyInsecureTransport(bucketArn: string): IamStatement {
  return {
    Sid: "denyInsecureTransport",
    Effect: "Deny",
    Principal: "*",
    Action: "s3:*",
    Resource: [`${bucketArn}/*`, bucketArn],
    Condition: { Bool: { "aws:SecureTransport": "false" } },
  };
}

/** Gives what has to be in place before a secret is written. */
function protect(site: AwsSite, props: Rke2ClusterProps, { id: bucket, arn }: S3Bucket): TerraformResource[] {
  const ownership = site.resource(S3BucketOwnershipControls, "state", {
    bucket,
    rule: { objectOwnership: props.createAcl ? "BucketOwnerPreferred" : "BucketOwnerEnforced" },
  });
  if (props.createAcl)
    site.resource(S3BucketAcl, "state", { bucket, acl: "private", dependsOn: [ownership] });
  const encryption = site.resource(S3BucketServerSideEncryptionConfigurationA, "state", {
    bucket,
    rule: [{ applyServerSideEncryptionByDefault: { sseAlgorithm: "aws:kms" } }],
  });
  const block = site.resource(S3BucketPublicAccessBlock, "state", {
    bucket,
    blockPublicAcls: true,
    blockPublicPolicy: true,
    ignorePublicAcls: true,
    restrictPublicBuckets: true,
  });
  if (props.statestoreAttachDenyInsecureTransportPolicy ?? true) {
    const policy = policyJson(site, ["state"], [denyInsecureTransport(arn)]);
    // S3 refuses to change both at once.
    site.resource(S3BucketPolicy, "state", { bucket, policy, dependsOn: [block] });
  }
  return [encryption, block];
}
