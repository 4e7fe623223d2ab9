import { dataAt } from "../../scheduling/data.js";
import type { ClusterState, InstalledAddon } from "./state.js";

/** The add-on vpc-cni, as its configuration has it. */
interface Cni {
  /** Undefined if the program does not install it through this library. */
  readonly addon?: InstalledAddon;
  /** A symbol for a value that synth does not know. */
  readonly valueAt: (path: string) => unknown;
  readonly isOn: (variable: string) => boolean;
  /** True if each pod certainly takes one of the few addresses of its node's interfaces. */
  readonly givesSingleAddresses: boolean;
}

export function cniOf({ addons, cluster }: ClusterState): Cni {
  const addon = addons.get("vpc-cni");
  const valueAt = (path: string): unknown => dataAt(addon?.values, path);
  const prefixes = String(valueAt("env.ENABLE_PREFIX_DELEGATION") ?? "false");
  return {
    addon,
    valueAt,
    isOn: (variable) => String(valueAt(`env.${variable}`)) === "true",
    givesSingleAddresses: addon !== undefined && cluster.ipFamily === "ipv4" && prefixes === "false",
  };
}
