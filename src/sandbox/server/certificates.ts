import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { isIP } from "node:net";
import { join } from "node:path";
import { tool } from "../tools.js";

interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

/** A certificate authority that only this sandbox's programs trust. */
export class CertificateAuthority {
  readonly certificate: Buffer;
  private readonly directory: string;
  private readonly files: KeyPair;
  private readonly issued = new Map<string, KeyPair>();

  constructor(sandboxDirectory: string) {
    this.directory = join(sandboxDirectory, "pki");
    mkdirSync(this.directory, { recursive: true });
    this.files = this.create(
      "ca",
      ["basicConstraints=critical,CA:TRUE", "keyUsage=critical,keyCertSign"],
      [],
    );
    this.certificate = readFileSync(this.files.cert);
  }

  /** The paths of a server's certificate and key. */
  issue(...hosts: string[]): KeyPair {
    const names = hosts.map((host) => `${isIP(host) ? "IP" : "DNS"}:${host}`).join(",");
    const pair =
      this.issued.get(names) ??
      this.create(
        `server-${this.issued.size}`,
        [`subjectAltName=${names}`, "basicConstraints=CA:FALSE"],
        ["-CA", this.files.cert, "-CAkey", this.files.key],
      );
    this.issued.set(names, pair);
    return pair;
  }

  private create(name: string, extensions: string[], signer: string[]): KeyPair {
    const pair = { cert: join(this.directory, `${name}.crt`), key: join(this.directory, `${name}.key`) };
    const args = [
      ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "365"],
      ["-subj", `/CN=sandbox-${name}`, "-out", pair.cert, "-keyout", pair.key, ...signer],
      extensions.flatMap((extension) => ["-addext", extension]),
    ];
    execFileSync(tool("openssl"), args.flat(), { stdio: "pipe" });
    return pair;
  }
}
