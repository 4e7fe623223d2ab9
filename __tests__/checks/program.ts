// The README's program, with one thing changed.
import type { TerraformElement, TerraformStack } from "cdktf";
import { expect } from "vitest";
import {
  EksCluster,
  InvalidPropsError,
  Karpenter,
  Vpc,
  type Ec2NodeClassSpec,
  type EksAddonOptions,
  type EksClusterProps,
  type EksManagedNodeGroupOptions,
  type KarpenterProps,
  type NodeRequirement,
  type VpcProps,
} from "../../src/index.js";
import { newStack, synthJson } from "../support/synth.js";

export interface Parts {
  readonly stack: TerraformStack;
  readonly vpc: Vpc;
  readonly cluster: EksCluster;
  readonly karpenter: Karpenter;
}

type Later<Props, From> = Partial<Props> | ((from: From) => Partial<Props>);

export interface Change {
  readonly vpc?: Partial<VpcProps>;
  readonly cluster?: Later<EksClusterProps, Vpc>;
  /** Over the README's four. `undefined` removes one. */
  readonly addons?: Record<string, EksAddonOptions | undefined>;
  readonly system?: EksManagedNodeGroupOptions;
  readonly karpenter?: Partial<KarpenterProps> | false;
  readonly nodeClass?: Later<Ec2NodeClassSpec, EksCluster>;
  readonly requirements?: NodeRequirement[];
  readonly poolTaints?: { key: string; effect: "NoSchedule" }[];
  readonly more?: (parts: Parts) => unknown;
}

const given = <Props, From>(later: Later<Props, From> | undefined, from: From): Partial<Props> | undefined =>
  typeof later === "function" ? later(from) : later;

export function build(stack: TerraformStack, change: Change): void {
  const vpc = new Vpc(stack, "vpc", { name: "prod", cidr: "10.0.0.0/16", ...change.vpc });
  const addons = { coredns: {}, "kube-proxy": {}, "vpc-cni": {}, [AGENT]: {}, ...change.addons };
  const cluster = new EksCluster(stack, "eks", {
    name: "prod",
    kubernetesVersion: "1.35",
    vpcId: vpc.vpcId,
    subnetIds: vpc.privateSubnets,
    endpointPublicAccess: true,
    enableClusterCreatorAdminPermissions: true,
    addons: Object.fromEntries(Object.entries(addons).filter(([, options]) => options)),
    eksManagedNodeGroups: {
      system: { instanceTypes: ["m5.large"], minSize: 2, maxSize: 3, desiredSize: 2, ...change.system },
    },
    ...given(change.cluster, vpc),
  });
  const karpenter = new Karpenter(
    stack,
    "karpenter",
    change.karpenter === false ? { create: false } : { cluster, version: "1.14.1", ...change.karpenter },
  );
  const nodeClass = karpenter.addNodeClass("default", {
    amiSelectorTerms: [{ alias: "al2023@latest" }],
    ...given(change.nodeClass, cluster),
  });
  const { requirements = [oneOf("karpenter.sh/capacity-type", "spot")], poolTaints: taints } = change;
  karpenter.addNodePool("default", nodeClass, { template: { spec: { requirements, taints } } });
  change.more?.({ stack, vpc, cluster, karpenter });
}

export function jsonOf(change: Change): any {
  const stack = newStack();
  build(stack, change);
  return synthJson(stack);
}

/** The errors, each with "[error]" at its end, and the warnings. */
export function messagesOf(change: Change, stack = newStack()): string[] {
  return messagesOfProgram(() => build(stack, change), stack);
}

export function messagesOfProgram(program: (stack: TerraformStack) => unknown, stack = newStack()): string[] {
  let errors: string[] = [];
  try {
    program(stack);
    // This runs the app's checks, and spares the rendering, which is most of a synth's time.
    (
      stack.node.findAll().find(({ node }) => node.id === "aws-clusters-checks") as TerraformElement
    ).toTerraform();
  } catch (thrown) {
    if (!(thrown instanceof InvalidPropsError)) throw thrown;
    errors = thrown.problems.map(
      ({ construct, prop, cause, fix }) => `${construct}: ${prop} ${cause} ${fix} [error]`,
    );
  }
  const warnings = stack.node.root.node
    .findAll()
    .flatMap(({ node }) =>
      node.metadata.filter(({ type }) => type === "@cdktf/warn").map(({ data }) => `${node.path}: ${data}`),
    );
  return [...errors, ...warnings];
}

/** A mistake, what synth says of it, and the nearest right program. */
export type Mistake = readonly [title: string, wrong: Change, says: RegExp, right: Change];

export function expectCaught(...[, wrong, says, right]: Mistake): void {
  expect(messagesOf(wrong)).toContainEqual(expect.stringMatching(says));
  expect(messagesOf(right)).toEqual([]);
}

export const AGENT = "eks-pod-identity-agent";
export const ROLE = "arn:aws:iam::111122223333:role/some";
export const BOTTLEROCKET = { amiSelectorTerms: [{ alias: "bottlerocket@latest" }] };
export const WINDOWS = "WINDOWS_CORE_2022_x86_64";
export const DISCOVERY = { "karpenter.sh/discovery": "prod" };
export const IPV6: Change = {
  vpc: { enableIpv6: true },
  cluster: { ipFamily: "ipv6", createCniIpv6IamPolicy: true },
};

export const oneOf = (key: string, ...values: string[]): NodeRequirement => ({ key, operator: "In", values });
export const tainted = (key: string): EksManagedNodeGroupOptions => ({
  taints: { only: { key, effect: "NO_SCHEDULE" } },
});
export const cni = (configurationValues: Record<string, unknown>): Change["addons"] => ({
  "vpc-cni": { configurationValues },
});
export const disk = (deviceName: string, ebs: object): EksManagedNodeGroupOptions => ({
  blockDeviceMappings: { disk: { deviceName, ebs } },
});

/** A VPC with endpoints and no NAT, and a Karpenter that is set up for it. */
export const ISOLATED = {
  vpc: { enableNatGateway: false, endpoints: true },
  karpenter: {
    instanceProfile: {},
    values: {
      controller: { image: { repository: "111122223333.dkr.ecr.eu-west-1.amazonaws.com/karpenter" } },
    },
  },
} satisfies Change;
