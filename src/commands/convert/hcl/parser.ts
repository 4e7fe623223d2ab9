import type { Node, Parser } from "web-tree-sitter";
import {
  type Attribute,
  type Block,
  type Body,
  type Comments,
  type Expression,
  type Loop,
  placeOf,
  type SourceFile,
  type Span,
  type TemplatePart,
} from "./syntax.js";
import { cookedTexts, type Quoting } from "./template.js";

const MAX_DEPTH = 100;
const STEPS = ["get_attr", "index", "splat"];
const TAGS = /^template_(interpolation|for_start|for_end|if_intro|else_intro|if_end)$/;

/** Turns tree-sitter's trees into expressions and blocks. Bad HCL throws an `Error` with its file and line. */
export class HclParser {
  constructor(private readonly parser: Parser) {}

  body(file: SourceFile): Body {
    const tree = this.parser.parse(file.text);
    if (!tree) throw new Error(`${file.name} cannot be parsed.`);
    try {
      return new Reader(file, tree.rootNode).read();
    } finally {
      tree.delete();
    }
  }

  expression(name: string, text: string): Expression | undefined {
    return this.body({ name, text: `value = ${text}\n` }).attributes[0]?.value;
  }

  /** A file for `templatefile`, which is read as a heredoc and so ends with a line break. */
  template({ name, text }: SourceFile): Expression | undefined {
    return this.expression(name, `<<END_OF_THE_FILE\n${text.replace(/\n?$/, "\n")}END_OF_THE_FILE`);
  }
}

const partsOf = (node: Node | undefined): Node[] =>
  node?.children.filter(({ type }) => type !== "comment") ?? [];
const allOf = (node: Node | undefined, type: string): Node[] =>
  partsOf(node).filter((part) => part.type === type);
const firstOf = (node: Node | undefined, type: string): Node | undefined => allOf(node, type)[0];

class Reader {
  private readonly commentsByStart = new Map<number, Node>();
  private readonly commentsByEnd = new Map<number, Node>();
  private depth = 0;

  constructor(
    private readonly file: SourceFile,
    private readonly root: Node,
  ) {}

  read(): Body {
    if (this.root.hasError) {
      // The grammar lets a string run on, and fails only at a later quote.
      const open = this.root
        .descendantsOfType(["string_lit", "quoted_template", "ERROR"])
        .flatMap(unendedQuote)[0];
      this.fail(open ?? faultIn(this.root), open ? "has a string that does not end" : "is not valid HCL");
    }
    const stray = firstOf(this.root, "object");
    if (stray) this.fail(stray, "is not valid HCL");
    for (const comment of this.root.descendantsOfType("comment")) {
      this.commentsByStart.set(comment.startIndex, comment);
      this.commentsByEnd.set(comment.startIndex + comment.text.trimEnd().length, comment);
    }
    return this.body(firstOf(this.root, "body"));
  }

  private body(node: Node | undefined): Body {
    const names = new Set<string>();
    const attributes = allOf(node, "attribute").map((attribute): Attribute => {
      const name = firstOf(attribute, "identifier")?.text ?? "";
      if (names.has(name)) this.fail(attribute, `sets ${name} a second time`);
      names.add(name);
      const value = this.term(allOf(attribute, "expression"));
      const span = { ...this.span(attribute), end: value.end };
      // The grammar takes no notice of line ends, and Terraform does.
      const { text } = this.file;
      const isOnItsLine =
        !text.slice(span.start, value.start).includes("\n") &&
        /^[ \t]*($|[\n#}]|\/[/*])/.test(text.slice(value.end, value.end + 200));
      if (!isOnItsLine) this.fail(attribute, "is not valid HCL");
      return { ...span, name, value, comments: this.comments(span) };
    });
    return {
      attributes,
      blocks: allOf(node, "block").map((block) => this.nested(block, () => this.block(block))),
    };
  }

  private block(node: Node): Block {
    const [type = "", ...labels] = partsOf(node)
      .filter((part) => part.type === "identifier" || part.type === "string_lit")
      .map(({ text }) => text.replace(/^"|"$/g, ""));
    const span = this.span(node);
    const bodyStart = firstOf(node, "block_start")?.startIndex ?? span.start;
    return {
      ...span,
      ...this.body(firstOf(node, "body")),
      type,
      labels,
      bodyStart,
      comments: this.comments(span),
    };
  }

  /** The grammar gives a term as a flat run: its start, and then each step. */
  private term(nodes: readonly Node[]): Expression {
    const [first = this.root, inner, closing] = nodes;
    return this.nested(first, () => {
      const isGroup = first.type === "(" && inner && closing;
      const start: Expression = isGroup
        ? { ...this.span(first), end: closing.endIndex, kind: "call", name: "()", args: [this.term([inner])] }
        : this.primary(first);
      return nodes.slice(isGroup ? 3 : 1).reduce((of, step) => this.step(of, step), start);
    });
  }

  private step(of: Expression, node: Node): Expression {
    const span = { ...this.span(node), start: of.start };
    if (!STEPS.includes(node.type)) this.fail(node, "is not valid HCL");
    if (node.type !== "splat") return { ...span, kind: "step", of, key: this.key(node) };
    const [splat] = partsOf(node);
    const steps = partsOf(splat).filter(({ type }) => STEPS.includes(type));
    // After `.*`, an index applies to the whole result.
    const index = splat?.type === "attr_splat" ? steps.findIndex(({ text }) => text.startsWith("[")) : -1;
    const rest = index < 0 ? [] : steps.splice(index);
    const end = rest[0]?.startIndex ?? span.end;
    const whole: Expression = { ...span, end, kind: "splat", of, keys: steps.map((each) => this.key(each)) };
    return rest.reduce<Expression>((result, each) => this.step(result, each), whole);
  }

  private key(step: Node): Expression {
    const computed = allOf(firstOf(step, "new_index"), "expression");
    if (computed.length > 0) return this.term(computed);
    const value = firstOf(step, "identifier")?.text ?? Number(step.text.replace(/^\s*\./, ""));
    return { ...this.span(step), kind: "literal", value };
  }

  private primary(node: Node): Expression {
    const [span, parts] = [this.span(node), partsOf(node)];
    const expressions = (parent: Node | undefined): Expression[] =>
      allOf(parent, "expression").map((each) => this.term([each]));
    switch (node.type) {
      case "numeric_lit":
        return { ...span, kind: "literal", value: Number(node.text) };
      case "bool_lit":
      case "null_lit":
        return { ...span, kind: "literal", value: JSON.parse(node.text) as boolean | null };
      case "string_lit":
      case "quoted_template":
      case "heredoc_template":
        return this.template(node);
      case "variable_expr":
        return { ...span, kind: "name", name: node.text.trim() };
      case "tuple": {
        const items = expressions(node).map((item) => ({ ...item, comments: this.comments(item) }));
        return { ...span, kind: "list", items };
      }
      case "object": {
        const fields = allOf(node, "object_elem").map((field) => {
          const [key, value] = expressions(field) as [Expression, Expression];
          const comments = this.comments({ ...key, end: value.end });
          return {
            key: key.kind === "name" ? { ...key, kind: "literal" as const, value: key.name } : key,
            value,
            comments,
          };
        });
        return { ...span, kind: "object", fields };
      }
      case "function_call": {
        const list = firstOf(node, "function_arguments");
        const expandsLast = firstOf(list, "ellipsis") !== undefined;
        return { ...span, kind: "call", name: parts[0]?.text ?? "", args: expressions(list), expandsLast };
      }
      case "conditional":
        return this.conditional(span, expressions(node));
      case "unary_operation":
        return { ...span, kind: "call", name: `${parts[0]?.type}x`, args: [this.term(parts.slice(1))] };
      case "binary_operation": {
        const at = parts.findIndex(({ isNamed, type }) => !isNamed && type !== "(" && type !== ")");
        const args = [this.term(parts.slice(0, at)), this.term(parts.slice(at + 1))];
        return { ...span, kind: "call", name: parts[at]?.type ?? "", args };
      }
      case "for_tuple_expr":
      case "for_object_expr": {
        const [value, key] = expressions(node).reverse() as [Expression, Expression?];
        const [condition] = expressions(firstOf(node, "for_cond"));
        const groups = firstOf(node, "ellipsis") !== undefined;
        return {
          ...span,
          kind: "for",
          ...this.loop(firstOf(node, "for_intro")),
          key,
          value,
          condition,
          groups,
        };
      }
      default:
        // The other nodes only wrap one of these.
        this.depth--;
        try {
          return this.term(parts);
        } finally {
          this.depth++;
        }
    }
  }

  /** The grammar groups `a ? b : c ? d : e` from the left, and Terraform from the right. */
  private conditional(span: Span, args: readonly Expression[]): Expression {
    const [first, ...branches] = args;
    if (first?.kind !== "call" || first.name !== "?") return { ...span, kind: "call", name: "?", args };
    const [condition, ifTrue, next] = first.args as [Expression, Expression, Expression];
    const rest = this.conditional({ ...span, start: next.start }, [next, ...branches]);
    return { ...span, kind: "call", name: "?", args: [condition, ifTrue, rest] };
  }

  private loop(intro: Node | undefined): Loop {
    return {
      names: allOf(intro, "identifier").map(({ text }) => text),
      of: this.term(allOf(intro, "expression")),
    };
  }

  /** The grammar drops a template's white space, so its text is cut from the file. */
  private template(node: Node): Expression {
    const { text } = this.file;
    const span = this.span(node);
    const tagsIn = (parent: Node): Node[] =>
      parent.children.flatMap((child) => (TAGS.test(child.type) ? [child] : tagsIn(child)));
    const tags = tagsIn(node).map((tag) => ({ tag, ...this.span(tag) }));
    const isQuoted = node.type !== "heredoc_template";
    const quoting: Quoting = isQuoted
      ? "quoted"
      : text.startsWith("<<-", span.start)
        ? "indented heredoc"
        : "heredoc";
    const first = isQuoted ? span.start + 1 : text.indexOf("\n", span.start) + 1;
    const last = isQuoted ? span.end - 1 : text.lastIndexOf("\n", span.end - 1) + 1;
    const raw = [...tags, undefined].map((tag, place) =>
      text.slice(tags[place - 1]?.end ?? first, tag?.start ?? last),
    );
    if (isQuoted && raw.some((each) => each.includes("\n")))
      this.fail(node, "has a string that does not end");
    const markers = tags.map(({ start, end }) => ({
      stripsBefore: text[start + 2] === "~",
      stripsAfter: text[end - 2] === "~",
    }));
    const texts = cookedTexts(raw, markers, quoting);
    if (tags.length === 0) return { ...span, kind: "literal", value: texts[0] ?? "" };

    let place = 0;
    const partsUntilEnd = (): TemplatePart[] => {
      const parts: TemplatePart[] = [];
      for (;;) {
        parts.push(texts[place] ?? "");
        const tag = tags[place++]?.tag;
        if (tag?.type === "template_interpolation") parts.push(this.term(allOf(tag, "expression")));
        else if (tag?.type === "template_for_start")
          parts.push({ kind: "%for", ...this.loop(tag), parts: partsUntilEnd() });
        else if (tag?.type === "template_if_intro") {
          const [condition, ifTrue] = [this.term(allOf(tag, "expression")), partsUntilEnd()];
          const otherwise = tags[place - 1]?.tag.type === "template_else_intro" ? partsUntilEnd() : [];
          parts.push({ kind: "%if", condition, parts: ifTrue, otherwise });
        } else return parts.filter((part) => part !== "");
      }
    };
    return { ...span, kind: "template", parts: partsUntilEnd() };
  }

  private comments({ start, end }: Span): Comments | undefined {
    const { text } = this.file;
    const above: string[] = [];
    for (let at = start; ;) {
      while (/\s/.test(text[at - 1] ?? "")) at--;
      const comment = this.commentsByEnd.get(at);
      if (!comment) break;
      at = comment.startIndex;
      if (text.slice(text.lastIndexOf("\n", at) + 1, at).trim() !== "") break;
      above.unshift(...commentLines(comment.text));
    }
    const gap = /^[ \t,]*/.exec(text.slice(end, end + 200))?.[0] ?? "";
    const onItsLine = this.commentsByStart.get(end + gap.length);
    const beside = commentLines(onItsLine?.text ?? "").join(" ") || undefined;
    const below = this.commentsBeforeBracket(onItsLine?.endIndex ?? end + gap.length);
    return above.length > 0 || beside || below.length > 0 ? { above, beside, below } : undefined;
  }

  private commentsBeforeBracket(start: number): string[] {
    const { text } = this.file;
    const lines: string[] = [];
    for (let at = start; ;) {
      while (/\s/.test(text[at] ?? "")) at++;
      const comment = this.commentsByStart.get(at);
      if (!comment) return /[\]}]/.test(text[at] ?? "") ? lines : [];
      lines.push(...commentLines(comment.text));
      at = comment.endIndex;
    }
  }

  /** A node may begin with white space. */
  private span({ startIndex, endIndex }: Node): Span {
    let start = startIndex;
    while (start < endIndex && /\s/.test(this.file.text[start] ?? "")) start++;
    return { file: this.file, start, end: endIndex };
  }

  private nested<T>(node: Node, read: () => T): T {
    if (++this.depth > MAX_DEPTH) this.fail(node, `is nested over ${MAX_DEPTH} levels deep`);
    const result = read();
    this.depth--;
    return result;
  }

  private fail(node: Node, cause: string): never {
    throw new Error(`${placeOf(this.span(node))} ${cause}. Run terraform validate there, and correct it.`);
  }
}

function unendedQuote({ children }: Node): Node[] {
  const runsOn = (next: Node | undefined): boolean =>
    next?.type === "template_literal" && next.text.includes("\n");
  return children.filter(
    ({ type }, place) => type === "quoted_template_start" && runsOn(children[place + 1]),
  );
}

/** The innermost part that the grammar could not read. */
function faultIn(root: Node): Node {
  let node = root;
  for (let next; (next = node.children.find((child) => child.hasError || child.isMissing));) node = next;
  // An error that spans whole blocks starts with those that were fine.
  return (
    (node.isError && node.children.find(({ type }) => !/^(block|attribute|body|comment)$/.test(type))) || node
  );
}

/** A comment's words, without its markers and without lines that are only rules. */
function commentLines(comment: string): string[] {
  const lines = comment.startsWith("/*")
    ? comment
        .slice(2, -2)
        .split("\n")
        .map((line) => line.replace(/^\s*\*? ?/, ""))
    : [comment.replace(/^(#+|\/\/+) ?/, "")];
  return lines.map((line) => line.trimEnd()).filter((line) => /[\p{L}\p{N}{}[\]]/u.test(line));
}
