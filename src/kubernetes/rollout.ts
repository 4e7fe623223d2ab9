// The kubectl provider's own `wait_for_rollout` looks only at changes that come after it has begun to watch. It
// hangs if a rollout is over by then, or if an update needs none. Its `wait_for` looks at the present state too.
import type { ManifestWaitFor } from "../../.gen/providers/kubectl/manifest/index.js";
import { dataAt } from "../scheduling/data.js";

/** An index into something that is no list selects all of it. The provider prints it as Go does, with sorted keys. */
const WHOLE_OBJECT = "[0]";

/** Its regular expressions have no back references, so two numbers are compared by their last digits. */
function sameNumber(first: string, second: string): string {
  const cases = [..."0123456789"].map((digit) => `${first}:\\d*${digit}[ \\]].*${second}:\\d*${digit}[ \\]]`);
  return `(?s)${cases.join("|")}`;
}

const OBSERVED = sameNumber("[ \\[]generation", " status:map\\[.*observedGeneration");
const ALL_AVAILABLE = sameNumber("[ \\[]replicas", " status:map\\[availableReplicas");

/** What `kubectl rollout status` waits for. A status leaves most counts of zero out. */
function patternsOf(manifest: unknown): string[] | undefined {
  const strategy = dataAt(manifest, "spec.updateStrategy");
  const updatesAll = dataAt(strategy, "type") !== "OnDelete" && !dataAt(strategy, "rollingUpdate.partition");
  switch (dataAt(manifest, "kind")) {
    case "Deployment":
      if (dataAt(manifest, "spec.paused") === true) return [];
      return [
        `${ALL_AVAILABLE}| replicas:0 `,
        `${sameNumber(" status:map\\[.* replicas", "updatedReplicas")}| replicas:0 `,
        "observedGeneration:\\d+( (readyReplicas|replicas|terminatingReplicas|updatedReplicas):\\d+)*\\]\\]$",
      ];
    case "DaemonSet":
      if (!updatesAll) return [];
      return [
        "numberReady:\\d+ observedGeneration",
        `${sameNumber("desiredNumberScheduled", "updatedNumberScheduled")}|desiredNumberScheduled:0 `,
      ];
    case "StatefulSet":
      return [
        ALL_AVAILABLE,
        ...(updatesAll ? [`${sameNumber(" replicas", " updatedReplicas")}| replicas:0 updateRevision`] : []),
      ];
    default:
      return undefined;
  }
}

/** What makes the provider wait until an object is ready for those that come after it, if its kind has such a state. */
export function readiness(manifest: unknown): ManifestWaitFor | undefined {
  const kind = dataAt(manifest, "kind");
  if (kind === "CustomResourceDefinition") return { condition: [{ type: "Established", status: "True" }] };
  if (!/^apps\//.test(String(dataAt(manifest, "apiVersion")))) return undefined;
  const patterns = patternsOf(manifest);
  return (
    patterns && {
      field: [OBSERVED, ...patterns].map((value) => ({ key: WHOLE_OBJECT, value, valueType: "regex" })),
    }
  );
}
