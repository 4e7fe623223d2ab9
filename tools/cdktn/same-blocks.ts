import { CDKTN_NAME } from "./rename.js";

/** A stack's JSON without what may differ between the toolkits: versions, and the command that a message names. */
export function comparable(json: string): object {
  const stack = JSON.parse(json.replace(new RegExp(`(?<=npx )${CDKTN_NAME}`, "g"), "cdktf-aws-clusters"));
  const { required_providers, backend } = stack.terraform;
  const terraform = { providers: Object.keys(required_providers), backend: Object.keys(backend) };
  return { ...stack, "//": stack["//"]?.outputs, terraform };
}
