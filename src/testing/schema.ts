import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { TerraformStack } from "cdktf";
import { RootConstruct, type Construct } from "constructs";
import { distance } from "fastest-levenshtein";
import { Manifest } from "../../.gen/providers/kubectl/manifest/index.js";
import { KubectlProvider } from "../../.gen/providers/kubectl/provider/index.js";
import { isRecord, itemsOf, partAt } from "../evaluation/values.js";
import { nearest } from "../terraform/props/suggestion.js";
import { isAsymmetric, terraformKey } from "./differences.js";

export type Kind = "resource" | "data" | "provider";

/** The class that a provider's bindings have for a type. */
export type Binding = new (scope: Construct, id: string, config: object) => object;

/** Each is written out, because the package for cdktn has some of them in another place. */
const ROOTS: Readonly<Record<string, string>> = {
  aws: "@cdktf/provider-aws/lib/index.js",
  helm: "@cdktf/provider-helm/lib/index.js",
  kubernetes: "@cdktf/provider-kubernetes/lib/index.js",
  local: "@cdktf/provider-local/lib/index.js",
  random: "@cdktf/provider-random/lib/index.js",
  tls: "@cdktf/provider-tls/lib/index.js",
};
const PROVIDERS = [...Object.keys(ROOTS), "kubectl"];
const KUBECTL: Readonly<Record<string, unknown>> = { kubectl: KubectlProvider, kubectl_manifest: Manifest };
const META_ARGUMENTS = [
  "alias",
  "connection",
  "count",
  "depends_on",
  "for_each",
  "lifecycle",
  "provider",
  "provisioner",
];

const didYouMean = (word: string | undefined): string => (word === undefined ? "" : ` Did you mean ${word}?`);

/** The folder of each type in a prebuilt provider, or undefined if that provider is not installed. */
function foldersOf(provider: string, kind: Kind): Map<string, string> | undefined {
  let lib: string;
  try {
    lib = dirname(require.resolve(ROOTS[provider] ?? `@cdktf/provider-${provider}/lib/index.js`));
  } catch {
    return undefined;
  }
  const typeOf = (folder: string): [Kind, string] => {
    if (folder === "provider") return ["provider", provider];
    const isData = folder.startsWith(`data-${provider}-`);
    const name = isData ? folder.slice("data-".length) : `${provider}-${folder}`;
    return [isData ? "data" : "resource", name.replaceAll("-", "_")];
  };
  const folders = readdirSync(lib).filter((name) => !name.includes(".") && typeOf(name)[0] === kind);
  return new Map(folders.map((folder) => [typeOf(folder)[1], join(lib, folder, "index.js")]));
}

const bindings = new Map<string, Binding | undefined>();

/**
 * The class of a type, or undefined for a provider whose bindings are not at hand.
 * Throws for a type that its provider lacks, unless the stack has it.
 */
export function bindingOf(kind: Kind, type: string, isInStack: boolean): Binding | undefined {
  const key = `${kind} ${type}`;
  if (bindings.has(key)) return bindings.get(key);
  const [provider = ""] = type.split(/[_-]/);
  const folders = foldersOf(provider, kind);
  // The generator adds a word to a name that would clash, and may break words at other places than Terraform does.
  const letters = (name: string): string => name.replace(/_(resource|a)$/, "").replaceAll("_", "");
  const classes = [...(folders ?? [])]
    .filter(([name]) => letters(name) === letters(type))
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- one module of thousands
    .flatMap(([, file]) => Object.values(require(file) as object) as unknown[]);
  const binding = [...classes, ...(kind === "data" ? [] : Object.values(KUBECTL))].find(
    (each) => (each as { tfResourceType?: string } | undefined)?.tfResourceType === type,
  ) as Binding | undefined;
  if (binding) return bindings.set(key, binding).get(key);
  if (isInStack) return undefined;
  const meant = folders ? nearest(type, [...folders.keys()]) : meantType(kind, provider, type);
  if (folders || meant)
    throw new TypeError(`There is no ${kind === "data" ? "data source" : kind} ${type}.${didYouMean(meant)}`);
  return undefined;
}

/** A type of an unknown provider may be right, unless it is one slip away from one that the library uses. */
function meantType(kind: Kind, provider: string, type: string): string | undefined {
  if (provider === "kubectl") return kind === "data" ? undefined : nearest(type, Object.keys(KUBECTL));
  const sorted = (word: string): string => [...word].sort().join("");
  const near = PROVIDERS.find(
    (name) => name !== provider && (distance(name, provider) === 1 || sorted(name) === sorted(provider)),
  );
  if (near) return near + type.slice(provider.length);
  return foldersOf("aws", kind)?.has(`aws_${type}`) ? `aws_${type}` : undefined;
}

/** Throws for a property that the type does not take, at any depth of its blocks, unless one of the elements has it. */
export function checkProperties(
  binding: Binding,
  type: string,
  properties: object,
  elements: readonly unknown[],
): void {
  // An App would create its output folder.
  const scratch = new TerraformStack(new RootConstruct(), "scratch");
  checkBlock(new binding(scratch, "element", {}), type, properties, elements, META_ARGUMENTS);
}

/** The bindings give a block a getter `xInput` for each argument, and a getter `x` for each nested block. */
function checkBlock(
  block: object,
  path: string,
  expected: unknown,
  actual: readonly unknown[],
  extra: readonly string[] = [],
): void {
  const inner = isAsymmetric(expected) ? expected.sample : expected;
  if (Array.isArray(inner)) return inner.forEach((item) => checkBlock(block, path, item, actual));
  if (!isRecord(inner) || inner instanceof RegExp) return;
  const getters = Object.getOwnPropertyNames(Object.getPrototypeOf(block))
    .filter((name) => name.endsWith("Input"))
    .map((name) => name.slice(0, -"Input".length));
  const present = actual.flatMap(itemsOf).filter(isRecord);
  for (const [given, value] of Object.entries(inner)) {
    const key = terraformKey(given, {});
    const getter = getters.find(
      (name) => name.replace(/Attribute$/, "").toLowerCase() === key.replaceAll("_", ""),
    );
    const name = getter && terraformKey(getter.replace(/Attribute$/, ""), {});
    // The bindings do not show an underscore before a digit.
    const isArgument = name === key.replace(/_(?=\d)/g, "") || extra.includes(key);
    if (!isArgument && !present.some((each) => Object.hasOwn(each, given) || Object.hasOwn(each, key))) {
      const names = given.includes("_") ? getters.map((each) => terraformKey(each, {})) : getters;
      throw new TypeError(`${path} has no argument ${given}.${didYouMean(nearest(given, names))}`);
    }
    const nested = getter && typeof value === "object" ? nestedBlock(block, getter) : undefined;
    if (nested)
      checkBlock(
        nested,
        `${path}.${key}`,
        value,
        present.map((each) => partAt(each, [key])),
      );
  }
}

function nestedBlock(block: object, getter: string): object | undefined {
  if (!(`put${getter.charAt(0).toUpperCase()}${getter.slice(1)}` in block)) return undefined;
  const reference = Reflect.get(block, getter) as { get?(index: number): object };
  return reference.get ? reference.get(0) : reference;
}
