import type { Labels } from "../kubernetes/objects.js";

export interface StandInWorkload {
  /** The object's name. A leading `*` stands for the release's full name. */
  readonly name: string;
  /** A Job is a hook that runs after the install. @default "Deployment" */
  readonly kind?: "DaemonSet" | "Job";
  /** The dotted path of the value that holds its settings. @default the top level */
  readonly at?: string;
  /** Its `app.kubernetes.io/name`. @default the chart's name */
  readonly app?: string;
  readonly labels?: Labels;
  /** The defaults of its settings. `create` or `enabled` leaves it out when false. */
  readonly defaults: object;
  /** The settings of which the template reads a place other than the usual one, as Helm expressions over `$own`. */
  readonly expressions?: Readonly<Record<string, string>>;
  readonly isPrivileged?: boolean;
}

export interface Definitions {
  readonly group: string;
  readonly versions: readonly string[];
  readonly namespaced?: string;
  readonly clusterWide?: string;
}

export interface StandInChart {
  readonly workloads?: readonly StandInWorkload[];
  /** The defaults of values that belong to no workload. */
  readonly values?: object;
  /** Whether an affinity term or a spread constraint with no label selector gets the pods' own. */
  readonly fillsSelectors?: boolean;
  definitions?(isAtLeast: (version: string) => boolean): Definitions[];
  /** Makes the definitions templates, under this condition. @default they are in the folder `crds` */
  readonly definitionsIf?: string;
  /** The Helm expression for the annotations of definitions that are templates. */
  readonly annotations?: string;
}

/** The tolerations that many charts have by default. */
export const CRITICAL = { key: "CriticalAddonsOnly", operator: "Exists" };
export const EVERY_TAINT = [{ operator: "Exists" }];
