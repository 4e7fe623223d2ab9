// Which module a call names, and which version of it.
import { coerce, intersects, validRange } from "semver";
import type { Configuration } from "../hcl/configuration.js";
import { addressOf, type Block, stringOf } from "../hcl/syntax.js";
import { AWS_AUTH } from "./aws-auth.js";
import { BLUEPRINTS } from "./blueprints.js";
import type { Converter } from "./converter.js";
import { CAPABILITY, EKS, HYBRID_NODE_ROLE } from "./eks.js";
import { KARPENTER } from "./karpenter.js";
import { NODE_GROUP_MODULES } from "./node-groups.js";
import { RKE2, RKE2_AGENTS } from "./rke2.js";
import { IRSA, POD_IDENTITY, ROLE_WITH_OIDC } from "./roles.js";
import { VPC } from "./vpc.js";

const CONVERTERS = [
  ...[EKS, ...NODE_GROUP_MODULES, KARPENTER, AWS_AUTH, HYBRID_NODE_ROLE, CAPABILITY],
  ...[VPC, BLUEPRINTS, IRSA, ROLE_WITH_OIDC, POD_IDENTITY, RKE2, RKE2_AGENTS],
];

export interface ModuleCall {
  readonly address: string;
  readonly block: Block;
  /** Its source without a version, or a local path. */
  readonly source: string;
  /** The versions that it allows, as an npm range. */
  readonly range?: string;
  readonly converter?: Converter;
  /** Undefined if it allows none that the converter knows. */
  readonly major?: number;
}

export function moduleCalls({ declared }: Configuration): ModuleCall[] {
  const blocks = [...declared.values()].filter(({ type }) => type === "module");
  const calls = blocks.map((block) => {
    const given = stringOf(block, "source") ?? "";
    const source = given
      .replace(/\?ref=[^/&]*|[?&]depth=\d+|&ref=[^/&]*|\.git(?=$|\/|\?)/g, "")
      .replace(/\/$/, "");
    const range = rangeOf(stringOf(block, "version") ?? /[?&]ref=v?(\d+\.\d+\.\d+)/.exec(given)?.[1]);
    const converter = isLocal(source) ? undefined : CONVERTERS.find((each) => each.source.test(source));
    const allowed = converter?.majors.filter((major) => intersects(range ?? "*", `${major}.x`)) ?? [];
    const guess = converter?.guessMajor?.(block.attributes.map(({ name }) => name));
    return {
      address: addressOf(block),
      block,
      source,
      range,
      converter,
      allowed,
      major: allowed.find((each) => each === guess) ?? allowed.at(-1),
    };
  });
  // A submodule that allows several versions is taken to have its cluster's.
  const eksMajor = calls.find(({ converter }) => converter === EKS)?.major;
  return calls.map(({ allowed, ...call }) => ({
    ...call,
    major: (call.converter !== EKS && allowed.find((each) => each === eksMajor)) || call.major,
  }));
}

export function isLocal(source: string): boolean {
  return /^\.\.?(\/|$)/.test(source);
}

/** Terraform's version constraint as an npm range. */
export function rangeOf(constraint: string | undefined): string | undefined {
  const terms = constraint?.split(",").map((term) => {
    const [, operator = "", version = ""] = /^\s*(~>|[<>!]?=?)\s*v?(\S*)/.exec(term) ?? [];
    const exact = coerce(version)?.version ?? "";
    if (operator === "~>")
      return version.split(".").length < 3 ? `>=${exact} <${parseInt(version) + 1}.0.0` : `~${exact}`;
    return operator === "!=" ? "" : operator + exact;
  });
  return (terms && validRange(terms.join(" "))) ?? undefined;
}
