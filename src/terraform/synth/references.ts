import {
  DefaultTokenResolver,
  StringConcat,
  TerraformStack,
  Tokenization,
  type IPostProcessor,
  type IResolvable,
  type IResolveContext,
} from "cdktf";
import type { IConstruct } from "constructs";
import { isPlainObject, isToken } from "../expressions/tokens.js";

/** What an expression reads, such as `aws_eks_cluster.eks.endpoint`, and the stack that has it. */
interface Reference {
  readonly stack: TerraformStack;
  readonly identifier: string;
}

/** The fields of CDKTF's token for a reference. It has no public way to tell them without changing the app. */
interface ReferenceToken {
  readonly identifier?: unknown;
  readonly originStack?: TerraformStack;
}

const IDENTIFIER = /(?<![\w.-])(?:data\.)?[A-Za-z_][\w-]*\.[A-Za-z_][\w-]*/g;

/** The address in an identifier: `aws_eks_cluster.eks` in `aws_eks_cluster.eks.endpoint`. */
export function addressIn(identifier: string): string {
  return identifier.match(IDENTIFIER)?.[0] ?? identifier;
}

/** All that a value refers to: by tokens, and by expressions that are written out in its strings. */
export function referencesIn(value: unknown, scope: IConstruct): Reference[] {
  const recorder = new Recorder(TerraformStack.of(scope));
  recorder.visit(value);
  return recorder.found;
}

class Recorder extends DefaultTokenResolver {
  readonly found: Reference[] = [];

  constructor(private readonly stack: TerraformStack) {
    super(new StringConcat());
  }

  visit(value: unknown): void {
    if (isToken(value)) this.visitResolved(value);
    else if (typeof value === "string") this.visitText(value);
    else if (Array.isArray(value)) for (const item of value) this.visit(item);
    else if (isPlainObject(value)) {
      for (const key of Object.keys(value)) {
        // Most of a binding's attributes are not set.
        if (value[key] === undefined || key === "//") continue;
        this.visit(key);
        this.visit(value[key]);
      }
    }
  }

  override resolveToken(token: IResolvable, context: IResolveContext, post: IPostProcessor): unknown {
    const { identifier, originStack = this.stack } = token as ReferenceToken;
    if (typeof identifier !== "string") return super.resolveToken(token, context, post);
    this.found.push({ stack: originStack, identifier });
    return "reference";
  }

  private visitResolved(token: unknown): void {
    try {
      this.visitText(
        JSON.stringify(Tokenization.resolve(token, { scope: this.stack, resolver: this })) ?? "",
      );
    } catch {
      // CDKTF reports a token that cannot be resolved, with its place, when it renders the stack.
    }
  }

  private visitText(text: string): void {
    if (!text.includes("${")) return;
    for (const identifier of text.match(IDENTIFIER) ?? []) this.found.push({ stack: this.stack, identifier });
  }
}
