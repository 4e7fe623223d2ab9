// Every kind of nodes comes through here, so each rule is written once.
import { checkDiskKeys, checkDisksFitImage, type DiskLayout } from "../../aws/disk-rules.js";
import { warning, type Problems } from "../../terraform/problem.js";
import { checkAtSynth } from "../../terraform/synth/synth.js";
import type { ICluster } from "../cluster/interface.js";
import { clusterState } from "../cluster/registry.js";
import { need, type ClusterState } from "../cluster/state.js";
import { checkAddresses, checkTypesFitImage, checkTypesFitNetwork } from "./instance-rules.js";
import type { Image, LaunchSpec } from "./launch-spec.js";
import {
  checkRoutes,
  checkSecurityGroups,
  checkSelectors,
  checkSubnetSizes,
  checkZones,
} from "./network-rules.js";
import { checkAccess, checkCniPermissions, checkWindows } from "./role-rules.js";
import { checkUserData } from "./user-data-rules.js";

type Rule = (launch: LaunchSpec, state: ClusterState) => Problems;

/** These read the instance types and the zones, which a pool chooses for its class. */
export const CHOICE_RULES: readonly Rule[] = [
  checkTypesFitImage,
  checkTypesFitNetwork,
  checkAddresses,
  checkZones,
];

const RULES: readonly Rule[] = [
  ...CHOICE_RULES,
  checkDisks,
  checkUserData,
  checkSelectors,
  checkRoutes,
  checkSubnetSizes,
  checkSecurityGroups,
  checkAccess,
  checkCniPermissions,
  checkWindows,
  checkOutpost,
];

/** From the images' own build settings, and terraform-aws-eks#3180. */
const LAYOUTS: Record<Image["family"], Omit<DiskLayout, "image">> = {
  al2: { rootDevice: "/dev/xvda", rootGiB: 4 },
  al2023: { rootDevice: "/dev/xvda", rootGiB: 20 },
  bottlerocket: { rootDevice: "/dev/xvda", rootGiB: 2, dataDevice: "/dev/xvdb" },
  windows: { rootDevice: "/dev/sda1", rootGiB: 50 },
};

export function podDeviceOf(family: Image["family"]): string {
  return LAYOUTS[family].dataDevice ?? LAYOUTS[family].rootDevice;
}

/** Has the nodes checked at synth, and tells the cluster what they need of it. */
export function registerLaunchSpec(cluster: ICluster, launch: LaunchSpec): void {
  const state = clusterState(cluster);
  state.launchSpecs.push(launch);
  checkAtSynth(launch.scope, () => RULES.flatMap((rule) => [...rule(launch, state)]));
  if (!state.created) return;
  if (launch.image?.family === "windows") need(state, "VPC resource controller");
  const { ids = [], tags = [] } = launch.securityGroups ?? {};
  const sharedTags = Object.entries(state.nodeSecurityGroup?.resource.tagsInput ?? {});
  const hasShared =
    ids.includes(state.cluster.nodeSecurityGroupId ?? "") ||
    tags.some((term) => Object.keys(term).every((key) => sharedTags.some(([own]) => own === key)));
  if (ids.includes(state.cluster.clusterPrimarySecurityGroupId) === hasShared) return;
  need(
    state,
    hasShared
      ? "node security group"
      : launch.kind === "fargate"
        ? "primary group for Fargate"
        : "primary group",
  );
}

function* checkDisks({ scope, image, disks = [], launcher }: LaunchSpec): Problems {
  if (image?.isStock) yield* checkDisksFitImage(disks, { ...LAYOUTS[image.family], image: image.name });
  if (launcher) yield* checkDiskKeys(scope, disks, launcher);
}

/** The EKS guide, "Create local Amazon EKS clusters on AWS Outposts". */
function* checkOutpost({ image }: LaunchSpec, { outpost }: ClusterState): Problems {
  if (!outpost || !image || image.family.startsWith("al2")) return;
  const cause = `has ${image.name}, and a cluster with outpostConfig takes only Amazon Linux nodes.`;
  yield warning("outpost-image", "", cause, "Use AL2023.");
}
