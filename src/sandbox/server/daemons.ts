import { type ChildProcess, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { closeSync, openSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { tool, type ToolName } from "../tools.js";
import { listen } from "./http.js";

const START_TIMEOUT_MS = 10 * 60_000;

/** A port for a program that cannot pick its own. It is below the range that the kernel hands out meanwhile. */
export async function freePort(): Promise<number> {
  for (;;) {
    const probe = createServer();
    const port = await listen(probe, randomInt(12_000, 32_000)).catch(() => undefined);
    if (port) return new Promise((done) => probe.close(() => done(port)));
  }
}

interface StartOptions {
  /** Where its log goes. @default the sandbox's folder */
  readonly folder?: string;
  readonly isReady?: () => Promise<boolean>;
  readonly env?: Record<string, string>;
}

/** The programs that run for as long as the sandbox does. Each logs to a file in its folder. */
export class Daemons {
  private readonly children: ChildProcess[] = [];

  constructor(private readonly directory: string) {}

  /** Starts a program, and waits until `isReady` gives true. */
  async start(name: ToolName, args: string[], options: StartOptions): Promise<ChildProcess> {
    const { folder = this.directory, isReady = async () => true, env } = options;
    const logFile = join(folder, `${name}.log`);
    const log = openSync(logFile, "w");
    const child = spawn(tool(name), args, {
      cwd: this.directory,
      env: { PATH: process.env.PATH, HOME: this.directory, AWS_EC2_METADATA_DISABLED: "true", ...env },
      stdio: ["ignore", log, log],
    });
    closeSync(log);
    this.children.push(child);
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await isReady().catch(() => false))) {
      if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
        throw new Error(`${name} did not start:\n${readFileSync(logFile, "utf8").slice(-2000)}`);
      }
      await setTimeout(200);
    }
    return child;
  }

  /** Nothing that they hold is worth a clean shutdown. */
  kill(): void {
    for (const child of this.children) child.kill("SIGKILL");
  }
}
