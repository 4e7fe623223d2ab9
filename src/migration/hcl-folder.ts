import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  DataResource,
  type DataTerraformRemoteState,
  type IResolvable,
  Lazy,
  TerraformBackend,
  TerraformLocal,
  TerraformResource,
  TerraformStack,
} from "cdktf";
import { addCustomSynthesis } from "cdktf/lib/synthesize/synthesizer.js";
import { Construct, type IConstruct } from "constructs";
import { addressOf, logicalId } from "../terraform/address.js";
import { Expression, tf } from "../terraform/expressions/expression.js";
import { literals } from "../terraform/expressions/literal.js";
import { isPlainObject } from "../terraform/expressions/tokens.js";
import { error } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { type Dependency, dependables } from "../terraform/synth/ordering.js";
import { report } from "../terraform/synth/report.js";
import { SHAPES } from "./shapes.generated.js";

/** @checked */
export interface HclFolderProps {
  /**
   * The folder of `.tf` files and what they read. A relative path starts where the app runs.
   * @literal
   * @minLength 1
   */
  readonly path: string;
  /**
   * Whether the files have a `backend` or `cloud` block. The stack then declares none.
   * @default false
   */
  readonly hasBackend?: boolean;
}

/** Lists what the last synth copied, so that a file that has left the folder leaves the stack too. */
const COPIED = ".hcl-files.json";

/** HCL that is part of a stack. Synth copies it beside `cdk.tf.json`, and each side can refer to the other. */
export class HclFolder extends Construct {
  private readonly tokens = new Map<string, unknown>();

  constructor(scope: Construct, id: string, input: HclFolderProps) {
    super(scope, id);
    const { path, hasBackend } = readProps(this, SHAPES, "HclFolderProps", input);
    if (!existsSync(path))
      report(this, [error("path", `names ${resolve(path)}, which does not exist.`, "Give the folder.")]);
    if (hasBackend) new BackendInHcl(this, "backend", "hcl");
    addCustomSynthesis(this, {
      onSynthesize: ({ manifest }) =>
        copyFolder(path, join(manifest.outdir, manifest.forStack(TerraformStack.of(this)).workingDirectory)),
    });
  }

  /** A string from the HCL, by a reference such as `aws_kms_key.main.arn`. */
  string(reference: string): string {
    return this.token("asString", reference);
  }

  /** A number from the HCL. */
  number(reference: string): number {
    return this.token("asNumber", reference);
  }

  /** A list of strings from the HCL. */
  list(reference: string): string[] {
    return this.token("asList", reference);
  }

  /** A value of any type from the HCL, for a chart's values or a manifest. */
  value(reference: string): IResolvable {
    return new Expression([reference], []);
  }

  /** Stands for a resource or a module of the HCL in a `dependsOn`. It adds an empty `terraform_data`. */
  dependency(address: string): Dependency {
    const id = `after-${address.replace(/[^\w-]+/g, "-")}`;
    const known = this.node.tryFindChild(id);
    if (known) return known;
    const marker = new DataResource(this, id);
    marker.overrideLogicalId(logicalId(marker, []));
    marker.dependsOn = [address];
    return marker;
  }

  /** Gives each value to the HCL as `local.NAME`. A construct becomes its outputs, under the modules' names. */
  provide(values: Readonly<Record<string, unknown>>): void {
    for (const [name, value] of Object.entries(values))
      new TerraformLocal(
        this,
        `local-${name}`,
        literals(asData(value)) ?? this.value("null"),
      ).overrideLogicalId(name);
  }

  /** A value for `provide` that waits for all resources of these constructs, so that `depends_on` can name it. */
  resourcesOf(...constructs: IConstruct[]): IResolvable {
    const references = (): IResolvable[] =>
      constructs.flatMap(dependables).map((resource) => this.value(addressOf(resource) ?? "null"));
    return Lazy.anyValue({ produce: references });
  }

  /** A value for `provide` that the HCL gets only once these resources exist, alone or in lists and maps. */
  after(value: string, ...resources: unknown[]): IResolvable {
    return tf`[${value}, ${asData(resources)}][0]`;
  }

  /** One token for each reference, so that the library sees when two props have the same value. */
  private token<Kind extends "asString" | "asNumber" | "asList">(
    kind: Kind,
    reference: string,
  ): Expression[Kind] {
    const key = `${kind} ${reference}`;
    if (!this.tokens.has(key)) this.tokens.set(key, new Expression([reference], [])[kind]);
    return this.tokens.get(key) as Expression[Kind];
  }
}

/** CDKTF gives a local backend to a stack that has none. */
class BackendInHcl extends TerraformBackend {
  override toTerraform(): object {
    return {};
  }

  getRemoteStateDataSource(): DataTerraformRemoteState {
    throw new Error(
      `Another stack reads ${this.cdktfStack.node.id}, so declare its backend in the code and not in HCL.`,
    );
  }
}

function copyFolder(from: string, to: string): void {
  const record = join(to, COPIED);
  const earlier = existsSync(record) ? (JSON.parse(readFileSync(record, "utf8")) as string[]) : [];
  for (const name of earlier) rmSync(join(to, name), { recursive: true, force: true });
  const names = readdirSync(from).filter((name) => name !== ".terraform");
  for (const name of names) cpSync(join(from, name), join(to, name), { recursive: true, dereference: true });
  writeFileSync(record, JSON.stringify(names));
}

const NO_OUTPUTS = ["node", "resources", "provider", "gitOps", "checkedProps", "clusterData"];

/** A value with each construct in it replaced by its outputs. */
export function asData(value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => asData(item) ?? null);
  if (isPlainObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asData(item) ?? null]));
  if (!Construct.isConstruct(value)) return value;
  if (TerraformResource.isTerraformResource(value)) return value.fqn;
  if ("outputs" in value) return asData(value.outputs);
  const fields = Object.entries(value).filter(([key, item]) => !NO_OUTPUTS.includes(key) && isOutput(item));
  return asData(
    Object.fromEntries(
      fields.map(([key, item]) => [key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`), item]),
    ),
  );
}

/** Text, or lists and maps of text and constructs. A construct's private fields are other things. */
function isOutput(value: unknown, isInside = false): boolean {
  if (Array.isArray(value) || isPlainObject(value))
    return !isInside && Object.values(value).every((item) => isOutput(item, true));
  return value === undefined || typeof value === "string" || (isInside && Construct.isConstruct(value));
}
