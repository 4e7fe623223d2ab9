import { accessKeyOf } from "../../src/sandbox/environment.js";

/** Variables that make a command run as another role or in another account: pass them as `env`. */
export function asCaller(caller: Parameters<typeof accessKeyOf>[0]): Record<string, string> {
  return { AWS_ACCESS_KEY_ID: accessKeyOf(caller) };
}
