import type { Shapes } from "../../../terraform/props/shape.js";
import type { Configuration } from "../hcl/configuration.js";
import type { Block, Expression, Path } from "../hcl/syntax.js";
import type { Declaration } from "../program/declaration.js";
import type { Member, Opaque, Value } from "../values/value.js";
import type { Inputs } from "./inputs.js";

/** A cluster that the code creates. */
export interface ConvertedCluster {
  readonly value: Opaque;
  readonly name: Value;
}

/** One instance of a module call, and what its converter may ask of the conversion. */
export interface Instance {
  /** The id of its construct, and the start of the ids of any others. */
  readonly id: string;
  readonly address: string;
  /** The module's major version. */
  readonly major: number;
  readonly inputs: Inputs;
  readonly configuration: Configuration;
  /** The partition of the AWS provider's region. */
  readonly partition: string;
  /** Why the code cannot install charts, if it cannot. */
  readonly chartObstacle?: string;
  readonly hasOneCluster: boolean;
  /** True unless another call or instance has the same module. */
  readonly isOnlyOfItsKind: boolean;
  /** Whether the call allows a version in this npm range. */
  allows(range: string): boolean;
  /** Whether the old state has this resource of the module. Undefined with no state. */
  stateHas(resource: string): boolean | undefined;
  /** Adds to the report's list of what differs. */
  note(message: string): void;
  /** Starts again with the values of the variables that this waits for, if they have any. */
  fix(value: Value | undefined): void;
  /** The converted cluster that an input names or refers to. With no value, the only one. */
  clusterOf(label: string, value: Value | undefined): ConvertedCluster;
  /** Translates inputs by the shape `propsName`, with the call's provider and `depends_on`. */
  declare(
    className: string,
    inputs: Inputs,
    options: { shapes: Shapes; id?: string; propsName?: string },
  ): Declaration;
  /** The file of the configuration that a path leads to. */
  fileAt(path: Value): string | undefined;
  /** Adds blocks to the HCL that stays. */
  addHcl(text: string): void;
  /** The provider that the call passes to its module under a name, such as `aws.west`. */
  providerOf(name: string): string | undefined;
  /** The user's own data, as the code may hold it. */
  document(value: Value, label: string): Value;
  /** The attributes of a resource. Undefined if it has to stay HCL. */
  inputsOf(resource: Block): Inputs | undefined;
  /** One attribute of a resource. */
  valueOf(resource: Block, attribute: string): Value | undefined;
  /** Whether an expression, or a local or a file that it reads, has this text. */
  mentions(expression: Expression, text: string): boolean;
  /** Whether the library has refused this manifest's typed form, or this call's aws-auth rows. */
  isRaw(address: string): boolean;
  /** The `dependsOn` for a resource that the code takes over. */
  dependenciesOf(resource: Block): Value[];
  /** Takes a resource out of the HCL, where references to it then lead to `member`. */
  takeOver(resource: Block, member: Member): void;
  /** Runs a step for a resource. If that is refused, only the resource stays HCL. */
  forResource<T>(resource: Block, step: () => T): T;
}

export interface Converter {
  /** How messages name the module. */
  readonly name: string;
  /** Its source in the registry and its repository, each with any subfolder. */
  readonly source: RegExp;
  /** The major versions that it knows, the newest last. */
  readonly majors: readonly number[];
  /** The major version that a call with no version is written for. */
  guessMajor?(inputs: readonly string[]): number;
  /** A cluster comes first, and a variable that it lacks stops the command. */
  readonly isCluster?: boolean;
  /** For a module of many constructs: their ids if no other call has such a name. Its instance's `id` is then empty. */
  readonly ownIds?: RegExp;
  convert(instance: Instance): Declaration[];
  /** Where an output is, if not in the field of its name in camelCase. */
  output?(steps: Path, id: string, major: number): { member: Member; used: number } | undefined;
  /** An expression for an output that can be worked out from others. */
  outputAsHcl?(name: string, address: string): string | undefined;
  /** Whether its construct's fields can stand for all its outputs at once, although it has `output`. */
  keepsFieldNames?(major: number): boolean;
}

/** Matches `terraform-aws-modules/NAME/aws` and its repository, or a module in its folder `modules`. */
export function moduleSource(owner: string, name: string, submodule?: string): RegExp {
  const folder = submodule === undefined ? "" : `//modules/(${submodule})`;
  return new RegExp(`(^|[/:])${owner}/(${name}/aws|terraform-aws-${name})${folder}$`);
}

export function managedPolicy({ partition }: Instance, name: string): string {
  return `arn:${partition}:iam::aws:policy/${name}`;
}
