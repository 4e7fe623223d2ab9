import { TerraformElement } from "cdktf";
import type { Construct } from "constructs";
import { logicalId } from "./address.js";
import type { Expression } from "./expressions/expression.js";
import { literal } from "./expressions/literal.js";

/** A `check` block: Terraform warns with the message unless the condition holds, and goes on. */
export class PlanWarning extends TerraformElement {
  private readonly checkName: string;

  constructor(
    scope: Construct,
    name: string,
    private readonly condition: Expression,
    private readonly message: string,
  ) {
    super(scope, `check.${name}`);
    this.checkName = logicalId(scope, [name]);
  }

  override toTerraform(): object {
    const assert = [{ condition: this.condition, error_message: literal(this.message) }];
    return { check: { [this.checkName]: { assert } } };
  }
}
