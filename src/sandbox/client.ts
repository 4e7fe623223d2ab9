import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Controls, ServerAddress, ServerOptions } from "./server/main.js";
import { tool } from "./tools.js";

/** The server is a process of its own, so that it outlives a command, and answers while a test blocks on one. */
export async function startServer(options: ServerOptions): Promise<ServerAddress> {
  tool("moto_server");
  mkdirSync(options.directory, { recursive: true });
  const logFile = join(options.directory, "server.log");
  const log = openSync(logFile, "w");
  const extension = extname(__filename);
  const loader = extension === ".ts" ? ["--import", "tsx"] : [];
  const args = [...loader, join(__dirname, `server/main${extension}`), JSON.stringify(options)];
  const server = spawn(process.execPath, args, {
    cwd: __dirname,
    detached: options.background,
    stdio: ["ignore", log, log, "ipc"],
  });
  closeSync(log);
  const address = await new Promise<ServerAddress>((started, failed) => {
    server.once("message", started).once("error", failed);
    server.once("exit", () =>
      failed(new Error(`The sandbox did not start:\n${readFileSync(logFile, "utf8")}`)),
    );
  });
  server.removeAllListeners("exit").unref();
  server.channel?.unref();
  return address;
}

/** Calls one of the controls of the server at `url`. */
export function control<Name extends keyof Controls>(
  url: string,
  name: Name,
  ...args: Parameters<Controls[Name]>
): Promise<Awaited<ReturnType<Controls[Name]>>> {
  return new Promise((done, fail) => {
    request(`${url}/_sandbox/${name}`, { method: "POST", agent: false }, (response) => {
      text(response)
        .then((body) => {
          if (response.statusCode === 200) done(JSON.parse(body).result);
          else fail(new Error(`The sandbox could not do ${name}: ${JSON.parse(body).message}`));
        })
        .catch(fail);
    })
      .on("error", fail)
      .end(JSON.stringify(args));
  });
}
