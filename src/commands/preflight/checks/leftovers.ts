import { error, type Finding, warning } from "../../findings/finding.js";
import { isLost } from "../../review/changes.js";
import { kubernetesObject } from "../../review/objects.js";
import { isServerGroup } from "../../review/recognise.js";
import type { PlannedChange } from "../../state/plan.js";
import type { Tags } from "../aws/tags.js";
import { textsAt } from "../plan/values.js";
import type { Check, Target } from "../target.js";
import { LEFTOVER_KINDS, type Leftover } from "./leftover-kinds.js";

const OWNER_PREFIX = "kubernetes.io/cluster/";
/** The tags in which the controllers, the CSI driver, the CNI and Auto Mode write their cluster's name. */
const OWNER_TAGS = [
  "elbv2.k8s.aws/cluster",
  "eks:eks-cluster-name",
  "KubernetesCluster",
  "ebs.csi.aws.com/cluster-name",
  "cluster.k8s.amazonaws.com/name",
];

/** What a destroy of a cluster or of its network would stall on, or leave behind. */
export function leftovers(target: Target): Check[] {
  const clusters = lostClusters(target);
  const network = new Map(
    target
      .ofType("aws_vpc", "aws_subnet", "aws_security_group")
      .filter(isLost)
      .map((each) => [each.before.id, each]),
  );
  const at =
    [...clusters.values()][0] ?? [...network.values()].find(({ type }) => type !== "aws_security_group");
  if (!at) return [];
  const managed = new Set(
    target.inventory.resources.flatMap(({ before }) =>
      [
        before.id,
        before.arn,
        before.network_interface,
        before.network_interface_id,
        before.network_interface_ids,
      ].flat(),
    ),
  );

  const judge = (what: string, leftover: Leftover): Finding | undefined => {
    const { id, tags, uses, commands } = leftover;
    const owner = ownersOf(tags).find((name) => clusters.has(name));
    const cluster = clusters.get(owner ?? "");
    const blocked = uses.map((each) => network.get(each)).find(Boolean);
    const subject = cluster ?? blocked;
    if (!subject || managed.has(id) || goesWithPlan(leftover, managed, target)) return undefined;
    const thing = `The ${what} ${id}${cluster ? `, which was made for the cluster ${owner},` : ""} is in no resource of this plan.`;
    const fix = leftover.fix ?? "Delete it first.";
    const finding = blocked
      ? error("blocks-destroy", subject, `${thing} It would block the deletion of ${blocked.address}. ${fix}`)
      : warning("left-behind", subject, `${thing} It would stay when the cluster has gone. ${fix}`);
    return { ...finding, commands };
  };
  return Object.entries(LEFTOVER_KINDS).map(([what, list]) => ({
    at,
    subject: `Whether any ${what} would be left`,
    run: async () => (await list(target.aws)).map((leftover) => judge(what, leftover)),
  }));
}

/** By the name in their tags: EKS clusters, and RKE2's groups of servers that have no successor. */
function lostClusters(target: Target): Map<string, PlannedChange> {
  const namesOf = (attributes: unknown): string[] =>
    textsAt(attributes, "tag.key").flatMap((key) =>
      key.startsWith(OWNER_PREFIX) ? key.slice(OWNER_PREFIX.length) : [],
    );
  const groups = target.ofType("aws_autoscaling_group").filter(isServerGroup);
  const staying = new Set(groups.flatMap(({ after }) => namesOf(after)));
  return new Map([
    ...target
      .ofType("aws_eks_cluster")
      .filter(isLost)
      .map((each) => [String(each.before.name), each] as const),
    ...groups.filter(isLost).flatMap((each) =>
      namesOf(each.before)
        .filter((name) => !staying.has(name))
        .map((name) => [name, each] as const),
    ),
  ]);
}

function ownersOf(tags: Tags): string[] {
  return Object.entries(tags).flatMap(([key, value]) =>
    key.startsWith(OWNER_PREFIX) && value === "owned"
      ? key.slice(OWNER_PREFIX.length)
      : OWNER_TAGS.includes(key)
        ? String(value)
        : [],
  );
}

/** Whether it ends with something that the plan destroys, or that the plan's resources look after. */
function goesWithPlan({ id, tags }: Leftover, managed: ReadonlySet<unknown>, { inventory }: Target): boolean {
  const group = tags["aws:autoscaling:groupName"];
  const ofEks = inventory.resources.some(
    ({ before }) =>
      textsAt(before, "resources.autoscaling_groups.name").includes(String(group)) ||
      textsAt(before, "vpc_config.cluster_security_group_id").includes(id),
  );
  if (ofEks || (group !== undefined && managed.has(group))) return true;
  // The finalizers of these objects hold the destroy until their controller has cleared up.
  const owners = [
    ["nodepool", tags["karpenter.sh/nodepool"]],
    ["service", tags["service.k8s.aws/stack"] ?? tags["kubernetes.io/service-name"]],
    ["ingress", tags["ingress.k8s.aws/stack"]],
  ].filter(([, name]) => name !== undefined && !id.startsWith("vol-"));
  return owners.some(([kind, name]) =>
    inventory.resources.filter(isLost).some(({ type, before }) => {
      const object = kubernetesObject(type, before);
      const fullName =
        kind === "nodepool" ? object?.name : `${object?.namespace ?? "default"}/${object?.name}`;
      const waits = type !== "kubectl_manifest" || before.wait === true;
      return object?.kind === kind && fullName === name && waits;
    }),
  );
}
