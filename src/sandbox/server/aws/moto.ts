import { request as send } from "node:http";
import { type Daemons, freePort } from "../daemons.js";
import { readBody, type Reply, type Request } from "../http.js";
import type { Scope } from "./call.js";

type Forwarded = Pick<Request, "method" | "target" | "headers" | "body">;

/** moto, which plays most of AWS. It starts at the first call that needs it. */
export class Moto {
  private port?: Promise<number>;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly daemons: Daemons) {}

  /** One call at a time: moto has no locks, and S3's conditional writes must be atomic. */
  forward(request: Forwarded, account: string): Promise<Reply> {
    const reply = this.queue.then(async () => exchange(await (this.port ??= this.start()), request, account));
    this.queue = reply.catch(() => {});
    return reply;
  }

  /** A call of the sandbox's own, which gives the reply's text. */
  async call(service: string, scope: Scope, request: Partial<Forwarded>): Promise<string> {
    const credential = `test/20260101/${scope.region}/${service}/aws4_request`;
    const authorization = `AWS4-HMAC-SHA256 Credential=${credential}, SignedHeaders=host, Signature=0`;
    const headers = { authorization, ...request.headers };
    const reply = await this.forward(
      { method: "POST", target: "/", body: Buffer.of(), ...request, headers },
      scope.account,
    );
    return String(reply.body);
  }

  query(service: string, scope: Scope, parameters: Record<string, string>): Promise<string> {
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    return this.call(service, scope, {
      headers,
      body: Buffer.from(new URLSearchParams(parameters).toString()),
    });
  }

  private async start(): Promise<number> {
    const port = await freePort();
    await this.daemons.start("moto_server", ["-H", "127.0.0.1", "-p", String(port)], {
      isReady: async () => (await fetch(`http://127.0.0.1:${port}/moto-api/`)).ok,
      env: { MOTO_IAM_LOAD_MANAGED_POLICIES: "true" },
    });
    return port;
  }
}

function exchange(port: number, request: Forwarded, account: string): Promise<Reply> {
  const { expect, "transfer-encoding": _encoding, ...given } = request.headers;
  const headers = { ...given, "content-length": request.body.length, "x-moto-account-id": account };
  return new Promise((done, fail) => {
    send(
      { host: "127.0.0.1", port, method: request.method, path: request.target, headers, agent: false },
      (response) => {
        const { connection, ...replyHeaders } = response.headers;
        readBody(response).then(
          (body) => done({ status: response.statusCode ?? 502, headers: replyHeaders, body }),
          fail,
        );
      },
    )
      .on("error", fail)
      .end(request.body);
  });
}
