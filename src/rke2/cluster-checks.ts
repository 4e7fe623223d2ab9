import type { IConstruct } from "constructs";
import { checkScaling } from "../aws/autoscaling.js";
import { checkOneVpc, zonesOf } from "../aws/known-subnets.js";
import { checkGroupName } from "../aws/security-group.js";
import { checkCidrs } from "../aws/cidr.js";
import { isExisting, optionsOf } from "../aws/options.js";
import { tf } from "../terraform/expressions/expression.js";
import { checkPattern } from "../terraform/props/limits.js";
import {
  atPlan,
  error,
  propPath,
  warning,
  within,
  withoutEffect,
  type Problems,
} from "../terraform/problem.js";
import { isPlainObject, isToken, known, knownItems } from "../terraform/expressions/tokens.js";
import { checkDocument, checkRke2Config, CLOUD_KEYS, type OwnedKeys } from "./config-checks.js";
import { readDocument } from "./documents.js";
import { LOAD_BALANCER_STEM, SUFFIX_LENGTH } from "./names.js";
import { checkNodes, checkUrl } from "./node-checks.js";
import { rke2ConfigOf } from "./node-files.js";
import type { Rke2ClusterProps } from "./props.js";

const HYPHENATED = /^[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?$/;
const HYPHENATED_RULE = "Use letters, digits and hyphens, with no hyphen at either end.";

const SNAPSHOT_KEYS: OwnedKeys = [
  [
    /^etcd-s3(-(bucket|folder|region|endpoint|config-secret|access-key|secret-key))?$/,
    "Use snapshotBucket, or set that to false to configure S3 yourself.",
  ],
  [/^etcd-disable-snapshots$/, "Set snapshotBucket to false as well, since it would stay empty."],
];

export function* checkCluster(props: Rke2ClusterProps): Problems {
  const isExternal = props.enableCcm || props.ccmExternal;
  yield* checkNames(props);
  yield* checkNodes(props, props, 3);
  yield* checkRke2Config(props, [
    ...(isExternal ? CLOUD_KEYS : []),
    ...(props.snapshotBucket === false ? [] : SNAPSHOT_KEYS),
  ]);
  yield* checkServers(props);
  yield* checkAccess(props);
  yield* checkRecovery(props);
  yield* checkRegistries(props);
  yield* checkCloudController(props);
}

export function* checkLoadBalancerSubnets(scope: IConstruct, props: Rke2ClusterProps): Problems {
  yield* checkOneVpc(scope, "lbSubnets", props.lbSubnets, props.vpcId);
  const zones = zonesOf(scope, props.lbSubnets ?? props.subnets);
  if (new Set(zones).size < zones.length) {
    const cause = "has two subnets of one zone, which a load balancer refuses.";
    yield error(props.lbSubnets ? "lbSubnets" : "subnets", cause, "Give lbSubnets one subnet for each zone.");
  }
}

function* checkNames({ clusterName, uniqueSuffix = true, names = {} }: Rke2ClusterProps): Problems {
  yield* checkPattern("clusterName", clusterName, HYPHENATED, HYPHENATED_RULE);
  if (isToken(clusterName)) {
    // Only a name that synth knows can be shortened. After the load balancer, the snapshot bucket has the lowest limit.
    const maxLength =
      (names.loadBalancer === undefined ? LOAD_BALANCER_STEM : 48) - (uniqueSuffix ? SUFFIX_LENGTH + 1 : 0);
    const fix = "Shorten it, or give it as plain text, from which shorter names are derived.";
    yield atPlan(
      tf`length(${clusterName}) <= ${maxLength}`,
      "clusterName",
      `is a token of over ${maxLength} characters.`,
      fix,
    );
  }
  yield* checkBucketName("names.stateBucket", names.stateBucket);
  for (const name of ["loadBalancer", "apiTargetGroup", "supervisorTargetGroup"] as const) {
    yield* checkPattern(`names.${name}`, names[name], HYPHENATED, HYPHENATED_RULE);
  }
  for (const name of ["loadBalancerSecurityGroup", "clusterSecurityGroup", "serverSecurityGroup"] as const) {
    yield* checkGroupName(`names.${name}`, names[name]);
  }
  const loadBalancer = known(names.loadBalancer) ?? "";
  if (loadBalancer.startsWith("internal-")) {
    yield error("names.loadBalancer", 'starts with "internal-", which AWS keeps for itself.', "Rename it.");
  }
  if (loadBalancer.length > 27 && !(names.apiTargetGroup && names.supervisorTargetGroup)) {
    const fix = "Shorten it to 27 characters, or set names.apiTargetGroup and names.supervisorTargetGroup.";
    yield error("names.loadBalancer", "takes the target groups' names past their limit of 32.", fix);
  }
}

function checkBucketName(prop: string, name: string | undefined): Problems {
  const rule = "Give a bucket's name: 3 to 63 lower-case letters, digits, dots and hyphens.";
  return checkPattern(prop, name, /^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/, rule);
}

function* checkServers(props: Rke2ClusterProps): Problems {
  const { servers = 3, rke2Version, rke2Channel } = props;
  const fix = "Give 1, 3, 5 or 7: etcd needs a majority, and an even number survives no more failures.";
  if (isToken(servers)) yield atPlan(tf`contains([1, 3, 5, 7], ${servers})`, "servers", "is not valid.", fix);
  else if (![1, 3, 5, 7].includes(servers)) yield error("servers", `is ${servers}.`, fix);
  yield* checkScaling(props);
  if (props.spot) {
    const cause = "lets EC2 take all the servers at once, and etcd's data with them.";
    yield warning("rke2-spot-servers", "spot", cause, "Use Spot for agent pools only.");
  }
  const isPinnedChannel = isToken(rke2Channel) || rke2Channel?.startsWith("v");
  if (props.download !== false && rke2Version === undefined && !isPinnedChannel) {
    const cause = "is not set, so a node that boots later may get a newer Kubernetes than the cluster has.";
    yield warning(
      "rke2-unpinned-version",
      "rke2Version",
      cause,
      'Pin it, or give an rke2Channel such as "v1.35".',
    );
  }
}

function* checkAccess(props: Rke2ClusterProps): Problems {
  const prop = "controlplaneAllowedCidrs";
  const { controlplaneAllowedCidrs: cidrs = ["0.0.0.0/0"] } = props;
  yield* checkCidrs(prop, cidrs, { family: "ipv4" });
  yield* checkBucketName("controlplaneAccessLogsBucket", props.controlplaneAccessLogsBucket);
  if (props.controlplaneInternal !== false) return;
  const fix = "List your own addresses and the nodes' public ones, such as the NAT gateway's.";
  if (cidrs.length === 0)
    yield error(prop, "is empty, but nodes reach a public load balancer from outside.", fix);
  else if (knownItems(cidrs).some(([, cidr]) => cidr === "0.0.0.0/0")) {
    yield warning("rke2-open-api", prop, "opens a public load balancer to the whole internet.", fix);
  }
}

function* checkRecovery(props: Rke2ClusterProps): Problems {
  const { snapshotBucket, restoreSnapshot, serverToken, generation = 0 } = props;
  const [prop, name] = isExisting(snapshotBucket)
    ? ["snapshotBucket.existing", snapshotBucket.existing]
    : ["snapshotBucket.name", optionsOf(snapshotBucket)?.name];
  yield* checkBucketName(prop, name);
  if (name !== undefined && name === props.names?.stateBucket) {
    yield error(prop, "is the state bucket, which a destroy empties.", "Give another bucket.");
  }
  const address = /^s3:\/\/[a-z0-9.-]+\/[^\s*?]*[^\s*?/]$/;
  yield* checkPattern("restoreSnapshot", restoreSnapshot, address, 'Give "s3://bucket/key".');
  if (restoreSnapshot !== undefined && generation === 0 && serverToken === undefined) {
    const fix = "Raise generation to restore this cluster, or give a new cluster the old one's serverToken.";
    yield error("restoreSnapshot", "cannot take effect at generation 0 with a random token.", fix);
  }
  if (snapshotBucket === false && serverToken === undefined && rke2ConfigOf(props)["etcd-s3"]) {
    yield warning(
      "rke2-token-not-kept",
      "serverToken",
      "is not set, so a destroy deletes the only token that can restore the snapshots in your bucket.",
      'Keep a copy of the object "token" in the state bucket, or use snapshotBucket, which keeps one.',
    );
  }
  if (serverToken !== undefined && !isToken(serverToken)) {
    const cause = "is plain text, which would be written into the synthesized stack.";
    yield error("serverToken", cause, "Give the value of a sensitive TerraformVariable.");
  }
}

/** A snapshot's folder names its cluster, whose token a cluster with a random one cannot have. */
export function* checkSnapshotOwner(props: Rke2ClusterProps, clusterName: string): Problems {
  if (props.restoreSnapshot === undefined || props.serverToken !== undefined) return;
  const owner = tf`try(regex("^s3://[^/]+/([^/]+)/generation-[0-9]+/", ${props.restoreSnapshot})[0], ${clusterName})`;
  yield atPlan(
    tf`${owner} == ${clusterName}`,
    "restoreSnapshot",
    "is a snapshot of another cluster, and only that cluster's token decrypts it.",
    "Set serverToken to it. It is in the folder tokens/, beside the snapshot's generation.",
  );
}

function* checkRegistries({ registries }: Rke2ClusterProps): Problems {
  yield* checkDocument("registries", registries);
  const { data } = readDocument(registries);
  for (const key of Object.keys(isPlainObject(data) ? data : {})) {
    if (["mirrors", "configs", "auths"].includes(key)) continue;
    yield error(
      propPath("registries", key),
      "is not a key of registries.yaml.",
      'Put it under "mirrors" or "configs".',
    );
  }
}

function* checkCloudController(props: Rke2ClusterProps): Problems {
  if (!props.enableCcm || props.ccmExternal) {
    const fix = "Set enableCcm and leave ccmExternal off, or remove it.";
    yield* withoutEffect(props, ["cloudController"], "while the cluster installs no cloud controller", fix);
  }
  const options = props.cloudController ?? {};
  yield* checkUrl("cloudController.repository", options.repository, ["https", "http", "oci"]);
  yield* checkPattern(
    "cloudController.image",
    options.image,
    /^\S*\/[^\s:@]+$/,
    "Leave the tag to imageTag.",
  );
  if (options.values?.image !== undefined) {
    const problems = withoutEffect(
      options,
      ["image", "imageTag"],
      "beside values.image",
      "Remove one of them.",
    );
    yield* within("cloudController", problems);
  }
}
