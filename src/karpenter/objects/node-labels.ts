import { quoted } from "../../terraform/props/limits.js";
import { error, type Problems } from "../../terraform/problem.js";
import { nearest } from "../../terraform/props/suggestion.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { isAtLeast } from "../../versions/version.js";
import { tooNew } from "./spec-rules.js";

/** The labels under karpenter.k8s.aws that a pool may use, by the version that brought them. */
const AWS_LABELS: Readonly<Record<string, readonly string[]>> = {
  "1.0": [
    "instance-accelerator-count",
    "instance-accelerator-manufacturer",
    "instance-accelerator-name",
    "instance-category",
    "instance-cpu",
    "instance-cpu-manufacturer",
    "instance-ebs-bandwidth",
    "instance-encryption-in-transit-supported",
    "instance-family",
    "instance-generation",
    "instance-gpu-count",
    "instance-gpu-manufacturer",
    "instance-gpu-memory",
    "instance-gpu-name",
    "instance-hypervisor",
    "instance-local-nvme",
    "instance-memory",
    "instance-network-bandwidth",
    "instance-size",
  ],
  "1.1": ["ec2nodeclass", "instance-cpu-sustained-clock-speed-mhz"],
  "1.3": ["capacity-reservation-id"],
  "1.6": ["capacity-reservation-type"],
  "1.7": ["instance-capability-flex"],
  "1.9": ["instance-tenancy"],
  "1.10": ["capacity-reservation-interruptible"],
  "1.11": ["placement-group-id", "placement-group-partition"],
};

const KARPENTER_LABELS = new Map([
  ["karpenter.sh/capacity-type", "1.0"],
  ...Object.entries(AWS_LABELS).flatMap(([since, names]) =>
    names.map((name): [string, string] => [`karpenter.k8s.aws/${name}`, since]),
  ),
]);

/** Before 1.9 a pool may use only these of Kubernetes' own labels and domains. */
const KUBERNETES_LABELS =
  /^(beta\.kubernetes\.io\/(instance-type|os|arch)|(failure-domain\.beta|topology)\.kubernetes\.io\/(region|zone)|kubernetes\.io\/(arch|os))$/;
const OPEN_DOMAINS = /(node\.kubernetes\.io|node-restriction\.kubernetes\.io|kops\.k8s\.io)$/;

/** Holds the key of a requirement or a label to the domains that Karpenter restricts. */
export function* checkLabelDomain(prop: string, key: string, version: string): Problems {
  if (isToken(key)) return;
  const [domain = ""] = /^[^/]*/.exec(key) ?? [];
  const since = KARPENTER_LABELS.get(key);
  if (since !== undefined) {
    if (!isAtLeast(version, since)) yield tooNew(prop, key, since, version);
  } else if (key === "karpenter.sh/nodepool" || key === "kubernetes.io/hostname") {
    yield error(prop, `is ${quoted(key)}, which Karpenter sets itself.`, "Remove it.");
  } else if (/karpenter\.(sh|k8s\.aws)$/.test(domain)) {
    const meant = nearest(key, [...KARPENTER_LABELS.keys()]);
    const fix = meant === undefined ? "Use a domain of your own." : `Did you mean "${meant}"?`;
    yield error(prop, `is ${quoted(key)}, which is in Karpenter's domain and is not one of its labels.`, fix);
  } else if (/(kubernetes|k8s)\.io$/.test(domain) && !isAtLeast(version, "1.9")) {
    if (!KUBERNETES_LABELS.test(key) && !OPEN_DOMAINS.test(domain)) yield tooNew(prop, key, "1.9", version);
  }
}
