import { DataAwsCallerIdentity } from "@cdktf/provider-aws/lib/data-aws-caller-identity/index.js";
import { DataAwsIamSessionContext } from "@cdktf/provider-aws/lib/data-aws-iam-session-context/index.js";
import { DataAwsPartition } from "@cdktf/provider-aws/lib/data-aws-partition/index.js";
import { DataAwsRegion } from "@cdktf/provider-aws/lib/data-aws-region/index.js";
import type { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { TerraformProvider, TerraformStack } from "cdktf";
import type { Construct, IConstruct } from "constructs";
import type { Dependency } from "../terraform/synth/ordering.js";
import { error, type Problems } from "../terraform/problem.js";
import { sharedScope, Site, type ElementClass } from "../terraform/site.js";
import { checkAtSynth } from "../terraform/synth/synth.js";
import { isPlainObject, known } from "../terraform/expressions/tokens.js";
import { checkProviderRule } from "./provider-rules.js";
import { checkReference } from "./references.js";
import { checkTags, MAX_TAGS, mergeTags, type Tags } from "./tags.js";
import { existingState, stateOf } from "../terraform/synth/app-state.js";
import { takeDeclaredValues, type DeclaredValue } from "../terraform/props/declared.js";

/** What every construct with AWS resources takes. */
export interface AwsProps {
  /**
   * The AWS provider of the resources.
   * @default the cluster's provider if it is in this stack, or else the stack's default one
   */
  readonly provider?: AwsProvider;
  /**
   * The region of the resources.
   * @default the cluster's region, or else the provider's
   */
  readonly region?: string;
  /**
   * Tags for every resource.
   * @default none
   * @literal
   */
  readonly tags?: Tags;
  /**
   * What to create before these resources, and destroy after them. Something in another stack orders the stacks.
   * @default nothing
   */
  readonly dependsOn?: readonly Dependency[];
}

/** A construct, such as a cluster, whose provider and region others take over. */
export interface AwsParent extends IConstruct {
  readonly provider?: AwsProvider;
  readonly region?: string;
}

/** A `Site` that gives each AWS resource its provider and region, and knows the account that they are in. */
export class AwsSite extends Site {
  readonly provider?: AwsProvider;
  /** Set on each regional resource. Undefined leaves it to the provider. */
  readonly region?: string;
  private readonly stack: TerraformStack;
  private readonly ownTags?: Tags;

  constructor(scope: Construct, props: AwsProps, parent?: AwsParent) {
    super(scope, props.dependsOn);
    this.stack = TerraformStack.of(scope);
    const sameStack = parent !== undefined && TerraformStack.of(parent) === this.stack;
    this.provider = props.provider ?? (sameStack ? parent.provider : undefined);
    this.region =
      props.region ?? parent?.region ?? (parent && !sameStack ? this.regionAcross(parent) : undefined);
    this.ownTags = props.tags;
    stateOf(scope, "tags", () => props.tags);
    const values = takeDeclaredValues(scope).filter(
      ({ root }) => root !== "tags" && Object.hasOwn(props, root),
    );
    this.check(checkTags("tags", notInherited(props.tags, parent)), this.checkValues(values));
    checkAtSynth(scope, () => this.checkProvider());
  }

  /** Holds the tags, ids, ARNs and the like in props to AWS's rules. */
  *checkValues(values: readonly DeclaredValue[]): Problems {
    const region = this.knownRegion;
    for (const each of values) {
      if (typeof each.value === "object") yield* checkTags(each.prop, each.value);
      else yield* [...checkProviderRule(each), ...checkReference(region, each)];
    }
  }

  /** The provider that the resources use, if the program has declared it by now. */
  get effectiveProvider(): AwsProvider | undefined {
    return this.provider ?? defaultProviderOf(this.stack);
  }

  /** The region, if synth knows it. */
  get knownRegion(): string | undefined {
    return known(this.region ?? this.effectiveProvider?.region);
  }

  /** The region, as a token if synth does not know it. */
  get regionName(): string {
    return (
      this.region ??
      this.knownRegion ??
      this.lookUp("region", (site, name, config) => site.data(DataAwsRegion, name, config).region)
    );
  }

  /** `aws`, `aws-us-gov`, `aws-cn` and so on, as a token. */
  get partition(): string {
    return this.partitionLookup("partition");
  }

  get dnsSuffix(): string {
    return this.partitionLookup("dnsSuffix");
  }

  get accountId(): string {
    return this.callerLookup("accountId");
  }

  /** The role or user that runs Terraform. Whatever holds it changes with the caller. */
  get callerArn(): string {
    return this.lookUp("issuer", (site, name, config) => {
      return site.data(DataAwsIamSessionContext, name, { ...config, arn: this.callerLookup("arn") })
        .issuerArn;
    });
  }

  /** The ARN of a policy that AWS manages, such as `service-role/AmazonEBSCSIDriverPolicy`. */
  managedPolicy(name: string): string {
    return `arn:${this.partition}:iam::aws:policy/${name}`;
  }

  /** Such ARNs by their names, as a role takes them. */
  managedPolicies(names: readonly string[]): Record<string, string> {
    return Object.fromEntries(names.map((name) => [name, this.managedPolicy(name)]));
  }

  /** The ARN of one of EKS's access policies, such as `AmazonEKSClusterAdminPolicy`. */
  accessPolicy(name: string): string {
    return `arn:${this.partition}:eks::aws:cluster-access-policy/${name}`;
  }

  /** The construct's `tags`, then these layers over them. */
  tags(...layers: (Tags | undefined)[]): Record<string, string> | undefined {
    return this.tagsOver(undefined, ...layers);
  }

  /** Default tags, the construct's `tags` over them, then these layers. */
  tagsOver(defaults: Tags | undefined, ...layers: (Tags | undefined)[]): Record<string, string> | undefined {
    const tags = mergeTags(defaults, this.ownTags, ...layers);
    return Object.keys(tags).length > 0 ? tags : undefined;
  }

  protected override complete(type: ElementClass<never, unknown>, config: Record<string, unknown>): object {
    if (!type.tfResourceType.startsWith("aws_")) return config;
    if (isPlainObject(config.tags) && Object.keys(config.tags).length > MAX_TAGS) {
      const cause = `gives a resource more than ${MAX_TAGS} tags, with those that it has already.`;
      this.check([error("tags", cause, "Remove some.")]);
    }
    const isRegional = "resetRegion" in (type as unknown as { prototype: object }).prototype;
    return { provider: this.provider, ...(isRegional && { region: this.region }), ...config };
  }

  /** The region of a parent in another stack, where this stack's provider has a different one. */
  private regionAcross(parent: AwsParent): string | undefined {
    const theirs = known((parent.provider ?? defaultProviderOf(TerraformStack.of(parent)))?.region);
    return theirs === this.effectiveProvider?.region ? undefined : theirs;
  }

  private *checkProvider(): Problems {
    if (this.provider && TerraformStack.of(this.provider) !== this.stack) {
      yield error(
        "provider",
        "belongs to another stack.",
        "Declare an AwsProvider in this stack, and give that one.",
      );
    } else if (!this.effectiveProvider) {
      const fix = "Declare an AwsProvider without an alias in the stack, or give one here.";
      yield error("provider", "is not set, and the stack has no default AWS provider.", fix);
    }
  }

  private partitionLookup(attribute: "partition" | "dnsSuffix"): string {
    return this.lookUp(
      attribute,
      (site, name, config) => sourceOf(site, DataAwsPartition, name, config)[attribute],
    );
  }

  private callerLookup(attribute: "accountId" | "arn"): string {
    return this.lookUp(
      attribute,
      (site, name, config) => sourceOf(site, DataAwsCallerIdentity, name, config)[attribute],
    );
  }

  /** One lookup for each provider and stack, however many constructs ask. */
  private lookUp(what: string, read: (site: Site, name: string[], config: LookupConfig) => string): string {
    const scope = sharedScope(this.stack);
    const alias = this.provider?.alias;
    return stateOf(scope, `${what} of ${alias ?? ""}`, () =>
      read(new Site(scope), alias ? [alias] : [], { provider: this.provider }),
    );
  }
}

interface LookupConfig {
  readonly provider?: AwsProvider;
}

/** The data source of this type for the provider, made on first use. */
function sourceOf<Source extends DataAwsPartition | DataAwsCallerIdentity>(
  site: Site,
  type: ElementClass<LookupConfig, Source>,
  name: string[],
  config: LookupConfig,
): Source {
  return stateOf(site.scope, [type.tfResourceType, ...name].join(" "), () => site.data(type, name, config));
}

/** A tag that comes from the parent has been reported there. */
function notInherited(tags: Tags = {}, parent?: AwsParent): Tags {
  const inherited = (parent && existingState<Tags>(parent, "tags")) ?? {};
  return Object.fromEntries(Object.entries(tags).filter(([key, value]) => inherited[key] !== value));
}

function defaultProviderOf(stack: TerraformStack): AwsProvider | undefined {
  const cache = stateOf<{ provider?: AwsProvider }>(stack, "default AWS provider", () => ({}));
  return (cache.provider ??= stack.node
    .findAll()
    .filter((part) => TerraformProvider.isTerraformProvider(part))
    .find((part): part is AwsProvider => part.terraformResourceType === "aws" && part.alias === undefined));
}
