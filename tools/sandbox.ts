// Real Terraform in the sandbox, for the scripts in this folder.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { control, startServer } from "../src/sandbox/client.js";
import { sandboxEnvironment } from "../src/sandbox/environment.js";
import { installTools } from "../src/sandbox/tools.js";
import { PROJECT_ROOT } from "./root.js";

export const run = promisify(execFile);

export interface ScriptSandbox {
  readonly url: string;
  readonly directory: string;
  readonly env: Record<string, string>;
  /** A new folder with this configuration and a local state. Terraform needs no `init` in it. */
  folderWith(configuration: any): string;
}

/** Runs `work` in a sandbox of its own, which is gone afterwards. */
export async function withSandbox<Result>(
  { kubernetes }: { kubernetes: boolean },
  work: (sandbox: ScriptSandbox) => Promise<Result>,
): Promise<Result> {
  installTools();
  const directory = mkdtempSync(join(tmpdir(), "sandbox-"));
  const { url } = await startServer({ directory, kubernetes });
  // The sandbox serves the charts that the stacks in this folder name.
  const workspaces = join(directory, "workspaces");
  mkdirSync(workspaces);
  const folderWith = (configuration: any): string => {
    const folder = mkdtempSync(join(workspaces, "stack-"));
    const terraform = { ...configuration.terraform, backend: undefined };
    writeFileSync(join(folder, "cdk.tf.json"), JSON.stringify({ ...configuration, terraform }, null, 2));
    return folder;
  };
  try {
    const env = sandboxEnvironment({ directory, url, project: PROJECT_ROOT, skipChecksums: true });
    return await work({ url, directory, env, folderWith });
  } finally {
    await control(url, "stop");
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}
