// No false alarm: programs that are known to work say only what is really wrong with them.
import { expect, test } from "vitest";
import { fargateAddons, karpenterV20, rke2 } from "../migration/reference-programs.js";
import { readyStack, STACK_NAMES } from "../stacks/ready-stacks.js";
import { disk, IPV6, messagesOf, messagesOfProgram, ROLE, type Change } from "./program.js";

const idsOf = (messages: string[]): string[] =>
  messages.map((text) => /warning id: ([\w-]+)/.exec(text)?.[1] ?? text);

test.each(STACK_NAMES)("the stack %s is silent", (name) =>
  expect(messagesOfProgram(() => undefined, readyStack(name))).toEqual([]),
);

test.each([
  // This example has the discovery tag among the cluster's tags, so its class selects every security group.
  [karpenterV20, ["kubernetes-ended", "two-cluster-security-groups"]],
  [fargateAddons, ["kubernetes-ended"]],
  [rke2, []],
])("the port %#", (program, real) => expect(idsOf(messagesOfProgram(program))).toEqual(real));

const part = (spec: string) => [
  {
    contentType: "application/node.eks.aws",
    content: `---\napiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec: ${spec}\n`,
  },
];
const BOTTLEROCKET = {
  amiType: "BOTTLEROCKET_x86_64",
  bootstrapExtraArgs:
    '[settings.kubernetes.node-labels]\nteam = "a"\n[settings.kubernetes.node-taints]\nspecial = "true:NoSchedule"\n',
};
const EFA = {
  amiType: "AL2023_x86_64_NVIDIA",
  enableEfaSupport: true,
  minSize: 0,
  desiredSize: 0,
  cloudinitPreNodeadm: part("{ instance: { localStorage: { strategy: RAID0 } } }"),
};
const KEYED = disk("/dev/xvda", {
  volumeSize: 75,
  volumeType: "gp3",
  encrypted: true,
  kmsKeyId: "alias/ebs",
});
const CNI_ROLE = { podIdentityAssociation: [{ roleArn: ROLE, serviceAccount: "aws-node" }] };

// The settings of terraform-aws-eks's other examples and tests that bear on these rules.
test.each<[string, Change, string[]]>([
  [
    "managed node groups",
    {
      ...IPV6,
      addons: {
        "eks-node-monitoring-agent": {},
        "vpc-cni": {
          ...CNI_ROLE,
          configurationValues: { env: { ENABLE_PREFIX_DELEGATION: "true", WARM_PREFIX_TARGET: "1" } },
        },
      },
      more({ cluster, vpc }) {
        cluster.addManagedNodeGroup("default", { launchTemplate: false, diskSize: 50 });
        cluster.addManagedNodeGroup("nodeadm", {
          ...KEYED,
          cloudinitPreNodeadm: part("{ kubelet: { config: { shutdownGracePeriod: 30s } } }"),
        });
        cluster.addManagedNodeGroup("custom", {
          ...BOTTLEROCKET,
          amiId: "ami-1",
          enableBootstrapUserData: true,
        });
        cluster.addManagedNodeGroup("efa", {
          ...EFA,
          instanceTypes: ["p4d.24xlarge"],
          subnetIds: vpc.privateSubnets.slice(0, 1),
        });
        cluster.addManagedNodeGroup("separate", { ...BOTTLEROCKET, attachClusterPrimarySecurityGroup: true });
      },
    },
    ["two-cluster-security-groups"],
  ],
  [
    "self-managed node groups",
    {
      cluster: { eksManagedNodeGroups: {} },
      addons: { "vpc-cni": CNI_ROLE },
      more({ cluster }) {
        cluster.addSelfManagedNodeGroup("bottlerocket", {
          ...BOTTLEROCKET,
          amiId: "ami-1",
          instanceType: "m5.large",
        });
        cluster.addSelfManagedNodeGroup("mixed", {
          ...KEYED,
          cloudinitPreNodeadm: part(
            '{ kubelet: { flags: ["--node-labels=node.kubernetes.io/lifecycle=spot"] } }',
          ),
          mixedInstancesPolicy: {
            launchTemplate: { override: [{ instanceType: "m5.large" }, { instanceType: "m6i.large" }] },
          },
        });
      },
    },
    [],
  ],
  [
    "Fargate",
    {
      addons: { coredns: { configurationValues: '{"computeType":"fargate"}' } },
      cluster: {
        eksManagedNodeGroups: {},
        securityGroup: false,
        nodeSecurityGroup: false,
        fargateProfiles: { system: { selectors: [{ namespace: "kube-system" }] } },
      },
    },
    [],
  ],
  [
    "Auto Mode",
    {
      cluster: {
        eksManagedNodeGroups: {},
        addons: {},
        computeConfig: { enabled: true, nodePools: ["general-purpose"] },
      },
    },
    [],
  ],
  [
    "Auto Mode with no built-in pool",
    { cluster: { eksManagedNodeGroups: {}, addons: {}, computeConfig: { enabled: true } } },
    [],
  ],
])("the example of %s", (_, change, real) =>
  expect(idsOf(messagesOf({ ...change, karpenter: false }))).toEqual(real),
);
