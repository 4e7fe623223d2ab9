import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:https";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { createSecureContext } from "node:tls";
import { OIDC_HOST } from "./aws/eks-cluster.js";
import type { CertificateAuthority } from "./certificates.js";
import type { Charts } from "./charts/charts.js";
import { listener, refuseTunnel } from "./http.js";
import type { Endpoints } from "./kubernetes/endpoints.js";
import { PRIVATE_ECR_HOST, type Registry } from "./charts/registry.js";

const ESTABLISHED = "HTTP/1.1 200 OK\r\n\r\n";

/** The HTTPS proxy. It plays the hosts of charts and the OIDC issuer itself, and never leaves the machine. */
export class Proxy {
  readonly refusedHosts = new Set<string>();
  private readonly impersonator: Server;

  constructor(
    authority: CertificateAuthority,
    private readonly charts: Charts,
    registry: Registry,
    private readonly endpoints: Endpoints,
  ) {
    this.impersonator = createServer(
      {
        SNICallback: (host, done) => {
          const { cert, key } = authority.issue(host);
          const chain = Buffer.concat([readFileSync(cert), authority.certificate]);
          done(null, createSecureContext({ cert: chain, key: readFileSync(key) }));
        },
      },
      listener((request) => (request.url.pathname.startsWith("/v2/") ? registry : charts).answer(request)),
    );
  }

  /** Answers a CONNECT to `target`, a host and port. */
  tunnel(target: string, socket: Duplex): void {
    socket.on("error", () => socket.destroy());
    const port = Number(/^127\.0\.0\.1:(\d+)$/.exec(target)?.[1]);
    if (this.endpoints.hasPort(port)) return this.tunnelToCluster(port, socket);
    const host = target.replace(/:443$/, "");
    if (!this.plays(host)) {
      this.refusedHosts.add(host);
      return refuseTunnel(socket);
    }
    socket.write(ESTABLISHED);
    this.impersonator.emit("connection", socket);
  }

  private plays(host: string): boolean {
    return (
      [OIDC_HOST, "public.ecr.aws"].includes(host) || PRIVATE_ECR_HOST.test(host) || this.charts.hasHost(host)
    );
  }

  private tunnelToCluster(port: number, socket: Duplex): void {
    const cluster = connect(port, "127.0.0.1", () => {
      socket.write(ESTABLISHED);
      socket.pipe(cluster).pipe(socket);
    }).on("error", () => socket.destroy());
  }
}
