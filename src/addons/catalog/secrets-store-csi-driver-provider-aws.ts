import type { Construct } from "constructs";
import { LINUX } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { ON_EVERY_NODE, nodeAgent } from "./shared.js";

export type SecretsStoreCsiDriverProviderAwsProps = AddonChartProps;

const DEFINITION: AddonDefinition<SecretsStoreCsiDriverProviderAwsProps> = {
  chart: "secrets-store-csi-driver-provider-aws",
  repository: "https://aws.github.io/secrets-store-csi-driver-provider-aws",
  version: "2.1.1",
  namespace: "kube-system",
  description:
    "A Helm chart to install the Secrets Store CSI Driver and the AWS Key Management Service Provider inside a Kubernetes cluster.",
  // The chart would install a second driver.
  values: ({ region }) => ({
    ...ON_EVERY_NODE,
    awsRegion: region,
    "secrets-store-csi-driver": { install: false },
  }),
  pods: [nodeAgent("secrets-store-csi-driver-provider-aws", { nodeSelector: LINUX })],
  imageRegistry: "public.ecr.aws",
  apiGroups: [],
  needs: [{ apiGroup: "secrets-store.csi.x-k8s.io", fix: "Add SecretsStoreCsiDriver." }],
};

/** Lets `SecretsStoreCsiDriver` read Secrets Manager and Parameter Store, with the role of each pod that mounts a secret. */
export class SecretsStoreCsiDriverProviderAws extends Addon<SecretsStoreCsiDriverProviderAwsProps> {
  constructor(scope: Construct, id: string, props: SecretsStoreCsiDriverProviderAwsProps) {
    super(scope, id, props, DEFINITION);
  }
}
