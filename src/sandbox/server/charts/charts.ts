import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { parse, parseAllDocuments } from "yaml";
import { tool } from "../../tools.js";
import { json, type Reply, type Request } from "../http.js";
import type { KubernetesObject } from "../kubernetes/objects.js";
import { standInFiles } from "./stand-ins.js";

export interface Chart {
  /** Such as "oci://public.ecr.aws/karpenter" or "https://aws.github.io/eks-charts". */
  readonly repository: string;
  readonly name: string;
  readonly version: string;
  /** Text by path, such as "templates/service.yaml", laid over the stand-in's files. */
  readonly files?: Record<string, string>;
  /** The absolute path of a whole chart, to serve in place of a stand-in. */
  readonly directory?: string;
}

const NEWEST_VERSION = "1.0.0";

/** A repository's host and path, with no scheme and no closing slash. */
const locationOf = (repository: string): string => repository.replace(/^\w+:\/\/|\/+$/g, "");
const keyOf = ({ repository, name, version }: Chart): string =>
  `${locationOf(repository)}/${name}-${version}.tgz`;

/** The charts that the sandbox serves: those published, and a stand-in for each that a stack names. */
export class Charts {
  private readonly charts = new Map<string, Chart>();
  private readonly archives = new Map<string, Buffer>();
  /** By the name of the chart. */
  private readonly folders = new Map<string, string>();
  private readonly projects = new Set<string>();

  constructor(private readonly directory: string) {}

  publish(chart: Chart): void {
    this.charts.set(keyOf(chart), chart);
    this.archives.delete(keyOf(chart));
    if (chart.directory) this.archive(chart);
  }

  /** Serves the chart in this folder for its name, in any repository and at any version. Gives that name. */
  useFolder(directory: string): string {
    const { name } = parse(readFileSync(join(directory, "Chart.yaml"), "utf8")) as { name: string };
    // Helm says now what is wrong with the chart, such as a dependency that is missing.
    this.pack({ repository: "", name, version: NEWEST_VERSION, directory });
    this.folders.set(name, directory);
    this.archives.clear();
    return name;
  }

  /** A repository's index must list a version before Helm asks for it, so the stacks are read to learn it. */
  serveChartsOf(project: string): void {
    this.projects.add(project);
  }

  hasHost(host: string): boolean {
    return this.all().some(({ repository }) => locationOf(repository).split("/")[0] === host);
  }

  in(location: string): Chart[] {
    return this.all().filter(({ repository }) => locationOf(repository) === location);
  }

  archive(chart: Chart): Buffer {
    const archive = this.archives.get(keyOf(chart)) ?? this.pack(this.charts.get(keyOf(chart)) ?? chart);
    this.archives.set(keyOf(chart), archive);
    return archive;
  }

  /** A classic `https://` repository. */
  answer({ url }: Request): Reply {
    const path = `${url.hostname}${url.pathname}`;
    const charts = this.in(dirname(path).replace(/\/+$/, ""));
    if (path.endsWith("/index.yaml")) {
      const entries: Record<string, object[]> = {};
      for (const { name, version } of charts) {
        (entries[name] ??= []).push({ apiVersion: "v2", name, version, urls: [`${name}-${version}.tgz`] });
      }
      return json({ apiVersion: "v1", entries });
    }
    const chart = charts.find((candidate) => keyOf(candidate) === path);
    return chart ? { status: 200, body: this.archive(chart) } : { status: 404 };
  }

  private all(): Chart[] {
    const stacks = [
      ...subfolders(join(this.directory, "workspaces")),
      ...[...this.projects].flatMap((project) => [project, ...subfolders(join(project, "cdktf.out/stacks"))]),
    ];
    for (const chart of stacks.flatMap(chartsOfStack)) {
      if (!this.charts.has(keyOf(chart))) this.charts.set(keyOf(chart), chart);
    }
    return [...this.charts.values()];
  }

  /** The objects of a stand-in chart, its hooks among them. */
  async render(name: string, namespace: string, values: object): Promise<KubernetesObject[]> {
    const work = this.write(name, standInFiles(name, NEWEST_VERSION));
    writeFileSync(join(work, "values.json"), JSON.stringify(values));
    const args = ["template", name, name, "-n", namespace, "-f", "values.json", "--include-crds"];
    const { stdout } = await promisify(execFile)(tool("helm"), args, { cwd: work, env: { HOME: work } });
    return parseAllDocuments(stdout)
      .map((document) => document.toJS() as KubernetesObject | null)
      .filter((object): object is KubernetesObject => object !== null && object.kind !== "ConfigMap");
  }

  private pack({ name, version, files, directory = this.folders.get(name) }: Chart): Buffer {
    const work = this.write(name, { ...standInFiles(name, version), ...files });
    const args = ["package", directory ?? name, "--version", version];
    execFileSync(tool("helm"), args, { cwd: work, env: { HOME: work }, stdio: "pipe" });
    return readFileSync(join(work, `${name}-${version}.tgz`));
  }

  /** Gives a new folder that holds the chart's. */
  private write(name: string, files: Record<string, string>): string {
    const work = mkdtempSync(join(this.directory, "chart-"));
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(work, name, path)), { recursive: true });
      writeFileSync(join(work, name, path), text);
    }
    return work;
  }
}

function subfolders(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

function chartsOfStack(folder: string): Chart[] {
  let releases: Record<string, { repository?: string; chart: string; version?: string }>;
  try {
    releases = JSON.parse(readFileSync(join(folder, "cdk.tf.json"), "utf8")).resource?.helm_release ?? {};
  } catch {
    // Not a stack, or one that is being written.
    return [];
  }
  return Object.values(releases)
    .map(({ repository, chart, version = NEWEST_VERSION }) => ({
      repository: repository ?? chart.replace(/\/[^/]*$/, ""),
      name: chart.replace(/.*\//, ""),
      version,
    }))
    .filter((chart) => /^(oci|https):\/\//.test(chart.repository) && !keyOf(chart).includes("${"));
}
