import { TerraformResource, type TerraformMetaArguments } from "cdktf";
import type { Construct } from "constructs";

interface PauseConfig extends TerraformMetaArguments {
  readonly createDuration: string;
  /** A change in these makes it pause again. */
  readonly triggers: Readonly<Record<string, string>>;
}

/**
 * `time_sleep`, for the one call that the AWS provider does not retry. The time provider has no settings,
 * so Terraform needs no block for it, and none is left missing when the last pause is removed.
 */
export class Pause extends TerraformResource {
  static readonly tfResourceType = "time_sleep";

  constructor(
    scope: Construct,
    id: string,
    private readonly config: PauseConfig,
  ) {
    super(scope, id, { terraformResourceType: Pause.tfResourceType });
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return { create_duration: this.config.createDuration, triggers: this.config.triggers };
  }
}
