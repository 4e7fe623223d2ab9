import { IamRolePolicy } from "@cdktf/provider-aws/lib/iam-role-policy/index.js";
import type { TerraformResource } from "cdktf";
import { actions } from "../../aws/actions.js";
import { policyJson } from "../../aws/policy.js";
import type { Role } from "../../aws/role.js";
import type { AwsSite } from "../../aws/site.js";
import { allow, type IamStatement } from "../../aws/statements.js";
import { dataAt } from "../../scheduling/data.js";
import { tf } from "../../terraform/expressions/expression.js";
import { isToken, known } from "../../terraform/expressions/tokens.js";

const USE = actions(
  "kms",
  "Decrypt DescribeKey GenerateDataKeyWithoutPlaintext ReEncryptFrom ReEncryptTo CreateGrant",
);

/**
 * Lets the controller use the keys of a class's disks, through EC2 alone. Without that, each instance is terminated
 * at launch (Karpenter's troubleshooting guide).
 */
export function grantDiskKeys(
  newSite: () => AwsSite,
  controller: Role,
  spec: unknown,
): TerraformResource | undefined {
  const disks = known(dataAt(spec, "blockDeviceMappings"));
  const given = (Array.isArray(disks) ? disks : []).map((disk) => dataAt(disk, "ebs.kmsKeyID"));
  const keys = [...new Set(given.filter((key) => typeof key === "string"))].filter(
    (key) => !/(^|:)alias\/aws\//.test(key),
  );
  if (keys.length === 0) return undefined;
  const site = newSite();
  const inAccount = (id: string): string =>
    `arn:${site.partition}:kms:${site.regionName}:${site.accountId}:key/${id}`;
  const throughEc2 = { StringLike: { "kms:ViaService": "ec2.*" } };
  // EC2 takes a key by its ARN, its id or an alias, and IAM only by its ARN.
  const statements = keys.map((key): IamStatement => {
    const [, alias] = /(?:^|:)(alias\/.*)$/.exec(key) ?? [];
    if (alias) {
      const resource = key.startsWith("arn:") ? key.replace(alias, "key/*") : inAccount("*");
      return allow(undefined, USE, resource, {
        ...throughEc2,
        "ForAnyValue:StringEquals": { "kms:ResourceAliases": alias },
      });
    }
    if (key.startsWith("arn:")) return allow(undefined, USE, key, throughEc2);
    const arn = isToken(key)
      ? tf`startswith(${key}, "arn:") ? ${key} : ${inAccount(key)}`.asString
      : inAccount(key);
    return allow(undefined, USE, arn, throughEc2);
  });
  return site.resource(IamRolePolicy, "disk-keys", {
    namePrefix: "DiskKeys-",
    role: controller.name,
    policy: policyJson(site, ["disk-keys"], statements),
  });
}
