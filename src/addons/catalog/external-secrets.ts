import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { allow, type IamStatement } from "../../aws/statements.js";
import { KEEP_ANNOTATION } from "../../kubernetes/kept-crds.js";
import type { AddonProps } from "../addon-props.js";
import type { AddonContext, AddonDefinition } from "../definition.js";
import { Addon } from "../addon.js";
import { namedPods } from "../../scheduling/known-pods.js";

export interface ExternalSecretsProps extends AddonProps {
  /**
   * The ARNs of the SSM parameters that it may read.
   * @default all
   */
  readonly ssmParameterArns?: readonly string[];
  /**
   * The ARNs of the Secrets Manager secrets that it may read.
   * @default all
   */
  readonly secretsManagerArns?: readonly string[];
  /**
   * The ARNs of the keys that those two services may decrypt with for it.
   * @default all
   */
  readonly kmsKeyArns?: readonly string[];
}

function statements({ props, partition }: AddonContext<ExternalSecretsProps>): IamStatement[] {
  const {
    ssmParameterArns: parameters = [`arn:${partition}:ssm:*:*:parameter/*`],
    secretsManagerArns: secrets = [`arn:${partition}:secretsmanager:*:*:secret:*`],
    kmsKeyArns: keys = [`arn:${partition}:kms:*:*:key/*`],
  } = props;
  const forParameters = [
    allow("FindParameters", ["ssm:DescribeParameters", "tag:GetResources"], "*"),
    allow(
      "ReadParameters",
      actions("ssm", "GetParameter GetParameters GetParametersByPath ListTagsForResource"),
      parameters,
    ),
  ];
  const reading = actions(
    "secretsmanager",
    "DescribeSecret GetResourcePolicy GetSecretValue ListSecretVersionIds",
  );
  const forSecrets = [
    // A batch still needs GetSecretValue on each of its secrets.
    allow("FindSecrets", actions("secretsmanager", "BatchGetSecretValue ListSecrets"), "*"),
    allow("ReadSecrets", reading, secrets),
  ];
  const viaStores = { StringLike: { "kms:ViaService": ["secretsmanager.*", "ssm.*"] } };
  const stores = [...(parameters.length > 0 ? forParameters : []), ...(secrets.length > 0 ? forSecrets : [])];
  return keys.length > 0 ? [...stores, allow("Decrypt", "kms:Decrypt", keys, viaStores)] : stores;
}

const DEFINITION: AddonDefinition<ExternalSecretsProps> = {
  chart: "external-secrets",
  repository: "https://charts.external-secrets.io",
  version: "2.9.0",
  namespace: "external-secrets",
  description: "A Helm chart to deploy external-secrets",
  serviceAccounts: { serviceAccount: "external-secrets-sa" },
  roleDescription: "IRSA for external-secrets operator",
  policyDescription: "IAM Policy for external-secrets operator",
  fargateValues: { webhook: { port: 9443 } },
  statements,
  pods: [
    namedPods("external-secrets", { enabledValue: "createOperator" }),
    namedPods("external-secrets-webhook", {
      valuesPath: "webhook",
      enabledValue: "webhook.create",
      port: 10250,
      portValue: "port",
    }),
    namedPods("external-secrets-cert-controller", {
      valuesPath: "certController",
      enabledValue: "certController.create",
    }),
  ],
  awsServices: ["secretsmanager", "ssm"],
  imageRegistry: "ghcr.io",
  apiGroups: ["external-secrets.io", "generators.external-secrets.io"],
  templatedCrds: { keepValues: { crds: { annotations: KEEP_ANNOTATION } }, since: "0.7.3" },
  props: {
    ssmParameterArns: { type: "resources", formerNames: ["external_secrets_ssm_parameter_arns"] },
    secretsManagerArns: { type: "resources", formerNames: ["external_secrets_secrets_manager_arns"] },
    kmsKeyArns: { type: "resources", formerNames: ["external_secrets_kms_key_arns"] },
  },
};

/** Kubernetes Secrets from Secrets Manager and Parameter Store. */
export class ExternalSecrets extends Addon<ExternalSecretsProps> {
  constructor(scope: Construct, id: string, props: ExternalSecretsProps) {
    super(scope, id, props, DEFINITION);
  }
}
