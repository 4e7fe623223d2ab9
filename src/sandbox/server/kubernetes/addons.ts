import { parse } from "yaml";
import type { Activity } from "../activity.js";
import type { Cluster } from "../aws/eks-cluster.js";
import { ADDONS } from "../charts/catalog.js";
import type { Charts } from "../charts/charts.js";
import { type Api, pathOf } from "./api.js";
import type { KubernetesObject, Workload } from "./objects.js";
import { isRolledOut, whyStuck } from "./rollouts.js";

/** What EKS installs in a new cluster, unless `bootstrapSelfManagedAddons` is false. */
const SELF_MANAGED = ["coredns", "kube-proxy", "vpc-cni"];

export type AddonHealth = "healthy" | "progressing" | { readonly code: string; readonly message: string };

interface Installed {
  /** Tells whether the add-on has changed. */
  readonly revision: string;
  objects: KubernetesObject[];
  error?: string;
}

/** Installs the workloads of a cluster's EKS add-ons. An add-on that the catalog lacks has none. */
export class Addons {
  private readonly installed = new Map<string, Installed>();

  constructor(
    private readonly cluster: Cluster,
    private readonly api: Api,
    private readonly charts: Charts,
    private readonly activity: Activity,
  ) {}

  async bootstrap(): Promise<void> {
    if (this.cluster.description.bootstrapSelfManagedAddons === false) return;
    for (const name of SELF_MANAGED) await this.install(name, "self-managed");
  }

  /** Brings the cluster in line with the add-ons that EKS has been given. */
  async sync(): Promise<void> {
    for (const { addonName, addonVersion, configurationValues } of this.cluster.children("addons").values())
      await this.install(addonName, String(addonVersion), configurationValues);
  }

  async remove(name: string, preserve: boolean): Promise<void> {
    const objects = preserve ? [] : (this.installed.get(name)?.objects ?? []);
    for (const object of objects) await this.api.expect("DELETE", pathOf(object));
    this.installed.delete(name);
  }

  async healthOf(name: string): Promise<AddonHealth> {
    const { objects = [], error } = this.installed.get(name) ?? {};
    if (error) return { code: "UnsupportedAddonModification", message: error };
    for (const object of objects.filter(({ apiVersion }) => apiVersion === "apps/v1")) {
      const workload = await this.api.get<Workload>(pathOf(object));
      if (!workload || isRolledOut(workload)) continue;
      const message = this.activity.isQuiet && (await whyStuck(this.api, workload));
      return message ? { code: "InsufficientNumberOfReplicas", message } : "progressing";
    }
    return "healthy";
  }

  private async install(name: string, version: string, configuration = ""): Promise<void> {
    const addon = Object.hasOwn(ADDONS, name) ? ADDONS[name] : undefined;
    const revision = JSON.stringify([version, configuration]);
    if (!addon || this.installed.get(name)?.revision === revision) return;
    const installed: Installed = { revision, objects: [] };
    this.installed.set(name, installed);
    try {
      // As on EKS, a new version replaces the pods.
      const values = { ...addon.values, ...(parse(configuration) as object | null), addonVersion: version };
      const objects = await this.charts.render(addon.chart, addon.namespace, values);
      // EKS runs no hooks.
      installed.objects = objects.filter(({ kind }) => kind !== "Job");
      await this.api.expect("POST", "/api/v1/namespaces", { metadata: { name: addon.namespace } });
      for (const object of installed.objects) await this.api.apply(object);
    } catch (error) {
      installed.error = `The configuration values are invalid: ${(error as Error).message}`;
    }
  }
}
