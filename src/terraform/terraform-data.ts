import { TerraformResource, type TerraformMetaArguments } from "cdktf";
import type { Construct } from "constructs";

interface TerraformDataConfig extends TerraformMetaArguments {
  readonly input?: unknown;
  readonly triggersReplace?: unknown;
}

/**
 * Terraform's built-in `terraform_data`. CDKTF's `DataResource` runs `terraform version` at synth, once for each
 * resource, and stops synth where Terraform is not installed.
 */
export class TerraformData extends TerraformResource {
  static readonly tfResourceType = "terraform_data";
  private readonly attributes: Record<string, unknown>;

  constructor(scope: Construct, id: string, { input, triggersReplace, ...meta }: TerraformDataConfig) {
    super(scope, id, { ...meta, terraformResourceType: TerraformData.tfResourceType });
    this.attributes = { input, triggers_replace: triggersReplace };
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return this.attributes;
  }
}
