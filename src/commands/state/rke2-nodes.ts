import { gunzipSync } from "node:zlib";
import { parse } from "yaml";
import { type JsonObject, objectOf, textOf } from "./json.js";
import type { StateResource } from "./state.js";

/** What an RKE2 launch template of this library gives a new node. */
export interface Rke2Node {
  readonly role: "server" | "agent";
  /** The state bucket, which stands for the cluster. */
  readonly bucket: string;
  /** The release, or a channel such as "v1.35". Absent when the image or a moving channel decides. */
  readonly version?: string;
  /** The settings of the node's scripts. */
  readonly settings: Readonly<Record<string, string | undefined>>;
  /** The user's `rke2Config`. */
  readonly config: JsonObject;
}

/** Far above what 16 KB of real user data unpack to. */
const MAX_BYTES = 20_000_000;

/** Undefined for any other launch template, and while the user data is unknown. */
export function rke2NodeOf(template: JsonObject): Rke2Node | undefined {
  try {
    const userData = Buffer.from(textOf(template.user_data) ?? "", "base64");
    const lines = gunzipSync(userData, { maxOutputLength: MAX_BYTES }).toString().split("\n");
    const pairs = fileIn(lines, "/etc/rke2-bootstrap/settings").matchAll(/^(\w+)=(.*)$/gm);
    const settings: Rke2Node["settings"] = Object.fromEntries(
      [...pairs].map(([, name = "", value]) => [name, value]),
    );
    const { ROLE: role, BUCKET: bucket, RKE2_VERSION, RKE2_CHANNEL, DOWNLOAD } = settings;
    if ((role !== "server" && role !== "agent") || !bucket) return undefined;
    const version =
      DOWNLOAD === "true"
        ? /^v1\.\d{1,3}(\.\d{1,3})?([+-][a-z][a-z0-9+]*)?$/.exec(RKE2_VERSION || RKE2_CHANNEL || "")?.[0]
        : undefined;
    const config = objectOf(
      parse(fileIn(lines, "/etc/rancher/rke2/config.yaml"), { merge: true, logLevel: "error" }),
    );
    return { role, bucket, version, settings, config };
  } catch {
    return undefined;
  }
}

/** The nodes of each RKE2 cluster in these states, by its state bucket. */
export function rke2Clusters(states: readonly (readonly StateResource[])[]): Map<string, Rke2Node[]> {
  const clusters = new Map<string, Rke2Node[]>();
  for (const { type, mode, attributes } of states.flat()) {
    const node = type === "aws_launch_template" && mode === "managed" && rke2NodeOf(attributes);
    if (node) clusters.set(node.bucket, [...(clusters.get(node.bucket) ?? []), node]);
  }
  return clusters;
}

/** The cloud-config has one line of JSON for each file. */
function fileIn(lines: readonly string[], path: string): string {
  const line = lines.find((each) => each.startsWith(`- {"path":"${path}"`));
  const { content, encoding } = objectOf(line && JSON.parse(line.slice(2)));
  return Buffer.from(textOf(content) ?? "", encoding === "b64" ? "base64" : "utf8").toString();
}
