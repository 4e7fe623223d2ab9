// The rules about the disks of any instance: of a node group, a node class or an RKE2 pool.
import { TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import { addressOf } from "../terraform/address.js";
import { isToken, known } from "../terraform/expressions/tokens.js";
import { warning, type Problems } from "../terraform/problem.js";
import { addressIn, referencesIn } from "../terraform/synth/references.js";
import { declared, declaredByUser } from "./declared.js";
import { keyOptionsOf } from "./kms-key.js";

/** A value, and the path of the prop that gives it. */
export interface Setting<Value> {
  readonly prop: string;
  readonly value: Value;
}

export interface Disk {
  readonly device: Setting<string | undefined>;
  readonly sizeGiB?: Setting<number | undefined>;
  readonly type?: Setting<string | undefined>;
  readonly key?: Setting<string | undefined>;
  /** Karpenter's `rootVolume`, from which it computes the ephemeral storage of a node. */
  readonly holdsPods?: Setting<boolean>;
}

/** The disks of an image. */
export interface DiskLayout {
  /** The image in words, with the prop that chooses it. */
  readonly image: string;
  readonly rootDevice: string;
  /** The size of the root volume's snapshot, if it is known. */
  readonly rootGiB?: number;
  /** Where images and pods live, if not on the root volume. */
  readonly dataDevice?: string;
}

const ROOT_DEVICES = ["/dev/xvda", "/dev/sda1"];
const BOTTLEROCKET_ROOT_GIB = 4;

export function* checkDisksFitImage(disks: readonly Disk[], layout: DiskLayout): Problems {
  const { image, rootDevice, rootGiB = 0, dataDevice } = layout;
  const podDevice = dataDevice ?? rootDevice;
  const hasPodDisk = disks.some(({ device }) => device.value === podDevice || isToken(device.value));
  for (const { device, sizeGiB, type, holdsPods } of disks) {
    const size = known(sizeGiB?.value);
    const isRoot = device.value === rootDevice;
    // EC2's InvalidBlockDeviceMapping.
    if (isRoot && sizeGiB && size !== undefined && size < rootGiB) {
      const cause = `is ${size} GiB, and the root volume of ${image} has ${rootGiB}, so no instance launches.`;
      yield warning("root-volume", sizeGiB.prop, cause, `Give ${rootGiB} GiB or more.`);
    }
    // The EBS guide, "Amazon EBS volume types".
    if (isRoot && (type?.value === "st1" || type?.value === "sc1")) {
      const cause = `is "${type.value}", from which ${image} cannot boot, so no instance launches.`;
      yield warning("root-volume", type.prop, cause, 'Use "gp3".');
    }
    // bottlerocket#4663 and terraform-aws-eks#1195.
    const isMeantForPods = isRoot
      ? (size ?? 0) > BOTTLEROCKET_ROOT_GIB
      : ROOT_DEVICES.includes(device.value ?? "");
    if (!hasPodDisk && isMeantForPods) {
      const cause = `is ${device.value}, but ${image} keeps images and pods on ${podDevice}, which stays as it is.`;
      yield warning("disk-not-used", device.prop, cause, `Give "${podDevice}".`);
    } else if (isRoot && dataDevice && holdsPods?.value) {
      // karpenter-provider-aws#8535.
      const cause = `is on ${rootDevice}, but ${image} keeps pods on ${dataDevice}, so Karpenter computes their ephemeral storage from the wrong disk.`;
      yield warning("disk-not-used", holdsPods.prop, cause, `Set it on ${dataDevice}.`);
    }
  }
}

/** Who launches the instances, and so has to be able to grant their disks' key to EC2. */
export interface Launcher {
  /** In words. */
  readonly name: string;
  /** Text in a principal that stands for it. */
  readonly principal: string;
  /** Whether an IAM policy can let it use a key. None can be given to a service-linked role. */
  readonly hasIamPolicies: boolean;
  /** The cluster's own key names the cluster's role as a user. */
  readonly isKeyUser?: boolean;
}

export const AUTO_SCALING: Launcher = {
  name: "the role AWSServiceRoleForAutoScaling",
  principal: "AWSServiceRoleForAutoScaling",
  hasIamPolicies: false,
};

/** Only a key of this app has a policy that synth can read. From terraform-aws-eks#2138. Ask at synth. */
export function* checkDiskKeys(scope: IConstruct, disks: readonly Disk[], launcher: Launcher): Problems {
  for (const { key: given } of disks) {
    const key = isToken(given?.value) ? keyBehind(scope, given?.value) : undefined;
    if (!given || !key || declaredByUser(scope, "aws_kms_key_policy", "aws_kms_grant").length > 0) continue;
    const options = keyOptionsOf(key);
    const mayName = (principals: readonly string[] = []): boolean =>
      principals.some((each) => each.includes(launcher.principal) || !each.includes(":iam::"));
    const isAllowed = options
      ? mayName(options.owners) ||
        (mayName(options.serviceUsers) && (launcher.isKeyUser || mayName(options.users))) ||
        Boolean(options.sourcePolicyDocuments?.length || options.overridePolicyDocuments?.length) ||
        (launcher.hasIamPolicies && options.enableDefaultPolicy !== false)
      : key.policyInput !== undefined || launcher.hasIamPolicies;
    if (isAllowed) continue;
    const cause = `is the key of ${key.node.scope?.node.path}, whose policy does not let ${launcher.name} use it, so each instance is terminated at launch.`;
    const fix = options
      ? "Add that role's ARN to the cluster's kmsKey.users and kmsKey.serviceUsers, or remove this to use EBS's own key."
      : "Give the key a policy that lets that role use it and create grants.";
    yield warning("disk-key", given.prop, cause, fix);
  }
}

function keyBehind(scope: IConstruct, value: unknown): (IConstruct & { policyInput?: string }) | undefined {
  const [reference, ...others] = referencesIn(value, scope);
  if (!reference || others.length > 0) return undefined;
  return declared<{ policyInput?: string }>(scope, "aws_kms_key").find(
    (key) => TerraformStack.of(key) === reference.stack && addressOf(key) === addressIn(reference.identifier),
  );
}
