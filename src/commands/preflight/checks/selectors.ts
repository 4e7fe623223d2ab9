import { error, type Finding, warning } from "../../findings/finding.js";
import { helmValues } from "../../review/documents.js";
import { chartName } from "../../review/recognise.js";
import { type JsonObject, listOf, objectOf, textOf, valueAt } from "../../state/json.js";
import { matchesWildcards } from "../../state/patterns.js";
import type { PlannedChange } from "../../state/plan.js";
import { Unanswered } from "../aws/account.js";
import { type Tags, tagsOf } from "../aws/tags.js";
import { isForTarget, karpenterObjects } from "../plan/karpenter.js";
import { isCreated, isWritten, listed } from "../plan/values.js";
import type { Check, Target } from "../target.js";
import { allSubnets, outsideSubnetIds, subnetsOf } from "./subnets.js";

const RULE = "tag-missing";
const DISCOVERY = "karpenter.sh/discovery";
const BALANCER_TAGS = ["kubernetes.io/role/elb", "kubernetes.io/role/internal-elb"];

/** A subnet or a security group as it is after the apply. */
interface Candidate {
  readonly id?: unknown;
  readonly name?: unknown;
  readonly vpc?: unknown;
  readonly tags: Tags;
  /** Only the apply will settle some of its tags. */
  readonly isOpen?: boolean;
}

/** The tags by which Karpenter and the load balancer controllers find subnets and security groups. */
export function selectedTags(target: Target): Check[] {
  const classes = karpenterObjects(target, "EC2NodeClass");
  const ofClasses = classes.flatMap(({ change, spec }) => [
    {
      at: change,
      subject: "Its subnetSelectorTerms",
      run: async () => unmatched(change, spec, "subnet", await subnets(target)),
    },
    {
      at: change,
      subject: "Its securityGroupSelectorTerms",
      run: async () => unmatched(change, spec, "securityGroup", await securityGroups(target)),
    },
  ]);
  return [...ofClasses, ...(classes.length > 0 ? [] : unseenClasses(target)), ...loadBalancerTags(target)];
}

function withPlan(
  existing: readonly Candidate[],
  types: string[],
  prefix: string,
  target: Target,
): Candidate[] {
  const planned = target.ofType(...types);
  const own = new Set(planned.map(({ before }) => before.id));
  const all: Candidate[] = [
    ...existing.filter(({ id }) => !own.has(id)),
    ...target.remaining(...types).map(({ after, unknown }) => ({
      id: after.id,
      name: after.name,
      vpc: after.vpc_id,
      tags: { ...objectOf(after.tags_all), ...objectOf(after.tags) },
      isOpen: unknown.includes("tags"),
    })),
  ];
  const added = target
    .ofType("aws_ec2_tag")
    .filter(isWritten)
    .map(({ after }) => after);
  const tagsFor = (id: unknown): Tags =>
    Object.fromEntries(
      added
        .filter((tag) => (tag.resource_id ?? undefined) === id)
        .map(({ key, value }) => [String(key), value]),
    );
  // A tag whose resource is not known yet is most often on the security group that EKS makes.
  const unplaced = prefix === "sg-" ? [{ tags: tagsFor(undefined) }] : [];
  return [...all.map((each) => ({ ...each, tags: { ...each.tags, ...tagsFor(each.id) } })), ...unplaced];
}

async function subnets(target: Target): Promise<Candidate[]> {
  const existing = (await allSubnets(target)).map((each) => ({
    id: each.SubnetId,
    vpc: each.VpcId,
    tags: tagsOf(each.Tags),
  }));
  return withPlan(existing, ["aws_subnet"], "subnet-", target);
}

async function securityGroups(target: Target): Promise<Candidate[]> {
  const existing = (await target.aws.get("ec2:DescribeSecurityGroups", {})).map((each) => ({
    id: each.GroupId,
    name: each.GroupName,
    tags: tagsOf(each.Tags),
  }));
  const ofNewClusters = target
    .ofType("aws_eks_cluster")
    .filter(isCreated)
    .map(({ after: { name } }) => ({
      tags: {
        "aws:eks:cluster-name": name,
        [`kubernetes.io/cluster/${String(name)}`]: "owned",
        Name: `eks-cluster-sg-${String(name)}-`,
      },
    }));
  return [
    ...withPlan(existing, ["aws_security_group", "aws_default_security_group"], "sg-", target),
    ...ofNewClusters,
  ];
}

function fits(pattern: unknown, value: unknown): boolean {
  return value !== undefined && matchesWildcards(String(pattern), String(value));
}

function unmatched(
  change: PlannedChange,
  spec: JsonObject,
  kind: "subnet" | "securityGroup",
  candidates: readonly Candidate[],
): Finding | undefined {
  const terms = listOf(spec[`${kind}SelectorTerms`]).map(objectOf);
  const selects = (term: JsonObject, each: Candidate): boolean =>
    ["id" as const, "name" as const].every((key) => !term[key] || fits(term[key], each[key])) &&
    Object.entries(objectOf(term.tags)).every(([key, value]) => fits(value, each.tags[key]));
  if (terms.length === 0 || terms.some((term) => candidates.some((each) => selects(term, each))))
    return undefined;
  const keys = terms.flatMap((term) => Object.keys(objectOf(term.tags)));
  if (keys.length > 0 && candidates.some(({ isOpen }) => isOpen))
    throw new Unanswered("some tags are known only at apply");
  return error(
    RULE,
    change,
    `Its ${kind}SelectorTerms match nothing in the account or the plan, so Karpenter would launch no node. ` +
      (keys.length > 0
        ? `Add the tag ${listed(keys)} with the value that they ask for, or correct them.`
        : "Correct them."),
  );
}

/** For node classes that are applied apart from the plan, or whose content only the apply settles. */
function unseenClasses(target: Target): Check[] {
  const clusters = target
    .ofType("aws_eks_cluster")
    .filter((each) => isCreated(each) && outsideSubnetIds(each, target).length > 0);
  if (clusters.length === 0) return [];
  const hidden = target.inventory
    .ofType("kubectl_manifest")
    .filter(
      (each) =>
        each.unknown.includes("yaml_body") && /node.?class/i.test(each.name) && isForTarget(each, target),
    )
    .map((at) => ({
      at,
      subject: "What it selects",
      run: () => Promise.reject(new Unanswered("its content is known only at apply")),
    }));
  // The tag on a security group shows that the classes select on it.
  const tagged = target
    .ofType("aws_security_group")
    .filter(isCreated)
    .flatMap((group) => {
      const value = textOf(objectOf(group.after.tags)[DISCOVERY]);
      const run = async (): Promise<Finding | undefined> =>
        (await subnets(target)).some(({ tags }) => tags[DISCOVERY] === value)
          ? undefined
          : warning(
              RULE,
              group,
              `It has the tag ${DISCOVERY}=${value}, and no subnet has. An EC2NodeClass that selects subnets by it would launch no node.`,
            );
      return value === undefined ? [] : { at: group, subject: `The subnets' tag ${DISCOVERY}`, run };
    });
  return [...hidden, ...tagged];
}

function loadBalancerTags(target: Target): Check[] {
  const clusters = target.remaining("aws_eks_cluster");
  const controllers = target.inventory
    .ofType("helm_release")
    .filter(
      (release) =>
        isCreated(release) &&
        chartName(release.after) === "aws-load-balancer-controller" &&
        isForTarget(release, target),
    );
  const autoMode = clusters.filter(
    (each) =>
      isCreated(each) && valueAt(each.after, "kubernetes_network_config.elastic_load_balancing.enabled"),
  );
  return [...controllers, ...autoMode].flatMap((change) => {
    const name = target.inventory.clusterOf(change) ?? textOf(helmValues(change.after)("clusterName"));
    const cluster = clusters.find(({ after }) => after.name === name);
    if (name === undefined || (cluster && outsideSubnetIds(cluster, target).length === 0)) return [];
    const run = async (): Promise<Finding | undefined> => {
      const vpc = cluster
        ? (await subnetsOf(cluster, target))[0]?.VpcId
        : (await target.aws.find("eks:DescribeCluster", { name }))?.resourcesVpcConfig?.vpcId;
      if (vpc === undefined) throw new Unanswered("the cluster's VPC was not found");
      const isTagged = ({ tags }: Candidate): boolean =>
        BALANCER_TAGS.some((key) => tags[key] === "1" || tags[key] === "");
      if ((await subnets(target)).some((each) => each.vpc === vpc && isTagged(each))) return undefined;
      const fix = `Give public subnets ${BALANCER_TAGS.join("=1, and private ones ")}=1.`;
      return warning(
        RULE,
        change,
        `No subnet of ${vpc} has a tag by which load balancers find their subnets. ${fix}`,
      );
    };
    return { at: change, subject: "The subnets' tagging for load balancers", run };
  });
}
