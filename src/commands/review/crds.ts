import { type JsonObject, listOf, objectOf } from "../state/json.js";
import { helmValues } from "./documents.js";
import { chartName } from "./recognise.js";

interface TemplatedCrds {
  /** What goes with them. */
  readonly objects: string;
  /** The values of which one has to be true for the chart to render them. Absent if it always does. */
  readonly switches?: readonly string[];
  readonly isOffByDefault?: true;
  /** The chart marks them to be kept, unless `crds.keep` is false. */
  readonly keepsByDefault?: true;
}

/** Charts whose CRDs are templates, which Helm deletes. It never deletes those in a chart's crds/ folder. */
const CHARTS = new Map<string, TemplatedCrds>([
  ["karpenter-crd", { objects: "every NodePool and NodeClaim, and so all of Karpenter's nodes" }],
  [
    "external-secrets",
    { objects: "every ExternalSecret, and each Secret that it syncs", switches: ["installCRDs"] },
  ],
  [
    "cert-manager",
    {
      objects: "every Certificate and Issuer",
      switches: ["installCRDs", "crds.enabled"],
      isOffByDefault: true,
      keepsByDefault: true,
    },
  ],
  ["argo-cd", { objects: "every Application", switches: ["crds.install"], keepsByDefault: true }],
  ["keda", { objects: "every ScaledObject and ScaledJob", switches: ["crds.install"] }],
  ["kyverno", { objects: "every policy", switches: ["crds.install"] }],
]);

const USUAL_SWITCHES = ["installCRDs", "crds.enabled", "crds.install", "crds.create"];

function crdsOf(chart: string, value: (path: string) => unknown): TemplatedCrds | undefined {
  const objects = "every object of their kinds";
  if (CHARTS.has(chart)) return CHARTS.get(chart);
  if (/-crds?$/.test(chart)) return { objects };
  // Its switch is for a subchart that has them in crds/.
  if (chart === "kube-prometheus-stack") return undefined;
  return USUAL_SWITCHES.some((path) => value(path) === true)
    ? { objects, switches: USUAL_SWITCHES }
    : undefined;
}

/** What an uninstall of this release would delete with its CRDs, if that is known. */
export function objectsLostWithCrds(release: JsonObject): string | undefined {
  const value = helmValues(release);
  const crds = crdsOf(chartName(release) ?? "", value);
  if (!crds || !rendersCrds(crds, value)) return undefined;
  // cert-manager has kept them only since 1.15.
  const isTooOld =
    chartName(release) === "cert-manager" && /^v?1\.(\d|1[0-4])\./.test(String(release.version));
  const isKept = crds.keepsByDefault && !isTooOld ? value("crds.keep") !== false : hasKeepAnnotation(release);
  return isKept ? undefined : crds.objects;
}

/** Whether new values take a release's CRDs out of it, which deletes them like an uninstall. */
export function switchesCrdsOff(before: JsonObject, after: JsonObject): boolean {
  const crds = crdsOf(chartName(before) ?? "", helmValues(before));
  return crds !== undefined && !rendersCrds(crds, helmValues(after));
}

function rendersCrds({ switches, isOffByDefault }: TemplatedCrds, value: (path: string) => unknown): boolean {
  const given = (switches ?? []).map(value).filter((each) => each !== undefined);
  return given.length === 0 ? !isOffByDefault : given.some(Boolean);
}

function hasKeepAnnotation(release: JsonObject): boolean {
  const settings = listOf(release.set).map((entry) => `${objectOf(entry).name}: ${objectOf(entry).value}`);
  return /^[^#\n]*helm\\?\.sh\/resource-policy["']?: *["']?keep/m.test(
    [...listOf(release.values), ...settings].join("\n"),
  );
}
