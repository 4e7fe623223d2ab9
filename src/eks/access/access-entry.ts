import type { EksAccessEntry as EntryResource } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import type { EksAccessPolicyAssociation } from "@cdktf/provider-aws/lib/eks-access-policy-association/index.js";
import { Construct } from "constructs";
import { AwsSite, type AwsProps } from "../../aws/site.js";
import { readProps } from "../../terraform/props/props.js";
import type { ICluster } from "../cluster/interface.js";
import { SHAPES } from "../shapes.generated.js";
import { createAccessEntry } from "./access-entries.js";
import type { AccessEntryOptions } from "./options.js";

/** @checked */
export interface EksAccessEntryProps extends AccessEntryOptions, Omit<AwsProps, "tags"> {
  /** The cluster to let the role or user into. */
  readonly cluster: ICluster;
}

/** An access entry with its policies, in any stack. In the cluster's own, `addAccessEntry` does the same. */
export class EksAccessEntry extends Construct {
  readonly accessEntryArn: string;
  readonly resources: {
    readonly accessEntry: EntryResource;
    /** By the keys of `policyAssociations`. */
    readonly policyAssociations: Readonly<Record<string, EksAccessPolicyAssociation>>;
  };

  constructor(scope: Construct, id: string, input: EksAccessEntryProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "EksAccessEntryProps", input);
    const site = new AwsSite(this, props, props.cluster);
    this.resources = createAccessEntry(site, props.cluster, { id: [], prop: "", options: props });
    this.accessEntryArn = site.guard(this.resources.accessEntry).accessEntryArn;
  }
}
