import { spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { tool, type Sandbox } from "../../sandbox/index.js";

export interface WarmCli {
  readonly url: string;
  stop(): void;
}

/** Loads the real AWS CLI once, since the fault tests make hundreds of calls. */
export function startWarmCli({ env }: Sandbox): Promise<WarmCli> {
  const python = join(dirname(realpathSync(tool("aws"))), "python");
  const child = spawn(python, [join(__dirname, "warm-cli.py")], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.once("exit", () => child.kill());
  return new Promise((started, failed) => {
    child.once("error", failed).once("exit", () => failed(new Error("warm-cli.py did not start.")));
    child.stdout.once("data", (port) =>
      started({ url: `http://127.0.0.1:${Number(port)}`, stop: () => child.kill() }),
    );
  });
}
