import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders, RequestListener } from "node:http";
import type { AddressInfo, Server } from "node:net";
import type { Duplex } from "node:stream";

export interface Request {
  readonly method: string;
  /** The path and query, as they were sent. */
  readonly target: string;
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export interface Reply {
  readonly status: number;
  readonly headers?: OutgoingHttpHeaders;
  readonly body?: string | Buffer;
}

export function json(body: unknown, status = 200, headers: OutgoingHttpHeaders = {}): Reply {
  return { status, headers: { "content-type": "application/json", ...headers }, body: JSON.stringify(body) };
}

export function jsonBody<Body>({ body }: Request): Body {
  return JSON.parse(body.toString() || "{}") as Body;
}

export async function readBody(message: IncomingMessage): Promise<Buffer> {
  return Buffer.concat(await message.toArray());
}

/** A bug in the sandbox itself is a 400, since clients retry a 500 for minutes. */
export function listener(answer: (request: Request) => Reply | Promise<Reply>): RequestListener {
  return async (message, response) => {
    try {
      const { method = "GET", url: target = "/", headers } = message;
      const address = target.startsWith("/") ? `http://${headers.host}${target}` : target;
      // S3 Control puts the account before the endpoint's host, so its calls arrive as proxy requests.
      const url = new URL(address.replace(/^http:\/\/\d{12}\.(?=127\.)/, "http://"));
      const reply = await answer({ method, target, url, headers, body: await readBody(message) });
      response.writeHead(reply.status, reply.headers).end(reply.body);
    } catch (error) {
      console.error(error);
      response.writeHead(400).end(JSON.stringify({ __type: "SandboxError", message: String(error) }));
    }
  };
}

/** Listens on loopback, by default on any free port, and gives the port. */
export function listen(server: Server, port = 0): Promise<number> {
  return new Promise((done, fail) => {
    server.once("error", fail).listen(port, "127.0.0.1", () => done((server.address() as AddressInfo).port));
  });
}

export function refuseTunnel(socket: Duplex): void {
  socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
}
