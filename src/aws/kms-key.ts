import { KmsAlias } from "@cdktf/provider-aws/lib/kms-alias/index.js";
import { KmsKey } from "@cdktf/provider-aws/lib/kms-key/index.js";
import { joinLists } from "../terraform/expressions/expression.js";
import { checkPattern } from "../terraform/props/limits.js";
import { DECIDES_RESOURCES, error, propPath, within, type Problems } from "../terraform/problem.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { actions } from "./actions.js";
import { checkPolicyTexts, policyJson } from "./policy.js";
import type { AwsSite } from "./site.js";
import { allow, type IamStatement } from "./statements.js";
import type { Tags } from "./tags.js";
import { existingState, stateOf } from "../terraform/synth/app-state.js";
import type { IConstruct } from "constructs";

/** A KMS key that a construct creates. Principals are given by ARN. */
export interface KmsKeyOptions {
  /**
   * Its description.
   * @default "<name> cluster encryption key"
   * @maxLength 8192
   */
  readonly description?: string;
  /**
   * How long a deleted key can still be restored.
   * @default 30
   * @minimum 7
   * @maximum 30
   */
  readonly deletionWindowInDays?: number;
  /**
   * How often it is rotated.
   * @default 365
   * @minimum 90
   * @maximum 2560
   */
  readonly rotationPeriodInDays?: number;
  /** Whether the account's IAM policies can grant access to it. @default true */
  readonly enableDefaultPolicy?: boolean;
  /** Who may do anything with it. @default nobody */
  readonly owners?: readonly string[];
  /** Who may manage it. Name them when more than one role runs Terraform. @default whoever runs Terraform */
  readonly administrators?: readonly string[];
  /** Who may use it, beside the cluster's role. @default nobody */
  readonly users?: readonly string[];
  /** Who may grant it to AWS services. @default nobody */
  readonly serviceUsers?: readonly string[];
  /** JSON documents to merge into its policy. Our statements win over theirs, by id. @default none */
  readonly sourcePolicyDocuments?: readonly string[];
  /** JSON documents to merge into its policy. Their statements win over ours, by id. @default none */
  readonly overridePolicyDocuments?: readonly string[];
  /**
   * More aliases, without "alias/".
   * @default only "eks/<name>"
   * @literal
   */
  readonly aliases?: readonly string[];
}

interface KmsKeyRequest {
  readonly prop: string;
  readonly options: KmsKeyOptions;
  readonly alias: string;
  readonly rotate: boolean;
  /** The role that the key is for. */
  readonly userArn: string;
  readonly defaultTags: Tags;
}

const ADMINISTER = actions(
  "kms",
  "Create* Describe* Enable* List* Put* Update* Revoke* Disable* Get* Delete* TagResource UntagResource ScheduleKeyDeletion CancelKeyDeletion ReplicateKey ImportKeyMaterial",
);
const USE = actions("kms", "Encrypt Decrypt ReEncrypt* GenerateDataKey* DescribeKey");
const GRANT = actions("kms", "CreateGrant ListGrants RevokeGrant");

export function createKmsKey(site: AwsSite, request: KmsKeyRequest): KmsKey {
  const { options } = request;
  site.check(within(request.prop, checkKey(options, request.alias)));
  const layers = { source: options.sourcePolicyDocuments, override: options.overridePolicyDocuments };
  const key = site.resource(KmsKey, [], {
    description: options.description,
    keyUsage: "ENCRYPT_DECRYPT",
    deletionWindowInDays: options.deletionWindowInDays,
    enableKeyRotation: request.rotate,
    rotationPeriodInDays: options.rotationPeriodInDays,
    policy: policyJson(site, ["key"], keyStatements(site, request), layers),
    tags: site.tagsOver(request.defaultTags),
  });
  stateOf(key, "key options", () => options);
  site.resource(KmsAlias, [], { name: `alias/${request.alias}`, targetKeyId: key.keyId });
  for (const alias of new Set(options.aliases)) {
    site.resource(KmsAlias, alias, { name: `alias/${alias}`, targetKeyId: key.keyId });
  }
  return key;
}

/** Undefined for a key that this library did not create. */
export function keyOptionsOf(key: IConstruct): KmsKeyOptions | undefined {
  return existingState(key, "key options");
}

function keyStatements(site: AwsSite, { options, userArn }: KmsKeyRequest): IamStatement[] {
  const grant = (
    sid: string,
    permissions: string[],
    AWS: readonly string[] = [],
    condition?: IamStatement["Condition"],
  ): IamStatement[] =>
    AWS.length > 0 ? [{ ...allow(sid, permissions, "*", condition), Principal: { AWS } }] : [];
  const account =
    options.enableDefaultPolicy === false ? [] : [`arn:${site.partition}:iam::${site.accountId}:root`];
  return [
    ...grant("Default", ["kms:*"], account),
    ...grant("KeyOwner", ["kms:*"], options.owners),
    ...grant(
      "KeyAdministration",
      ADMINISTER,
      options.administrators?.length ? options.administrators : [site.callerArn],
    ),
    ...grant("KeyUsage", USE, joinLists([userArn], options.users)),
    ...grant("KeyServiceUsage", GRANT, options.serviceUsers, {
      Bool: { "kms:GrantIsForAWSResource": "true" },
    }),
  ];
}

function* checkKey(options: KmsKeyOptions, ownAlias: string): Problems {
  yield* checkPolicyTexts("sourcePolicyDocuments", options.sourcePolicyDocuments);
  yield* checkPolicyTexts("overridePolicyDocuments", options.overridePolicyDocuments);
  for (const [index, alias] of (options.aliases ?? []).entries()) {
    const prop = propPath("aliases", index);
    const rule = 'Use up to 250 letters, digits and / _ -, with no "alias/" or "aws/" at the start.';
    if (isToken(alias)) yield error(prop, DECIDES_RESOURCES, "Write it out.");
    else if (alias === ownAlias) yield error(prop, "is the alias that the key has already.", "Remove it.");
    else yield* checkPattern(prop, alias, /^(?!alias\/|aws\/)[\w/-]{1,250}$/, rule);
  }
}
