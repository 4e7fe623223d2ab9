import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { allow } from "../../aws/statements.js";
import { namedPods } from "../../scheduling/known-pods.js";
import type { AddonProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { CERT_MANAGER, ON_LINUX } from "./shared.js";

export interface AwsPrivatecaIssuerProps extends AddonProps {
  /**
   * The ARNs of the authorities that it may issue from.
   * @default all of the account and region
   */
  readonly acmcaArns?: readonly string[];
}

const DEFINITION: AddonDefinition<AwsPrivatecaIssuerProps> = {
  chart: "aws-privateca-issuer",
  repository: "https://cert-manager.github.io/aws-privateca-issuer",
  version: "v1.9.0",
  namespace: "cert-manager",
  description: "A Helm chart to install the AWS Private CA Issuer",
  serviceAccounts: { serviceAccount: "aws-privateca-issuer-sa" },
  roleDescription: "IRSA for AWS Private CA Issuer",
  policyDescription: "IAM Policy for AWS Private CA Issuer",
  statements: ({ props, partition, region, accountId }) => [
    allow(
      "Issue",
      actions("acm-pca", "DescribeCertificateAuthority GetCertificate IssueCertificate"),
      props.acmcaArns ?? `arn:${partition}:acm-pca:${region}:${accountId}:certificate-authority/*`,
    ),
  ],
  pods: [namedPods("aws-privateca-issuer", { replicas: 2, nodeAffinity: ON_LINUX })],
  awsServices: ["acm-pca"],
  imageRegistry: "public.ecr.aws",
  apiGroups: ["awspca.cert-manager.io"],
  needs: [CERT_MANAGER],
  props: { acmcaArns: { type: "resources", minItems: 1, formerNames: ["acmca_arn"] } },
};

/** Lets cert-manager issue certificates from AWS Private CA. */
export class AwsPrivatecaIssuer extends Addon<AwsPrivatecaIssuerProps> {
  constructor(scope: Construct, id: string, props: AwsPrivatecaIssuerProps) {
    super(scope, id, props, DEFINITION);
  }
}
