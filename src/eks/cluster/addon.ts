import type { EksAddon as AddonResource } from "@cdktf/provider-aws/lib/eks-addon/index.js";
import { Construct } from "constructs";
import { AwsSite, type AwsProps } from "../../aws/site.js";
import { readProps } from "../../terraform/props/props.js";
import { SHAPES } from "../shapes.generated.js";
import type { EksAddonOptions } from "./addon-options.js";
import { createAddon } from "./addons.js";
import type { ICluster } from "./interface.js";

/** @checked */
export interface EksAddonProps extends EksAddonOptions, Omit<AwsProps, "tags"> {
  /** The cluster to install it in. */
  readonly cluster: ICluster;
  /**
   * The add-on's name.
   * @default the construct's id
   * @literal
   */
  readonly name?: string;
}

/** An add-on that EKS installs and manages, in any stack. In the cluster's own, `addAddon` does the same. */
export class EksAddon extends Construct {
  readonly resources: { readonly addon: AddonResource };

  constructor(scope: Construct, id: string, input: EksAddonProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "EksAddonProps", input);
    const site = new AwsSite(this, props, props.cluster);
    const options = { ...props, name: props.name ?? id };
    this.resources = { addon: site.guard(createAddon(site, props.cluster, { id: [], prop: "", options })) };
  }
}
