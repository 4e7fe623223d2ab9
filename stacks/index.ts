import type { TerraformStack } from "cdktf";
import type { Construct } from "constructs";
import { EksAppStack } from "./eks-app.js";
import { KarpenterFargateStack } from "./karpenter-fargate.js";
import { KarpenterStack } from "./karpenter.js";
import { Rke2CloudEnabledStack } from "./rke2-cloud-enabled.js";
import { Rke2QuickstartStack } from "./rke2-quickstart.js";

/** The ready stacks, by name. */
export const STACKS: Record<string, new (scope: Construct, id: string) => TerraformStack> = {
  karpenter: KarpenterStack,
  "karpenter-fargate": KarpenterFargateStack,
  "eks-app": EksAppStack,
  "rke2-quickstart": Rke2QuickstartStack,
  "rke2-cloud-enabled": Rke2CloudEnabledStack,
};
