import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer, request, type Server } from "node:https";
import { pipeline } from "node:stream";
import { setTimeout } from "node:timers/promises";
import type { Activity } from "../activity.js";
import type { CertificateAuthority } from "../certificates.js";
import { listener, type Reply, type Request } from "../http.js";
import type { Api } from "./api.js";
import type { Workload } from "./objects.js";
import { isRolledOut, podsHelmExcuses, whyStuck } from "./rollouts.js";

const WORKLOADS =
  /^\/apis\/(apps|batch)\/v1\/namespaces\/[^/]+\/(deployments|daemonsets|statefulsets|jobs)(\/[^/]+)?$/;
/** Helm's generic client, which watches the Jobs of hooks, gives no name of its own. */
const HELM = /^(terraform-provider-helm|Go-http-client)/;
const PROVIDER = /^(terraform-provider-|HashiCorp\/|Go-http-client)/;

interface Backend {
  readonly api?: Api;
  /** Answers the API server's own calls to the sandbox. */
  webhook(request: Request): Promise<Reply>;
  /** Learns that a client has written something. */
  wake(): void;
}

/**
 * A cluster's endpoint. It passes requests on to the API server, but for those with which a provider waits for
 * pods: when the pods cannot be scheduled, it ends that wait with the scheduler's reason, long before its timeout.
 */
export function gateway(authority: CertificateAuthority, activity: Activity, backend: Backend): Server {
  const { cert, key } = authority.issue("127.0.0.1");
  const webhook = listener((call) => backend.webhook(call));
  const options = {
    cert: readFileSync(cert),
    key: readFileSync(key),
    keepAliveTimeout: 0,
    requestTimeout: 0,
  };
  return createServer(options, async (message, response) => {
    const { api } = backend;
    if (message.url?.startsWith("/_sandbox/")) return webhook(message, response);
    try {
      if (!api) throw new Error("The cluster is not running.");
      if (message.method !== "GET") {
        activity.record();
        response.on("close", () => backend.wake());
      } else if (await endsWait(api, activity, message, response)) return;
      forward(api, message, response);
    } catch {
      response.destroy();
    }
  });
}

function forward({ url, agent }: Api, message: IncomingMessage, response: ServerResponse): void {
  const { method, headers } = message;
  const onward = request(url, { path: message.url, method, headers, agent }, (reply) => {
    response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
    pipeline(reply, response, () => {});
  });
  message.pipe(onward.on("error", () => response.destroy()));
}

async function endsWait(
  api: Api,
  activity: Activity,
  { url: target = "", headers }: IncomingMessage,
  response: ServerResponse,
): Promise<boolean> {
  const { pathname, searchParams } = new URL(target, api.url);
  const match = WORKLOADS.exec(pathname);
  const client = headers["user-agent"] ?? "";
  if (!match || !PROVIDER.test(client)) return false;
  const watched = /^metadata\.name=([^,]+)$/.exec(searchParams.get("fieldSelector") ?? "")?.[1];
  // A watch from a version waits for a deletion, unless it is Helm's.
  const isRolloutWatch =
    searchParams.has("watch") &&
    (match[2] === "jobs" ? HELM.test(client) : !searchParams.has("resourceVersion"));
  // A typed client also accepts other types than JSON.
  const isTyped = headers.accept !== "application/json";
  if (watched && isRolloutWatch) {
    const path = `${pathname}/${watched}`;
    const outcome = await outcomeOf(api, activity, path, response);
    if (outcome.reason && match[2] !== "jobs") refuse(response, outcome.reason);
    else if (outcome.reason) sendChange(response, failed(outcome.workload, outcome.reason));
    // The kubectl provider's `wait_for_rollout` heeds only changes, and would always miss one that was held back.
    else if (isTyped && outcome.workload && isRolledOut(outcome.workload))
      sendChange(response, outcome.workload);
    return response.headersSent;
  }
  // Helm checks readiness with a typed client. Its other reads, to plan a change, must work.
  const isHelmWaiting = match[3] && HELM.test(client) && isTyped;
  const workload = isHelmWaiting && activity.isQuiet && (await api.get<Workload>(pathname));
  const reason = workload && (await whyStuck(api, workload, podsHelmExcuses(workload)));
  if (reason) refuse(response, reason);
  return Boolean(reason);
}

/** A watch cannot be made to fail once it has begun. So it is held until the workload is ready, or all is quiet. */
async function outcomeOf(
  api: Api,
  activity: Activity,
  path: string,
  response: ServerResponse,
): Promise<{ workload?: Workload; reason?: string }> {
  for (; ; await setTimeout(300)) {
    const workload = await api.get<Workload>(path);
    if (!workload || isRolledOut(workload) || response.closed) return { workload };
    if (activity.isQuiet) return { workload, reason: await whyStuck(api, workload) };
  }
}

/** Helm prints the reason of a hook's Job that has failed. */
function failed(job: Workload | undefined, reason: string): object {
  return { ...job, status: { conditions: [{ type: "Failed", status: "True", reason }] } };
}

function sendChange(response: ServerResponse, object: object): void {
  response.writeHead(200, { "content-type": "application/json" });
  response.write(`${JSON.stringify({ type: "MODIFIED", object })}\n`);
}

/** No client retries a 403, and it is the one refusal of a watch whose text Kubernetes' Go client passes on. */
function refuse(response: ServerResponse, message: string): void {
  response.writeHead(403, { "content-type": "text/plain" }).end(message);
}
