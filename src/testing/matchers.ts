import { TerraformDataSource, TerraformProvider, TerraformResource, TerraformStack, Testing } from "cdktf";
import { differences, show } from "./differences.js";
import { DocumentReader } from "./documents.js";
import { type Binding, bindingOf, checkProperties, type Kind } from "./schema.js";
import { synthStack } from "./synth.js";

/** A provider's class, such as `IamRole`, or its Terraform type, such as "aws_iam_role". */
export type ElementType = string | { readonly tfResourceType: string };

/** What a matcher gives to `expect`. */
export interface MatcherResult {
  readonly pass: boolean;
  message(): string;
}

const KINDS = {
  resource: { noun: "resource", base: TerraformResource, isPresent: Testing.toHaveResource },
  data: { noun: "data source", base: TerraformDataSource, isPresent: Testing.toHaveDataSource },
  provider: { noun: "provider", base: TerraformProvider, isPresent: Testing.toHaveProvider },
};

/** Each section of a stack holds its elements by type, then by name (providers: by position). */
type StackJson = Partial<Record<Kind, Record<string, Record<string, unknown>>>>;

// A wrong subject or argument throws: as a mere mismatch it would pass under `.not`.

function readStack(subject: unknown): StackJson {
  let json = TerraformStack.isStack(subject) ? synthStack(subject) : subject;
  if (typeof json === "string" && json.trimStart().startsWith("{")) json = JSON.parse(json);
  if (typeof json !== "object" || json === null || Object.getPrototypeOf(json) !== Object.prototype) {
    throw new TypeError("Give expect() a TerraformStack, or its Terraform JSON as text or as an object.");
  }
  return json as StackJson;
}

function typeName(kind: Kind, type: ElementType): string {
  if (typeof type === "string" && /^[a-z][a-z\d_-]*$/.test(type)) return type;
  const { noun, base } = KINDS[kind];
  if (typeof type === "function" && Object.prototype.isPrototypeOf.call(base, type)) {
    return (type as Exclude<ElementType, string>).tfResourceType;
  }
  const given = typeof type === "function" ? (type as { name: string }).name : String(type);
  throw new TypeError(
    `${given} is not a ${noun}. Give a ${noun}'s class from a provider, or its Terraform type.`,
  );
}

function match(
  kind: Kind,
  subject: unknown,
  type: ElementType,
  properties?: object,
  isNot = false,
): MatcherResult {
  const json = readStack(subject);
  const name = typeName(kind, type);
  const { noun, isPresent } = KINDS[kind];
  const elements = json[kind]?.[name];
  // Loading a class is slow for the largest types, so it is put off until something has to be checked.
  if (!elements || properties) {
    const binding =
      typeof type === "string" ? bindingOf(kind, name, elements !== undefined) : (type as unknown as Binding);
    if (binding && properties) checkProperties(binding, name, properties, Object.values(elements ?? {}));
  }
  const wanted = `${noun} ${name}${properties ? ` with ${show(properties)}` : ""}`;
  if (!isPresent(JSON.stringify(json), name)) {
    const types = Object.keys(json[kind] ?? {}).join(", ") || "none";
    return {
      pass: false,
      message: () => `Expected a ${wanted}, and found no ${name}. The stack's ${noun}s: ${types}.`,
    };
  }
  const reader = new DocumentReader(json);
  const candidates = Object.entries(elements ?? {})
    .map(([key, element]) => ({
      address: `${name}.${key}`,
      wrong: properties ? differences(properties, reader.read(name, element)) : [],
    }))
    .sort((a, b) => a.wrong.length - b.wrong.length);
  const matching = candidates.filter(({ wrong }) => wrong.length === 0).map(({ address }) => address);
  if (matching.length > 0)
    return { pass: true, message: () => `Expected no ${wanted}, and found ${matching.join(", ")}.` };
  const describe = ({ address, wrong }: (typeof candidates)[number]): string =>
    [address, ...wrong.map(({ text }) => text)].join("\n  ");
  const undecided = candidates.find(({ wrong }) => wrong.every(({ isUnknown }) => isUnknown));
  if (isNot && undecided)
    throw new TypeError(
      `Only Terraform can tell whether there is a ${wanted}. Add a property that rules out ${describe(undecided)}`,
    );
  const nearest = candidates.slice(0, 3).map(describe);
  return {
    pass: false,
    message: () => `Expected a ${wanted}. The nearest of ${candidates.length}:\n${nearest.join("\n")}`,
  };
}

function presenceMatcher(kind: Kind): (subject: unknown, type: ElementType) => MatcherResult {
  return (subject, type, ...ignored: unknown[]) => {
    if (ignored.length > 0)
      throw new TypeError("This matcher takes no properties. Use its ...WithProperties form.");
    return match(kind, subject, type);
  };
}

function propertiesMatcher(
  kind: Kind,
): (subject: unknown, type: ElementType, properties: object) => MatcherResult {
  return function (this: { isNot?: boolean } | undefined, subject, type, properties) {
    if (typeof properties !== "object" || properties === null) {
      throw new TypeError("This matcher needs an object of properties as its second argument.");
    }
    return match(kind, subject, type, properties, this?.isNot);
  };
}

/** Give these to vitest once: `expect.extend(matchers)`. */
export const matchers = {
  toHaveResource: presenceMatcher("resource"),
  toHaveResourceWithProperties: propertiesMatcher("resource"),
  toHaveDataSource: presenceMatcher("data"),
  toHaveDataSourceWithProperties: propertiesMatcher("data"),
  toHaveProvider: presenceMatcher("provider"),
  toHaveProviderWithProperties: propertiesMatcher("provider"),
};

declare global {
  // vitest's assertions extend this interface, and CDKTF declares its own forms of these matchers in it.
  // eslint-disable-next-line @typescript-eslint/no-namespace
  namespace jest {
    interface Matchers<R> {
      toHaveResource(type: ElementType): R;
      toHaveResourceWithProperties(type: ElementType, properties: object): R;
      toHaveDataSource(type: ElementType): R;
      toHaveDataSourceWithProperties(type: ElementType, properties: object): R;
      toHaveProvider(type: ElementType): R;
      toHaveProviderWithProperties(type: ElementType, properties: object): R;
    }
  }
}
