// Describes an EC2NodeClass of Karpenter, or a NodeClass of Auto Mode, from its manifest.
import type { IConstruct } from "constructs";
import type { Disk, Launcher } from "../../aws/disk-rules.js";
import { checkIops } from "../../aws/volumes.js";
import { dataAt, isData, stringMap } from "../../scheduling/data.js";
import { isPlainObject, known } from "../../terraform/expressions/tokens.js";
import { propPath, warning, within, type Problems } from "../../terraform/problem.js";
import type { ClusterState } from "../cluster/state.js";
import type { Image, ImageFamily, LaunchSpec, Selection } from "./launch-spec.js";

/** The place of an object's `spec`. */
export interface SpecPlace {
  readonly scope: IConstruct;
  /** Its path among the construct's props. Empty if the spec is the props. */
  readonly prop: string;
}

/** The names and SSM parameters of the images that AWS publishes. */
const PUBLISHED: readonly [ImageFamily, RegExp][] = [
  ["al2023", /^amazon-eks-node-al2023-|^\/aws\/service\/eks\/.*\/amazon-linux-2023\//],
  ["al2", /^amazon-eks-(arm64-|gpu-)?node-1\.|^\/aws\/service\/eks\/.*\/amazon-linux-2[-/]/],
  ["bottlerocket", /^bottlerocket-aws-k8s-|^\/aws\/service\/bottlerocket\//],
  ["windows", /^Windows_Server-.*EKS_Optimized|^\/aws\/service\/ami-windows-latest\//],
];

const textAt = (value: unknown, path: string): string | undefined => {
  const found = dataAt(value, path);
  return typeof found === "string" ? found : undefined;
};
const numberAt = (value: unknown, path: string): number | undefined => {
  const found = dataAt(value, path);
  return typeof found === "number" ? found : undefined;
};
const itemsAt = (value: unknown, path: string): unknown[] => {
  const found = known(dataAt(value, path));
  return Array.isArray(found) ? found : [];
};

export function describeNodeClass(state: ClusterState, place: SpecPlace, manifest: unknown): LaunchSpec {
  const spec = dataAt(manifest, "spec");
  const at = (...keys: (string | number)[]): string => propPath(place.prop, ...keys);
  const isAutoMode = dataAt(manifest, "kind") === "NodeClass";
  const [userData, maxPods] = [dataAt(spec, "userData"), dataAt(spec, "kubelet.maxPods")];
  const role = known(textAt(spec, "role"))?.replace(/^.*\//, "");
  const publicAddress = dataAt(
    spec,
    isAutoMode ? "advancedNetworking.associatePublicIPAddress" : "associatePublicIPAddress",
  );
  return {
    kind: isAutoMode ? "auto-mode" : "node-class",
    scope: place.scope,
    className: textAt(manifest, "metadata.name"),
    image: isAutoMode ? undefined : imageOf(spec),
    disks: isAutoMode
      ? [
          {
            device: { prop: "", value: undefined },
            key: {
              prop: at("ephemeralStorage", "kmsKeyID"),
              value: textAt(spec, "ephemeralStorage.kmsKeyID"),
            },
          },
        ]
      : itemsAt(spec, "blockDeviceMappings").map((disk, index) =>
          diskOf(at("blockDeviceMappings", index), disk),
        ),
    get launcher() {
      return isAutoMode ? AUTO_MODE : state.karpenter?.launcher;
    },
    userData:
      userData === undefined
        ? []
        : typeof userData === "string"
          ? [{ prop: at("userData"), content: userData, form: "whole" }]
          : undefined,
    getsBootstrapStep: true,
    maxPods: typeof maxPods === "number" ? { prop: at("kubelet", "maxPods"), value: maxPods } : undefined,
    podsPerCore: known(numberAt(spec, "kubelet.podsPerCore")),
    subnets: selectionOf(at("subnetSelectorTerms"), dataAt(spec, "subnetSelectorTerms")),
    hasPublicAddress: typeof publicAddress === "boolean" ? publicAddress : undefined,
    securityGroups: selectionOf(at("securityGroupSelectorTerms"), dataAt(spec, "securityGroupSelectorTerms")),
    // A role that is a token is most likely one of this library's, which is checked where it is declared.
    role: role === undefined ? undefined : { accessProp: at("role"), name: role, isAdmitted: false },
    needsInstanceProfile: dataAt(spec, "role") !== undefined,
    sharesRoleWithPods: !isAutoMode && (numberAt(spec, "metadataOptions.httpPutResponseHopLimit") ?? 1) !== 1,
  };
}

const AUTO_MODE: Launcher = {
  name: "the cluster's role",
  principal: "",
  hasIamPolicies: true,
  isKeyUser: true,
};

function familyNamed(text: string | undefined): ImageFamily | undefined {
  return /^(al2023|al2|bottlerocket|windows)/.exec(known(text)?.toLowerCase() ?? "")?.[0] as
    ImageFamily | undefined;
}

function sourcesOf(spec: unknown): string[] {
  return itemsAt(spec, "amiSelectorTerms").map(
    (term) => textAt(term, "name") ?? textAt(term, "ssmParameter") ?? "",
  );
}

function publishedAs(source: string): ImageFamily | undefined {
  return PUBLISHED.find(([, pattern]) => pattern.test(source))?.[0];
}

function imageOf(spec: unknown): Image | undefined {
  const alias = textAt(itemsAt(spec, "amiSelectorTerms")[0], "alias");
  const declared = textAt(spec, "amiFamily");
  const family = declared === "Custom" ? undefined : familyNamed(alias?.split("@")[0] ?? declared);
  if (!family) return undefined;
  // With an alias, Karpenter picks the architecture and the variant that each type needs.
  if (alias) return { name: `the image of the alias ${alias.split("@")[0]}`, family, isStock: true };
  const sources = sourcesOf(spec);
  const isStock = sources.length > 0 && sources.every((source) => publishedAs(source) === family);
  const allMatch = (pattern: RegExp): boolean => isStock && sources.every((source) => pattern.test(source));
  const isPlain = allMatch(/[-/]standard[-/]|aws-k8s-1\.\d+(-fips)?[-/](x86_64|aarch64|arm64)/);
  return {
    name: `the ${declared} image of amiSelectorTerms`,
    family,
    isStock,
    architecture: allMatch(/x86_64/) ? "amd64" : allMatch(/arm64|aarch64/) ? "arm64" : undefined,
    drivers: isPlain ? (family === "bottlerocket" ? ["aws"] : []) : undefined,
  };
}

function diskOf(prop: string, disk: unknown): Disk {
  const [, amount, unit = ""] = /^(\d+)([GT]i?)$/.exec(textAt(disk, "ebs.volumeSize") ?? "") ?? [];
  const bytes = Number(amount) * (unit.endsWith("i") ? 1024 : 1000) ** (unit.startsWith("T") ? 4 : 3);
  return {
    device: { prop: `${prop}.deviceName`, value: textAt(disk, "deviceName") },
    sizeGiB: {
      prop: `${prop}.ebs.volumeSize`,
      value: amount === undefined ? undefined : Math.ceil(bytes / 1024 ** 3),
    },
    type: { prop: `${prop}.ebs.volumeType`, value: textAt(disk, "ebs.volumeType") },
    key: { prop: `${prop}.ebs.kmsKeyID`, value: textAt(disk, "ebs.kmsKeyID") },
    holdsPods: { prop: `${prop}.rootVolume`, value: dataAt(disk, "rootVolume") === true },
  };
}

function selectionOf(prop: string, given: unknown): Selection {
  const terms = itemsAt({ given }, "given");
  const ids = terms.flatMap((term) => textAt(term, "id") ?? []);
  const tags = terms.flatMap((term) => {
    const map = dataAt(term, "tags");
    const read = isPlainObject(map) ? stringMap(map) : undefined;
    return read ? [read] : [];
  });
  return { prop, ids, tags, isComplete: terms.length > 0 && ids.length + tags.length === terms.length };
}

/** What only a class can get wrong, since a group's props rule it out. The API server accepts all of it. */
export function* checkNodeClassSpec(spec: unknown): Problems {
  const declared = textAt(spec, "amiFamily");
  const other = sourcesOf(spec)
    .map(publishedAs)
    .find((family) => family && family !== (familyNamed(declared) ?? family));
  // karpenter-provider-aws#5940.
  if (other) {
    const cause = `is "${declared}", and amiSelectorTerms selects ${other} images, which cannot read its user data, so no node joins.`;
    yield warning("user-data-format", "amiFamily", cause, "Give the family of those images.");
  }
  if (declared === "Custom" && dataAt(spec, "userData") === undefined) {
    const cause =
      'is "Custom", for which Karpenter writes no user data, and userData is not set, so only the image itself could join the cluster.';
    yield warning("custom-ami-bootstrap", "amiFamily", cause, "Name the image's family, or give userData.");
  }
  if (dataAt(spec, "metadataOptions.httpEndpoint") === "disabled") {
    const cause = 'is "disabled", so a node can read neither its user data nor its credentials.';
    yield warning(
      "imds-disabled",
      "metadataOptions.httpEndpoint",
      cause,
      "Remove it. The default hop limit of 1 keeps pods out.",
    );
  }
  for (const [index, disk] of itemsAt(spec, "blockDeviceMappings").entries()) {
    const ebs = dataAt(disk, "ebs");
    if (!isData(ebs)) continue;
    const problems = [...checkIops(ebs, known(textAt(ebs, "volumeType")), 'Remove it, or use "gp3".')];
    if (ebs.kmsKeyID !== undefined && (ebs.encrypted ?? false) === false)
      problems.push(
        warning(
          "volume-settings",
          "kmsKeyID",
          "is refused by EC2 while encrypted is not true.",
          "Set encrypted to true.",
        ),
      );
    for (const problem of within(propPath("blockDeviceMappings", index, "ebs"), problems))
      yield { ...problem, warningId: "volume-settings" };
  }
}
