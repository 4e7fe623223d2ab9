import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { allow } from "../../aws/statements.js";
import { warning } from "../../terraform/problem.js";
import type { AddonProps } from "../addon-props.js";
import type { AddonDefinition } from "../definition.js";
import { Addon } from "../addon.js";
import { namedPods } from "../../scheduling/known-pods.js";

export interface ExternalDnsProps extends AddonProps {
  /**
   * The ARNs of the hosted zones whose records it may change.
   * @default none, and so no role
   */
  readonly route53ZoneArns?: readonly string[];
}

const DEFINITION: AddonDefinition<ExternalDnsProps> = {
  chart: "external-dns",
  repository: "https://kubernetes-sigs.github.io/external-dns/",
  version: "1.21.1",
  namespace: "external-dns",
  description: "A Helm chart to deploy external-dns",
  serviceAccounts: { serviceAccount: "external-dns-sa" },
  roleDescription: "IRSA for external-dns operator",
  policyDescription: "IAM Policy for external-dns operator",
  values: ({ cluster, region }) => ({
    txtOwnerId: cluster.clusterName,
    policy: "upsert-only",
    env: [{ name: "AWS_DEFAULT_REGION", value: region }],
  }),
  statements: ({ props: { route53ZoneArns: zones = [] } }) =>
    zones.length === 0
      ? []
      : [
          allow(
            "Records",
            actions("route53", "ChangeResourceRecordSets ListTagsForResource ListTagsForResources"),
            zones,
          ),
          // It reads every zone that its filters let through, and stops at one that it cannot.
          allow("Zones", actions("route53", "ListHostedZones ListResourceRecordSets"), "*"),
        ],
  pods: [namedPods("external-dns")],
  awsServices: ["route53"],
  imageRegistry: "registry.k8s.io",
  apiGroups: ["externaldns.k8s.io"],
  props: { route53ZoneArns: { type: "resources", formerNames: ["external_dns_route53_zone_arns"] } },
  *check({ props: { route53ZoneArns, iamRole, iamPolicy } }) {
    if (route53ZoneArns?.length || (iamRole ?? iamPolicy) !== undefined) return;
    const fix = "Give the zones' ARNs, or set iamRole to false if the records are not in Route 53.";
    yield warning("no-hosted-zones", "route53ZoneArns", "is empty, so the pods can change no record.", fix);
  },
};

/** Route 53 records for Services and Ingresses. */
export class ExternalDns extends Addon<ExternalDnsProps> {
  constructor(scope: Construct, id: string, props: ExternalDnsProps) {
    super(scope, id, props, DEFINITION);
  }
}
