import { TerraformOutput } from "cdktf";
import type { Site } from "../terraform/site.js";
import { logicalId } from "../terraform/address.js";
import { tf } from "../terraform/expressions/expression.js";
import type { ChartDescription, Values } from "./chart-options.js";

/** What a construct would install, for Argo CD or Flux. */
export interface GitOpsBundle {
  /** The charts, in the order of their installation. */
  readonly charts: readonly ChartDescription[];
  /** The objects to apply after them. */
  readonly manifests: readonly Values[];
}

/** The Terraform output `<construct>__gitops`. It reads the bundle at synth, so its lists may still grow. */
export function createGitOpsOutput(site: Site, bundle: GitOpsBundle): TerraformOutput {
  const output = new TerraformOutput(site.scope, "gitops", {
    description: "The charts and manifests for Argo CD or Flux to install",
    value: tf`${bundle}`,
  });
  output.overrideLogicalId(logicalId(site.scope, ["gitops"]));
  return output;
}
