// Writes values as TypeScript. Prettier lays it out afterwards.
import { camelCase } from "../../../terraform/props/suggestion.js";
import type { Comments } from "../hcl/syntax.js";
import {
  type Constant,
  type Entry,
  isEmpty,
  type MapValue,
  type Member,
  type Opaque,
  partsOf,
  type Value,
} from "../values/value.js";

const NAME = /^[A-Za-z_$][\w$]*$/;
const RESERVED =
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends
  false finally for function if implements import in instanceof interface let new null package private protected public
  return static super switch this throw true try typeof undefined var void while with yield hcl id scope acknowledgeWarning exports module require`.split(
    /\s+/,
  );

/** The fields that every construct has a value for. Any other may be optional. */
const ALWAYS_SET =
  /^(cluster(Name|Arn|Endpoint|Version|Data|CertificateAuthorityData|PrimarySecurityGroupId|ServiceCidr)|vpc(Id|Arn|CidrBlock)|azs|namespace|\w+(Subnets|Ids|Ips|Blocks)|resources|vpc|subnets)$/;

export interface Definition {
  readonly constant: Constant;
  readonly value: Value;
  readonly name: string;
  readonly code: string;
  readonly type?: string;
}

export function commentLines(lines: readonly (string | undefined)[]): string {
  return lines
    .map((line) =>
      line ? `// ${line.replace(/[\p{Cc}\u2028\u2029]/gu, " ").replace(/^@ts-/, "ts-")}\n` : "",
    )
    .join("");
}

export function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\u2028\u2029\u202a-\u202e\u2066-\u2069]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16)}`,
  );
}

function inTemplate(text: string): string {
  return quoted(text)
    .slice(1, -1)
    .replace(
      /\\.|`|\$(?=\{|$)/g,
      (sign) => ({ "\\n": "\n", '\\"': '"' })[sign] ?? (sign.length === 1 ? `\\${sign}` : sign),
    );
}

export function keyOf(key: string): string {
  return key === "__proto__" ? `[${quoted(key)}]` : NAME.test(key) ? key : quoted(key);
}

function withComments(code: string, comments: Comments | undefined): string {
  const { above = [], beside, below = [] } = comments ?? {};
  return `${commentLines(above)}${code},${beside ? ` ${commentLines([beside])}` : "\n"}${commentLines(below)}`;
}

export class Printer {
  /** The constants that have been defined, in order. */
  readonly definitions: Definition[] = [];
  readonly types = new Set<string>();
  /** The constructs whose variables the code reads. */
  readonly readConstructs = new Set<string>();
  private readonly names = new Map<string, string>();

  constructor(reserved: readonly string[]) {
    for (const name of [...RESERVED, ...reserved]) this.names.set(`reserved ${name}`, name);
  }

  variableOf(construct: string): string {
    return this.nameFor(`construct ${construct}`, construct.split("/").at(-1) ?? "");
  }

  member({ construct, path }: Member, optional: "!" | "?"): string {
    this.readConstructs.add(construct);
    const steps = path.map((step, place) => {
      const isOptional =
        typeof step === "string" &&
        !ALWAYS_SET.test(step) &&
        path[place - 1] !== "vpc" &&
        (optional === "!" || place < path.length - 1);
      return (typeof step === "number" ? `[${step}]` : `.${step}`) + (isOptional ? optional : "");
    });
    return this.variableOf(construct) + steps.join("");
  }

  /** A construct's props. One of them that was a local can be a constant of the prop's type. */
  props(props: MapValue, typeName: string | undefined): string {
    return this.object({ ...props, bases: undefined }, (key) => typeName && `${typeName}[${quoted(key)}]`);
  }

  value(value: Value, type?: string): string {
    const code = this.inline(value);
    const { constant } = value;
    const isVariable =
      value.kind === "opaque" && (value.type === "choice" || value.member?.path.length === 0);
    if (
      !constant ||
      isVariable ||
      (isEmpty(value) && value.kind !== "scalar") ||
      (constant.needsType && !type)
    )
      return code;
    const known = this.definitions.find(
      (each) => each.constant.address === constant.address && each.code === code,
    );
    if (known) return known.name;
    const name = this.nameFor(`${constant.address} ${code}`, constant.address.replace(/^\w+\./, ""));
    if (constant.needsType) this.types.add(type?.replace(/\[.*/, "") ?? "");
    this.definitions.push({ constant, value, name, code, type: constant.needsType ? type : undefined });
    return name;
  }

  definition({ constant: { comments }, name, code, type }: Definition): string {
    return `${commentLines([...(comments?.above ?? []), comments?.beside])}const ${name}${type ? `: ${type}` : ""} = ${code};\n${commentLines(comments?.below ?? [])}`;
  }

  private inline(value: Value): string {
    switch (value.kind) {
      case "scalar":
        if (typeof value.value !== "string") return String(value.value);
        return /\n./.test(value.value) ? `\`${inTemplate(value.value)}\`` : quoted(value.value);
      case "text": {
        const asPart = (part: Value): string =>
          part.kind === "scalar" && !part.constant
            ? inTemplate(String(part.value))
            : `\${${this.value(part).replace(/!$/, "")}}`;
        return `\`${value.parts.map(asPart).join("")}\``;
      }
      case "list": {
        const hasComments = value.items.some(({ comments }) => comments);
        const items = value.items.map((item) =>
          hasComments ? withComments(this.value(item), item.comments) : `${this.value(item)},`,
        );
        return `[${hasComments ? "\n" : ""}${items.join("")}]`;
      }
      case "map":
        return this.object(value, () => undefined);
      default:
        return this.hole(value as Opaque);
    }
  }

  private hole({ member, source, type = "value", isDependency }: Opaque): string {
    if (isDependency) return `hcl.dependency(${quoted(source)})`;
    if (member) return this.member(member, "!");
    return type === "choice" ? `hcl.string(${quoted(source)}) as never` : `hcl.${type}(${quoted(source)})`;
  }

  private object(value: MapValue, typeOf: (key: string) => string | undefined): string {
    const has = (whole: MapValue, key: string): boolean => whole.entries.some((entry) => entry.key === key);
    // A named map is spread only if all its keys are still there.
    const bases = (value.bases ?? []).filter(
      (base) =>
        !isEmpty(base) && !base.constant?.needsType && base.entries.every(({ key }) => has(value, key)),
    );
    const isInherited = (entry: Entry): boolean => {
      const inherited = bases.flatMap(({ entries }) => entries).findLast(({ key }) => key === entry.key);
      return inherited !== undefined && this.value(inherited.value) === this.value(entry.value);
    };
    const own = value.entries.filter((entry) => !isInherited(entry));
    const [only] = bases;
    if (only && bases.length === 1 && own.length === 0) return this.value(only);
    const fields = own.map((entry) => {
      const key = entry.computedKey ? `[${this.value(entry.computedKey)}]` : keyOf(entry.key);
      const code = this.value(entry.value, typeOf(entry.key));
      return withComments(code === key && NAME.test(key) ? key : `${key}: ${code}`, entry.comments);
    });
    const body = [...bases.map((base) => `...${this.value(base)},\n`), ...fields].join("");
    // Prettier keeps an object on several lines if its first key is on a new one.
    const isSmall =
      own.length <= 3 &&
      own.every(
        (entry) =>
          !entry.comments?.above.length &&
          !entry.comments?.beside &&
          !entry.comments?.below?.length &&
          partsOf(entry.value).every((part) => partsOf(part).length === 0),
      );
    return `{${isSmall ? "" : "\n"}${body}}`;
  }

  private nameFor(key: string, hint: string): string {
    const known = this.names.get(key);
    if (known) return known;
    const words = camelCase(
      hint.replace(/^[A-Z_\d]+$/, (all) => all.toLowerCase()).replace(/[^A-Za-z\d]+/g, "_"),
    ).replaceAll("_", "");
    const start = /^[A-Za-z]/.test(words) ? words.charAt(0).toLowerCase() + words.slice(1) : `value${words}`;
    const taken = new Set(this.names.values());
    let name = RESERVED.includes(start) ? `${start}Value` : start;
    for (let copy = 2; taken.has(name); copy++) name = `${start}${copy}`;
    this.names.set(key, name);
    return name;
  }
}
