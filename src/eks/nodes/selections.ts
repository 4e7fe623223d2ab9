// Which of the app's subnets and security groups a node gets. Ask at synth, since an Aspect may add tags.
import { TerraformStack, type TerraformProvider } from "cdktf";
import type { IConstruct } from "constructs";
import { declared, declaredByUser } from "../../aws/declared.js";
import { allKnownSubnets, knownSubnets, type KnownSubnet } from "../../aws/known-subnets.js";
import { matches } from "../../scheduling/placement.js";
import { isPlainObject, isToken, known } from "../../terraform/expressions/tokens.js";
import { referencesIn } from "../../terraform/synth/references.js";
import type { ClusterState } from "../cluster/state.js";
import type { LaunchSpec, Selection } from "./launch-spec.js";

type Tags = Readonly<Record<string, string>>;
type Tagged = IConstruct & { readonly tagsInput?: Tags };

/** What is certainly selected, and whether that is all. */
interface Selected<Item> {
  readonly items: readonly Item[];
  readonly isAll: boolean;
}

/** The groups that the cluster has for nodes, and any other by its id or its resource. */
type GroupOfNode = "primary" | "node" | { readonly id?: string };

export function byIds(prop: string, ids: readonly string[]): Selection {
  return { prop, ids: known(ids) ?? [], tags: [], isComplete: !isToken(ids) };
}

export function subnetsOf(state: ClusterState, { scope, subnets }: LaunchSpec): Selected<KnownSubnet> {
  if (!subnets) return { items: [], isAll: false };
  const named = knownSubnets(scope, subnets.ids);
  const isAll = subnets.isComplete && named.length === subnets.ids.length;
  if (subnets.tags.length === 0) return { items: named, isAll };
  const known = allKnownSubnets(scope);
  const fitOf = (resource: Tagged): boolean | undefined => fits(state, subnets, tagsOf(scope, resource));
  const tagged = known.filter(({ resource }) => fitOf(resource));
  const isSettled = (resource: Tagged): boolean =>
    fitOf(resource) === false || tagged.some((each) => each.resource === resource);
  return {
    items: [...named, ...tagged],
    isAll: isAll && ownsVpc(state, scope) && declared<Tagged>(scope, "aws_subnet").every(isSettled),
  };
}

export function securityGroupsOf(
  state: ClusterState,
  { scope, securityGroups }: LaunchSpec,
): Selected<GroupOfNode> {
  const { cluster, created } = state;
  if (!securityGroups || !created) return { items: [], isAll: false };
  const { ids, tags, isComplete } = securityGroups;
  const roleOf = (id: string): GroupOfNode =>
    id === cluster.clusterPrimarySecurityGroupId
      ? "primary"
      : id === cluster.nodeSecurityGroupId
        ? "node"
        : { id };
  if (tags.length === 0) return { items: [...new Set(ids.map(roleOf))], isAll: isComplete };
  const candidates: [GroupOfNode, Tags | undefined][] = [
    ["primary", primaryTags(state, scope)],
    ...declared<Tagged>(scope, "aws_security_group").map((group): [GroupOfNode, Tags | undefined] => [
      group === state.nodeSecurityGroup?.resource ? "node" : {},
      tagsOf(scope, group),
    ]),
  ];
  const results = candidates.map(([group, its]) => ({ group, fit: fits(state, securityGroups, its) }));
  return {
    items: [...new Set([...ids.map(roleOf), ...results.flatMap(({ group, fit }) => (fit ? [group] : []))])],
    isAll: isComplete && ownsVpc(state, scope) && results.every(({ fit }) => fit !== undefined),
  };
}

/** In a VPC of the app, there is nothing to select that the app does not declare. */
function ownsVpc({ created }: ClusterState, scope: IConstruct): boolean {
  return allKnownSubnets(scope).some(({ vpc }) => vpc.id === created?.vpcId);
}

interface TagResource {
  readonly resourceIdInput?: string;
  readonly keyInput?: string;
  readonly valueInput?: string;
}

function primaryTags({ cluster }: ClusterState, scope: IConstruct): Tags {
  const added = declared<TagResource>(scope, "aws_ec2_tag")
    .filter(({ resourceIdInput: id }) =>
      referencesIn(id, scope).some(({ identifier }) => /^aws_eks_cluster\./.test(identifier)),
    )
    .map(({ keyInput = "", valueInput = "" }) => [keyInput, valueInput] as const);
  return {
    Name: `eks-cluster-sg-${cluster.name}-0`,
    "aws:eks:cluster-name": cluster.name,
    [`kubernetes.io/cluster/${cluster.name}`]: "owned",
    ...Object.fromEntries(added),
  };
}

/** Undefined where something else may tag it: a provider's default tags, or an `aws_ec2_tag` of the user's. */
function tagsOf(scope: IConstruct, resource: Tagged): Tags | undefined {
  const defaults = TerraformStack.of(resource)
    .allProviders()
    .flatMap(
      (provider: TerraformProvider & { defaultTagsInput?: unknown }) => provider.defaultTagsInput ?? [],
    )
    .map((block: { tags?: unknown }) => block.tags);
  const layers = [...defaults, resource.tagsInput ?? {}];
  const hasOwnTags = declaredByUser(scope, "aws_ec2_tag").length > 0;
  return !hasOwnTags && layers.every(isPlainObject) ? (Object.assign({}, ...layers) as Tags) : undefined;
}

/** Undefined if synth cannot tell. Karpenter passes the values to EC2's filters, which take wildcards. */
function fits(
  { cluster }: ClusterState,
  { tags: terms }: Selection,
  tags: Tags | undefined,
): boolean | undefined {
  if (!tags) return undefined;
  const plain = (text: string): string => text.replaceAll(cluster.clusterName, () => cluster.name);
  const has = new Map(Object.entries(tags).map(([key, value]) => [plain(key), plain(String(value))]));
  const fitsTag = ([key, wanted]: string[]): boolean | undefined => {
    const value = has.get(key ?? "");
    if (value === undefined) return isToken(key) || [...has.keys()].some(isToken) ? undefined : false;
    if (value === wanted || wanted === "*") return true;
    return isToken(value) || isToken(wanted) ? undefined : matches(wanted ?? "", value);
  };
  const results = terms.map((term) => Object.entries(term).map((tag) => fitsTag(tag.map(plain))));
  if (results.some((term) => term.every(Boolean))) return true;
  return results.every((term) => term.includes(false)) ? false : undefined;
}
