// What several add-ons of the catalog have in common.
import { actions } from "../../aws/actions.js";
import { allow, type IamStatement } from "../../aws/statements.js";
import type { ChartPods } from "../../scheduling/chart-pods.js";
import { namedPods } from "../../scheduling/known-pods.js";
import { ARCHITECTURE, COMPUTE_TYPE, OS } from "../../scheduling/nodes.js";
import type { AddonNeed } from "../definition.js";

export const ARGO_REPOSITORY = "https://argoproj.github.io/argo-helm";
export const EKS_CHARTS = "https://aws.github.io/eks-charts";

export const CERT_MANAGER: AddonNeed = { apiGroup: "cert-manager.io", fix: "Add CertManager." };

/** The controller's webhook decides who serves a Service of the type LoadBalancer, when that is created. */
export const LOAD_BALANCERS: AddonNeed = { apiGroup: "elbv2.k8s.aws" };

export const ON_LINUX = [
  { key: OS, operator: "In", values: ["linux"] },
  { key: ARCHITECTURE, operator: "In", values: ["amd64", "arm64"] },
];

const tolerations = [{ operator: "Exists" } as const];
const matchExpressions = [{ key: COMPUTE_TYPE, operator: "NotIn", values: ["fargate"] }];

/** The values for a DaemonSet that tainted nodes need too. On Fargate its pods would be pending for ever. */
export const ON_EVERY_NODE = {
  tolerations,
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] },
    },
  },
};

/** The pods that `ON_EVERY_NODE` gives. */
export function nodeAgent(name: string, more: Partial<ChartPods> = {}): ChartPods {
  return namedPods(name, { isDaemonSet: true, tolerations, nodeAffinity: matchExpressions, ...more });
}

const WRITE_LOGS =
  "DeleteObject DeleteObjectVersion GetObject GetObjectAcl ListBucket PutObject PutObjectAcl";

/** What Fluent Bit's S3 output may do. */
export function s3Statements(arns: readonly string[] = []): IamStatement[] {
  return arns.length > 0 ? [allow("S3Write", actions("s3", WRITE_LOGS), arns)] : [];
}
