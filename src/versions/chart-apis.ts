// Which versions of a chart serve which versions of its API, from the charts' CRDs and upgrade notes.
import { isAtLeast } from "./version.js";

interface ServedVersion {
  /** The first release of the chart that serves it. */
  readonly from?: string;
  /** The first that no longer does. */
  readonly until?: string;
}

interface ChartApi {
  readonly chart: string;
  /** The kinds that the versions are of. @default all */
  readonly kinds?: RegExp;
  /** The one to use comes last. */
  readonly versions: Readonly<Record<string, ServedVersion>>;
}

const KARPENTER = {
  v1alpha5: { until: "0.33" },
  v1beta1: { from: "0.32", until: "1.1" },
  v1: { from: "1.0" },
};
const OLD_CERT_MANAGER = { until: "1.6" };

/** By API group. */
export const CHART_APIS: ReadonlyMap<string, ChartApi> = new Map<string, ChartApi>([
  [
    "external-secrets.io",
    {
      chart: "external-secrets",
      kinds: /^(Cluster)?(ExternalSecret|SecretStore)$/,
      versions: {
        v1alpha1: { until: "0.16" },
        v1beta1: { from: "0.5", until: "0.17" },
        v1: { from: "0.16" },
      },
    },
  ],
  [
    "cert-manager.io",
    {
      chart: "cert-manager",
      versions: { v1alpha2: OLD_CERT_MANAGER, v1alpha3: OLD_CERT_MANAGER, v1beta1: OLD_CERT_MANAGER, v1: {} },
    },
  ],
  ["karpenter.sh", { chart: "karpenter", kinds: /^(NodePool|NodeClaim|Provisioner)$/, versions: KARPENTER }],
  [
    "karpenter.k8s.aws",
    {
      chart: "karpenter",
      kinds: /^(EC2NodeClass|AWSNodeTemplate)$/,
      versions: { v1alpha1: KARPENTER.v1alpha5, v1beta1: KARPENTER.v1beta1, v1: KARPENTER.v1 },
    },
  ],
  [
    "elbv2.k8s.aws",
    {
      chart: "aws-load-balancer-controller",
      kinds: /^(TargetGroupBinding|IngressClassParams)$/,
      versions: { v1alpha1: {}, v1beta1: {} },
    },
  ],
]);

/** The versions of the API that this release of its chart serves, with the one to use last. */
export function servedVersions({ versions }: ChartApi, release: string): string[] {
  const isServed = ({ from = "0.0", until }: ServedVersion): boolean =>
    isAtLeast(release, from) && !(until && isAtLeast(release, until));
  return Object.entries(versions).flatMap(([version, range]) => (isServed(range) ? [version] : []));
}

/** The ports on which the API server calls the webhooks of well-known charts, where the default rules lack them. */
export const WEBHOOK_PORTS: ReadonlyMap<string, number> = new Map([["istiod", 15017]]);
