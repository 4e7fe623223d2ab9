import { DataKubernetesConfigMapV1 } from "@cdktf/provider-kubernetes/lib/data-kubernetes-config-map-v1/index.js";
import { Lazy, TerraformStack, type TerraformResource } from "cdktf";
import { Construct, type IConstruct } from "constructs";
import { Manifest } from "../../.gen/providers/kubectl/manifest/index.js";
import { checkArn, checkArns } from "../aws/formats.js";
import { AwsSite } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { clusterState } from "../eks/cluster/registry.js";
import type { Compute } from "../eks/cluster/state.js";
import { OS } from "../scheduling/nodes.js";
import { addressOf } from "../terraform/address.js";
import { tf } from "../terraform/expressions/expression.js";
import { checkPattern } from "../terraform/props/limits.js";
import { literals } from "../terraform/expressions/literal.js";
import { orderAfter, withParentsFixed, type Dependency } from "../terraform/synth/ordering.js";
import { error, propPath, type Problems } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { checkAtSynth } from "../terraform/synth/synth.js";
import { isToken, knownItems } from "../terraform/expressions/tokens.js";
import { TerraformData } from "../terraform/terraform-data.js";
import { mergeRows } from "./aws-auth-merge.js";
import { ProviderSet } from "./provider-set.js";
import { SHAPES } from "./shapes.generated.js";

/** Who an IAM role or user is in Kubernetes. */
export interface AwsAuthMapping {
  /**
   * The role's or user's ARN.
   * @upstream rolearn userarn
   */
  readonly arn: string;
  /**
   * The Kubernetes user name. It may hold templates such as `{{SessionName}}`.
   * @minLength 1
   */
  readonly username: string;
  /**
   * Its Kubernetes groups, such as "system:masters".
   * @default none
   */
  readonly groups?: readonly string[];
}

/** @checked */
export interface AwsAuthProps {
  /** The cluster, in the mode CONFIG_MAP or API_AND_CONFIG_MAP. */
  readonly cluster: ICluster;
  /**
   * IAM roles to let in.
   * @default none
   * @upstream aws_auth_roles
   */
  readonly roles?: readonly AwsAuthMapping[];
  /**
   * IAM users to let in.
   * @default none
   * @upstream aws_auth_users
   */
  readonly users?: readonly AwsAuthMapping[];
  /**
   * Accounts whose every role and user is let in, under its ARN and with no groups.
   * @default none
   * @upstream aws_auth_accounts
   */
  readonly accounts?: readonly string[];
  /**
   * The roles of more Linux nodes, such as Karpenter's. Self-managed groups without an access entry are added anyway.
   * @default none
   * @literal
   */
  readonly nodeRoleArns?: readonly string[];
  /**
   * What to create before the ConfigMap is read and written, besides the cluster's access and nodes.
   * @default nothing
   */
  readonly dependsOn?: readonly Dependency[];
}

/**
 * Rows of the aws-auth ConfigMap. The rows that EKS or anyone else writes stay, and cause no change in a plan.
 * Removing the construct leaves the ConfigMap as it is, so empty its lists first.
 */
export class AwsAuth extends Construct {
  readonly resources: { readonly configMap: TerraformResource };

  constructor(scope: Construct, id: string, input: AwsAuthProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "AwsAuthProps", input);
    const { cluster } = props;
    const site = new AwsSite(this, { dependsOn: props.dependsOn }, cluster);
    site.check(checkAwsAuth(props));
    const providers = ProviderSet.of(this, cluster, site);
    const metadata = { name: "aws-auth", namespace: "kube-system" };
    const live = site.data(DataKubernetesConfigMapV1, [], { provider: providers.kubernetes, metadata });
    const compute = (): Compute[] =>
      clusterState(cluster).compute.filter(({ construct }) => canWaitFor(cluster, this, construct));
    const rows = site.local("rows", Lazy.anyValue({ produce: () => literals(rowsOf(props, compute())) }));
    const eksRoles = site.local("eks-roles", Lazy.anyValue({ produce: () => rolesOfEks(compute()) }));
    const { manifest, revision } = mergeRows(site, live, rows, eksRoles);
    const trigger = site.resource(TerraformData, [], {});
    trigger.addOverride("input", revision);
    const configMap = site.resource(Manifest, [], {
      provider: providers.kubectl,
      yamlBody: site.yaml("manifest", manifest),
      serverSideApply: true,
      forceConflicts: true,
      // Replacing or destroying the resource deletes nothing.
      applyOnly: true,
      ignoreFields: ["data", "metadata"],
      lifecycle: { ignoreChanges: ["yaml_body"], replaceTriggeredBy: [addressOf(trigger) ?? ""] },
    });
    providers.addObject(configMap);
    orderAfter(live, withParentsFixed(this, props.dependsOn ?? []));
    clusterState(cluster).awsAuth ??= { configMap, read: live };
    checkAtSynth(this, () => checkNodes(this, props));
    this.resources = { configMap: site.guard(configMap) };
  }
}

/** False when the dependency's stack waits for this one, as every other stack waits for the cluster's. */
function canWaitFor(cluster: ICluster, construct: IConstruct, dependency: IConstruct): boolean {
  const [stack, otherStack] = [TerraformStack.of(construct), TerraformStack.of(dependency)];
  const { created } = clusterState(cluster);
  const isFirst = created !== undefined && stack === TerraformStack.of(created.controlPlane);
  return otherStack === stack || (!isFirst && !otherStack.dependsOn(stack));
}

function needsRow({ nodes, hasAccessEntry }: Compute): boolean {
  return nodes.kind === "self-managed" && !hasAccessEntry;
}

function rowsOf(props: AwsAuthProps, compute: readonly Compute[]): Record<string, readonly unknown[]> {
  const nodeRow = (arn: string, os = "linux"): AwsAuthMapping => ({
    arn,
    username: "system:node:{{EC2PrivateDNSName}}",
    groups: ["system:bootstrappers", "system:nodes", ...(os === "windows" ? ["eks:kube-proxy-windows"] : [])],
  });
  const nodes = [
    ...compute
      .filter(needsRow)
      .flatMap(({ roleArn, nodes: { labels } }) =>
        roleArn === undefined ? [] : [nodeRow(roleArn, labels[OS]?.[0])],
      ),
    ...(props.nodeRoleArns ?? []).map((arn) => nodeRow(arn)),
  ];
  const roles = new Map([...nodes, ...(props.roles ?? [])].map((row) => [row.arn, row]));
  return {
    mapRoles: [...roles.values()].map(({ arn, ...rest }) => ({ rolearn: withoutPath(arn), ...rest })),
    mapUsers: (props.users ?? []).map(({ arn, ...rest }) => ({ userarn: arn, ...rest })),
    mapAccounts: props.accounts ?? [],
  };
}

function rolesOfEks(compute: readonly Compute[]): string[] {
  const sorted = compute.toSorted((a, b) => (a.nodes.name < b.nodes.name ? -1 : 1));
  return sorted.flatMap(({ nodes, roleArn }) =>
    nodes.kind === "self-managed" || roleArn === undefined ? [] : [withoutPath(roleArn)],
  );
}

/** The authenticator sees a role's ARN without its path, and a row with one never matches. */
function withoutPath(arn: string): string {
  return isToken(arn)
    ? tf`replace(${arn}, "/:role/(.*/)?/", ":role/")`.asString
    : arn.replace(/:role\/(.*\/)?/, ":role/");
}

function* checkAwsAuth({ cluster, roles = [], users = [], accounts, nodeRoleArns }: AwsAuthProps): Problems {
  if (cluster.authenticationMode === "API") {
    const fix = 'Use accessEntries, or set its authenticationMode to "API_AND_CONFIG_MAP".';
    yield error("cluster", 'is in the mode "API", which ignores aws-auth.', fix);
  }
  const other = clusterState(cluster).awsAuth?.configMap;
  if (other)
    yield error("cluster", `has an AwsAuth already: ${other.node.scope?.node.path}.`, "Put all rows in one.");
  for (const [prop, kind, rows] of [
    ["roles", "role", roles],
    ["users", "user", users],
  ] as const) {
    for (const [index, { arn }] of rows.entries()) {
      const at = propPath(prop, index, "arn");
      yield* checkArn(at, arn);
      if (arn.startsWith("arn:") && !isToken(arn) && !arn.includes(`:${kind}/`) && !arn.endsWith(":root"))
        yield error(at, `is not the ARN of an IAM ${kind}.`, `Give one with ":${kind}/" in it.`);
      if (!isToken(arn) && rows.findIndex((row) => row.arn === arn) < index)
        yield error(at, "repeats an earlier one.", "Give it one row, with all its groups.");
    }
  }
  yield* checkArns("nodeRoleArns", nodeRoleArns);
  for (const [index, account] of knownItems(accounts))
    yield* checkPattern(propPath("accounts", index), account, /^\d{12}$/, "Give an account's 12 digits.");
}

function* checkNodes(scope: Construct, { cluster, nodeRoleArns = [] }: AwsAuthProps): Problems {
  for (const { construct, roleArn } of clusterState(cluster).compute.filter(needsRow)) {
    if (canWaitFor(cluster, scope, construct) || nodeRoleArns.includes(roleArn ?? "")) continue;
    const stack = TerraformStack.of(construct).node.id;
    const cause = `has the node group ${construct.node.path} in a later stack, so its role cannot be added here.`;
    yield error(
      "cluster",
      cause,
      `Move the AwsAuth to the stack ${stack}, or give the group an access entry.`,
    );
  }
}
