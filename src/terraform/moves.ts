import { TerraformElement } from "cdktf";
import type { Construct } from "constructs";

/** Blocks that change a state and no infrastructure, in Terraform's JSON syntax. */
export interface MoveBlocks {
  readonly moved?: readonly { readonly from: string; readonly to: string }[];
  readonly removed?: readonly { readonly from: string; readonly lifecycle: { readonly destroy: boolean } }[];
  readonly import?: readonly { readonly to: string; readonly id: string; readonly provider?: string }[];
}

/**
 * Adds `moved`, `removed` and `import` blocks to a stack. CDKTF's own ways replace each other's blocks, or
 * need a Terraform binary at synth.
 */
export class Moves extends TerraformElement {
  constructor(
    scope: Construct,
    id: string,
    private readonly blocks: MoveBlocks,
  ) {
    super(scope, id);
  }

  override toTerraform(): object {
    return Object.fromEntries(
      Object.entries(this.blocks).filter(([, blocks]) => Object.keys(blocks ?? {}).length > 0),
    );
  }
}
