// What user data tells the kubelet, in any of the forms that the images read.
import type { Setting } from "../../aws/disk-rules.js";
import { holdsToken } from "../../terraform/expressions/tokens.js";
import type { Problems } from "../../terraform/problem.js";
import { dataAt, isData } from "../../scheduling/data.js";
import type { LaunchSpec } from "./launch-spec.js";
import { checkKubeletLabels, checkKubeletTaints, kubeletRefuses } from "../../aws/kubelet-rules.js";

/** The kubelet exits on a flag that it does not know. These went with dockershim, by Kubernetes 1.27. */
const REMOVED_FLAG =
  /^--(container-runtime|network-plugin|cni-bin-dir|cni-conf-dir|docker-endpoint|image-pull-progress-deadline)(?==|$)/;

/** The most pods that a node takes, if the program says. "unknown" if it may say so in a way that synth cannot read. */
export function maxPodsOf({ maxPods, userData }: LaunchSpec): Setting<number> | "unknown" | undefined {
  if (maxPods) return holdsToken(maxPods.value) ? "unknown" : maxPods;
  if (!userData) return "unknown";
  const parts = userData.map(({ prop, content }) => ({ prop, content: withoutComments(content) }));
  const found = parts.flatMap(({ prop, content }) =>
    [...content.matchAll(/(?<!use[-_])max-?pods["']?\s*[=: ]\s*["']?(\d+)/gi)].map(([, count]) => ({
      prop,
      value: Number(count),
    })),
  );
  if (found.length === 1) return found[0];
  return parts.some(({ content }) => holdsToken(content) || /max[-_]?pods/i.test(content))
    ? "unknown"
    : undefined;
}

/** Reads the flags in a script, in a bootstrap script's arguments, or in a NodeConfig. */
export function* checkKubeletFlags(prop: string, text: string): Problems {
  const items = (flag: string): string[] =>
    [...withoutComments(text).matchAll(new RegExp(`--${flag}[= ]\\\\?["']?([^\\s"'\\\\\\]]+)`, "g"))]
      .flatMap(([, list = ""]) => list.split(","))
      .filter((item) => item !== "" && !/[$`{]/.test(item));
  yield* checkKubeletLabels(prop, items("node-labels"));
  yield* checkKubeletTaints(prop, items("register-with-taints"));
}

/** The `spec.kubelet` of a NodeConfig. */
export function* checkNodeConfigKubelet(prop: string, kubelet: unknown): Problems {
  const flags = dataAt(kubelet, "flags");
  for (const flag of Array.isArray(flags) ? flags : []) {
    const [removed] = REMOVED_FLAG.exec(String(flag)) ?? [];
    if (removed)
      yield kubeletRefuses(prop, `the flag ${removed}, which it no longer has`, "Remove the flag.");
  }
  const at = (key: string): unknown => dataAt(kubelet, `config.${key}`);
  yield* checkSoftEviction(
    prop,
    at("evictionSoft"),
    at("evictionSoftGracePeriod"),
    "evictionSoftGracePeriod",
  );
  const [low = 80, high = 85] = [at("imageGCLowThresholdPercent"), at("imageGCHighThresholdPercent")];
  if (typeof low === "number" && typeof high === "number" && low >= high) {
    const what = `an imageGCLowThresholdPercent of ${low}, which is not below the imageGCHighThresholdPercent of ${high}`;
    yield kubeletRefuses(prop, what, "Give both, with the low one lower.");
  }
}

/** The table `settings.kubernetes` of Bottlerocket. */
export function* checkBottlerocketKubelet(prop: string, table: unknown): Problems {
  const [labels, taints] = [dataAt(table, "node-labels"), dataAt(table, "node-taints")];
  yield* checkKubeletLabels(prop, isData(labels) ? Object.keys(labels) : []);
  const effects = Object.entries(isData(taints) ? taints : {}).flatMap(([key, values]) =>
    [values].flat().map((value) => `${key}=${String(value)}`),
  );
  yield* checkKubeletTaints(prop, effects);
  const periods = "eviction-soft-grace-period";
  yield* checkSoftEviction(prop, dataAt(table, "eviction-soft"), dataAt(table, periods), periods);
}

function* checkSoftEviction(prop: string, thresholds: unknown, periods: unknown, name: string): Problems {
  const signal = Object.keys(isData(thresholds) ? thresholds : {}).find(
    (each) => !isData(periods) || !(each in periods),
  );
  if (signal)
    yield kubeletRefuses(
      prop,
      `a soft eviction threshold for ${signal} with no grace period`,
      `Add it to ${name}.`,
    );
}

function withoutComments(text: string): string {
  return text.replace(/^[ \t]*#.*$/gm, "");
}
