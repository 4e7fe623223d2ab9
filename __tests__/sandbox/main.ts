// `npm run sandbox -- COMMAND`: runs a command against a sandbox that stays up in the background.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Sandbox, startServer } from "./sandbox.js";
import { installTools, link, SANDBOX_HOME } from "./tools.js";

const USAGE = `Usage: npm run sandbox -- COMMAND [ARGUMENT...]

Runs a command (cdktf, terraform, aws, kubectl, helm, bash) against stand-ins for AWS and a cluster.
The sandbox starts with the first command and keeps what was deployed until you stop it.

  npm run sandbox -- cdktf deploy karpenter
  npm run sandbox -- kubectl get nodepools

Its own commands:
  install    get the tools from conda-forge, into .sandbox/
  rotate     expire the ECR password, as twelve hours do
  leftovers  list what AWS holds
  stop       end the sandbox, and forget what was deployed and its state

Set SANDBOX_NAME to have several sandboxes side by side.`;

const NAME = process.env.SANDBOX_NAME;
const DIRECTORY = join(SANDBOX_HOME, NAME ? `run-${encodeURIComponent(NAME)}` : "run");
const ADDRESS_FILE = join(DIRECTORY, "address.json");

/** What holds or leads to a real deployment's state. */
const KEPT_APART = /\.tfstate($|\.)|^(cdktf\.out|\.terraform.*|\.sandbox)$/;

async function runningSandbox(): Promise<Sandbox | undefined> {
  if (!existsSync(ADDRESS_FILE)) return undefined;
  const sandbox = new Sandbox(DIRECTORY, JSON.parse(readFileSync(ADDRESS_FILE, "utf8")), false);
  return (await sandbox.control("directory").catch(() => undefined)) === DIRECTORY ? sandbox : undefined;
}

async function startInBackground(): Promise<Sandbox> {
  installTools();
  // A state of an earlier sandbox describes nothing that still exists.
  rmSync(DIRECTORY, { recursive: true, force: true });
  console.error("Starting the sandbox. End it with: npm run sandbox -- stop");
  const address = await startServer(DIRECTORY, { kubernetes: true, background: true });
  writeFileSync(ADDRESS_FILE, JSON.stringify(address));
  return new Sandbox(DIRECTORY, address, false);
}

/** CDKTF keeps state in the working folder, so commands run in a folder of links to the project's other files. */
function shadowOf(project: string): string {
  const hash = createHash("sha256").update(project).digest("hex").slice(0, 8);
  const shadow = join(DIRECTORY, "projects", `${basename(project)}-${hash}`);
  for (const name of readdirSync(project)) {
    if (!KEPT_APART.test(name) && !existsSync(join(shadow, name)))
      link(join(project, name), join(shadow, name));
  }
  return existsSync(shadow) ? shadow : DIRECTORY;
}

async function runInside(sandbox: Sandbox, command: string, args: string[]): Promise<number> {
  const cwd = shadowOf(process.env.INIT_CWD ?? process.cwd());
  await sandbox.control("serveChartsOf", cwd);
  const env = { ...sandbox.env, KUBECONFIG: sandbox.kubeconfig, PWD: cwd };
  const { status, error } = spawnSync(command, args, { cwd, env, stdio: "inherit" });
  if (error) throw new Error(`Could not run ${command}: ${error.message}`);
  return status ?? 1;
}

async function requireRunning(): Promise<Sandbox> {
  const sandbox = await runningSandbox();
  if (!sandbox) throw new Error("No sandbox is running. One starts with a command such as cdktf deploy.");
  return sandbox;
}

const OWN_COMMANDS = new Map<string, () => unknown>([
  ["install", installTools],
  ["rotate", async () => (await requireRunning()).rotateToken()],
  [
    "leftovers",
    async () => console.log((await (await requireRunning()).leftovers()).join("\n") || "AWS holds nothing."),
  ],
  ["stop", async () => (await runningSandbox())?.stop()],
]);

async function main([command, ...args]: string[]): Promise<number> {
  if (!command || ["-h", "--help", "help"].includes(command)) {
    console.log(USAGE);
    return command ? 0 : 2;
  }
  const ownCommand = OWN_COMMANDS.get(command);
  if (!ownCommand) return runInside((await runningSandbox()) ?? (await startInBackground()), command, args);
  await ownCommand();
  return 0;
}

main(process.argv.slice(2)).then(
  (code) => process.exit(code),
  (error: Error) => {
    console.error(error.message);
    process.exit(1);
  },
);
