import { createHash } from "node:crypto";
import { isToken } from "../terraform/expressions/tokens.js";
import type { Rke2NodeNames } from "./node-props.js";
import type { Rke2ClusterNames } from "./props.js";

/** What names are derived from. */
export interface Stem {
  /** The cluster's name in lower case. */
  readonly cluster: string;
  /** The random suffix, which is usually a token. */
  readonly suffix?: string;
  /** An agent pool's name. */
  readonly pool?: string;
}

export interface NodeNames extends Required<Rke2NodeNames> {
  readonly role: string;
  readonly description: string;
}

export const SUFFIX_LENGTH = 3;
/** The Terraform module cuts the name in a load balancer's to this length, suffix and all. */
export const LOAD_BALANCER_STEM = 18;
const HASH_LENGTH = 8;

const RESERVED = {
  bucket: /^(xn--|sthree-|amzn-s3-demo-)/,
  loadBalancer: /^internal-/,
  securityGroup: /^sg-/,
};

export function fullName({ cluster, suffix, pool }: Stem): string {
  return [cluster, suffix, pool].filter((part) => part !== undefined).join("-");
}

/**
 * The Terraform module's name, where that fits in `maxLength` characters before the tail and AWS does not reserve
 * its start. Otherwise the stem's start, a hash of all of it, and the suffix, in `maxShortened` characters.
 */
function derive(
  stem: Stem,
  tail: string,
  maxLength: number,
  reserved?: RegExp,
  maxShortened = maxLength,
): string {
  const spelled = fullName({ ...stem, suffix: stem.suffix && "x".repeat(SUFFIX_LENGTH) });
  const fits = spelled.length <= maxLength && !reserved?.test(spelled + tail);
  if (fits || isToken(spelled)) return fullName(stem) + tail;
  const whole = fullName({ ...stem, suffix: undefined });
  const hash = createHash("sha256").update(`${stem.cluster}/${stem.pool ?? ""}`);
  const headLength = maxShortened - HASH_LENGTH - (stem.suffix ? SUFFIX_LENGTH + 1 : 0);
  // Every reserved start has a hyphen.
  const head = whole.replaceAll("-", "").slice(0, headLength);
  return fullName({ cluster: head + hash.digest("hex").slice(0, HASH_LENGTH), suffix: stem.suffix }) + tail;
}

function within(limit: number, stem: Stem, tail: string, reserved?: RegExp): string {
  return derive(stem, tail, limit - tail.length, reserved);
}

export function stateBucketName(stem: Stem): string {
  return within(63, stem, "-rke2", RESERVED.bucket);
}

export function snapshotBucketName(stem: Stem): string {
  return within(63, stem, "-rke2-snapshots", RESERVED.bucket);
}

export type ClusterNames = Required<Omit<Rke2ClusterNames, keyof Rke2NodeNames>>;

export function clusterNames(stem: Stem, given: Rke2ClusterNames = {}): ClusterNames {
  const derived = derive(stem, "-rke2-cp", LOAD_BALANCER_STEM, RESERVED.loadBalancer, LOAD_BALANCER_STEM + 1);
  const loadBalancer = given.loadBalancer ?? derived;
  return {
    stateBucket: stateBucketName(stem),
    loadBalancer,
    loadBalancerSecurityGroup: RESERVED.securityGroup.test(loadBalancer)
      ? `lb-${loadBalancer}`
      : loadBalancer,
    apiTargetGroup: `${loadBalancer}-6443`,
    supervisorTargetGroup: `${loadBalancer}-9345`,
    clusterSecurityGroup: within(255, stem, "-rke2-cluster", RESERVED.securityGroup),
    serverSecurityGroup: within(255, stem, "-rke2-server", RESERVED.securityGroup),
    ...given,
  };
}

/** `roleLimit` is less than IAM's 64 where Terraform adds a suffix of its own. */
export function nodeNames(stem: Stem, given: Rke2NodeNames = {}, roleLimit = 64): NodeNames {
  const role = stem.pool === undefined ? "server" : "agent";
  const roleName = within(roleLimit, stem, `-rke2-${role}`);
  return {
    role: roleName,
    instanceProfile: roleName,
    policyPrefix: within(112, stem, `-rke2-${role}`),
    nodepool: within(128, stem, `-${role}-rke2-nodepool`),
    nodepoolSecurityGroup: within(255, stem, `-${role}-rke2-nodepool`, RESERVED.securityGroup),
    description: `${fullName(stem)}-${role} node pool`,
    ...given,
  };
}
