import { LaunchTemplate, type LaunchTemplateConfig } from "@cdktf/provider-aws/lib/launch-template/index.js";
import { PlacementGroup } from "@cdktf/provider-aws/lib/placement-group/index.js";
import type { SecurityGroup } from "@cdktf/provider-aws/lib/security-group/index.js";
import type { TerraformResource } from "cdktf";
import { derivedName, resourceName, type DerivedName, type NameRule } from "../../aws/names.js";
import { isExisting } from "../../aws/options.js";
import type { AwsSite } from "../../aws/site.js";
import { joinLists, tf } from "../../terraform/expressions/expression.js";
import { literals } from "../../terraform/expressions/literal.js";
import type { PartConfig } from "../../terraform/site.js";
import type { ICluster } from "../cluster/interface.js";
import { withClusterName, withSuffix, type Identity } from "./identity.js";
import { checkLaunchTemplate, checkNoTemplateProps } from "./launch-template-checks.js";
import type {
  ExistingLaunchTemplate,
  InstanceOptions,
  LaunchTemplateOptions,
} from "./launch-template-options.js";
import { networkCardsOf } from "./lookups.js";
import type { NodeGroupOptions } from "./node-group-options.js";
import { createOwnSecurityGroup } from "./security-group.js";

interface TemplateRequest {
  readonly kind: "managed" | "self-managed";
  readonly cluster: ICluster;
  readonly identity: Identity;
  readonly props: NodeGroupOptions;
  readonly launchTemplate: LaunchTemplateOptions | ExistingLaunchTemplate | undefined;
  /** The type whose network cards EFA uses. */
  readonly instanceType?: string;
  /** The settings in which the two kinds of group differ. It is called only if a template is created. */
  readonly ownSettings: () => PartConfig<LaunchTemplateConfig>;
}

/** The template that a group's nodes start from, and what was created for it. */
export interface NodeTemplate {
  readonly id: string;
  readonly version: string;
  readonly resource?: LaunchTemplate;
  readonly placementGroup?: PlacementGroup;
  readonly securityGroup?: SecurityGroup;
  /** Those that a template which is created here names. */
  readonly securityGroupIds?: readonly string[];
  readonly securityGroupRules: readonly TerraformResource[];
}

const KINDS = {
  managed: { suffix: "-eks-node-group", inWords: "EKS managed" },
  "self-managed": { suffix: "-node-group", inWords: "self managed" },
};

const TEMPLATE_NAME: NameRule = {
  kind: "launch template",
  maxLength: 125,
  pattern: /^[\w()./-]{3,}$/,
  characters: "three or more letters, digits and ( ) . / _ -",
};

export function nodeTemplate(site: AwsSite, request: TemplateRequest): NodeTemplate {
  const { cluster, props, launchTemplate: options = {} } = request;
  if (isExisting<ExistingLaunchTemplate>(options)) {
    site.check(checkNoTemplateProps(props, "with an existing launch template", "Set it in that template."));
    return { id: options.existing, version: options.version ?? "$Default", securityGroupRules: [] };
  }
  site.check(checkLaunchTemplate(props, options));
  const groupName = withClusterName(cluster.name, request.identity.name);
  const own = createOwnSecurityGroup(site, props, cluster, groupName);
  const placementGroup =
    (props.createPlacementGroup ?? props.enableEfaSupport)
      ? site.resource(PlacementGroup, [], { name: groupName.value, strategy: "cluster", tags: site.tags() })
      : undefined;
  const securityGroupIds = securityGroupsOf(request, own?.group);
  const resource = site.resource(LaunchTemplate, [], {
    ...nameAndTags(site, request, options),
    ...instanceSettings(props),
    ...networkSettings(props, securityGroupIds),
    placement: placementGroup ? { ...props.placement, groupName: placementGroup.name } : props.placement,
    ...request.ownSettings(),
    lifecycle: { createBeforeDestroy: true },
  });
  if (props.enableEfaSupport && request.instanceType !== undefined)
    addEfaInterfaces(resource, props, networkCardsOf(site, request.instanceType), securityGroupIds);
  const version = options.version ?? tf`tostring(${resource.defaultVersion})`.asString;
  return {
    id: resource.id,
    version,
    resource,
    placementGroup,
    securityGroup: own?.group,
    securityGroupIds,
    securityGroupRules: own?.rules ?? [],
  };
}

/** The template's name, description, versioning and tags. */
function nameAndTags(
  site: AwsSite,
  request: TemplateRequest,
  options: LaunchTemplateOptions,
): PartConfig<LaunchTemplateConfig> {
  const { kind, identity, props } = request;
  const fallback = defaultName(request, options);
  const description = `Custom launch template for ${identity.name.value} ${KINDS[kind].inWords} node group`;
  const tags = site.tags({ Name: identity.name.value }, options.tags);
  const tagged = props.tagSpecifications ?? ["instance", "volume", "network-interface"];
  return {
    ...resourceName({ rule: TEMPLATE_NAME, prop: "launchTemplate", options, fallback }).config,
    description: options.description ?? (identity.key === undefined ? undefined : description),
    defaultVersion: options.defaultVersion,
    updateDefaultVersion:
      options.defaultVersion === undefined ? (props.updateLaunchTemplateDefaultVersion ?? true) : undefined,
    tagSpecifications: [...new Set(tagged)].sort().map((resourceType) => ({ resourceType, tags })),
    tags: site.tags(kind === "managed" ? options.tags : undefined),
  };
}

/** The key, unless EC2 would refuse that as a name. */
function defaultName({ kind, identity }: TemplateRequest, options: LaunchTemplateOptions): DerivedName {
  const { key, name } = identity;
  const isUsable =
    key !== undefined && TEMPLATE_NAME.pattern.test(options.useNamePrefix === false ? key : `${key}-`);
  return isUsable ? derivedName("", key) : withSuffix(name, KINDS[kind].suffix);
}

function instanceSettings(props: InstanceOptions): PartConfig<LaunchTemplateConfig> {
  // The order of the disks is part of a template's version, and must not depend on the program's.
  const disks = Object.entries(props.blockDeviceMappings ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    blockDeviceMappings: orNone(
      disks.map(([, { ebs, ...disk }]) => ({
        ...disk,
        ebs: ebs && {
          ...ebs,
          deleteOnTermination: ebs.deleteOnTermination?.toString(),
          // EC2 refuses a key without this.
          encrypted: (ebs.encrypted ?? (ebs.kmsKeyId === undefined ? undefined : true))?.toString(),
        },
      })),
    ),
    capacityReservationSpecification: props.capacityReservationSpecification,
    cpuOptions: props.cpuOptions,
    creditSpecification: props.creditSpecification,
    disableApiTermination: props.disableApiTermination,
    ebsOptimized: props.ebsOptimized?.toString(),
    enclaveOptions: props.enclaveOptions,
    instanceMarketOptions: props.instanceMarketOptions,
    kernelId: props.kernelId,
    keyName: props.keyName,
    licenseSpecification: props.licenseSpecifications,
    maintenanceOptions: props.maintenanceOptions,
    metadataOptions: {
      httpEndpoint: "enabled",
      httpPutResponseHopLimit: 1,
      httpTokens: "required",
      ...props.metadataOptions,
    },
    monitoring: props.enableMonitoring ? { enabled: true } : undefined,
    privateDnsNameOptions: props.privateDnsNameOptions,
    ramDiskId: props.ramDiskId,
  };
}

/** EKS gives managed nodes the cluster's primary group if their template names no group at all. */
function securityGroupsOf(
  { kind, cluster, props }: TemplateRequest,
  own: SecurityGroup | undefined,
): string[] {
  const shared = props.attachNodeSecurityGroup === false ? undefined : cluster.nodeSecurityGroupId;
  const others = joinLists(shared ? [shared] : [], props.vpcSecurityGroupIds);
  const hasNoGroup =
    others.length === 0 && !props.networkInterfaces?.some((card) => card.securityGroups?.length);
  const primary =
    props.attachClusterPrimarySecurityGroup ?? (hasNoGroup && (kind === "self-managed" || own !== undefined));
  return joinLists(primary ? [cluster.clusterPrimarySecurityGroupId] : [], others, own && [own.id]);
}

/** EC2 takes security groups on the interfaces or on the instance, never on both. */
function networkSettings(
  props: InstanceOptions,
  securityGroupIds: string[],
): PartConfig<LaunchTemplateConfig> {
  if (props.enableEfaSupport) return {};
  if (!props.networkInterfaces?.length) return { vpcSecurityGroupIds: orNone(securityGroupIds) };
  return {
    networkInterfaces: props.networkInterfaces.map((card) => ({
      ...card,
      associateCarrierIpAddress: card.associateCarrierIpAddress?.toString(),
      associatePublicIpAddress: card.associatePublicIpAddress?.toString(),
      deleteOnTermination: card.deleteOnTermination?.toString(),
      primaryIpv6: card.primaryIpv6?.toString(),
      securityGroups: joinLists(card.securityGroups, securityGroupIds),
    })),
  };
}

/** Only Terraform knows the number of cards, so this is a dynamic block. */
function addEfaInterfaces(
  template: LaunchTemplate,
  props: InstanceOptions,
  cards: number,
  securityGroupIds: string[],
): void {
  const { enableEfaOnly = true, efaIndices = [] } = props;
  const card = tf`network_interfaces.value`;
  const carriesIp = tf`${card} == 0 || contains(${efaIndices}, ${card})`;
  const content = {
    associate_public_ip_address: "false",
    delete_on_termination: "true",
    description: `EFA${enableEfaOnly ? "-only" : ""} Network Interface ${card}`,
    device_index: tf`min(${card}, 1)`.asString,
    interface_type: enableEfaOnly ? tf`${carriesIp} ? "efa" : "efa-only"`.asString : "efa",
    network_card_index: card.asString,
    security_groups: tf`${securityGroupIds}`.asString,
  };
  template.addOverride(
    "dynamic.network_interfaces",
    literals({ for_each: tf`range(${cards})`.asString, content }),
  );
}

function orNone<Item>(list: Item[]): Item[] | undefined {
  return list.length > 0 ? list : undefined;
}
