// Builds the stack in this process, so that the library's own checks judge the props before any code is written.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import {
  App,
  DefaultTokenResolver,
  StringConcat,
  type TerraformResource,
  TerraformStack,
  Tokenization,
} from "cdktf";
import type { Construct } from "constructs";
import { partAt } from "../../../evaluation/values.js";
// eslint-disable-next-line imports/layers -- The converted code imports this very entry.
import * as library from "../../../index.js";
import { asData } from "../../../migration/hcl-folder.js";
import { locate } from "../../../terraform/synth/findings.js";
import type { JsonObject } from "../../state/json.js";
import type { Task } from "../context.js";
import type { Path } from "../hcl/syntax.js";
import { HCL_FOLDER } from "../modules/releases.js";
import type { Member, Opaque, Value } from "../values/value.js";
import type { Declaration } from "./declaration.js";

const CLASSES: Readonly<Record<string, unknown>> = { ...library, AwsProvider };

/** The cdktf command sets this when it prints warnings itself. */
const QUIET = "CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS";

export interface TrialProblem {
  readonly declaration: Declaration;
  readonly prop: string;
  readonly cause: string;
  readonly fix: string;
}

export class Trial {
  readonly problems: TrialProblem[] = [];
  /** The synthesized stack. It is empty if there are problems. */
  json: JsonObject = {};
  readonly constructs = new Map<string, Construct>();
  private readonly stack: TerraformStack;
  private readonly hcl: library.HclFolder;

  constructor(
    private readonly declarations: readonly Declaration[],
    private readonly task: Pick<Task, "stackName" | "configuration">,
    /** Gives another reference for a hole. */
    private readonly referenceFor: (source: string) => string = (source) => source,
  ) {
    const outdir = mkdtempSync(join(tmpdir(), "convert-"));
    const wasQuiet = process.env[QUIET];
    process.env[QUIET] = "true";
    try {
      this.stack = new TerraformStack(new App({ outdir, stackTraces: false }), task.stackName);
      this.hcl = new library.HclFolder(this.stack, HCL_FOLDER, { path: outdir });
      this.build();
    } finally {
      if (wasQuiet === undefined) delete process.env[QUIET];
      rmSync(outdir, { recursive: true, force: true });
    }
  }

  /** Whether a construct has this field, even if it has no value with these props. */
  has({ construct, path: [name = "node"] }: Member): boolean {
    const holder = this.constructs.get(construct);
    return holder !== undefined && name in holder;
  }

  /** The declaration and the prop in it, for a prop of a construct that may be nested. */
  locate(constructPath: string, prop: string): { declaration: Declaration; prop: string } | undefined {
    const scope = this.stack.node.findAll().find(({ node }) => node.path === constructPath);
    const found = scope && locate(scope, { prop, cause: "", fix: "" });
    const ids = new Map([...this.constructs].map(([id, construct]) => [construct, id]));
    const id =
      found?.scope.node.scopes.map((each) => ids.get(each)).findLast((each) => each !== undefined) ??
      constructPath.split("/")[1];
    const declaration = this.declarations.find((each) => each.id === id);
    return declaration && { declaration, prop: found?.problem.prop ?? prop };
  }

  /** The declaration that made a block of the stack's JSON. */
  ownerOf(block: JsonObject | undefined): Declaration | undefined {
    return this.locate(String(partAt(block, ["//", "metadata", "path"])), "")?.declaration;
  }

  valueOf({ construct, path }: Member): unknown {
    return partOf(this.constructs.get(construct), path);
  }

  /** A field as the stack's JSON would have it. */
  resolved(member: Member): unknown {
    return Tokenization.resolve(asData(this.valueOf(member)), {
      scope: this.stack,
      resolver: new DefaultTokenResolver(new StringConcat()),
    });
  }

  private build(): void {
    let current = this.declarations[0];
    try {
      for (current of this.declarations) this.constructs.set(current.id, this.create(current));
      this.json = JSON.parse(JSON.stringify(this.stack.toTerraform())) as JsonObject;
    } catch (error) {
      if (!current) throw error;
      const problems =
        error instanceof library.InvalidPropsError
          ? error.problems
          : [{ construct: "", prop: "", cause: (error as Error).message, fix: "" }];
      for (const { construct, prop, cause, fix } of problems)
        this.problems.push({ declaration: current, prop, ...this.locate(construct, prop), cause, fix });
    }
  }

  private create({ id, className, method, props, overrides = [] }: Declaration): Construct {
    const data = this.dataOf(props);
    if (method) {
      const receiver = this.constructs.get(method.of);
      const add = partOf(receiver, [method.name]) as (...args: unknown[]) => Construct;
      return add.call(receiver, ...method.args.map((arg) => this.dataOf(arg)), data);
    }
    const Class = CLASSES[className] as new (scope: Construct, id: string, props: unknown) => Construct;
    const construct = new Class(this.stack, id, data);
    for (const { part, attribute, value } of overrides)
      (partOf(construct, part) as TerraformResource).addOverride(attribute, this.dataOf(value));
    return construct;
  }

  private dataOf(value: Value): unknown {
    switch (value.kind) {
      case "scalar":
        return value.pathOf === undefined
          ? value.value
          : resolve(this.task.configuration.directory, value.pathOf);
      case "text":
        return value.parts.map((part) => String(this.dataOf(part))).join("");
      case "list":
        return value.items.map((item) => this.dataOf(item));
      case "map":
        return Object.fromEntries(
          value.entries.map(({ key, computedKey, value: item }) => [
            computedKey ? this.dataOf(computedKey) : key,
            this.dataOf(item),
          ]),
        );
      default:
        return this.holeOf(value as Opaque);
    }
  }

  private holeOf({ member, source, type = "value", isDependency }: Opaque): unknown {
    if (isDependency) return this.hcl.dependency(source);
    return member
      ? this.valueOf(member)
      : this.hcl[type === "choice" ? "string" : type](this.referenceFor(source));
  }
}

function partOf(whole: unknown, path: Path): unknown {
  return path.reduce((holder, key) => (holder as Record<string, unknown> | undefined)?.[key], whole);
}
