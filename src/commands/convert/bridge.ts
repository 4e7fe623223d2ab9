// The references between the code and the HCL that stays, in both directions.
import { existsSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import type { Configuration } from "./hcl/configuration.js";
import { type Edit, edited, replacement } from "./hcl/edits.js";
import {
  childrenOf,
  type Directive,
  escaped,
  type Expression,
  type Path,
  pathOf,
  textOf,
} from "./hcl/syntax.js";
import { asHcl, type Member, type Opaque, opaque, REFERENCE, type Value } from "./values/value.js";

/** Something that the code gives to the HCL as a local. */
export type Provision = { readonly owner: string } & (
  | { readonly kind: "member"; readonly member: Member; readonly output: string }
  | { readonly kind: "resources" }
  /** All outputs of a call, by the keys of its instances if it has `count` or `for_each`. */
  | { readonly kind: "instances"; readonly constructs: ReadonlyMap<string | number | undefined, string> }
  | { readonly kind: "expression"; readonly source: string }
  | { readonly kind: "missing"; readonly output: string }
);

/** A module call or a resource that the code takes over. */
interface Takeover {
  /** What gives the start of a reference's steps, and how many steps that takes up. */
  resolve(steps: Path): { provision: Provision; used: number };
}

const FOLDER_NAME = /^basename\((path\.cwd|abspath\(path\.(module|root|cwd)\))\)$/;

export class Bridge {
  readonly takeovers = new Map<string, Takeover>();
  /** By the names of their locals. */
  readonly provisions = new Map<string, Provision>();
  /** The expressions that stay in HCL for the code to use, by the names of their new locals. */
  readonly expressions = new Map<string, string>();
  /** The new variables for secrets, each with where it was. */
  readonly secrets = new Map<string, string>();
  usesFolderName = false;
  /** Paths that lead out of the configuration's folder. */
  readonly outsidePaths = new Set<string>();
  private readonly names = new Map<string, string>();

  constructor(
    private readonly configuration: Configuration,
    /** Where Terraform will run. */
    private readonly stackFolder: string,
  ) {}

  /** The value of a reference that ends exactly at an output of something that is taken over. */
  valueOf(path: Path): Opaque | undefined {
    const found = this.lookUp(path);
    if (found?.used !== path.length) return undefined;
    const { provision, local } = found;
    return { ...opaque(local), member: provision.kind === "member" ? provision.member : undefined };
  }

  /** A local that waits for all resources of what is taken over. */
  resourcesOf(owner: string): string {
    return this.provide(`${owner.replace(/^module\./, "")}_resources`, { owner, kind: "resources" });
  }

  /** A short reference for an expression, which gets a local unless it is one. */
  referenceFor(source: string, hint: string): string {
    if (REFERENCE.test(source)) return source;
    const name = this.nameFor(source, hint);
    this.expressions.set(name, source);
    return `local.${name}`;
  }

  /** A sensitive variable in place of a secret. */
  secretFor(place: string): Opaque {
    const name = this.nameFor(`secret ${place}`, place.replace(/^module\./, ""));
    this.secrets.set(name, place);
    return opaque(`var.${name}`);
  }

  /** Terraform will run in another folder, and a name that came from the old one's has to stay. */
  folderNameFor(call: Expression): string | undefined {
    if (
      call.kind !== "call" ||
      call.name !== "basename" ||
      !FOLDER_NAME.test(textOf(call).replace(/\s/g, ""))
    )
      return undefined;
    this.usesFolderName = true;
    return basename(resolve(this.configuration.directory));
  }

  /** An expression's text for the new project, with the values of the names in `scope`. */
  rewritten(expression: Expression, scope: ReadonlyMap<string, Value> = new Map()): string {
    const source = edited(expression, this.editsFor(expression, scope));
    return /(^|\n)\s*[\w-]+$/.test(source) && source.includes("<<") ? `${source}\n` : source;
  }

  editsFor(node: Expression | Directive, scope: ReadonlyMap<string, Value | undefined> = new Map()): Edit[] {
    if (node.kind !== "%if" && node.kind !== "%for") {
      const path = pathOf(node);
      const bound = node.kind === "name" ? scope.get(node.name) : undefined;
      if (bound) return [replacement(node, asHcl(bound))];
      const found = path && !scope.has(String(path[0])) ? this.lookUp(path) : undefined;
      if (found && found.used === path?.length) return [replacement(node, found.local)];
      const folder = this.folderNameFor(node);
      if (folder !== undefined) return [replacement(node, `"${escaped(folder)}"`)];
    }
    const inner = childrenOf(node).flatMap(([child, names]) =>
      this.editsFor(
        child,
        names.length > 0 ? new Map([...scope, ...names.map((name) => [name, undefined] as const)]) : scope,
      ),
    );
    return [...this.pathEdits(node), ...inner];
  }

  /** The way from where Terraform will run to a path that was relative to the configuration. */
  wayTo(path: string): string {
    return relative(this.stackFolder, resolve(this.configuration.directory, path)).replaceAll("\\", "/");
  }

  /** A path that leaves the folder still leads to the original, which is not copied. */
  private pathEdits(node: Expression | Directive): Edit[] {
    if (node.kind !== "literal" && node.kind !== "template") return [];
    const pattern =
      /(?<=\$\{path\.(?:module|root|cwd)\}\/|^")(?:\.\.\/)+[\w.-]*(?=[/"\s])|(?<=\$\{path\.(?:module|root|cwd)\}\/)(?:\.\.\/)+/g;
    return [...textOf(node).matchAll(pattern)].flatMap(({ 0: path, index }) => {
      if (index === 1 && !existsSync(resolve(this.configuration.directory, path))) return [];
      this.outsidePaths.add(path);
      const text = escaped(this.wayTo(path)) + (path.endsWith("/") ? "/" : "");
      return [{ start: node.start + index, end: node.start + index + path.length, text }];
    });
  }

  private lookUp(path: Path): { provision: Provision; local: string; used: number } | undefined {
    const takeover = this.takeovers.get(path.slice(0, 2).join("."));
    if (!takeover) return undefined;
    const { provision, used } = takeover.resolve(path.slice(2));
    const name = path.slice(path[0] === "module" ? 1 : 0, used + 2).join("_");
    return { provision, used: used + 2, local: this.provide(name, provision) };
  }

  private provide(hint: string, provision: Provision): string {
    const name = this.nameFor(`provision ${hint} ${JSON.stringify(provision)}`, hint);
    const expression =
      provision.kind === "expression"
        ? this.configuration.parser.expression(name, provision.source)
        : undefined;
    if (expression) this.expressions.set(name, this.rewritten(expression));
    else this.provisions.set(name, provision);
    return `local.${name}`;
  }

  /** The same key always gets the same name, which no other local or variable has. */
  private nameFor(key: string, hint: string): string {
    const known = this.names.get(key);
    if (known) return known;
    const { locals, declared, jsonFiles } = this.configuration;
    const start = hint
      .replace(/(?<=[a-z\d])(?=[A-Z])/g, "_")
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "_")

      .replace(/^(?=\d)/, "_");
    const taken = new Set(this.names.values());
    const isTaken = (name: string): boolean =>
      taken.has(name) ||
      locals.has(name) ||
      declared.has(`variable.${name}`) ||
      jsonFiles.some(({ text }) => text.includes(`"${name}"`));
    // `eks_eks_managed_node_groups` stutters.
    let name = start.replace(/(?<=^|_)([a-z]+)_\1_/, "$1_");
    if (isTaken(name)) name = start;
    for (let copy = 2; isTaken(name); copy++) name = `${start}_${copy}`;
    this.names.set(key, name);
    return name;
  }
}
