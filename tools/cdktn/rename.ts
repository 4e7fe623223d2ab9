// What differs between the two packages.
import { MANIFEST } from "../build-into.js";

export const CDKTN_NAME = "cdktn-aws-clusters";

/** The fork's packages, at the versions that `npm run check:cdktn` runs with. */
export const CDKTN_PEERS = {
  "@cdktn/provider-aws": "25.7.0",
  "@cdktn/provider-random": "15.0.1",
  cdktn: MANIFEST.devDependencies.cdktn as string,
};

/** The oldest Node that `cdktn-cli` runs on. The library itself needs no newer one than with CDKTF. */
export const CDKTN_NODE = "22.19";

/** The newest AWS provider on conda-forge, where the sandbox gets its tools. */
export const SANDBOX_AWS_PROVIDER = "6.46.0";

/**
 * The package holds CDKTF's bindings of these providers, so their versions stay the same. Kubernetes' are 40 MB, so
 * it holds only those that it imports.
 */
export const SHIPPED_PROVIDERS = { helm: "whole", kubernetes: "imported", local: "whole", tls: "whole" };

const SHIPPED = new RegExp(`@cdktf/provider-(${Object.keys(SHIPPED_PROVIDERS).join("|")})\\b`, "g");

/** The same code or message for cdktn, which has kept `cdktf.json`, `cdktf.out`, `cdktfStack` and `CDKTF_*`. */
export function forCdktn(text: string): string {
  return text
    .replace(SHIPPED, `${CDKTN_NAME}/providers/$1`)
    .replace(/\bcdktf\b(?!\\?\.(json|out)\b)|\bCDKTF\b/g, "cdktn");
}
