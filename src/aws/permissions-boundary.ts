import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import { TerraformResource } from "cdktf";
import { Construct, type IConstruct } from "constructs";
import { literal } from "../terraform/expressions/literal.js";
import { readProps } from "../terraform/props/props.js";
import { report } from "../terraform/synth/report.js";
import { atSynth } from "../terraform/synth/synth.js";
import { checkArn } from "./formats.js";
import { SHAPES } from "./shapes.generated.js";
import { existingState, stateOf } from "../terraform/synth/app-state.js";

/** @checked */
export interface PermissionsBoundaryProps {
  /** The ARN of the policy that bounds the roles. */
  readonly policyArn: string;
}

/**
 * Bounds every IAM role in its scope, usually a stack: this library's and your own, whenever they are
 * declared. A role's own `permissionsBoundary` wins, and then the nearest of these.
 */
export class PermissionsBoundary extends Construct {
  constructor(scope: Construct, id: string, input: PermissionsBoundaryProps) {
    super(scope, id);
    const { policyArn } = readProps(this, SHAPES, "PermissionsBoundaryProps", input);
    report(this, checkArn("policyArn", policyArn));
    stateOf<IConstruct[]>(scope, "permissions boundaries", () => []).push(this);
    atSynth(this, () => {
      for (const role of scope.node.findAll().filter(isRole)) {
        if (role.permissionsBoundaryInput === undefined && nearestBoundary(role) === this) {
          role.permissionsBoundary = literal(policyArn);
        }
      }
    });
  }
}

function isRole(construct: IConstruct): construct is IamRole {
  return (
    TerraformResource.isTerraformResource(construct) && construct.terraformResourceType === "aws_iam_role"
  );
}

function nearestBoundary(role: IamRole): IConstruct | undefined {
  return role.node.scopes
    .flatMap((scope) => existingState<IConstruct[]>(scope, "permissions boundaries") ?? [])
    .at(-1);
}
