import { EksAccessEntry } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import { EksAccessPolicyAssociation } from "@cdktf/provider-aws/lib/eks-access-policy-association/index.js";
import type { AwsSite } from "../../aws/site.js";
import { known } from "../../terraform/expressions/tokens.js";
import { error, propPath, warning, within, type Problems } from "../../terraform/problem.js";
import { claim } from "../../terraform/synth/claims.js";
import type { ICluster } from "../cluster/interface.js";
import type { EksClusterProps } from "../cluster/props.js";
import { clusterState, parentName } from "../cluster/registry.js";
import { accessPolicyName, checkEntry } from "./entry-checks.js";
import type { AccessEntryOptions } from "./options.js";
import { ACCESS_POLICIES } from "../../versions/eks-addons.js";
import { announce } from "../cluster/state.js";

interface EntryRequest {
  /** The entry's name in addresses. */
  readonly id: readonly string[];
  /** The prop that holds the options. Empty if they are the construct's own props. */
  readonly prop: string;
  readonly options: AccessEntryOptions;
  readonly isNamespaced?: boolean;
}

interface EntryResources {
  readonly accessEntry: EksAccessEntry;
  readonly policyAssociations: Record<string, EksAccessPolicyAssociation>;
}

const CREATOR = "cluster_creator";
const USE_ENTRIES = 'Set authenticationMode to "API_AND_CONFIG_MAP".';

export function createAccessEntry(site: AwsSite, cluster: ICluster, request: EntryRequest): EntryResources {
  const { id, prop, options } = request;
  const { principalArn, kubernetesGroups, userName, type = "STANDARD" } = options;
  const clusterName = parentName(cluster);
  const checks = within(prop, [...checkEntry(options), ...checkPrincipal(site, cluster, request)]);
  if (cluster.authenticationMode === "CONFIG_MAP")
    site.check([error(prop ? "accessEntries" : "", "has no effect in CONFIG_MAP mode.", USE_ENTRIES)]);
  const tags = site.tags(options.tags);
  const accessEntry = site.resource(EksAccessEntry, id, {
    clusterName,
    principalArn,
    kubernetesGroups,
    userName,
    type,
    tags,
    checks,
  });
  const associations = Object.entries(options.policyAssociations ?? {}).map(([key, policy]) => {
    const config = { ...policy, clusterName, principalArn, dependsOn: [accessEntry] };
    return [key, site.resource(EksAccessPolicyAssociation, [...id, key], config)] as const;
  });
  const resources = [accessEntry, ...associations.map(([, association]) => association)];
  const state = clusterState(cluster);
  state.access.push({
    options,
    resources,
    isNamespaced: request.isNamespaced,
    isReadOnly: isReadOnly(options),
  });
  state.principals.add(principalArn);
  if (type === "EC2") state.needs.add("own entry for Auto Mode");
  announce(state, "needs");
  return { accessEntry, policyAssociations: Object.fromEntries(associations) };
}

/** RBAC may give a group or a user name more, and an entry with no policy may get one from elsewhere. */
function isReadOnly({
  type = "STANDARD",
  kubernetesGroups = [],
  userName,
  policyAssociations,
}: AccessEntryOptions): boolean {
  const policies = Object.values(policyAssociations ?? {}).map(({ policyArn }) =>
    accessPolicyName(policyArn),
  );
  const hasPoliciesAlone = type === "STANDARD" && kubernetesGroups.length === 0 && userName === undefined;
  return (
    hasPoliciesAlone && policies.length > 0 && policies.every((name) => ACCESS_POLICIES.get(name) === false)
  );
}

/** The entries that the cluster's props ask for, by key. */
export function entriesOf(site: AwsSite, props: EksClusterProps): Record<string, AccessEntryOptions> {
  site.check(checkCreator(props));
  if (!props.enableClusterCreatorAdminPermissions || props.authenticationMode === "CONFIG_MAP")
    return { ...props.accessEntries };
  const policyArn = site.accessPolicy("AmazonEKSClusterAdminPolicy");
  const admin = { policyArn, accessScope: { type: "cluster" } } as const;
  return {
    [CREATOR]: { principalArn: site.callerArn, policyAssociations: { admin } },
    ...props.accessEntries,
  };
}

/** Whether anyone may be able to change anything in the cluster. Ask at synth. */
export function hasAdministrator(cluster: ICluster): boolean {
  return grants(cluster, (policyArn) => ACCESS_POLICIES.get(accessPolicyName(policyArn)) ?? true);
}

/** Whether anyone may have a policy that counts. A group may get its permissions from RBAC. */
function grants(cluster: ICluster, counts: (policyArn: string) => boolean): boolean {
  const { created, access: entries, foreign } = clusterState(cluster);
  const access = entries.filter(({ isNamespaced }) => !isNamespaced);
  if (!created || cluster.authenticationMode === "CONFIG_MAP" || foreign.access.length > 0) return true;
  return access.some(
    ({ options: { policyAssociations = {}, kubernetesGroups } }) =>
      Object.values(policyAssociations).some(({ policyArn }) => counts(policyArn)) ||
      kubernetesGroups?.length,
  );
}

export function* checkAdministrator(cluster: ICluster): Problems {
  if (grants(cluster, () => true)) return;
  const fix = "Add an entry with AmazonEKSClusterAdminPolicy, or set enableClusterCreatorAdminPermissions.";
  const cause = "gives nobody any permissions, so nobody can administer the cluster.";
  yield warning("no-administrator", "accessEntries", cause, fix);
}

function* checkCreator(props: EksClusterProps): Problems {
  if (props.authenticationMode === "CONFIG_MAP" && props.enableClusterCreatorAdminPermissions === false) {
    const cause = "cannot be off in CONFIG_MAP mode, where EKS always lets the creator in.";
    yield error("enableClusterCreatorAdminPermissions", cause, USE_ENTRIES);
  }
  if (props.enableClusterCreatorAdminPermissions && props.accessEntries?.[CREATOR]) {
    const cause = "has the key that enableClusterCreatorAdminPermissions uses.";
    yield error(propPath("accessEntries", CREATOR), cause, "Choose another key.");
  }
}

function* checkPrincipal(site: AwsSite, cluster: ICluster, { id, options }: EntryRequest): Problems {
  const duplicate = claim(
    clusterState(cluster).cluster,
    "access entry",
    options.principalArn,
    id[0] ?? site.scope,
  );
  if (duplicate !== undefined && known(options.principalArn))
    yield error(
      "principalArn",
      `is also that of the entry ${duplicate}.`,
      "Merge the two: EKS takes one for each.",
    );
}
