// What a built package exports, as the compiler sees it.
import { join } from "node:path";
import ts from "typescript";

export const ENTRY_POINTS = {
  "cdktf-aws-clusters": "dist/src/index.d.ts",
  "cdktf-aws-clusters/testing": "dist/src/testing/index.d.ts",
};

export interface Export {
  readonly name: string;
  readonly symbol: ts.Symbol;
  readonly declaration: ts.Declaration;
  /** Its file's path below src/. */
  readonly file: string;
}

export class Declarations {
  readonly checker: ts.TypeChecker;
  readonly exports: readonly Export[];
  private readonly source: string;

  constructor(library: string) {
    this.source = join(library, "dist/src/");
    const entries = Object.values(ENTRY_POINTS).map((entry) => join(library, entry));
    const options = { strict: true, module: ts.ModuleKind.Node16, target: ts.ScriptTarget.ES2022, types: [] };
    const program = ts.createProgram(entries, options);
    const checker = (this.checker = program.getTypeChecker());
    this.exports = entries
      .flatMap((entry) =>
        checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!),
      )
      .map((exported) => {
        const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
        const declaration = symbol.declarations![0]!;
        const file = declaration.getSourceFile().fileName.slice(this.source.length);
        return { name: exported.name, symbol, declaration, file };
      })
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** A type's public members that this package declares. */
  members(type: ts.Type): ts.Symbol[] {
    return type.getProperties().filter(({ declarations: [first] = [] }) => {
      const isHidden =
        first && ts.getCombinedModifierFlags(first) & ts.ModifierFlags.NonPublicAccessibilityModifier;
      return first?.getSourceFile().fileName.startsWith(this.source) && !isHidden;
    });
  }

  /** The constructors, functions and methods of an export. */
  signatures({ symbol, declaration }: Export): ts.Signature[] {
    const value = this.checker.getTypeOfSymbol(symbol);
    if (!ts.isClassDeclaration(declaration)) return [...value.getCallSignatures()];
    const members = [value, this.checker.getDeclaredTypeOfSymbol(symbol)].flatMap((type) =>
      this.members(type),
    );
    const methods = members.flatMap((member) => this.checker.getTypeOfSymbol(member).getCallSignatures());
    return [...value.getConstructSignatures(), ...methods];
  }

  tag(symbol: ts.Symbol, name: string): string | undefined {
    const found = symbol.getJsDocTags(this.checker).find((tag) => tag.name === name);
    return found && ts.displayPartsToString(found.text).trim();
  }

  /** Every prop that a caller can give, at any depth. */
  inputs(): ts.Symbol[] {
    const parameters = this.exports
      .flatMap((each) => this.signatures(each))
      .flatMap((each) => each.parameters);
    const types = new Set(parameters.map((parameter) => this.checker.getTypeOfSymbol(parameter)));
    const props: ts.Symbol[] = [];
    for (const type of types) {
      const isConstruct = type.getProperty("node") !== undefined;
      const own = isConstruct || type.isUnion() ? [] : this.members(type);
      const inner = [
        ...(type.isUnion() ? type.types : []),
        ...(type.flags & ts.TypeFlags.Object ? [type.getNumberIndexType(), type.getStringIndexType()] : []),
        ...own.map((prop) => this.checker.getTypeOfSymbol(prop)),
      ];
      props.push(...own);
      for (const each of inner) if (each) types.add(each);
    }
    return props;
  }

  /** The optional props that do not say what happens without them, as "file: prop". */
  inputsWithoutDefault(): string[] {
    const missing = this.inputs().filter((prop) => {
      const isForbidden = this.checker.getTypeOfSymbol(prop).flags & ts.TypeFlags.Undefined;
      const { questionToken } = prop.declarations![0] as ts.PropertySignature;
      return questionToken && !isForbidden && !this.tag(prop, "default");
    });
    const fileOf = (prop: ts.Symbol): string => prop.declarations![0]!.getSourceFile().fileName;
    return [...new Set(missing.map((prop) => `${fileOf(prop).slice(this.source.length)}: ${prop.name}`))];
  }
}
