// Finds what a program that compiled against one module's types would miss in another's.
import ts from "typescript";

/** Whether users give values of a type, or get them. An exported type may only be named. */
type Use = "given" | "got" | "named";

const isOptional = ({ flags }: ts.Symbol) => Boolean(flags & ts.SymbolFlags.Optional);
const isRequired = (checker: ts.TypeChecker, { valueDeclaration }: ts.Symbol) =>
  !checker.isOptionalParameter(valueDeclaration as ts.ParameterDeclaration);

export class Compatibility {
  private readonly results = new Map<ts.Type, Map<ts.Type, Partial<Record<Use, string[]>>>>();
  private readonly checker: ts.TypeChecker;

  constructor(private readonly program: ts.Program) {
    this.checker = program.getTypeChecker();
  }

  exportsOf(file: string): Map<string, ts.Symbol> {
    const { checker } = this;
    const all = checker.getExportsOfModule(checker.getSymbolAtLocation(this.program.getSourceFile(file)!)!);
    return new Map(
      all.map((each) => [
        each.name,
        each.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(each) : each,
      ]),
    );
  }

  breaks(oldFile: string, newFile: string): string[] {
    const { checker } = this;
    const today = this.exportsOf(newFile);
    const found = [...this.exportsOf(oldFile)].flatMap(([name, old]) => {
      const now = today.get(name);
      const isValue = old.flags & ts.SymbolFlags.Value;
      if (!now || (isValue && !(now.flags & ts.SymbolFlags.Value))) return [`${name} is gone`];
      const problems = isValue
        ? this.compare(checker.getTypeOfSymbol(old), checker.getTypeOfSymbol(now), "got")
        : this.compare(checker.getDeclaredTypeOfSymbol(old), checker.getDeclaredTypeOfSymbol(now), "named");
      return problems.map((problem) => name + problem);
    });
    return [...new Set(found)];
  }

  /** Each result continues a path, as in ".name is gone". */
  private compare(old: ts.Type, now: ts.Type, use: Use): string[] {
    if (old === now) return [];
    if (!this.results.has(old)) this.results.set(old, new Map());
    const byUse = this.results.get(old)!.get(now) ?? {};
    this.results.get(old)!.set(now, byUse);
    if (byUse[use]) return byUse[use];
    // A type may refer to itself.
    byUse[use] = [];
    return (byUse[use] = this.compareOnce(this.concrete(old), this.concrete(now), use));
  }

  private concrete(type: ts.Type): ts.Type {
    if (!(type.flags & ts.TypeFlags.TypeParameter)) return type;
    return type.getDefault() ?? type.getConstraint() ?? this.checker.getUnknownType();
  }

  private compareOnce(old: ts.Type, now: ts.Type, use: Use): string[] {
    const { checker } = this;
    const [source, target] = use === "got" ? [now, old] : [old, now];
    const changed = () => [` changed from ${checker.typeToString(old)} to ${checker.typeToString(now)}`];
    if (source.isUnion() || target.isUnion()) {
      const cases = (type: ts.Type) => (type.isUnion() ? type.types : [type]);
      return cases(source).flatMap((one) => {
        const tries = cases(target).map((other) =>
          use === "got" ? this.compare(other, one, use) : this.compare(one, other, use),
        );
        if (tries.some((problems) => problems.length === 0)) return [];
        return tries.find(([first]) => !first!.startsWith(" changed")) ?? changed();
      });
    }
    const isObject = (type: ts.Type): boolean =>
      type.isIntersection()
        ? type.types.some(isObject) && !checker.isTypeAssignableTo(type, checker.getStringType())
        : Boolean(type.flags & ts.TypeFlags.Object);
    if (!isObject(old) || !isObject(now)) return checker.isTypeAssignableTo(source, target) ? [] : changed();
    const inside = (step: string, problems: string[]) => problems.map((problem) => step + problem);
    if (checker.isArrayLikeType(old) !== checker.isArrayLikeType(now)) return changed();
    if (checker.isArrayLikeType(old)) {
      return inside("[]", this.compare(old.getNumberIndexType()!, now.getNumberIndexType()!, use));
    }
    const [oldValues, values] = [old.getStringIndexType(), now.getStringIndexType()];
    if (oldValues && !values) return changed();
    return [
      ...(oldValues && values ? inside("[]", this.compare(oldValues, values, use)) : []),
      ...this.compareMembers(old, now, use),
      ...this.compareCalls(old.getCallSignatures(), now.getCallSignatures(), use !== "got"),
      ...this.compareCalls(old.getConstructSignatures(), now.getConstructSignatures(), false),
    ];
  }

  private compareMembers(old: ts.Type, now: ts.Type, use: Use): string[] {
    const { checker } = this;
    const kept = old.getProperties().flatMap((member) => {
      const today = now.getProperty(member.name);
      if (!today) return [`.${member.name} is gone`];
      if (member.name === "prototype" || member.declarations?.[0] === today.declarations?.[0]) return [];
      const problems = this.compare(
        checker.getTypeOfSymbol(member),
        checker.getTypeOfSymbol(today),
        old.isClass() ? "got" : use,
      );
      return problems.map((problem) => `.${member.name}${problem}`);
    });
    // Users get the instances of a class from the library.
    const required =
      use === "given" && !old.isClass() ? now.getProperties().filter((each) => !isOptional(each)) : [];
    const added = required.filter(({ name }) => !old.getProperty(name));
    return [...kept, ...added.map(({ name }) => `.${name} is new and required`)];
  }

  /** A parameter with a default value also takes `undefined`, which its own type leaves out. */
  private accepted(parameter: ts.Symbol): ts.Type {
    const { checker } = this;
    const type = checker.getTypeOfSymbol(parameter);
    return isRequired(checker, parameter) ? type : checker.getNullableType(type, ts.TypeFlags.Undefined);
  }

  private compareCalls(
    olds: readonly ts.Signature[],
    nows: readonly ts.Signature[],
    isCallback: boolean,
  ): string[] {
    const [parameters, result] = isCallback ? (["got", "given"] as const) : (["given", "got"] as const);
    const { checker } = this;
    return olds.flatMap((old) => {
      const tries = nows.map((now) => [
        ...old.parameters.flatMap((parameter, index) => {
          const today = now.parameters[index];
          if (!today) return [`(${parameter.name}) is gone`];
          const types = [this.accepted(parameter), this.accepted(today)] as const;
          return this.compare(...types, parameters).map((problem) => `(${parameter.name})${problem}`);
        }),
        ...now.parameters
          .slice(old.parameters.length)
          .filter((parameter) => isRequired(checker, parameter))
          .map(({ name }) => `(${name}) is new and required`),
        ...this.compare(old.getReturnType(), now.getReturnType(), result).map((problem) => `()${problem}`),
      ]);
      return tries.sort((a, b) => a.length - b.length)[0] ?? [" cannot be called"];
    });
  }
}
