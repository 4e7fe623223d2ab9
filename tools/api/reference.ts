// The API reference, written from the doc comments.
import ts from "typescript";
import type { Declarations, Export } from "./declarations.js";
import { document, oneLine, table } from "./markdown.js";

/** An export is on the first page whose pattern its file matches. */
const PAGES = [
  { name: "network", title: "Network", files: /^network\// },
  { name: "compute", title: "EKS node groups and Fargate", files: /^eks\/compute\// },
  { name: "eks", title: "EKS", files: /^eks\// },
  { name: "karpenter", title: "Karpenter", files: /^karpenter\// },
  { name: "kubernetes", title: "Charts, manifests and cluster access", files: /^kubernetes\// },
  { name: "teams", title: "Teams", files: /^teams\// },
  { name: "add-ons", title: "Add-ons", files: /^addons\// },
  { name: "rke2", title: "RKE2", files: /^rke2\// },
  { name: "testing", title: "cdktf-aws-clusters/testing", files: /^testing\// },
  { name: "upgrades", title: "Upgrade planning", files: /^commands\/upgrade\// },
  { name: "migration", title: "Migration", files: /^migration\// },
  { name: "shared", title: "Shared options and helpers", files: /./ },
];

const INTRODUCTION = `A prop's limits are checked at synth. A prop marked "no token" decides which resources exist, so synth has to know it.
Any other string, number or list may be a token. In a type, \`?\` marks what may be undefined.

Two more pages list [the add-ons' charts](api/add-on-charts.md) and
[the Terraform modules' inputs and outputs](api/terraform-modules.md).`;

const RANGES = [
  ["minimum", "maximum", ""],
  ["minLength", "maxLength", "length "],
  ["minItems", "maxItems", "items "],
] as const;

const pageOf = ({ file }: Export): string => PAGES.find(({ files }) => files.test(file))!.name;
const isClass = ({ declaration }: Export): boolean => ts.isClassDeclaration(declaration);
const isAbstract = (node: ts.Declaration): boolean =>
  Boolean(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Abstract);
const isValue = ({ symbol, declaration }: Export): boolean =>
  Boolean(symbol.flags & ts.SymbolFlags.Value) && !isAbstract(declaration);

function link(target: Export, folder = ""): string {
  return `[\`${target.name}\`](${folder}${pageOf(target)}.md#${target.name.toLowerCase()})`;
}

/** Outside code, Markdown would take `<name>` for a tag and `*` for emphasis. */
function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*]/g, (found) => (found.length === 1 ? `\\${found}` : found));
}

class Reference {
  private readonly byName: Map<string, Export>;
  private readonly inputs: Set<ts.Declaration | undefined>;

  constructor(private readonly api: Declarations) {
    this.byName = new Map(api.exports.map((each) => [each.name, each]));
    this.inputs = new Set(api.inputs().map((prop) => prop.declarations?.[0]));
  }

  section(entry: Export): string {
    return [`## ${entry.name}`, this.summary(entry.symbol), ...this.body(entry)].filter(Boolean).join("\n\n");
  }

  private body(entry: Export): string[] {
    const { checker } = this.api;
    const { symbol, declaration } = entry;
    if (ts.isFunctionDeclaration(declaration)) return [this.calls(entry)];
    if (ts.isTypeAliasDeclaration(declaration)) return [this.code(this.spelledOut(declaration.type), entry)];
    const type = ts.isVariableDeclaration(declaration)
      ? checker.getTypeOfSymbol(symbol)
      : checker.getDeclaredTypeOfSymbol(symbol);
    const bases = this.exportedBases(declaration);
    const ofBases = bases.flatMap((base) => checker.getTypeAtLocation(base).getProperties());
    const members = this.api
      .members(type)
      .filter((member) => !ofBases.some((each) => each.declarations?.[0] === member.declarations?.[0]))
      .filter(({ flags }) => !(isClass(entry) && flags & ts.SymbolFlags.Method));
    const inherited = bases.map((base) => this.code(base.getText())).join(" and ");
    const isInput = members.some((member) => this.inputs.has(member.declarations?.[0]));
    return [
      isClass(entry) && isValue(entry) ? this.calls(entry) : "",
      inherited && `It has all of ${inherited}${members.length > 0 ? ", and:" : "."}`,
      isInput ? this.props(members) : this.fields(members, isClass(entry) ? "Output" : "Field"),
    ];
  }

  /** A union that is derived from a list is shown as its members. */
  private spelledOut(node: ts.TypeNode): string {
    const { checker } = this.api;
    const type = checker.getTypeFromTypeNode(node);
    if (!type.isUnion() || !node.getText().includes("typeof")) return node.getText();
    return type.types
      .map((each) => checker.typeToString(each))
      .sort()
      .join(" | ");
  }

  /** The members of these are listed under their own heading, or in a provider's documentation. */
  private exportedBases(declaration: ts.Declaration): ts.Node[] {
    const { heritageClauses = [] } = declaration as ts.InterfaceDeclaration;
    return heritageClauses
      .filter(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
      .flatMap(({ types }) => [...types])
      .filter((base) => {
        const name = /^(?:Partial<|Omit<|\s)*([\w.]+)/.exec(base.getText())![1]!;
        return this.byName.has(name) || name.includes(".");
      });
  }

  private calls(entry: Export): string {
    const rows = this.api.signatures(entry).flatMap((signature) => {
      const node = signature.declaration as ts.SignatureDeclaration | undefined;
      if (!node || ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier)
        return [];
      const isStatic = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Static;
      const name = node.name
        ? `${isStatic ? `${entry.name}.` : ""}${node.name.getText()}`
        : `new ${entry.name}`;
      const parameters = node.parameters.map((each) => this.parameter(each)).join(", ");
      const call = this.code(`${name}(${parameters})${node.type ? `: ${node.type.getText()}` : ""}`, entry);
      return [[call, isClass(entry) ? this.summary(signature) : ""]];
    });
    return table(["Call", "Description"], rows);
  }

  /** With its type's own name, where the file imports that under another. */
  private parameter(node: ts.ParameterDeclaration): string {
    const text = node.getText().replace(/^input:/, "props:");
    return text.replace(
      /: Props$/,
      () => `: ${this.api.checker.typeToString(this.api.checker.getTypeAtLocation(node))}`,
    );
  }

  /** The props of an inline object get rows of their own. */
  private propRows(prop: ts.Symbol, prefix = ""): string[][] {
    const { type } = prop.declarations![0] as ts.PropertySignature;
    const isInline = type && ts.isTypeLiteralNode(type);
    const inner = isInline ? this.api.checker.getTypeAtLocation(type).getProperties() : [];
    const row = [
      `\`${prefix}${prop.name}\``,
      isInline ? "object" : this.typeOf(prop),
      prop.flags & ts.SymbolFlags.Optional ? prose(this.api.tag(prop, "default") ?? "") : "**required**",
      this.limits(prop),
      this.summary(prop),
    ];
    return [row, ...inner.flatMap((each) => this.propRows(each, `${prefix}${prop.name}.`))];
  }

  private props(members: ts.Symbol[]): string {
    const rows = members.flatMap((prop) => this.propRows(prop));
    return table(["Prop", "Type", "Default", "Limits", "Description"], rows);
  }

  private fields(members: ts.Symbol[], kind: string): string {
    const rows = members.map((field) => [
      `\`${field.name}${field.flags & ts.SymbolFlags.Optional ? "?" : ""}\``,
      this.typeOf(field),
      this.summary(field),
    ]);
    return table([kind, "Type", "Description"], rows);
  }

  private limits(prop: ts.Symbol): string {
    const ranges = RANGES.flatMap(([lowTag, highTag, unit]) => {
      const [low, high] = [this.api.tag(prop, lowTag), this.api.tag(prop, highTag)];
      return low || high ? [unit + (low && high ? `${low} to ${high}` : low ? `≥ ${low}` : `≤ ${high}`)] : [];
    });
    return [...ranges, ...(this.api.tag(prop, "literal") === undefined ? [] : ["no token"])].join(", ");
  }

  private summary(documented: ts.Symbol | ts.Signature): string {
    return prose(ts.displayPartsToString(documented.getDocumentationComment(this.api.checker)));
  }

  private typeOf(member: ts.Symbol): string {
    const node = member.declarations![0] as ts.PropertySignature;
    const written = member.flags & ts.SymbolFlags.Method ? undefined : node.type?.getText();
    return this.code(written ?? this.api.checker.typeToString(this.api.checker.getTypeOfSymbol(member)));
  }

  /** Code, in which the package's own names are links. */
  private code(text: string, self?: Export): string {
    const plain = oneLine(text.replace(/\/\*\*[^]*?\*\/|\breadonly |import\(".*?"\)\./g, ""))
      .replace(/Readonly<(Record<[^<>]*>)>/g, "$1")
      .replaceAll("; }", " }");
    const marked = plain.replace(/"[^"]*"|\b[A-Z]\w+/g, (word) => {
      const target = this.byName.get(word);
      return target && target !== self ? `\0${word}\0` : word;
    });
    const parts = marked.split("\0").map((part, place) => {
      if (place % 2 === 1) return link(this.byName.get(part)!);
      return part.replace(/\S(.*\S)?/, (code) => (code.includes("`") ? `\`\` ${code} \`\`` : `\`${code}\``));
    });
    return parts.join("");
  }
}

/** The text of each page, by its path in the checkout. */
export function renderReference(api: Declarations): [path: string, text: string][] {
  const reference = new Reference(api);
  const pages = PAGES.map((page) => {
    const entries = api.exports.filter((entry) => pageOf(entry) === page.name);
    return { ...page, values: entries.filter(isValue), types: entries.filter((entry) => !isValue(entry)) };
  }).filter(({ values, types }) => values.length + types.length > 0);
  const contents = pages.map(({ name, title, values }) => [
    `[${title}](api/${name}.md)`,
    values.map((entry) => link(entry, "api/")).join(", "),
  ]);
  return [
    ["docs/api.md", document("# API reference", INTRODUCTION, table(["Page", "Exports"], contents))],
    ...pages.map(({ name, title, values, types }): [string, string] => [
      `docs/api/${name}.md`,
      document(
        `# ${title}`,
        "Part of the [API reference](../api.md).",
        ...[...values, ...types].map((entry) => reference.section(entry)),
      ),
    ]),
  ];
}
