import { randomUUID } from "node:crypto";
import { arn, AwsError, inUse, invalid } from "./call.js";
import { type Cluster, CREATED, minorOf } from "./eks-cluster.js";
import type { Addon, AddonChange, EksObject, EksTaint, NodeGroup, NodeGroupChange } from "./eks-types.js";

export const ADDON_VERSION = "v1.0.0-eksbuild.1";
const ASSOCIATIONS = "pod-identity-associations";

interface Kind {
  /** The fields that hold one object and a list of them in a reply. */
  readonly one: string;
  readonly many: string;
  readonly keyField: string;
  readonly arnField: string;
  /** The resource type in its ARN. */
  readonly resource: string;
  /** Checks a request as AWS does, and gives the object with AWS's defaults. */
  create(body: EksObject, cluster: Cluster): EksObject;
  /** @default the request's fields replace the object's */
  update?(child: EksObject, body: EksObject, cluster: Cluster): void;
  delete?(child: EksObject, cluster: Cluster): void;
}

/** What can belong to a cluster, by the word in its URL. */
export const KINDS: Record<string, Kind> = {
  "node-groups": {
    one: "nodegroup",
    many: "nodegroups",
    keyField: "nodegroupName",
    arnField: "nodegroupArn",
    resource: "nodegroup",
    create: (body: NodeGroup, cluster) => {
      checkNodeGroup(body, cluster);
      const version = body.version ?? cluster.description.version;
      return {
        releaseVersion: `${version}.0-20260101`,
        amiType: "AL2023_x86_64_STANDARD",
        capacityType: "ON_DEMAND",
        updateConfig: { maxUnavailable: 1 },
        resources: { autoScalingGroups: [{ name: `eks-${body.nodegroupName}` }] },
        ...body,
        version,
      };
    },
    update: updateNodeGroup,
  },
  "fargate-profiles": {
    one: "fargateProfile",
    many: "fargateProfileNames",
    keyField: "fargateProfileName",
    arnField: "fargateProfileArn",
    resource: "fargateprofile",
    create: (body) => body,
  },
  addons: {
    one: "addon",
    many: "addons",
    keyField: "addonName",
    arnField: "addonArn",
    resource: "addon",
    create: (body: AddonChange, cluster) =>
      updateAddon({ addonName: String(body.addonName), addonVersion: ADDON_VERSION }, body, cluster),
    update: updateAddon,
    delete: (addon: Addon, cluster) => updateAddon(addon, { podIdentityAssociations: [] }, cluster),
  },
  "access-entries": {
    one: "accessEntry",
    many: "accessEntries",
    keyField: "principalArn",
    arnField: "accessEntryArn",
    resource: "access-entry",
    create: (body, cluster) => {
      if (cluster.description.accessConfig.authenticationMode === "CONFIG_MAP") {
        throw new AwsError(
          "InvalidRequestException",
          "The cluster's authentication mode must be API or API_AND_CONFIG_MAP.",
        );
      }
      return { type: "STANDARD", username: body.principalArn, policies: {}, ...body };
    },
  },
  [ASSOCIATIONS]: {
    one: "association",
    many: "associations",
    keyField: "associationId",
    arnField: "associationArn",
    resource: "podidentityassociation",
    create: (body, cluster) => {
      for (const other of cluster.children(ASSOCIATIONS).values()) {
        if (other.namespace === body.namespace && other.serviceAccount === body.serviceAccount) {
          throw inUse(`Association already exists: ${other.associationId}`);
        }
      }
      const associationId = `a-${randomUUID().replaceAll("-", "").slice(0, 17)}`;
      return { associationId, disableSessionTags: false, externalId: associationId, ...body };
    },
  },
  capabilities: {
    one: "capability",
    many: "capabilities",
    keyField: "capabilityName",
    arnField: "arn",
    resource: "capability",
    create: (body) => {
      const argoCd = (body.configuration as { argoCd?: EksObject & { awsIdc?: object } } | undefined)?.argoCd;
      if (argoCd) {
        argoCd.namespace ??= "argocd";
        argoCd.serverUrl = "https://argocd.eks.test";
        argoCd.awsIdc = { idcRegion: "us-east-1", idcManagedApplicationArn: "sandbox", ...argoCd.awsIdc };
      }
      return { version: "1.0.0", ...body };
    },
  },
  "identity-provider-configs": {
    one: "identityProviderConfig",
    many: "identityProviderConfigs",
    keyField: "identityProviderConfigName",
    arnField: "identityProviderConfigArn",
    resource: "identityproviderconfig",
    create: ({ oidc, tags }) => ({ ...(oidc as object), tags }),
  },
};

export function createChild(cluster: Cluster, kindName: string, body: EksObject): EksObject {
  const kind = KINDS[kindName] as Kind;
  const child = kind.create(body, cluster);
  const key = String(child[kind.keyField]);
  if (cluster.children(kindName).has(key)) throw inUse(`The ${kind.resource} ${key} already exists.`);
  const clusterName = cluster.description.name;
  const childArn = arn("eks", cluster.scope, `${kind.resource}/${clusterName}/${key.replace(/.*:/, "")}`);
  cluster
    .children(kindName)
    .set(key, Object.assign(child, CREATED, { clusterName, [kind.arnField]: childArn }));
  return child;
}

function checkNodeGroup(
  { scalingConfig, version }: Pick<NodeGroupChange, "scalingConfig" | "version">,
  cluster: Cluster,
): void {
  const { minSize = 0, desiredSize = minSize, maxSize = Infinity } = scalingConfig ?? {};
  if (minSize > desiredSize)
    throw invalid(`Minimum capacity ${minSize} can't be greater than desired size ${desiredSize}`);
  if (desiredSize > maxSize)
    throw invalid(`Desired capacity ${desiredSize} can't be greater than max size ${maxSize}`);
  if (version && minorOf(version) > minorOf(cluster.description.version)) {
    throw invalid(
      `Nodegroup Kubernetes version ${version} is newer than the cluster's ${cluster.description.version}`,
    );
  }
}

function updateNodeGroup(
  group: NodeGroup,
  { labels, taints, ...changes }: NodeGroupChange,
  cluster: Cluster,
): void {
  const scalingConfig = { ...group.scalingConfig, ...changes.scalingConfig };
  checkNodeGroup({ scalingConfig, version: changes.version }, cluster);
  if (changes.version) group.releaseVersion = `${changes.version}.0-20260101`;
  Object.assign(group, changes, { scalingConfig });
  if (labels) {
    group.labels = { ...group.labels, ...labels.addOrUpdateLabels };
    for (const key of labels.removeLabels ?? []) delete group.labels[key];
  }
  if (taints) {
    const added = taints.addOrUpdateTaints ?? [];
    const dropped = [...added, ...(taints.removeTaints ?? [])];
    const stays = (taint: EksTaint): boolean =>
      !dropped.some(({ key, effect }) => key === taint.key && effect === taint.effect);
    group.taints = [...(group.taints ?? []).filter(stays), ...added];
  }
}

/** An add-on owns its Pod Identity associations, and lists them by ARN. */
function updateAddon(
  addon: Addon,
  { podIdentityAssociations, ...changes }: AddonChange,
  cluster: Cluster,
): Addon {
  if (podIdentityAssociations) {
    for (const owned of addon.podIdentityAssociations ?? [])
      cluster.children(ASSOCIATIONS).delete(owned.replace(/.*\//, ""));
    addon.podIdentityAssociations = podIdentityAssociations.map((association: object) =>
      String(createChild(cluster, ASSOCIATIONS, { namespace: "kube-system", ...association }).associationArn),
    );
  }
  return Object.assign(addon, changes);
}
