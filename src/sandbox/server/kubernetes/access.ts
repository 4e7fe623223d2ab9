import { parse } from "yaml";
import { callerOf } from "../../environment.js";
import { arn } from "../aws/call.js";
import type { Cluster } from "../aws/eks-cluster.js";
import type { AccessEntry, AssociatedPolicy } from "../aws/eks-types.js";
import type { Api } from "./api.js";
import { matchesWildcards } from "./matching.js";
import type { KubernetesObject, Labels } from "./objects.js";

const TOKEN_PREFIX = "k8s-aws-v1.";
const RBAC = "rbac.authorization.k8s.io";

/** The access policies that are close to one of Kubernetes' own cluster roles, which stands in for them. */
const CLUSTER_ROLES: Readonly<Record<string, string>> = {
  AmazonEKSAdminPolicy: "admin",
  AmazonEKSEditPolicy: "edit",
  AmazonEKSViewPolicy: "view",
};

interface User {
  readonly username: string;
  readonly groups?: string[];
  readonly extra?: { arn?: string[] };
}

export interface AccessRequest {
  readonly extra?: User["extra"];
  readonly resourceAttributes?: { namespace?: string; verb: string };
  readonly nonResourceAttributes?: { verb: string };
}

type AwsAuthRow = User & { rolearn?: string; userarn?: string };

/** moto's user has an ARN of STS, where a real user has one of IAM. */
const withoutPath = (principal: string): string =>
  principal.replace(/:(role|user)\/.*\//, ":$1/").replace(/:sts(::\d+:user)/, ":iam$1");

export const POLICY_BINDINGS: KubernetesObject[] = Object.values(CLUSTER_ROLES).map((role) => ({
  apiVersion: `${RBAC}/v1`,
  kind: "ClusterRoleBinding",
  metadata: { name: `sandbox:${role}` },
  roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role },
  subjects: [{ apiGroup: RBAC, kind: "Group", name: `sandbox:${role}` }],
}));

/** An API server that no EKS cluster owns has no entries to go by, so any EKS token is an administrator's. */
export function userWithoutCluster(token: string): User | undefined {
  return token.startsWith(TOKEN_PREFIX) ? { username: "iam", groups: ["system:masters"] } : undefined;
}

/** Who may do what in one EKS cluster, by its access entries, its aws-auth ConfigMap and its creator. */
export class Access {
  constructor(
    private readonly cluster: Cluster,
    private readonly api: Api,
  ) {}

  /** A token is a presigned call to STS, whose access key names the caller. */
  async userOf(token: string): Promise<User | undefined> {
    if (!token.startsWith(TOKEN_PREFIX)) return undefined;
    const query = Buffer.from(token.slice(TOKEN_PREFIX.length), "base64url").toString();
    const credential = new URLSearchParams(query).get("X-Amz-Credential");
    if (!credential) return undefined;
    const principal = this.principalOf(callerOf(credential.replace(/\/.*/, "")));
    const entry = this.entryOf(principal);
    const user = entry
      ? { username: entry.username, groups: entry.kubernetesGroups }
      : await this.awsAuthRowOf(principal);
    if (!user && !this.isCreator(principal)) return undefined;
    const username = (user?.username || principal).replace(/\{\{SessionName(Raw)?\}\}/g, "sandbox");
    return { username, groups: user?.groups, extra: { arn: [principal] } };
  }

  /** The API server asks this about whatever RBAC does not allow. */
  async allows({ extra, resourceAttributes, nonResourceAttributes }: AccessRequest): Promise<boolean> {
    const [principal] = extra?.arn ?? [];
    if (!principal) return false;
    if (this.isCreator(principal)) return true;
    const verb = (resourceAttributes ?? nonResourceAttributes)?.verb ?? "";
    const policies = Object.values(this.entryOf(principal)?.policies ?? {})
      .filter((policy) => covers(policy, resourceAttributes?.namespace))
      .map(({ policyArn }) => policyArn.replace(/.*\//, ""));
    if (policies.includes("AmazonEKSClusterAdminPolicy")) return true;
    if (policies.includes("AmazonEKSAdminViewPolicy") && ["get", "list", "watch"].includes(verb)) return true;
    const groups = policies.flatMap((name) =>
      CLUSTER_ROLES[name] ? [`sandbox:${CLUSTER_ROLES[name]}`] : [],
    );
    if (groups.length === 0) return false;
    const review = await this.api.expect<{ status: { allowed: boolean } }>(
      "POST",
      "/apis/authorization.k8s.io/v1/subjectaccessreviews",
      { spec: { groups, resourceAttributes, nonResourceAttributes } },
    );
    return review?.status.allowed ?? false;
  }

  /** Whether instances with this role can join. EKS itself lets in the roles of managed node groups. */
  async admitsNodesOf(role: string): Promise<boolean> {
    const principal = this.principalOf({
      account: this.cluster.scope.account,
      role: role.replace(/.*\//, ""),
    });
    const managed = [...this.cluster.children("node-groups").values()];
    if (managed.some(({ nodeRole }) => withoutPath(String(nodeRole)) === principal)) return true;
    const entry = this.entryOf(principal);
    if (entry) return entry.type !== "STANDARD";
    return (await this.awsAuthRowOf(principal))?.groups?.includes("system:nodes") ?? false;
  }

  private principalOf({ account, role }: { account: string; role: string }): string {
    return arn("iam", { ...this.cluster.scope, account }, role ? `role/${role}` : "user/moto");
  }

  private isCreator(principal: string): boolean {
    const { administrator } = this.cluster;
    return administrator !== undefined && this.principalOf(administrator) === principal;
  }

  private entryOf(principal: string): AccessEntry | undefined {
    const entries = [...this.cluster.children("access-entries").values()];
    return entries.find(({ principalArn }) => withoutPath(principalArn) === principal);
  }

  /** As on EKS, a row whose role ARN has a path matches nobody. */
  private async awsAuthRowOf(principal: string): Promise<User | undefined> {
    if (this.cluster.description.accessConfig.authenticationMode === "API") return undefined;
    const map = await this.api.get<{ data?: Labels }>("/api/v1/namespaces/kube-system/configmaps/aws-auth");
    const listOf = <Item>(key: string): Item[] => {
      const list: unknown = parse(map?.data?.[key] ?? "", { schema: "failsafe", logLevel: "silent" });
      return Array.isArray(list) ? list : [];
    };
    const rows = [...listOf<AwsAuthRow>("mapRoles"), ...listOf<AwsAuthRow>("mapUsers")];
    const isOfAccount = listOf<string>("mapAccounts").includes(principal.split(":")[4] ?? "");
    const row = rows.find(({ rolearn, userarn }) => (rolearn ?? userarn) === principal);
    return row ?? (isOfAccount ? { username: principal } : undefined);
  }
}

function covers({ accessScope }: AssociatedPolicy, namespace: string | undefined): boolean {
  if (accessScope.type === "cluster") return true;
  return Boolean(
    namespace && accessScope.namespaces?.some((pattern) => matchesWildcards(pattern, namespace)),
  );
}
