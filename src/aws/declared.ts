// What else the program declares. A check stays silent where the user's own resources may supply what is missing.
import { TerraformResource } from "cdktf";
import type { IConstruct } from "constructs";
import { isLibraryPart } from "../terraform/site.js";
import { oncePerSynth } from "../terraform/synth/once.js";
import { groupBy } from "../terraform/group-by.js";

/** The app's resources of these types, in any stack. `Inputs` names the bindings' fields to read. Ask at synth. */
export function declared<Inputs = unknown>(
  scope: IConstruct,
  ...types: string[]
): (TerraformResource & Inputs)[] {
  const { root } = scope.node;
  const byType = oncePerSynth(scope, root, "resources by type", () =>
    groupBy(
      root.node.findAll().filter(TerraformResource.isTerraformResource),
      (each) => each.terraformResourceType,
    ),
  );
  return types.flatMap((type) => byType.get(type) ?? []) as (TerraformResource & Inputs)[];
}

/** Those of them that the user declares without this library. */
export function declaredByUser<Inputs = unknown>(
  scope: IConstruct,
  ...types: string[]
): readonly (TerraformResource & Inputs)[] {
  return oncePerSynth(scope, scope.node.root, `the user's ${types.join()}`, () =>
    declared<Inputs>(scope, ...types).filter((resource) => !isLibraryPart(resource)),
  );
}

export function hasOwnSecurityGroupRules(scope: IConstruct): boolean {
  const types = [
    "aws_security_group_rule",
    "aws_vpc_security_group_ingress_rule",
    "aws_vpc_security_group_egress_rule",
  ];
  return declaredByUser(scope, ...types).length > 0;
}
