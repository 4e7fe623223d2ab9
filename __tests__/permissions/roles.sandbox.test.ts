// Every role of the five stacks and of the add-ons, as Terraform wrote it, before a real IAM simulator.
import { afterAll, beforeAll, describe as group, expect, it } from "vitest";
import {
  AwsEbsCsiDriver,
  AwsLoadBalancerController,
  CertManager,
  ClusterAutoscaler,
  FargateFluentBit,
  type EksCluster,
} from "../../src/index.js";
import { type Sandbox, startSandbox } from "../sandbox/index.js";
import { readyStack, STACK_NAMES } from "../stacks/ready-stacks.js";
import { arn, calls, type Owner, type Software } from "./calls.js";
import { type Deployment, deployRoles, type Role } from "./deployed-roles.js";
import { ACCOUNT, areAllowed, describe, type Question } from "./simulator.js";
import * as software from "./software.js";
import { addFromCatalog } from "../addons/all.js";
import * as addOns from "./add-ons.js";

const ZONE = "arn:aws:route53:::hostedzone/Z0PUBLICEXAMPLE";

const OTHER: Owner = {
  cluster: "other",
  keyArn: arn("kms", "key/other"),
  queueArn: arn("sqs", "Karpenter-other"),
  nodeRoleArn: `arn:aws:iam::${ACCOUNT}:role/other`,
  zoneArn: "arn:aws:route53:::hostedzone/OTHER",
  fileSystemArn: arn("elasticfilesystem", "file-system/fs-other"),
  groupTags: {
    "kubernetes.io/cluster/other": "owned",
    "k8s.io/cluster-autoscaler/other": "true",
    "k8s.io/cluster-autoscaler/enabled": "true",
  },
};

/** The calls that RKE2's scripts make are judged as the scripts run, in __tests__/rke2. Here it is their scope. */
const rke2Node: Software = {
  open: [],
  own: ({ cluster }) => calls("s3", "GetObject", `arn:aws:s3:::${cluster}-rke2/agent-token`),
};

/** For each role, by its name in Terraform: the service that assumes it, and the programs that use it. */
const USERS: [RegExp, string, Software[]][] = [
  [/^eks__cluster$/, "eks", [software.eksControlPlane]],
  [/node-group__|^karpenter__node$/, "ec2", [software.eksNode]],
  [/fargate-profile__/, "eks-fargate-pods", [software.imagePulls, addOns.fluentBit]],
  [/^karpenter__controller$/, "pods.eks", [software.karpenter]],
  [/^aws-load-balancer-controller$/, "pods.eks", [software.loadBalancerController]],
  [/^ebs-csi-driver$/, "pods.eks", [software.ebsDriver]],
  [/^efs-csi-driver$/, "pods.eks", [software.efsDriver]],
  [/^cluster-autoscaler$/, "pods.eks", [software.clusterAutoscaler]],
  [/^external-dns$/, "pods.eks", [software.externalDns]],
  [/^cert-manager$/, "pods.eks", [software.certManager]],
  [/^external-secrets$/, "pods.eks", [software.externalSecrets]],
  [/^aws_for_fluentbit$/, "pods.eks", [addOns.fluentBit]],
  [/^aws_cloudwatch_metrics$/, "", [addOns.cloudwatchAgent]],
  [/^aws_fsx_csi_driver$/, "pods.eks", [addOns.fsxDriver]],
  [/^aws_gateway_api_controller$/, "pods.eks", [addOns.gatewayController]],
  [/^aws_node_termination_handler$/, "pods.eks", [addOns.terminationHandler]],
  [/^aws_privateca_issuer$/, "pods.eks", [addOns.privateCaIssuer]],
  [/^accelerators$/, "pods.eks", [addOns.globalAccelerators]],
  [/^velero$/, "pods.eks", [addOns.velero]],
  [/^(rke2|agents)__node$/, "ec2", [rke2Node]],
  // It is for a person, and has no permissions in AWS.
  [/^break-glass$/, "", []],
];
const CLOUD_ENABLED: Record<string, Software[]> = {
  rke2__node: [software.cloudController, software.clusterAutoscaler],
  agents__node: [software.imagePulls, software.clusterAutoscaler],
};

function stackOf(name: string) {
  const stack = readyStack(name);
  if (!name.startsWith("karpenter")) return stack;
  // The add-ons that no ready stack has.
  const cluster = stack.node.findChild("eks") as EksCluster;
  const cloudwatchLogGroup = { name: `/${cluster.name}/pods`, useNamePrefix: false };
  if (name === "karpenter-fargate") {
    new FargateFluentBit(stack, "logs", { cluster, cloudwatchLogGroup });
    return stack;
  }
  for (const id of ["cloudwatch_metrics", "fsx_csi_driver", "gateway_api_controller", "privateca_issuer"])
    addFromCatalog(stack, cluster, `aws_${id}`);
  new AwsLoadBalancerController(stack, "accelerators", { cluster, enableGlobalAccelerator: true });
  addFromCatalog(stack, cluster, "aws_for_fluentbit", { cloudwatchLogGroup });
  addFromCatalog(stack, cluster, "aws_node_termination_handler", {
    asgArns: [addOns.groupArn(cluster.name)],
  });
  addFromCatalog(stack, cluster, "velero", { s3BackupLocation: `arn:aws:s3:::backups/${cluster.name}` });
  new AwsEbsCsiDriver(stack, "ebs-csi-driver", { cluster });
  new CertManager(stack, "cert-manager", { cluster, route53HostedZoneArns: [ZONE] });
  new ClusterAutoscaler(stack, "cluster-autoscaler", { cluster });
  return stack;
}

function ownerOf({ of, roles, groupTags }: Deployment): Owner {
  const ownership = Object.keys(groupTags[0] ?? {}).find((key) => key.startsWith("kubernetes.io/cluster/"));
  const cluster = of("aws_eks_cluster")[0]?.name ?? ownership?.replace(/.*\//, "");
  return {
    cluster,
    keyArn: of("aws_kms_key")[0]?.arn,
    queueArn: of("aws_sqs_queue").find(({ name }) => name.startsWith("Karpenter"))?.arn,
    nodeRoleArn: roles.find(({ id }) => id === "karpenter__node")?.arn ?? "",
    zoneArn: ZONE,
    fileSystemArn: of("aws_efs_file_system")[0]?.arn,
    // EKS itself tags the Auto Scaling group of a managed node group.
    groupTags: groupTags.find((tags) => tags.Role === "agent") ?? {
      [`kubernetes.io/cluster/${cluster}`]: "owned",
    },
  };
}

interface Case extends Question {
  readonly role: string;
  readonly kind: "needed" | "foreign" | "removed";
}

/** The role's policies, with no statement left that names the action. */
function without(action: string, policies: any[]): object[] {
  const others = (statement: any) =>
    [statement.Action].flat().map((name) => (name === action ? "sts:GetCallerIdentity" : name));
  return policies.map((policy) => ({
    ...policy,
    Statement: policy.Statement.map((each: any) => ({ ...each, Action: others(each) })),
  }));
}

function casesOf(stack: string, role: Role, owner: Owner): Case[] {
  const [, service, usual] = USERS.find(([pattern]) => pattern.test(role.id)) ?? [];
  if (!usual) throw new Error(`Nothing says which calls the role ${role.id} of ${stack} makes.`);
  const programs = [...usual, ...((stack === "rke2-cloud-enabled" && CLOUD_ENABLED[role.id]) || [])];
  const needed = programs.flatMap(({ open, own }) => [...open, ...(own?.(owner) ?? [])]);
  const foreign = programs.flatMap(({ own, foreign = [] }) => [...foreign, ...(own?.(OTHER) ?? [])]);
  const { policies } = role;
  const last = needed.at(-1);
  const [trusted, untrusted] = role.trust.Statement[0].Principal.Federated
    ? assumingWithToken(role)
    : [
        service ? assuming(role, service, owner) : [],
        service === "eks-fargate-pods" ? assuming(role, service, OTHER) : [],
      ];
  const cases = (kind: Case["kind"], questions: Question[]) =>
    questions.map((each) => ({ ...each, kind, role: role.id }));
  return [
    ...cases(
      "needed",
      needed.map((call) => ({ ...call, policies })),
    ),
    ...cases(
      "foreign",
      foreign.map((call) => ({ ...call, policies })),
    ),
    ...cases("removed", last ? [{ ...last, policies: without(last.action, policies) }] : []),
    ...cases("needed", trusted),
    ...cases("foreign", untrusted),
  ];
}

const NO_POLICIES: object[] = [];

/** Pods on Fargate use their service account's token. Another account's is refused, as is another cluster's. */
function assumingWithToken({ arn: resource, trust }: Role): [Question[], Question[]] {
  const own: string = trust.Statement[0].Principal.Federated;
  const [subject = ""] = /system:serviceaccount:[^"]+/.exec(JSON.stringify(trust)) ?? [];
  const call = (principal: string, sub: string): Question => {
    const issuer = principal.replace(/.*:oidc-provider\//, "");
    const context = { [`${issuer}:sub`]: sub, [`${issuer}:aud`]: "sts.amazonaws.com" };
    const action = "sts:AssumeRoleWithWebIdentity";
    return { action, resource, context, principal, policies: NO_POLICIES, resourcePolicy: trust };
  };
  return [[call(own, subject)], [call(own, `${subject}-2`), call(own.replace(/\w+$/, "OTHER"), subject)]];
}

function assuming({ arn: resource, trust }: Role, service: string, { cluster }: Owner): Question[] {
  const source =
    service === "eks-fargate-pods" ? `fargateprofile/${cluster}/default/1` : `cluster/${cluster}`;
  const context = { "aws:SourceArn": arn("eks", source), "aws:SourceAccount": ACCOUNT };
  const principal = `${service}.amazonaws.com`;
  return calls("sts", service === "pods.eks" ? "AssumeRole TagSession" : "AssumeRole", resource, context).map(
    (call) => ({ ...call, principal, policies: NO_POLICIES, resourcePolicy: trust }),
  );
}

let sandbox: Sandbox;
beforeAll(async () => void (sandbox = await startSandbox()));
afterAll(() => sandbox.stop());

group.concurrent.each(STACK_NAMES)("the roles of %s", (stack) => {
  let judged: (Case & { isAllowed: boolean })[];
  const those = (kind: Case["kind"], isAllowed: boolean) =>
    judged
      .filter((each) => each.kind === kind && each.isAllowed === isAllowed)
      .map((each) => `${each.role}: ${describe(each)}`);

  beforeAll(async () => {
    const deployment = await deployRoles(sandbox, stackOf(stack));
    const cases = deployment.roles.flatMap((role) => casesOf(stack, role, ownerOf(deployment)));
    const verdicts = await areAllowed(cases);
    judged = cases.map((each, index) => ({ ...each, isAllowed: verdicts[index]! }));
  });

  it("allow every call that their programs make", () => {
    expect(those("needed", false)).toEqual([]);
    expect(those("needed", true)).not.toEqual([]);
  });

  it("deny those calls on another cluster's resources", () => {
    expect(those("foreign", true)).toEqual([]);
    expect(those("foreign", false)).not.toEqual([]);
  });

  it("deny a call once its action is taken out", () => {
    expect(those("removed", true)).toEqual([]);
    expect(those("removed", false)).not.toEqual([]);
  });
});

it("refuses an action that does not exist", async () => {
  await expect(areAllowed([{ action: "ec2:RunInstance", resource: "*", policies: [] }])).rejects.toThrow(
    "invalid.action",
  );
});
