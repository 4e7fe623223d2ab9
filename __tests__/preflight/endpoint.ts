import { createServer, request as send } from "node:http";
import { buffer } from "node:stream/consumers";
import { vi } from "vitest";
import { run } from "../../src/cli/run.js";
import type { Finding } from "../../src/commands/findings/finding.js";
import { listen } from "../../src/sandbox/server/http.js";
import type { Sandbox } from "../sandbox/index.js";
import { fileOf } from "../state/files.js";

/** The REST calls, as the API models of EKS and S3 route them. Any other shows as its method and path. */
const ROUTES: [RegExp, string][] = [
  [/^eks GET \/clusters(\?|$)/, "ListClusters"],
  [/^eks GET \/clusters\/[^/]+$/, "DescribeCluster"],
  [/^eks GET \/clusters\/[^/]+\/access-entries\/[^/]+$/, "DescribeAccessEntry"],
  [/^eks GET \/clusters\/[^/]+\/addons\/[^/]+$/, "DescribeAddon"],
  [/^eks GET \/clusters\/[^/]+\/fargate-profiles\/[^/]+$/, "DescribeFargateProfile"],
  [/^eks GET \/clusters\/[^/]+\/node-groups\/[^/]+$/, "DescribeNodegroup"],
  [/^eks GET \/clusters\/[^/]+\/pod-identity-associations\?/, "ListPodIdentityAssociations"],
  [/^eks POST \/clusters\/[^/]+\/insights$/, "ListInsights"],
  [/^eks GET \/addons\/configuration-schemas\?/, "DescribeAddonConfiguration"],
  [/^eks GET \/addons\/supported-versions\?/, "DescribeAddonVersions"],
  [/^eks GET \/cluster-versions/, "DescribeClusterVersions"],
  [/^s3 GET \/\?.*x-id=ListBuckets/, "ListAllMyBuckets"],
  [/^s3 GET \/[^/]+\/?\?location/, "GetBucketLocation"],
];

/** Answers in the sandbox's place, or gives undefined to let it answer. */
export type Override = (action: string, input: string) => [status: number, body: string | object] | undefined;

export interface Result {
  readonly exitCode: number;
  readonly findings: Finding[];
  /** Each finding as `severity rule address`. */
  readonly found: string[];
  readonly json: any;
}

/** Stands between `preflight` and a sandbox. It sees each call, and can answer it itself. */
export class Endpoint {
  /** The IAM action of each call so far. */
  readonly actions: string[] = [];
  mostAtOnce = 0;
  override?: Override;
  private atOnce = 0;

  /** Points this process's AWS settings at it, until `vi.unstubAllEnvs()`. */
  static async before(sandbox: Sandbox): Promise<Endpoint> {
    const endpoint = new Endpoint();
    const server = createServer(async (request, response) => {
      endpoint.mostAtOnce = Math.max(endpoint.mostAtOnce, ++endpoint.atOnce);
      response.on("finish", () => endpoint.atOnce--);
      const { method, url, headers } = request;
      const body = await buffer(request);
      const service = /Credential=(?:[^/]+\/){3}([^/]+)/.exec(String(headers.authorization))?.[1];
      const line = `${service} ${method} ${url}`;
      const name =
        headers["x-amz-target"]?.toString().replace(/.*\./, "") ??
        new URLSearchParams(String(body)).get("Action") ??
        ROUTES.find(([route]) => route.test(line))?.[1];
      const action = name ? `${service}:${name}` : line;
      endpoint.actions.push(action);
      const own = endpoint.override?.(action, `${url} ${body}`);
      if (own) response.writeHead(own[0]).end(typeof own[1] === "string" ? own[1] : JSON.stringify(own[1]));
      else
        send(
          sandbox.url + url,
          { method, headers: { ...headers, host: new URL(sandbox.url).host }, agent: false },
          (reply) => reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
        ).end(body);
    });
    const port = await listen(server.unref());
    for (const name of Object.keys(process.env).filter((each) => each.startsWith("AWS_")))
      vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries(sandbox.env))
      if (/^(AWS_|HOME$)/.test(name)) vi.stubEnv(name, value);
    vi.stubEnv("AWS_ENDPOINT_URL", `http://127.0.0.1:${port}`);
    return endpoint;
  }
}

export async function preflight(plan: object, ...args: string[]): Promise<Result> {
  const { exitCode, stdout } = await run(["preflight", fileOf(plan), "--json", ...args]);
  const json = JSON.parse(stdout);
  const findings: Finding[] = json.findings ?? [];
  const found = findings.map(({ severity, rule, address }) => `${severity} ${rule} ${address}`.trim());
  return { exitCode, findings, found: json.error ? [json.error] : found, json };
}
