import pLimit from "p-limit";
import { type Call, CALLS, Clients } from "./calls.js";

type Action = keyof typeof CALLS;
type InputOf<Name extends Action> = Parameters<(typeof CALLS)[Name]["send"]>[1];
export type ResultOf<Name extends Action> = NonNullable<Awaited<ReturnType<(typeof CALLS)[Name]["send"]>>>;

/** Well under the request rates that EC2 and IAM allow an account. */
const MAX_CALLS_AT_ONCE = 8;

const limit = pLimit(MAX_CALLS_AT_ONCE);

/** Leaves a check open. Its message ends the sentence "X was not checked: ...". */
export class Unanswered extends Error {
  constructor(
    message: string,
    /** The name of AWS's error, if there was one. */
    readonly code = "",
  ) {
    super(message);
  }
}

/** One region of an account, read with one set of credentials. It asks each question once. */
export class Account {
  readonly id: string;
  readonly partition: string;
  private readonly answers = new Map<string, Promise<unknown>>();

  private constructor(
    private readonly clients: Clients,
    readonly region: string,
    /** The ARN of the user or the session. */
    readonly caller: string,
  ) {
    [, this.partition = "aws", , , this.id = ""] = caller.split(":");
  }

  /** Throws a plain `Error` if there is no region, or no credentials that work. */
  static async open(region: string | undefined, profile: string | undefined): Promise<Account> {
    const clients = new Clients(region, profile);
    const resolved = await clients.region().catch(() => {
      throw new Error("The plan names no region that is known before the apply. Give it with --region.");
    });
    try {
      const caller = await limit(() => CALLS["sts:GetCallerIdentity"].send(clients, {}));
      if (caller === undefined) throw new Error("The endpoint did not say whose they are");
      return new Account(clients, resolved, caller);
    } catch (error) {
      clients.close();
      const { message, code } = error as NodeJS.ErrnoException;
      const cause = (message || String(code)).split("\n")[0]?.replace(/\.$/, "");
      throw new Error(
        `Could not log in to AWS${profile ? ` with the profile ${profile}` : ""}: ${cause}. ` +
          "Give credentials for the plan's account as for the AWS CLI, such as with --profile, and check AWS_ENDPOINT_URL if it is set.",
      );
    }
  }

  /** Gives undefined if AWS says that there is no such thing. Throws `Unanswered` for any other failure. */
  find<Name extends Action>(action: Name, input: InputOf<Name>): Promise<ResultOf<Name> | undefined> {
    const key = JSON.stringify([action, input]);
    const answer = this.answers.get(key) ?? limit(() => this.send(action, input));
    this.answers.set(key, answer);
    return answer as Promise<ResultOf<Name> | undefined>;
  }

  /** For what has to be there, such as a list. */
  async get<Name extends Action>(action: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
    const result = await this.find(action, input);
    if (result === undefined) throw new Unanswered(`${iamAction(action)} found nothing`);
    return result;
  }

  /** A command line of the AWS CLI for this region. */
  command(...words: string[]): string {
    return shellLine("aws", ...words, "--region", this.region);
  }

  close(): void {
    this.clients.close();
  }

  private async send(action: Action, input: unknown): Promise<unknown> {
    const call = CALLS[action] as Call<unknown, unknown>;
    let result: unknown;
    try {
      result = await call.send(this.clients, input);
    } catch (error) {
      if (call.absent?.test((error as Error).name)) return undefined;
      throw unanswered(iamAction(action), error as Failure);
    }
    if (result === undefined) throw new Unanswered(`the endpoint does not know ${iamAction(action)}`);
    return result;
  }
}

function iamAction(action: string): string {
  return action.replace(/ .*/, "");
}

/** Quoted for a POSIX shell. */
export function shellLine(...words: string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

type Failure = NodeJS.ErrnoException & { readonly $metadata?: { readonly httpStatusCode?: number } };

/** AWS's own message is left out, since it may repeat a sensitive value. */
function unanswered(action: string, { name, code, $metadata }: Failure): Unanswered {
  const status = $metadata?.httpStatusCode;
  if (status === 429 || /Throttl|RequestLimitExceeded|TooManyRequests|SlowDown/.test(name))
    return new Unanswered(`${action} was throttled, also when retried`, name);
  if (status === 403 || /AccessDenied|Unauthorized/.test(name))
    return new Unanswered(`${action} was denied`, name);
  if (status === 501 || /NotImplemented|InvalidAction|U(nknown|nsupported)Operation/.test(name))
    return new Unanswered(`the endpoint does not know ${action}`, name);
  // The parser's own error stands for a reply that is not AWS's.
  const cause = /^(Syntax)?Error$|^Unknown$/.test(name) && status ? `HTTP ${status}` : (code ?? name);
  return new Unanswered(`${action} failed with ${cause}`, name);
}
