import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sandboxEnvironment } from "../../src/sandbox/environment.js";
import { listen, refuseTunnel } from "../../src/sandbox/server/http.js";
import { PROJECT_ROOT } from "./tools.js";
import {
  type Configuration,
  type PlanOptions,
  Workspace,
  type WorkspaceHost,
  type WorkspaceOptions,
} from "./workspace.js";

let host: WorkspaceHost | undefined;

/** Its AWS endpoint and its proxy refuse everything, so that a run cannot reach a real service by mistake. */
function refusingHost(): WorkspaceHost {
  const directory = mkdtempSync(join(tmpdir(), "serverless-"));
  const server = createServer((_request, response) => response.writeHead(403).end("Use startSandbox()."));
  server.on("connect", (_request, socket) => refuseTunnel(socket)).unref();
  const environment = listen(server).then((port) =>
    sandboxEnvironment({
      directory,
      url: `http://127.0.0.1:${port}`,
      project: PROJECT_ROOT,
      skipChecksums: true,
    }),
  );
  return { directory, environment: () => environment };
}

/** A workspace with no AWS and no cluster: for `validate()`, `graph()`, and configurations that call no service. */
export function workspace(configuration: Configuration, options?: WorkspaceOptions): Workspace {
  return new Workspace((host ??= refusingHost()), configuration, options);
}

/** Applies a configuration that calls no service, and gives its outputs as real Terraform computed them. */
export function evaluate(
  configuration: Configuration,
  options: WorkspaceOptions & PlanOptions = {},
): Promise<Record<string, any>> {
  return workspace(configuration, options).apply(options);
}
