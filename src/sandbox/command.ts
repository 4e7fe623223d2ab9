// Runs commands against a sandbox that stays up in the background.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { control, startServer } from "./client.js";
import { foldersAbove, ownMirror, sandboxEnvironment } from "./environment.js";
import { mirrorPinnedProviders } from "./pinned-providers.js";
import type { ServerAddress } from "./server/main.js";
import { CACHE, installTools, link, SANDBOX_ENVIRONMENTS } from "./tools.js";

/** What holds or leads to a real deployment's state. */
const KEPT_APART = /\.tfstate($|\.)|^(cdktf\.out|\.terraform.*|\.sandbox)$/;

/** A short name that tells folders apart. */
function labelOf(folder: string): string {
  return `${basename(folder)}-${createHash("sha256").update(folder).digest("hex").slice(0, 8)}`;
}

/** Each npm package has a sandbox of its own, and one more for each `SANDBOX_NAME`. */
function sandboxDirectory(): string {
  const owner = foldersAbove(process.cwd()).find((folder) => existsSync(join(folder, "package.json")));
  const name = process.env.SANDBOX_NAME;
  return join(CACHE, "run", labelOf(owner ?? process.cwd()) + (name ? `-${encodeURIComponent(name)}` : ""));
}

/** npm runs a script in the package's folder, and says where the user was. */
const userFolder = (): string => process.env.INIT_CWD ?? process.cwd();

const DIRECTORY = sandboxDirectory();
const ADDRESS_FILE = join(DIRECTORY, "address.json");

async function runningUrl(): Promise<string | undefined> {
  if (!existsSync(ADDRESS_FILE)) return undefined;
  const { url } = JSON.parse(readFileSync(ADDRESS_FILE, "utf8")) as ServerAddress;
  return (await control(url, "directory").catch(() => undefined)) === DIRECTORY ? url : undefined;
}

async function requireRunning(): Promise<string> {
  const url = await runningUrl();
  if (!url) throw new Error("No sandbox is running. One starts with a command such as cdktf deploy.");
  return url;
}

async function startInBackground(): Promise<string> {
  installTools(SANDBOX_ENVIRONMENTS);
  // A state of an earlier sandbox describes nothing that still exists.
  rmSync(DIRECTORY, { recursive: true, force: true });
  console.error(`Starting the sandbox, with its logs in ${DIRECTORY}. It runs until "sandbox stop".`);
  const address = await startServer({ directory: DIRECTORY, kubernetes: true, background: true });
  writeFileSync(ADDRESS_FILE, JSON.stringify(address));
  return address.url;
}

async function stop(): Promise<void> {
  const url = await runningUrl();
  if (url) await control(url, "stop");
  rmSync(DIRECTORY, { recursive: true, force: true, maxRetries: 3 });
}

/** CDKTF keeps state in the working folder, so commands run in a folder of links to the project's other files. */
function shadowOf(project: string): string {
  const shadow = join(DIRECTORY, "projects", labelOf(project));
  mkdirSync(shadow, { recursive: true });
  for (const name of readdirSync(project)) {
    if (!KEPT_APART.test(name) && !existsSync(join(shadow, name)))
      link(join(project, name), join(shadow, name));
  }
  return shadow;
}

async function runInside(url: string, command: string, args: readonly string[]): Promise<number> {
  const project = userFolder();
  const cwd = shadowOf(project);
  await control(url, "serveChartsOf", cwd);
  mirrorPinnedProviders(project, ownMirror(DIRECTORY));
  const env = {
    ...sandboxEnvironment({ directory: DIRECTORY, url, project }),
    KUBECONFIG: join(DIRECTORY, "kubeconfig"),
    PWD: cwd,
  };
  const { status, error } = spawnSync(command, args, { cwd, env, stdio: "inherit" });
  if (error) throw new Error(`Could not run ${command}: ${error.message}`);
  return status ?? 1;
}

async function printLeftovers(): Promise<void> {
  const leftovers = await control(await requireRunning(), "leftovers");
  console.log(leftovers.join("\n") || "AWS holds nothing.");
}

async function useChart([folder, ...others]: readonly string[]): Promise<void> {
  const path = resolve(userFolder(), folder ?? "");
  if (!folder || others.length > 0 || !existsSync(join(path, "Chart.yaml")))
    throw new Error(
      `"sandbox chart" takes one folder, which holds a Chart.yaml${folder ? `, and got ${[folder, ...others].join(" ")}` : ""}.`,
    );
  const name = await control((await runningUrl()) ?? (await startInBackground()), "useChartFolder", path);
  console.log(`Releases of the chart ${name} now get ${path}, whatever their repository and version.`);
}

const OWN_COMMANDS = new Map<string, (args: readonly string[]) => unknown>([
  ["install", () => installTools(SANDBOX_ENVIRONMENTS)],
  ["rotate", async () => control(await requireRunning(), "rotateToken")],
  ["leftovers", printLeftovers],
  ["chart", useChart],
  ["stop", stop],
]);

/** Runs one of the sandbox's own commands, or a program inside it, and gives the exit code. */
export async function runInSandbox(command: string, args: readonly string[]): Promise<number> {
  const ownCommand = OWN_COMMANDS.get(command);
  if (!ownCommand) return runInside((await runningUrl()) ?? (await startInBackground()), command, args);
  await ownCommand(args);
  return 0;
}
