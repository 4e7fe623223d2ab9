// Builds a ready stack from its own source, with some of its constructs changed, renamed or left out.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { TerraformStack } from "cdktf";
import { Construct } from "constructs";
import ts from "typescript";
import { PROJECT_ROOT } from "../../__tests__/sandbox/tools.js";
import { newApp } from "../../__tests__/support/synth.js";
import * as library from "../../src/index.js";

export interface Edit {
  /** The construct's id. Karpenter's pool and node class are `addNodePool` and `addNodeClass`. */
  readonly id: string;
  /** New values by their dotted path. `undefined` removes a prop, and a function is given the old value. */
  readonly set?: Record<string, unknown>;
  readonly rename?: string;
  /** Whatever refers to the construct is left out with it. */
  readonly remove?: true;
}

const MARK = "__removed__";

/** Stands for a removed construct, and for anything that is read from it. */
const REMOVED: any = new Proxy(() => {}, {
  get: (_target, key) => (key === Symbol.toPrimitive ? () => MARK : REMOVED),
  apply: () => REMOVED,
});

function refersToRemoved(value: unknown): boolean {
  if (value === REMOVED) return true;
  if (typeof value === "string") return value.includes(MARK);
  const isData = Array.isArray(value) || (value as object | undefined)?.constructor === Object;
  return isData && Object.values(value as object).some(refersToRemoved);
}

function withValue(props: any, [key = "", ...rest]: string[], value: unknown): unknown {
  const old = props?.[key];
  const next =
    rest.length > 0 ? withValue(old, rest, value) : typeof value === "function" ? value(old) : value;
  return Object.fromEntries(
    Object.entries({ ...props, [key]: next }).filter(([, each]) => each !== undefined),
  );
}

export function editedStack(name: string, edits: readonly Edit[]): TerraformStack {
  const unused = new Set(edits);
  const apply = (id: string, props: unknown, build: (id: string, props: unknown) => any): unknown => {
    const own = edits.filter((edit) => edit.id === id);
    for (const edit of own) unused.delete(edit);
    if (own.some((edit) => edit.remove) || refersToRemoved(props)) return REMOVED;
    const values = own.flatMap((edit) => Object.entries(edit.set ?? {}));
    const edited = values.reduce((all, [path, value]) => withValue(all, path.split("."), value), props);
    return build(own.find((edit) => edit.rename)?.rename ?? id, edited);
  };

  const editMethods = (construct: any): unknown => {
    for (const method of ["addNodeClass", "addNodePool"].filter((each) => each in construct)) {
      const original = construct[method].bind(construct);
      construct[method] = (objectName: string, ...args: unknown[]) =>
        args.includes(REMOVED)
          ? REMOVED
          : apply(method, args.pop(), (id, spec) => original(id === method ? objectName : id, ...args, spec));
    }
    const attach = construct.attach?.bind(construct);
    if (attach) construct.attach = (resource: unknown) => (resource === REMOVED ? REMOVED : attach(resource));
    return construct;
  };
  const editable = (exported: any): unknown =>
    exported?.prototype instanceof Construct && exported.name !== "TerraformStack"
      ? new Proxy(exported, {
          construct: (Class, [scope, id, props]) =>
            apply(id, props, (newId, edited) => editMethods(new Class(scope, newId, edited))) as object,
        })
      : exported;

  const path = join(PROJECT_ROOT, "stacks", `${name}.ts`);
  const load = (specifier: string): object => {
    const module = specifier === "cdktf-aws-clusters" ? library : createRequire(path)(specifier);
    return new Proxy({}, { get: (_target, key) => editable(module[key]) });
  };
  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
  const exports: Record<string, any> = {};
  const { outputText } = ts.transpileModule(readFileSync(path, "utf8"), { compilerOptions });
  new Function("require", "exports", outputText)(load, exports);

  const stack = new (Object.values(exports)[0])(newApp(), name);
  const isRemoval = edits.some((edit) => edit.remove);
  if (unused.size > 0 && !isRemoval) throw new Error(`${name} has no construct ${[...unused][0]!.id}.`);
  return stack;
}
