import type { Taint } from "./nodes.js";

/** The labels and taints with which user data registers a node. Each is undefined where it cannot be told. */
export interface Registration {
  readonly labels?: Readonly<Record<string, string>>;
  readonly taints?: readonly Taint[];
}

const LABEL = /^([\w./-]+)=([\w.-]*)$/;
const TAINT = /^([\w./-]+)(?:=([\w.-]*))?:(NoSchedule|NoExecute|PreferNoSchedule)$/;

/** Reads the kubelet's flags. Text that speaks of labels or taints in any other way makes them unknown. */
export function registrationIn(userData: string): Registration {
  const labels = itemsOf(userData, "node-labels", /label/i, LABEL);
  const taints = itemsOf(userData, "register-with-taints", /taint/i, TAINT);
  return {
    labels: labels && Object.fromEntries(labels.map(([, key, value]) => [key, value])),
    taints: taints?.map(([, key = "", value, effect = ""]) => ({ key, value, effect })),
  };
}

function itemsOf(text: string, name: string, topic: RegExp, form: RegExp): RegExpExecArray[] | undefined {
  const flag = new RegExp(`--${name}[= ]["']?([^\\s"']+)`, "g");
  const lines = text.replace(/^\s*#.*$/gm, "");
  const lists = [...lines.matchAll(flag)].map(([, list = ""]) => list);
  // A script may choose between several.
  if (lists.length > 1 || topic.test(lines.replace(flag, ""))) return undefined;
  const items = lists.flatMap((list) => list.split(",")).map((item) => form.exec(item));
  return items.every((item) => item !== null) ? items : undefined;
}
