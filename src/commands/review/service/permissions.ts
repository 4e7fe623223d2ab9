import { listOf, textOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { coversAction, type Statement, statementsOf } from "../documents.js";
import { error, type Finding } from "../../findings/finding.js";
import { attributesOn, changedAttributes, isLost, isUpdate, type Side } from "../changes.js";
import { groupedBy, type Inventory } from "../inventory.js";

const RULE = "permissions-lost";
const ATTACHMENT = "aws_iam_role_policy_attachment";

/** One policy of a role. */
interface Grant {
  readonly source: PlannedChange;
  readonly role: unknown;
  /** The policy's name. Empty for an inline one. */
  readonly name: string;
  /** Absent for a policy that is in neither the plan nor a state, such as one of AWS's. */
  readonly document?: string;
  readonly statements: readonly Statement[];
  /** Only the apply will settle what it allows. */
  readonly isUnknown: boolean;
}

/** Something that a role cannot do without, once it has it. */
interface Need {
  readonly what: string;
  /** AWS's policies that meet it. Without this, a role has the need if a policy names `action`. */
  readonly policy?: RegExp;
  /** Any policy that allows this meets it. */
  readonly action?: string;
  /** The need may move from the nodes' role to a role of this add-on. */
  readonly addon?: string;
  readonly appliesTo?: (grant: Grant, inventory: Inventory) => boolean;
}

const NEEDS: readonly Need[] = [
  { what: "run the control plane", policy: /^AmazonEKS(LocalOutpost)?ClusterPolicy$/ },
  ...["Compute", "BlockStorage", "LoadBalancing", "Networking"].map((part) => ({
    what: "run Auto Mode",
    policy: new RegExp(`^AmazonEKS${part}Policy`),
    appliesTo: (_grant: Grant, inventory: Inventory) => inventory.once(hasAutoMode),
  })),
  {
    what: "join nodes to the cluster",
    policy: /^AmazonEKSWorkerNode(Minimal)?Policy$/,
    action: "eks:DescribeCluster",
  },
  { what: "pull images", policy: /^AmazonEC2ContainerRegistry/, action: "ecr:BatchGetImage" },
  {
    what: "start pods on Fargate",
    policy: /^AmazonEKSFargatePodExecutionRolePolicy$/,
    action: "ecr:BatchGetImage",
  },
  {
    what: "give pods their addresses",
    policy: /^AmazonEKS_CNI(_IPv6)?_Policy$/,
    action: "ec2:AssignPrivateIpAddresses",
    addon: "vpc-cni",
  },
  {
    what: "provide EBS volumes",
    policy: /^AmazonEBSCSIDriver/,
    action: "ec2:CreateVolume",
    addon: "aws-ebs-csi-driver",
  },
  {
    what: "provide EFS volumes",
    policy: /^AmazonEFSCSIDriver/,
    action: "elasticfilesystem:CreateAccessPoint",
    addon: "aws-efs-csi-driver",
  },
  { what: "launch Karpenter's nodes", action: "ec2:CreateFleet" },
  { what: "create load balancers", action: "elasticloadbalancing:CreateLoadBalancer" },
  { what: "resize node groups", action: "autoscaling:SetDesiredCapacity" },
  {
    what: "use the key of the cluster's secrets",
    action: "kms:Decrypt",
    appliesTo: ({ role }, inventory) => inventory.once(clusterRoles).has(role),
  },
  {
    what: "read RKE2's join token",
    action: "s3:GetObject",
    appliesTo: ({ document = "" }) => /-rke2\/(agent-)?token"/.test(document),
  },
];

function hasAutoMode(inventory: Inventory): boolean {
  return inventory
    .ofType("aws_eks_cluster")
    .some(({ after }) => JSON.stringify(after.compute_config ?? []).includes('"enabled":true'));
}

function clusterRoles(inventory: Inventory): Set<unknown> {
  return new Set(
    inventory.ofType("aws_eks_cluster").map(({ before }) => String(before.role_arn).split("/").at(-1)),
  );
}

function rolesByName(inventory: Inventory): Map<unknown, PlannedChange> {
  return new Map(inventory.ofType("aws_iam_role").map((role) => [role.before.name ?? role.after.name, role]));
}

function policiesByArn(inventory: Inventory): Map<unknown, PlannedChange> {
  return new Map(
    inventory
      .ofType("aws_iam_policy")
      .flatMap((policy) => (policy.before.arn ? [[policy.before.arn, policy]] : [])),
  );
}

function attachmentsByArn(inventory: Inventory): Map<unknown, PlannedChange[]> {
  return groupedBy(inventory.ofType(ATTACHMENT), ({ before }) => before.policy_arn);
}

/** The attachments that a managed policy has today. */
export function holdersOf({ before }: PlannedChange, inventory: Inventory): PlannedChange[] {
  return (before.arn !== undefined && inventory.once(attachmentsByArn).get(before.arn)) || [];
}

function grantOn(side: Side, source: PlannedChange, inventory: Inventory): Grant | undefined {
  const attributes = attributesOn(side, source);
  if (!attributes) return undefined;
  const policy =
    source.type === ATTACHMENT ? inventory.once(policiesByArn).get(attributes.policy_arn) : source;
  const document = textOf(policy && attributesOn(side, policy)?.policy);
  const isUnknown =
    side === "after" &&
    (source.unknown.includes("policy_arn") || (policy?.unknown.includes("policy") ?? false));
  // A lookup of the partition that waits for the apply makes the ARN unknown, and leaves it the same.
  const name =
    textOf(attributes.policy_arn ?? source.before.policy_arn)
      ?.split("/")
      .at(-1) ?? "";
  return { source, role: attributes.role, name, document, statements: statementsOf(document), isUnknown };
}

function remainingGrants(inventory: Inventory): Map<unknown, Grant[]> {
  const grants = inventory
    .ofType(ATTACHMENT, "aws_iam_role_policy")
    .flatMap((source) => grantOn("after", source, inventory) ?? []);
  return groupedBy(grants, ({ role }) => role);
}

function meets({ policy, action }: Need, { name, statements, isUnknown }: Grant): boolean {
  if (policy?.test(name) || name === "AdministratorAccess") return true;
  return (
    action !== undefined &&
    (isUnknown || statements.some((each) => each.isAllow && coversAction(each, action)))
  );
}

/** The needs that each role still meets. */
function metNeeds(inventory: Inventory): Map<unknown, Need[]> {
  const roles = [...inventory.once(remainingGrants)];
  return new Map(
    roles.map(([role, grants]) => [role, NEEDS.filter((need) => grants.some((grant) => meets(need, grant)))]),
  );
}

/** The needs that an add-on meets with a role of its own, as AWS advises. */
function needsOfAddons(inventory: Inventory): Need[] {
  const withRole = inventory.ofType("aws_eks_addon").filter((addon) => hasIdentity("after", addon));
  const roles = inventory.once(rolesByName);
  // A role that is new has no name yet.
  const ofPods = [...inventory.once(remainingGrants)]
    .filter(
      ([role]) =>
        role === undefined ||
        /pods\.eks\.|:oidc-provider\//.test(String(roles.get(role)?.after.assume_role_policy)),
    )
    .flatMap(([, grants]) => grants);
  return NEEDS.filter(
    ({ addon, policy }) =>
      addon !== undefined &&
      (withRole.some(({ after }) => after.addon_name === addon) ||
        ofPods.some(({ name }) => policy?.test(name))),
  );
}

function hasIdentity(side: Side, addon: PlannedChange): boolean {
  const { service_account_role_arn, pod_identity_association } = addon[side];
  const isPending = side === "after" && addon.unknown.includes("service_account_role_arn");
  return (
    isPending || textOf(service_account_role_arn) !== undefined || listOf(pod_identity_association).length > 0
  );
}

/** A wildcard in a workload's policy says nothing of what the workload needs. */
function hasNeed({ policy, action = "", appliesTo }: Need, grant: Grant, inventory: Inventory): boolean {
  if (appliesTo?.(grant, inventory) === false) return false;
  const shows = (statement: Statement): boolean =>
    appliesTo ? coversAction(statement, action) : statement.actions.includes(action);
  return (
    policy?.test(grant.name) ?? grant.statements.some((statement) => statement.isAllow && shows(statement))
  );
}

/** What only this policy let its role do. */
function unmetNeed(source: PlannedChange, inventory: Inventory): Need | undefined {
  const grant = grantOn("before", source, inventory);
  if (!grant) return undefined;
  const met = [...(inventory.once(metNeeds).get(grant.role) ?? []), ...inventory.once(needsOfAddons)];
  return NEEDS.find((need) => !met.includes(need) && hasNeed(need, grant, inventory));
}

/** Whether a role stays, keeps some policy, and needs nothing that only this attachment or inline policy gave it. */
export function canDoWithout(source: PlannedChange, inventory: Inventory): boolean {
  const role = inventory.once(rolesByName).get(source.before.role);
  if (role && (isLost(role) || !inventory.once(remainingGrants).has(source.before.role))) return false;
  return textOf(source.before.role) !== undefined && unmetNeed(source, inventory) === undefined;
}

/** Updates of a policy or a trust policy that take away what a role is for. */
export function permissions(inventory: Inventory): Finding[] {
  const policies = inventory
    .ofType("aws_iam_policy", "aws_iam_role_policy")
    .filter((policy) => changedAttributes(policy).includes("policy"))
    .flatMap((policy) => {
      const sources =
        policy.type === "aws_iam_policy"
          ? holdersOf(policy, inventory).filter((each) => !isLost(each))
          : [policy];
      const need = sources.map((source) => unmetNeed(source, inventory)).find(Boolean);
      return need ? error(RULE, policy, `With the new policy, its role could no longer ${need.what}.`) : [];
    });
  const addons = inventory
    .ofType("aws_eks_addon")
    .filter((addon) => isUpdate(addon) && hasIdentity("before", addon) && !hasIdentity("after", addon))
    .map((addon) =>
      error(
        RULE,
        addon,
        "The add-on would lose its role, and its pods have only what their nodes' role allows.",
      ),
    );
  return [...policies, ...addons, ...inventory.ofType("aws_iam_role").filter(isUpdate).flatMap(trustChange)];
}

/** Who assumes a role. Pods may change between IRSA and Pod Identity. */
const ASSUMED_BY = new Map([
  ["EKS", /^(eks|eks-fargate-pods)\.amazonaws\.com/],
  ["nodes", /^(ec2|ssm|rolesanywhere)\.amazonaws\.com/],
  ["pods", /^pods\.eks\.amazonaws\.com|:oidc-provider\/oidc[.-]eks\./],
]);

function trustChange(role: PlannedChange): Finding[] {
  if (role.unknown.includes("assume_role_policy")) return [];
  const trusts = (side: Side, pattern: RegExp): boolean =>
    statementsOf(role[side].assume_role_policy).some(
      ({ isAllow, principals }) => isAllow && principals.some((each) => pattern.test(each)),
    );
  return [...ASSUMED_BY]
    .filter(([, pattern]) => trusts("before", pattern) && !trusts("after", pattern))
    .map(([who]) =>
      error(
        RULE,
        role,
        `With the new trust policy, ${who} could no longer assume the role, and would lose all access to AWS.`,
      ),
    );
}
