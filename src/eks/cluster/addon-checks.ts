import { TerraformStack } from "cdktf";
import { checkArn, checkTimeouts } from "../../aws/formats.js";
import { checkPattern } from "../../terraform/props/limits.js";
import { error, propPath, warning, within, withoutEffect, type Problems } from "../../terraform/problem.js";
import { isPlainObject, isToken, known } from "../../terraform/expressions/tokens.js";
import { yamlFault } from "../../terraform/expressions/yaml.js";
import type { EksAddonOptions } from "./addons.js";
import type { ICluster } from "./interface.js";
import { partsOf } from "./parts.js";
import type { EksClusterProps } from "./props.js";

export const AGENT = "eks-pod-identity-agent";
const COMMON = [AGENT, "vpc-cni", "coredns", "kube-proxy", "aws-ebs-csi-driver", "aws-efs-csi-driver"];

export function* checkAddons(props: EksClusterProps): Problems {
  const addons = Object.entries(props.addons ?? {});
  const names = addons.map(([key, { name }]) => name ?? key);
  yield* checkTimeouts("addonsTimeouts", props.addonsTimeouts);
  if (addons.length === 0) yield* withoutEffect(props, ["addonsTimeouts"], "without add-ons", "Remove it.");
  for (const [index, [key, options]] of addons.entries()) {
    const prop = propPath("addons", key);
    const name = options.name ?? key;
    if (names.indexOf(name) < index) yield error(prop, `installs ${name} a second time.`, "Keep one.");
    yield* checkPattern(prop, name, /^[a-z0-9][a-z0-9_.-]*$/, 'Give an add-on\'s name, such as "vpc-cni".');
    yield* within(prop, checkAddon(options));
    yield* within(prop, checkConfiguration(name, options.configurationValues));
    yield* checkSpelling(prop, name);
    if (options.podIdentityAssociation?.length && !names.includes(AGENT) && !props.computeConfig?.enabled) {
      yield warning(
        "no-pod-identity-agent",
        propPath(prop, "podIdentityAssociation"),
        "needs the Pod Identity agent.",
        `Add "${AGENT}" to addons.`,
      );
    }
    if (options.serviceAccountRoleArn && props.enableIrsa === false) {
      yield warning(
        "no-oidc-provider",
        propPath(prop, "serviceAccountRoleArn"),
        "needs an OIDC provider.",
        "Turn enableIrsa on.",
      );
    }
  }
}

function* checkAddon(options: EksAddonOptions): Problems {
  const version = /^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$/;
  yield* checkPattern(
    "addonVersion",
    known(options.addonVersion),
    version,
    'Give a version such as "v1.19.2-eksbuild.1".',
  );
  if (/^v[\d.]+$/.test(options.addonVersion ?? "")) {
    const fix = "Find the whole version with `aws eks describe-addon-versions`.";
    yield warning(
      "addon-without-build",
      "addonVersion",
      'lacks the "-eksbuild.N" that EKS\'s versions end with.',
      fix,
    );
  }
  if (known(options.addonVersion) && options.mostRecent)
    yield error("mostRecent", "has no effect beside addonVersion.", "Remove one of them.");
  yield* checkTimeouts("timeouts", options.timeouts);
  yield* checkArn("serviceAccountRoleArn", options.serviceAccountRoleArn);
  for (const [index, { roleArn }] of (options.podIdentityAssociation ?? []).entries()) {
    yield* checkArn(propPath("podIdentityAssociation", index, "roleArn"), roleArn);
  }
}

function* checkSpelling(prop: string, name: string): Problems {
  const squeezed = (text: string): string => text.replace(/[_.-]/g, "");
  const meant = COMMON.find((each) => each !== name && squeezed(each) === squeezed(name));
  if (meant) yield error(prop, `names ${name}, which EKS does not have.`, `Did you mean ${meant}?`);
}

function* checkConfiguration(name: string, values: EksAddonOptions["configurationValues"]): Problems {
  if (typeof values === "string") {
    const fault = isToken(values) ? undefined : yamlFault(values);
    if (fault)
      yield error("configurationValues", "is neither JSON nor YAML.", "Correct it, or give an object.");
  } else if (name === "vpc-cni" && isPlainObject(values?.env)) {
    for (const [variable, value] of Object.entries(values.env)) {
      if (isToken(value) || (typeof value !== "number" && typeof value !== "boolean")) continue;
      const prop = propPath("configurationValues", "env", variable);
      yield warning(
        "cni-env-text",
        prop,
        "is not a string, which the add-on's schema asks for.",
        `Give "${value}".`,
      );
    }
  }
}

export function* checkAgainstCompute({ addons = {} }: EksClusterProps, cluster: ICluster): Problems {
  const parts = partsOf(cluster);
  if (parts.autoMode || parts.outpost) return;
  if (parts.compute.some(({ kind }) => kind !== "fargate") && !parts.addons.has("vpc-cni")) {
    const cause = "has no vpc-cni, and a new cluster has no other CNI, so its nodes will not become ready.";
    yield warning(
      "no-cni",
      "addons",
      cause,
      'Add "vpc-cni": {}, or acknowledge this if you install a CNI yourself.',
    );
  }
  const here = parts.compute.filter(
    ({ construct }) => TerraformStack.of(construct) === TerraformStack.of(cluster),
  );
  for (const [key, { name = key, beforeCompute }] of Object.entries(addons)) {
    const prop = propPath("addons", key, "beforeCompute");
    if (name === "vpc-cni" && beforeCompute === false && here.some(({ kind }) => kind === "managed")) {
      yield error(prop, "is false, so the CNI would wait for nodes that wait for the CNI.", "Remove it.");
    }
    if (name !== "coredns") continue;
    const stall = "so it stays degraded until the apply times out.";
    if (beforeCompute)
      yield warning("addon-without-compute", prop, `puts CoreDNS before any node, ${stall}`, "Remove it.");
    else if (here.length === 0) {
      const fix =
        "Add a node group or a Fargate profile to this stack, or add CoreDNS once the cluster has nodes.";
      yield warning(
        "addon-without-compute",
        propPath("addons", key),
        `has no compute in this stack, ${stall}`,
        fix,
      );
    }
  }
}
