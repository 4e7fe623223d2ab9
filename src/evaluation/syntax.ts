/** A Terraform expression. Operators, lists and objects are calls too, under names that no function has. */
export type Syntax =
  | { readonly kind: "value"; readonly value: unknown }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "template"; readonly parts: readonly Syntax[] }
  | { readonly kind: "path"; readonly root: Syntax; readonly steps: readonly Syntax[] }
  | { readonly kind: "call"; readonly name: string; readonly args: readonly Syntax[] };

/** From the loosest to the tightest. */
const OPERATORS = [/\|\|/y, /&&/y, /[=!]=/y, /[<>]=?/y, /[+-]/y, /[*/%]/y];
const NAME = /[A-Za-z_][\w-]*/y;
const SPACE_OR_COMMENT = /\s+|(#|\/\/).*|\/\*[^]*?\*\//y;
const MAX_DEPTH = 200;
const KEYWORDS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** Parses a string of Terraform's JSON syntax. Undefined for loops, splats and directives, which it leaves out. */
export function parseTemplate(source: string): Syntax | undefined {
  try {
    return new Parser(source).template(false);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Parses the `NAME = VALUE` lines of a `.tfvars` file. Throws a `SyntaxError` that names the line. */
export function parseAttributes(source: string): [name: string, value: Syntax][] {
  return new Parser(source).attributes();
}

const value = (content: unknown): Syntax => ({ kind: "value", value: content });
const call = (name: string, ...args: Syntax[]): Syntax => ({ kind: "call", name, args });

class Parser {
  private position = 0;
  private depth = 0;

  constructor(private readonly source: string) {}

  attributes(): [string, Syntax][] {
    const attributes: [string, Syntax][] = [];
    for (let name; (name = this.take(NAME));) {
      this.expect(/=/y);
      attributes.push([name, this.expression()]);
    }
    return this.position < this.source.length ? this.fail() : attributes;
  }

  template(isQuoted: boolean): Syntax {
    const parts: Syntax[] = [];
    while (isQuoted ? !this.match(/"/y) : this.position < this.source.length) {
      if (this.match(/\$\{/y)) {
        parts.push(this.expression());
        this.expect(/\}/y);
      } else parts.push(value(this.text(isQuoted)));
    }
    const [first = value("")] = parts;
    return parts.length > 1 ? { kind: "template", parts } : first;
  }

  private text(isQuoted: boolean): string {
    const doubled = this.match(/\$\$\{|%%\{/y);
    if (doubled) return doubled.slice(1);
    const escape = isQuoted && this.match(/\\(u[\da-fA-F]{4}|U00(0[\da-fA-F]|10)[\da-fA-F]{4}|[nrt"\\])/y);
    if (escape && escape[1] === "U") return String.fromCodePoint(parseInt(escape.slice(2), 16));
    if (escape) return JSON.parse(`"${escape}"`) as string;
    return this.match(isQuoted ? /[^"\\$%]+|[$%](?!\{)/y : /[^$%]+|[$%](?!\{)/y) ?? this.fail();
  }

  private expression(): Syntax {
    if (++this.depth > MAX_DEPTH) this.fail();
    const syntax = this.conditional();
    this.depth--;
    return syntax;
  }

  private conditional(): Syntax {
    const condition = this.operation(0);
    if (!this.take(/\?/y)) return condition;
    const ifTrue = this.expression();
    this.expect(/:/y);
    return call("?", condition, ifTrue, this.expression());
  }

  private operation(level: number): Syntax {
    const operators = OPERATORS[level];
    if (!operators) return this.take(/!/y) ? call("!", this.operation(level)) : this.path();
    let left = this.operation(level + 1);
    for (let operator; (operator = this.take(operators));)
      left = call(operator, left, this.operation(level + 1));
    return left;
  }

  private path(): Syntax {
    const root = this.term();
    const steps: Syntax[] = [];
    for (let opening; (opening = this.take(/[.[]/y));) {
      steps.push(opening === "." ? value(this.expect(/[\w-]+/y)) : this.expression());
      if (opening === "[") this.expect(/\]/y);
    }
    return steps.length > 0 ? { kind: "path", root, steps } : root;
  }

  private term(): Syntax {
    if (this.take(/"/y)) return this.template(true);
    const opening = this.take(/<<-?[A-Za-z_][\w-]*\r?\n/y);
    if (opening) return this.heredoc(opening);
    if (this.take(/\[/y)) return call("[]", ...this.items(/\]/y, () => [this.expression()]));
    if (this.take(/\{/y)) return call("{}", ...this.items(/\}/y, () => this.field()));
    if (this.take(/\(/y)) {
      const inner = this.expression();
      this.expect(/\)/y);
      return inner;
    }
    const number = this.take(/-?\d+(\.\d+)?([eE][+-]?\d+)?/y);
    if (number) return value(Number(number));
    const name = this.expect(NAME);
    if (this.take(/\(/y)) return call(name, ...this.items(/\)/y, () => [this.expression()]));
    return KEYWORDS.has(name) ? value(KEYWORDS.get(name)) : { kind: "name", name };
  }

  private heredoc(opening: string): Syntax {
    const marker = opening.replace(/^<<-?/, "").trim();
    const body = this.match(new RegExp(`[^]*?(?=^[ \\t]*${marker}$)`, "my")) ?? this.fail();
    this.expect(NAME);
    const indents = opening.startsWith("<<-") ? (body.match(/^[ \t]*(?=\S)/gm) ?? []) : [];
    const indent = indents.reduce((least, { length }) => Math.min(least, length), indents[0]?.length ?? 0);
    const text = body.replace(new RegExp(`^[ \\t]{${indent}}(?=.*\\S)`, "gm"), "");
    return parseTemplate(text) ?? this.fail();
  }

  private field(): Syntax[] {
    const key = this.term();
    this.expect(/[=:]/y);
    return [key.kind === "name" ? value(key.name) : key, this.expression()];
  }

  private items(end: RegExp, item: () => Syntax[]): Syntax[] {
    const items: Syntax[] = [];
    while (!this.take(end)) {
      items.push(...item());
      this.take(/,/y);
    }
    return items;
  }

  private expect(pattern: RegExp): string {
    return this.take(pattern) ?? this.fail();
  }

  private take(pattern: RegExp): string | undefined {
    while (this.match(SPACE_OR_COMMENT));
    return this.match(pattern);
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const [text] = pattern.exec(this.source) ?? [];
    this.position += text?.length ?? 0;
    return text;
  }

  private fail(): never {
    throw new SyntaxError(`at line ${this.source.slice(0, this.position).split("\n").length}`);
  }
}
