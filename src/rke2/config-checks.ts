import { error, propPath, warning, type Problems } from "../terraform/problem.js";
import { isPlainObject, known } from "../terraform/expressions/tokens.js";
import { readDocument } from "./documents.js";
import { rke2ConfigOf } from "./node-files.js";
import type { Rke2Document, Rke2NodeProps } from "./node-props.js";

/** Keys of RKE2's configuration that something else sets, each with its fix. */
export type OwnedKeys = readonly (readonly [keys: RegExp, fix: string])[];

const ALWAYS_OWNED: OwnedKeys = [
  [/^(agent-)?token(-file)?$/, "Remove it: nodes read their token from the state bucket. See serverToken."],
  [/^(server|cluster-init)$/, "Remove it: the election decides which server founds the cluster."],
  [/^cluster-reset(-restore-path)?$/, "Use generation and restoreSnapshot."],
  [/^profile$/, "Set cisProfile, which also prepares the host."],
  [/^write-kubeconfig$/, "Remove it: the node scripts read the kubeconfig at its usual path."],
  [/^datastore-endpoint$/, "Remove it: the servers run etcd."],
];

export const CLOUD_KEYS: OwnedKeys = [
  [
    /^(cloud-provider-name|disable-cloud-controller|node-name)$/,
    "Remove it: enableCcm or ccmExternal sets it.",
  ],
];

export function* checkDocument(prop: string, document: Rke2Document | undefined): Problems {
  const { data, syntaxError } = readDocument(document);
  if (syntaxError !== undefined)
    yield error(prop, `is not valid YAML: ${syntaxError}.`, "Correct it, or give an object.");
  else if (!isPlainObject(data)) yield error(prop, "is not a YAML mapping.", "Write it as keys and values.");
}

export function* checkRke2Config(props: Rke2NodeProps, owned: OwnedKeys): Problems {
  yield* checkDocument("rke2Config", props.rke2Config);
  const config = rke2ConfigOf(props);
  for (const key of Object.keys(config)) {
    const prop = propPath("rke2Config", key);
    const name = key.replace(/\+$/, "");
    const [, fix] = [...ALWAYS_OWNED, ...owned].find(([keys]) => keys.test(name)) ?? [];
    if (fix !== undefined) yield error(prop, "cannot be set here.", fix);
    else if (/^etcd-s3-(secret-key|session-token)$/.test(name)) {
      const cause = "puts a secret into user data, which anyone who may describe the instances can read.";
      yield warning(
        "rke2-secret-in-user-data",
        prop,
        cause,
        "Use the servers' role, or etcd-s3-config-secret.",
      );
    } else if (/[A-Z_]/.test(known(name) ?? "")) {
      const meant = name.replace(/_|(?<=[a-z0-9])(?=[A-Z])/g, "-").toLowerCase();
      yield error(
        prop,
        "is not how RKE2 spells its keys, so it would be skipped.",
        `Did you mean "${meant}"?`,
      );
    }
  }
  const dataDir = config["data-dir"];
  if (dataDir !== undefined && (typeof dataDir !== "string" || !/^\/.*$/.test(known(dataDir) ?? "/"))) {
    yield error("rke2Config.data-dir", "is not an absolute path.", "Give one, such as /data/rke2.");
  }
  if (props.cisProfile && config["protect-kernel-defaults"] === false) {
    yield error("rke2Config.protect-kernel-defaults", "stops RKE2 under cisProfile.", "Remove one of them.");
  }
}
