import type { Construct } from "constructs";
import { allow, type IamStatement } from "../../aws/statements.js";
import { isAtLeast, parseVersion } from "../../versions/version.js";
import type { AddonProps } from "../addon-props.js";
import type { AddonContext, AddonDefinition } from "../definition.js";
import { Addon } from "../addon.js";
import { LINUX, namedPods } from "../../scheduling/known-pods.js";

export interface CertManagerProps extends AddonProps {
  /**
   * The ARNs of the hosted zones in which it may answer DNS challenges. With none there is no role.
   * @default all
   */
  readonly route53HostedZoneArns?: readonly string[];
}

function statements({ props, partition }: AddonContext<CertManagerProps>): IamStatement[] {
  const { route53HostedZoneArns: zones = [`arn:${partition}:route53:::hostedzone/*`] } = props;
  if (zones.length === 0) return [];
  return [
    allow("FindZones", "route53:ListHostedZonesByName", "*"),
    allow("ReadRecords", "route53:ListResourceRecordSets", zones),
    allow("AnswerChallenges", "route53:ChangeResourceRecordSets", zones, {
      "ForAllValues:StringEquals": { "route53:ChangeResourceRecordSetsRecordTypes": "TXT" },
    }),
    allow("AwaitChanges", "route53:GetChange", `arn:${partition}:route53:::change/*`),
  ];
}

const DEFINITION: AddonDefinition<CertManagerProps> = {
  chart: "cert-manager",
  repository: "https://charts.jetstack.io",
  version: "v1.21.1",
  namespace: "cert-manager",
  description: "A Helm chart to deploy cert-manager",
  serviceAccounts: { serviceAccount: "cert-manager" },
  // Spelt as in the roles that exist.
  roleDescription: "IRSA for cert-manger project",
  policyDescription: "IAM Policy for cert-manager",
  values: ({ version, region, props }) => ({
    // The chart refuses both names at once, and knows the newer from 1.15.
    ...(props.values?.installCRDs !== undefined || (parseVersion(version) && !isAtLeast(version, "1.15"))
      ? { installCRDs: true }
      : { crds: { enabled: true } }),
    extraEnv: [{ name: "AWS_REGION", value: region }],
  }),
  fargateValues: { webhook: { securePort: 10260 } },
  statements,
  pods: [
    namedPods("cert-manager", { nodeSelector: LINUX }),
    namedPods("webhook", {
      nodeSelector: LINUX,
      valuesPath: "webhook",
      port: 10250,
      portValue: "securePort",
    }),
    ...["cainjector", "startupapicheck"].map((name) =>
      namedPods(name, { nodeSelector: LINUX, valuesPath: name, enabledValue: `${name}.enabled` }),
    ),
  ],
  imageRegistry: "quay.io",
  apiGroups: ["cert-manager.io", "acme.cert-manager.io"],
  templatedCrds: { deleteValues: { crds: { keep: false } }, since: "1.15" },
  props: {
    route53HostedZoneArns: { type: "resources", formerNames: ["cert_manager_route53_hosted_zone_arns"] },
  },
};

/** TLS certificates, with DNS challenges in Route 53. */
export class CertManager extends Addon<CertManagerProps> {
  constructor(scope: Construct, id: string, props: CertManagerProps) {
    super(scope, id, props, DEFINITION);
  }
}
