import { parseAllDocuments } from "yaml";
import type { Labels, Taint } from "../kubernetes/objects.js";

// eslint-disable-next-line @typescript-eslint/no-require-imports -- its types are those of an ES module only
const { parse: parseToml } = require("smol-toml") as { parse(text: string): unknown };

export interface KubeletSettings {
  readonly labels: Labels;
  readonly taints: Taint[];
  readonly maxPods?: number;
}

interface BottlerocketSettings {
  readonly "node-labels"?: Labels;
  readonly "node-taints"?: Record<string, string | string[]>;
  readonly "max-pods"?: number;
}

interface NodeConfig {
  readonly spec?: { kubelet?: { config?: { maxPods?: number; registerWithTaints?: Taint[] } } };
}

/** Reads Bottlerocket's settings, nodeadm's NodeConfig, and kubelet flags in any script. No script is run. */
export function kubeletSettingsOf(userData: string): KubeletSettings {
  const bottlerocket = bottlerocketSettingsOf(userData);
  if (bottlerocket) return bottlerocket;
  // What only a shell could work out, such as `$ZONE`, is left out.
  const flag = (name: string): string[] =>
    [...userData.matchAll(new RegExp(`--${name}[= ]\\\\?["']?([^\\s"'\\\\]+)`, "g"))]
      .flatMap((match) => match[1]?.split(",") ?? [])
      .filter((item) => /^[\w./-]+(=[\w.-]*)?(:\w+)?$/.test(item));
  const configs = userData
    .split(/^--\S*\r?$/m)
    .filter((part) => part.includes("NodeConfig"))
    .flatMap((part) => parseAllDocuments(part))
    .filter(({ errors }) => errors.length === 0)
    .map((document) => (document.toJS() as NodeConfig | null)?.spec?.kubelet?.config ?? {});
  const labels = flag("node-labels").map((pair) => [...pair.split("="), ""].slice(0, 2));
  const taints = flag("register-with-taints").map(taintOf);
  return {
    labels: Object.fromEntries(labels),
    taints:
      taints.length > 0
        ? taints
        : (configs.findLast((each) => each.registerWithTaints)?.registerWithTaints ?? []),
    maxPods: Number(flag("max-pods").at(-1)) || configs.findLast((each) => each.maxPods)?.maxPods,
  };
}

/** From `key=value:Effect`. */
function taintOf(text: string): Taint {
  const [, key = "", value, effect = ""] = /^([^=:]*)=?([^:]*):?(.*)$/.exec(text) ?? [];
  return { key, value, effect };
}

function bottlerocketSettingsOf(userData: string): KubeletSettings | undefined {
  let settings: BottlerocketSettings | undefined;
  try {
    settings = (parseToml(userData) as { settings?: { kubernetes?: BottlerocketSettings } }).settings
      ?.kubernetes;
  } catch {
    // It is for another system.
    return undefined;
  }
  const taints = Object.entries(settings?.["node-taints"] ?? {}).flatMap(([key, values]) =>
    [values].flat().map((value) => taintOf(`${key}=${value}`)),
  );
  return { labels: { ...settings?.["node-labels"] }, taints, maxPods: settings?.["max-pods"] };
}
