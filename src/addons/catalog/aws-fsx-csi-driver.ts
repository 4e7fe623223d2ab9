import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { allow, type IamStatement } from "../../aws/statements.js";
import { LINUX, CRITICAL_ADDONS } from "../../scheduling/known-pods.js";
import type { AddonProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition, AddonContext } from "../definition.js";
import { nodeAgent } from "./shared.js";

export type AwsFsxCsiDriverProps = AddonProps;

/** The permissions of the driver's own docs/install.md, for this account and region. */
function statements({ partition, region, accountId }: AddonContext): IamStatement[] {
  const fsx = `arn:${partition}:fsx:${region}:${accountId}`;
  const roles = `arn:${partition}:iam::${accountId}:role`;
  return [
    allow(
      "FileSystems",
      actions("fsx", "CreateFileSystem DeleteFileSystem UpdateFileSystem"),
      `${fsx}:file-system/*`,
    ),
    allow("Describe", "fsx:DescribeFileSystems", "*"),
    allow("Tag", "fsx:TagResource", `${fsx}:*`),
    allow("ServiceRole", "iam:CreateServiceLinkedRole", `${roles}/*`, {
      StringLike: { "iam:AWSServiceName": "fsx.amazonaws.com" },
    }),
    allow(
      "DataSourceRoles",
      actions("iam", "AttachRolePolicy CreateServiceLinkedRole PutRolePolicy"),
      `${roles}/aws-service-role/s3.data-source.lustre.fsx.amazonaws.com/*`,
    ),
    allow("DataSources", "s3:ListBucket", `arn:${partition}:s3:::*`),
  ];
}

const DEFINITION: AddonDefinition<AwsFsxCsiDriverProps> = {
  chart: "aws-fsx-csi-driver",
  repository: "https://kubernetes-sigs.github.io/aws-fsx-csi-driver/",
  version: "1.17.0",
  namespace: "kube-system",
  description: "A Helm chart for AWS FSx for Lustre CSI Driver",
  serviceAccounts: {
    "controller.serviceAccount": "aws-fsx-csi-controller-sa",
    "node.serviceAccount": "aws-fsx-csi-node-sa",
  },
  roleDescription: "IRSA for aws-fsx-csi-driver",
  policyDescription: "IAM Policy for AWS FSX CSI Driver",
  values: ({ region }) => ({ controller: { region } }),
  statements,
  pods: [
    {
      name: "fsx-csi-controller",
      valuesPath: "controller",
      replicas: 2,
      labels: { app: "fsx-csi-controller" },
      nodeSelector: LINUX,
      tolerations: [CRITICAL_ADDONS, { effect: "NoExecute", operator: "Exists", tolerationSeconds: 300 }],
    },
    nodeAgent("fsx-csi-node", {
      valuesPath: "node",
      labels: { app: "fsx-csi-node" },
      nodeSelector: LINUX,
      privileged: true,
    }),
  ],
  awsServices: ["fsx"],
  imageRegistry: "public.ecr.aws",
  apiGroups: [],
};

/** Volumes on FSx for Lustre. */
export class AwsFsxCsiDriver extends Addon<AwsFsxCsiDriverProps> {
  constructor(scope: Construct, id: string, props: AwsFsxCsiDriverProps) {
    super(scope, id, props, DEFINITION);
  }
}
