import { error, type Finding, warning } from "../../findings/finding.js";
import type { PlannedChange } from "../../state/plan.js";
import { isCreated, listed, newTexts } from "../plan/values.js";
import type { Check, Target } from "../target.js";
import { ZONES_WITHOUT_EKS } from "../../../versions/eks.js";
import { allZones, zonesOf } from "./subnets.js";

export function zones(target: Target): Check[] {
  const subnets = target.ofType("aws_subnet").flatMap((subnet) =>
    ["availability_zone", "availability_zone_id"]
      .flatMap((path) => newTexts(subnet, path))
      .map((zone) => ({
        at: subnet,
        subject: `The zone ${zone}`,
        run: () => zoneExists(subnet, zone, target),
      })),
  );
  const clusters = target
    .ofType("aws_eks_cluster")
    .filter((cluster) => isCreated(cluster) || newTexts(cluster, "vpc_config.subnet_ids").length > 0)
    // A cluster on an Outpost has one subnet.
    .filter(({ after }) => JSON.stringify(after.outpost_config ?? []) === "[]")
    .map((cluster) => ({
      at: cluster,
      subject: "The control plane's choice of zones",
      run: () => controlPlane(cluster, target),
    }));
  return [...subnets, ...clusters];
}

async function zoneExists(subnet: PlannedChange, zone: string, target: Target): Promise<Finding | undefined> {
  const all = await allZones(target);
  if (all.some(({ ZoneName, ZoneId }) => ZoneName === zone || ZoneId === zone)) return undefined;
  const names = listed(all.flatMap(({ ZoneName }) => ZoneName ?? []));
  return error(
    "zone-not-offered",
    subnet,
    `The account has no zone ${zone}. It has ${names}. Choose among them with azs.`,
  );
}

async function controlPlane(cluster: PlannedChange, target: Target): Promise<Finding | undefined> {
  const { names, isExact } = await zonesOf(cluster, target);
  if (names.length === 0) return undefined;
  const refused = (await allZones(target))
    .filter(({ ZoneName = "" }) => names.includes(ZoneName))
    .filter(
      ({ ZoneId = "", ZoneType = "availability-zone" }) =>
        ZONES_WITHOUT_EKS.includes(ZoneId) || ZoneType !== "availability-zone",
    )
    .map(({ ZoneName, ZoneId }) => `${ZoneName} (${ZoneId})`);
  if (refused.length > 0) {
    return (isExact ? error : warning)(
      "zone-not-offered",
      cluster,
      `EKS has no control plane in ${listed(refused)}, where ${isExact ? "the cluster has" : "the cluster may have"} a subnet. ` +
        "Give it subnets in other zones with controlPlaneSubnetIds. Nodes may stay there.",
    );
  }
  return isExact && names.length < 2
    ? error(
        "subnet-unusable",
        cluster,
        `Its subnets are all in ${listed(names)}, and EKS needs two zones. Add a subnet in another.`,
      )
    : undefined;
}
