// Each rule about nodes, on each kind of nodes. Where it does not apply, the table says why.
import { KmsKey } from "@cdktf/provider-aws/lib/kms-key/index.js";
import { describe, expect, test } from "vitest";
import * as lib from "../../src/index.js";
import { cni, IPV6, messagesOf, oneOf, WINDOWS, type Change, type Parts } from "./program.js";

/** Nodes in terms that no one kind has. */
interface Wish {
  readonly type?: string;
  readonly image?: "x86 standard" | "bottlerocket" | "windows";
  readonly disk?: { device?: string; size?: number; type?: string; key?: string };
  readonly nodeConfig?: string;
  readonly label?: string;
  readonly zone?: string;
  readonly subnets?: string[];
  readonly groups?: string[];
  readonly onlyGroups?: boolean;
  readonly withoutEntry?: boolean;
  readonly withoutCniPolicy?: boolean;
}

const nodeConfig = (spec: string, version = "v1alpha1"): string =>
  `apiVersion: node.eks.aws/${version}\nkind: NodeConfig\nspec: ${spec}\n`;
const configOf = ({ nodeConfig: given, label }: Wish): string | undefined =>
  given ?? (label && nodeConfig(`{ kubelet: { flags: ["--node-labels=${label}=true"] } }`));

function group(wish: Wish) {
  const { disk, zone, groups, image } = wish;
  const content = configOf(wish);
  return {
    amiType: image === "windows" ? WINDOWS : image === "bottlerocket" ? "BOTTLEROCKET_x86_64" : undefined,
    blockDeviceMappings: disk && {
      disk: {
        deviceName: disk.device ?? "/dev/xvda",
        ebs: { volumeSize: disk.size, volumeType: disk.type as never, kmsKeyId: disk.key },
      },
    },
    cloudinitPreNodeadm: content ? [{ content, contentType: "application/node.eks.aws" }] : undefined,
    placement: zone ? { availabilityZone: zone } : undefined,
    subnetIds: wish.subnets,
    vpcSecurityGroupIds: groups,
    attachNodeSecurityGroup: wish.onlyGroups ? false : undefined,
    iamRole: wish.withoutCniPolicy ? { attachCniPolicy: false } : undefined,
  };
}

function classSpec(wish: Wish, { cluster }: Parts) {
  const { disk, image, groups = [] } = wish;
  const ids = (list: readonly string[]) => list.map((id) => ({ id }));
  const network = {
    subnetSelectorTerms: ids(wish.subnets ?? cluster.subnetIds),
    securityGroupSelectorTerms: ids(wish.onlyGroups ? groups : [cluster.nodeSecurityGroupId!, ...groups]),
  };
  const alias = { windows: "windows2022", bottlerocket: "bottlerocket", "x86 standard": "", none: "al2023" }[
    image ?? "none"
  ];
  const ec2 = {
    ...(alias
      ? { amiSelectorTerms: [{ alias: `${alias}@latest` }] }
      : {
          amiFamily: "AL2023" as const,
          amiSelectorTerms: [{ name: "amazon-eks-node-al2023-x86_64-standard-1.35-*" }],
        }),
    blockDeviceMappings: disk && [
      {
        deviceName: disk.device ?? "/dev/xvda",
        ebs: {
          volumeSize: `${disk.size ?? 50}Gi`,
          volumeType: disk.type as never,
          kmsKeyID: disk.key,
          encrypted: true,
        },
      },
    ],
    userData: configOf(wish),
  };
  return { network, ec2: { ...network, ...ec2 } };
}

const requirementsOf = ({ type, zone }: Wish) => [
  oneOf("node.kubernetes.io/instance-type", type ?? "m5.large"),
  ...(zone ? [oneOf("topology.kubernetes.io/zone", zone)] : []),
];

function manifests(wish: Wish, { stack, cluster }: Parts, group: string, kind: string, spec: object): void {
  const metadata = { name: "it" };
  const template = {
    spec: { nodeClassRef: { group, kind, ...metadata }, requirements: requirementsOf(wish) },
  };
  new lib.KubernetesManifest(stack, "it-class", {
    cluster,
    manifest: { apiVersion: `${group}/v1`, kind, metadata, spec },
  });
  new lib.KubernetesManifest(stack, "it-pool", {
    cluster,
    manifest: { apiVersion: "karpenter.sh/v1", kind: "NodePool", metadata, spec: { template } },
  });
}

/** Each declares nodes with the id "it". */
const KINDS = {
  managed: (wish: Wish, { cluster }: Parts) =>
    cluster.addManagedNodeGroup("it", { ...group(wish), instanceTypes: [wish.type ?? "m5.large"] }),
  "self-managed": (wish: Wish, { cluster }: Parts) =>
    cluster.addSelfManagedNodeGroup("it", {
      ...group(wish),
      instanceType: wish.type,
      createAccessEntry: !wish.withoutEntry,
    }),
  Karpenter(wish: Wish, parts: Parts) {
    const { stack, cluster } = parts;
    const karpenter = new lib.Karpenter(stack, "it", {
      cluster,
      version: "1.14.1",
      createAccessEntry: !wish.withoutEntry,
      nodeIamRole: { attachCniPolicy: !wish.withoutCniPolicy },
    });
    const nodeClass = karpenter.addNodeClass("default", classSpec(wish, parts).ec2);
    karpenter.addNodePool("default", nodeClass, {
      template: { spec: { requirements: requirementsOf(wish) } },
    });
  },
  manifest(wish: Wish, parts: Parts) {
    const role = wish.withoutEntry ? "outsider" : undefined;
    manifests(wish, parts, "karpenter.k8s.aws", "EC2NodeClass", { ...classSpec(wish, parts).ec2, role });
  },
  "Auto Mode"(wish: Wish, parts: Parts) {
    const role = wish.withoutEntry ? "outsider" : parts.cluster.nodeIamRoleName;
    manifests(wish, parts, "eks.amazonaws.com", "NodeClass", {
      ...classSpec(wish, parts).network,
      role,
      ephemeralStorage: { kmsKeyID: wish.disk?.key },
    });
  },
  Fargate: (wish: Wish, { cluster }: Parts) =>
    cluster.addFargateProfile("it", { selectors: [{ namespace: "apps" }], subnetIds: wish.subnets }),
  RKE2: ({ disk, label, subnets, groups }: Wish, { stack, vpc }: Parts) =>
    new lib.Rke2Cluster(stack, "it", {
      clusterName: "it",
      rke2Version: "v1.35.7+rke2r1",
      vpcId: vpc.vpcId,
      subnets: subnets ?? vpc.privateSubnets,
      blockDeviceMappings: disk && { size: disk.size, type: disk.type, kmsKeyId: disk.key },
      extraSecurityGroupIds: groups,
      rke2Config: label ? { "node-label": [`${label}=true`] } : undefined,
    }),
};
type Kind = keyof typeof KINDS;

interface Rule {
  readonly id: string;
  readonly wish: Wish | ((parts: Parts) => Wish);
  readonly around?: Change;
  /** The kinds that the rule does not apply to, each with the reason. */
  readonly except: Partial<Record<Kind, string>>;
}

const NO_INSTANCES = { Fargate: "AWS runs the instances, and the program says nothing of them" };
const AWS_IMAGE = { ...NO_INSTANCES, "Auto Mode": "EKS chooses and sets up the image" };
const VPC_CNI = {
  ...AWS_IMAGE,
  "Auto Mode": "EKS runs the network, and picks types that suit it",
  RKE2: "it does not use the VPC CNI",
};
const EKS_GROUPS = {
  Fargate: "its pods always have the primary group alone",
  RKE2: "it has no EKS control plane, and always has its own groups",
};

const RULES: Record<string, Rule> = {
  "the type fits the image's architecture": {
    id: "no-instance-type|architecture",
    wish: { type: "m7g.large", image: "x86 standard" },
    except: { ...AWS_IMAGE, RKE2: "its default image follows the type, and the plan checks any other" },
  },
  "the image has the accelerator's driver": {
    id: "no-accelerator-driver",
    wish: { type: "g5.xlarge", image: "x86 standard" },
    except: { ...AWS_IMAGE, RKE2: "no image of its has a driver, which the GPU operator brings" },
  },
  "the type suits IPv6": { id: "needs-nitro", wish: { type: "m4.large" }, around: IPV6, except: VPC_CNI },
  "the type suits security groups for pods": {
    id: "no-pod-interfaces",
    wish: { type: "t3.large" },
    around: { addons: cni({ env: { ENABLE_POD_ENI: "true" } }) },
    except: VPC_CNI,
  },
  "each pod has an address": {
    id: "more-pods-than-addresses",
    wish: { nodeConfig: nodeConfig("{ kubelet: { config: { maxPods: 110 } } }") },
    except: VPC_CNI,
  },
  "Windows pods get addresses": {
    id: "windows-without-addresses",
    wish: { image: "windows" },
    except: { ...VPC_CNI, "Auto Mode": "it has no Windows nodes" },
  },
  "the root volume holds the image": { id: "root-volume", wish: { disk: { size: 4 } }, except: AWS_IMAGE },
  "the root volume can boot": {
    id: "root-volume",
    wish: { disk: { size: 500, type: "sc1" } },
    except: AWS_IMAGE,
  },
  "the disk is the one that pods use": {
    id: "disk-not-used",
    wish: { image: "bottlerocket", disk: { size: 100 } },
    except: { ...AWS_IMAGE, RKE2: "its root volume has a prop of its own, whose device is looked up" },
  },
  "the launcher may use the disk's key": {
    id: "disk-key",
    wish: ({ cluster }) => ({ disk: { key: cluster.kmsKeyArn } }),
    around: { cluster: { kmsKey: { enableDefaultPolicy: false } } },
    except: {
      ...NO_INSTANCES,
      manifest: "with no Karpenter construct, synth does not know who launches the nodes",
    },
  },
  "a key with the default policy suits the launcher": {
    id: "disk-key",
    wish: ({ stack }) => ({ disk: { key: new KmsKey(stack, "key").arn } }),
    except: {
      ...NO_INSTANCES,
      Karpenter: "the controller gets a policy for the key",
      manifest: "the controller's role may have a policy for it",
      "Auto Mode": "the cluster's role may have a policy for it",
    },
  },
  "the image reads the user data": {
    id: "user-data-format",
    wish: { nodeConfig: nodeConfig("{}", "v1") },
    except: {
      ...AWS_IMAGE,
      RKE2: "the library writes the user data, and checks the documents that go into it",
    },
  },
  "the kubelet starts": {
    id: "kubelet-refuses",
    wish: { label: "node-role.kubernetes.io/worker" },
    except: AWS_IMAGE,
  },
  "the zone has a subnet": {
    id: "no-subnet-in-zone",
    wish: { zone: "eu-west-1c" },
    around: { vpc: { azs: ["eu-west-1a", "eu-west-1b"] } },
    except: { Fargate: "its subnets alone decide its zones", RKE2: "its subnets alone decide its zones" },
  },
  "the subnet reaches a registry": {
    id: "nodes-cut-off",
    wish: ({ vpc }) => ({ subnets: vpc.intraSubnets }),
    except: {},
  },
  "the VPC has the endpoints": {
    id: "missing-endpoint",
    wish: ({ vpc }) => ({ subnets: vpc.intraSubnets }),
    around: { vpc: { endpoints: { services: ["ec2"] } } },
    except: { RKE2: "what it calls depends on its mirror and its proxy" },
  },
  "the API endpoint can be reached": {
    id: "api-unreachable",
    wish: {},
    around: { cluster: { endpointPrivateAccess: false, endpointPublicAccessCidrs: ["203.0.113.0/24"] } },
    except: { RKE2: "its nodes join through its own load balancer" },
  },
  "the control plane admits the security groups": {
    id: "api-unreachable",
    wish: { groups: ["sg-1"], onlyGroups: true },
    except: EKS_GROUPS,
  },
  "the node security group has egress": {
    id: "no-node-egress",
    wish: {},
    around: { cluster: { nodeSecurityGroup: { enableRecommendedRules: false } } },
    except: EKS_GROUPS,
  },
  "one security group has the cluster's tag": {
    id: "two-cluster-security-groups",
    wish: ({ cluster }) => ({ groups: [cluster.clusterPrimarySecurityGroupId] }),
    except: EKS_GROUPS,
  },
  "there are at most five security groups": {
    id: "too-many-security-groups",
    wish: { groups: ["sg-1", "sg-2", "sg-3", "sg-4", "sg-5"] },
    except: { Fargate: EKS_GROUPS.Fargate },
  },
  "the role has an access entry": {
    id: "nodes-without-access",
    wish: { withoutEntry: true },
    except: { managed: "EKS creates it", Fargate: "EKS creates it", RKE2: "its nodes join with a token" },
  },
  "the CNI has permissions": {
    id: "cni-without-permissions",
    wish: { withoutCniPolicy: true },
    except: { ...VPC_CNI, manifest: "synth does not know the policies of a role that is only named" },
  },
};

function messagesAbout(kind: Kind, wish: Rule["wish"], around: Change = {}): string[] {
  const autoMode = kind === "Auto Mode" && { computeConfig: { enabled: true } };
  const all = messagesOf({
    ...around,
    karpenter: false,
    cluster: { ...around.cluster, ...autoMode },
    system: { desiredSize: 2 },
    more: (parts) => KINDS[kind](typeof wish === "function" ? wish(parts) : wish, parts),
  });
  return all.filter((message) => /^[^:]*\/it\b/.test(message));
}

describe.each(Object.keys(KINDS) as Kind[])("%s", (kind) => {
  test("is silent when nothing is wrong", () => expect(messagesAbout(kind, {})).toEqual([]));

  for (const [name, { id, wish, around, except }] of Object.entries(RULES)) {
    if (except[kind] === undefined)
      test(name, () => expect(messagesAbout(kind, wish, around)).toContainEqual(expect.stringMatching(id)));
  }
});
