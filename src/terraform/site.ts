import {
  TerraformLocal,
  TerraformStack,
  type TerraformDataSource,
  type TerraformElement,
  type TerraformResource,
} from "cdktf";
import { Construct, type IConstruct } from "constructs";
import { addressSegment, freeId, logicalId } from "./address.js";
import { tf, type Expression } from "./expressions/expression.js";
import { literals } from "./expressions/literal.js";
import { orderAfter, withParentsFixed, type Dependency } from "./synth/ordering.js";
import { error, propPath, warning, type Problems } from "./problem.js";
import { guard, report } from "./synth/report.js";
import { setOrigin } from "./synth/findings.js";
import { watchStack } from "./synth/synth.js";
import { holdsToken, isToken } from "./expressions/tokens.js";
import { untraced, withoutTraces } from "./untraced.js";
import { existingState, stateOf } from "./synth/app-state.js";

/** A part's fixed role in its construct, then its map keys. The construct's main resource has `[]`. */
type PartName = string | readonly string[];

export interface ElementClass<Config, Element> {
  new (scope: Construct, id: string, config: Config): Element;
  readonly tfResourceType: string;
}

/** A binding's config, where lists may be readonly and `dependsOn` takes any construct. */
export type PartConfig<Config> = {
  [Key in keyof Config as Exclude<Key, "dependsOn">]: DeepReadonly<Config[Key]>;
} & {
  readonly dependsOn?: readonly (Dependency | undefined)[];
  /** Problems of this very resource. Those that only a plan can check become its preconditions. */
  readonly checks?: Problems;
};

type DeepReadonly<T> = T extends Construct | { resolve: unknown }
  ? T
  : { readonly [Key in keyof T]: DeepReadonly<T[Key]> };

/**
 * Where a construct creates its parts. Each gets a stable address, and every string in its config is
 * text: an expression must be a token, such as an attribute or tf`...`.
 */
export class Site {
  private readonly dependencies: readonly Dependency[];

  constructor(
    readonly scope: Construct,
    dependsOn: readonly Dependency[] = [],
  ) {
    watchStack(scope);
    this.dependencies = withParentsFixed(scope, dependsOn);
  }

  check(...problems: Problems[]): void {
    for (const list of problems) report(this.scope, list);
  }

  /** Names the construct's main resource, on which the plan makes those of `check`'s checks that synth cannot. */
  guard<Resource extends TerraformResource | undefined>(resource: Resource): Resource {
    guard(this.scope, resource);
    return resource;
  }

  resource<Config, Resource extends TerraformResource>(
    type: ElementClass<Config, Resource>,
    name: PartName,
    { dependsOn = [], checks = [], ...config }: NoInfer<PartConfig<NonNullable<Config>>>,
  ): Resource {
    const resource = this.element(type, type.tfResourceType, name, config);
    orderAfter(resource, [...this.dependencies, ...dependsOn]);
    report(this.scope, checks, resource);
    return resource;
  }

  /** The construct's `dependsOn` is left off: it would put the read off until the apply. */
  data<Config, Source extends TerraformDataSource>(
    type: ElementClass<Config, Source>,
    name: PartName,
    config: NoInfer<Omit<PartConfig<NonNullable<Config>>, "dependsOn" | "checks">>,
  ): Source {
    return this.element(type, `data.${type.tfResourceType}`, name, config);
  }

  local(name: PartName, value: unknown): Expression {
    const local = this.named(name, "local", (id) => new TerraformLocal(this.scope, id, literals(value)));
    return tf`${withoutTraces(() => local.expression)}`;
  }

  /** JSON text. With tokens in it, Terraform encodes a local, so that their values are escaped too. */
  json(name: PartName, document: unknown): string {
    if (!holdsToken(document)) return JSON.stringify(document);
    return tf`jsonencode(${this.local(name, document)})`.asString;
  }

  /** YAML text, which Terraform encodes from a local. */
  yaml(name: PartName, document: unknown): string {
    return tf`yamlencode(${this.local(name, document)})`.asString;
  }

  /** Takes a part out again, if it is there. `kind` is "local", a resource's type, or "data." and a type. */
  discard(kind: string, name: PartName): void {
    this.scope.node.tryRemoveChild(childId(kind, name));
  }

  /** What every part of this type gets, unless its own config says otherwise. */
  protected complete(_type: ElementClass<never, unknown>, config: object): object {
    return config;
  }

  private element<Config, Element extends TerraformElement>(
    type: ElementClass<Config, Element>,
    kind: string,
    name: PartName,
    config: object,
  ): Element {
    const text = literals(this.complete(type, config)) as Config;
    return this.named(name, kind, (id) => new type(this.scope, id, text));
  }

  private named<Element extends TerraformElement>(
    name: PartName,
    kind: string,
    create: (id: string) => Element,
  ): Element {
    watchStack(this.scope);
    const id = freeId(this.scope, childId(kind, name));
    const element = untraced(() => create(id));
    stateOf(element, "made by a site", () => true);
    element.overrideLogicalId(logicalId(this.scope, [name].flat()));
    return element;
  }
}

/** Whether this library made the element. */
export function isLibraryPart(element: IConstruct): boolean {
  return existingState(element, "made by a site") === true;
}

function childId(kind: string, name: PartName): string {
  return [kind, ...[name].flat().map(addressSegment)].join(".");
}

/** The child of this id, made on first use. It groups constructs and holds no logic. */
export function childScope(scope: Construct, id: string): Construct {
  return scope.node.tryFindChild(id) ?? new Construct(scope, id);
}

/**
 * The scope and id for the construct that a map key or an `addX` call makes: `<owner>/<kind>/<key>`.
 * With `mapProp`, that construct's problems are reported under the owner's `<mapProp>.<key>`.
 */
export function keyedChild(
  owner: Construct,
  kind: string,
  key: string,
  mapProp?: string,
): [scope: Construct, id: string] {
  const parent = childScope(owner, kind);
  // A construct keeps its children in a plain object, where "constructor" and its like are taken. They get a hash.
  const wanted = addressSegment(key in Object.prototype ? `${key}\0` : key);
  const id = freeId(parent, wanted);
  if (id !== wanted) {
    const cause = `has more than one ${kind.replaceAll("-", " ")} with the key "${key}".`;
    report(owner, [error("", cause, "Give each a key of its own.")]);
  }
  if (isToken(key)) {
    const cause = `has a ${kind.replaceAll("-", " ")} whose key is a token, so its resources get new addresses, and are replaced, whenever the program changes.`;
    report(owner, [
      warning("token-as-key", "", cause, "Give a key that is known at synth. Its name may be a token."),
    ]);
  }
  if (mapProp !== undefined) setOrigin(parent, id, owner, propPath(mapProp, key));
  return [parent, id];
}

/** The id of the construct that holds what a stack's constructs share, and the alias of the providers in it. */
export const SHARED_ID = "aws-clusters";

/** Holds the lookups and providers that all constructs of the scope's stack share. */
export function sharedScope(scope: IConstruct): Construct {
  return childScope(TerraformStack.of(scope), SHARED_ID);
}
