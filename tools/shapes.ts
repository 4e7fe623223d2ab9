// `npm run shapes [FOLDER...]` writes src/FOLDER/shapes.generated.ts from the interfaces tagged @checked.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { format, resolveConfig } from "prettier";
import ts from "typescript";
import type { Field, Shape } from "../src/terraform/props/shape.js";

const SOURCE = path.join(__dirname, "../src");
const NUMBER_TAGS = ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];

/** The provider's types that hold fractions, and cannot be tagged. */
const FRACTIONS = /(MemoryGibPerVcpu|NetworkBandwidthGbps|TotalLocalStorageGb)$/;

function sourceFiles(folder: string): string[] {
  const names = readdirSync(path.join(SOURCE, folder), { recursive: true, encoding: "utf8" }).sort();
  return names.filter((name) => name.endsWith(".ts")).map((name) => path.join(SOURCE, folder, name));
}

class ShapeWriter {
  readonly table = new Map<string, Shape>();
  private readonly names = new Map<ts.Type, string>();

  constructor(private readonly checker: ts.TypeChecker) {}

  shape(type: ts.Type): Shape {
    const { checker } = this;
    if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return "document";
    if (type.isUnion()) return this.union(type.types);
    if (type.isStringLiteral() || type.isNumberLiteral()) return { is: type.value };
    if (type.flags & ts.TypeFlags.BooleanLiteral) return { is: checker.typeToString(type) === "true" };
    if (type.flags & ts.TypeFlags.Null) return { is: null };
    const parts = type.isIntersection() ? type.types : [type];
    if (parts.some(({ flags }) => flags & ts.TypeFlags.StringLike)) return "string";
    if (parts.some(({ flags }) => flags & ts.TypeFlags.NumberLike)) return "number";
    if (checker.isArrayLikeType(type)) return { list: this.shape(type.getNumberIndexType()!) };
    if (type.getStringIndexType()) return { map: this.shape(type.getStringIndexType()!) };
    if (type.symbol?.name === "IResolvable") return "token";
    if (
      type.isClass() ||
      type.getProperty("node")?.getDeclarations()?.[0]?.getSourceFile().fileName.includes("constructs")
    ) {
      const own = type.getProperties().filter(({ flags }) => !(flags & ts.SymbolFlags.Optional));
      const has = own.map(({ name }) => name).filter((name) => /^(node|clusterName|alias|fqn)$/.test(name));
      return { instance: type.symbol.name, has: has.sort() };
    }
    const isNamed = type.isClassOrInterface() || (type.aliasSymbol && !type.aliasTypeArguments);
    return isNamed ? { named: this.name(type) } : this.object(type);
  }

  name(type: ts.Type): string {
    let name = this.names.get(type);
    if (name !== undefined) return name;
    name = (type.aliasSymbol ?? type.symbol).name;
    while (this.table.has(name)) name += "_";
    this.names.set(type, name);
    this.table.set(name, "document");
    this.table.set(name, this.object(type));
    return name;
  }

  private union(types: readonly ts.Type[]): Shape {
    const defined = types.filter(({ flags }) => !(flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Never)));
    const booleans = defined.filter(({ flags }) => flags & ts.TypeFlags.BooleanLiteral);
    const others = booleans.length === 2 ? defined.filter((type) => !booleans.includes(type)) : defined;
    // The compiler's order depends on what else it has read.
    const cases = others.map((type) => this.shape(type)).sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
    if (booleans.length === 2) cases.unshift("boolean");
    return cases.length === 1 ? cases[0]! : { oneOf: cases };
  }

  private object(type: ts.Type): Shape {
    const fields = type.getProperties().flatMap((property): [string, Field][] => {
      const propertyType = this.checker.getTypeOfSymbol(property);
      if (propertyType.flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Never)) return [];
      const field: any = { shape: this.shape(propertyType) };
      if (!(property.flags & ts.SymbolFlags.Optional)) field.required = true;
      const item = field.shape.list ?? field.shape;
      if (item === "number" && !FRACTIONS.test(type.symbol?.name ?? "")) field.whole = true;
      if (item === "string" && /(Id|Arn)s?$/.test(property.name)) field.identifier = true;
      const declaration = property.declarations?.find(ts.isPropertySignature);
      if (declaration?.type?.getText() === "Tags") field.tags = true;
      for (const { name, text } of property.getJsDocTags(this.checker)) {
        const value = ts.displayPartsToString(text).trim();
        if (NUMBER_TAGS.includes(name)) field[name] = Number(value);
        if (name === "literal" || name === "secret") field[name] = true;
        if (name === "fraction") delete field.whole;
        if (name === "upstream") field.upstream = value.split(/[\s,]+/);
      }
      return [[property.name, field]];
    });
    return { fields: Object.fromEntries(fields.sort(([a], [b]) => (a < b ? -1 : 1))) };
  }
}

const sortKey = (shape: Shape): string => JSON.stringify(shape);

/** One field a line where it fits, so that a diff shows what changed. */
async function renderFile(file: string, table: Map<string, Shape>): Promise<[path: string, text: string]> {
  const rows = [...table].map(([name, shape]) => `${name}: ${JSON.stringify(shape)},\n`).sort();
  const code = `// Written by \`npm run shapes\` from this folder's props. Do not edit.
    import type { Shapes } from "../terraform/props/shape.js";

    export const SHAPES: Shapes = {\n${rows.join("")}};`;
  return [file, await format(code, { ...(await resolveConfig(file)), filepath: file })];
}

/** The text of each folder's generated file, by its path. */
export function renderShapes(only: string[] = []): Promise<[path: string, text: string][]> {
  const folders = (only.length > 0 ? only : readdirSync(SOURCE).filter((name) => !name.includes(".")))
    .map((folder) => ({
      folder,
      files: sourceFiles(folder).filter((file) => /@checked\b/.test(readFileSync(file, "utf8"))),
    }))
    .filter(({ files }) => files.length > 0);
  const options = { strict: true, module: ts.ModuleKind.Node16, target: ts.ScriptTarget.ES2022, types: [] };
  const program = ts.createProgram(
    folders.flatMap(({ files }) => files),
    options,
  );
  const checker = program.getTypeChecker();
  return Promise.all(
    folders.map(({ folder, files }) => {
      const writer = new ShapeWriter(checker);
      for (const node of files.flatMap((file) => [...program.getSourceFile(file)!.statements])) {
        if (ts.getJSDocTags(node).some(({ tagName }) => tagName.text === "checked")) {
          writer.name(checker.getTypeAtLocation(node));
        }
      }
      return renderFile(path.join(SOURCE, folder, "shapes.generated.ts"), writer.table);
    }),
  );
}

if (process.argv[1]?.endsWith("shapes.ts")) {
  void renderShapes(process.argv.slice(2)).then((files) => {
    for (const [file, text] of files) writeFileSync(file, text);
  });
}
