import { error, withoutEffect, type Problems } from "../terraform/problem.js";

/** gp3 may have `iops`, io1 and io2 must, and no other type can. `fix` is the advice for those others. */
export function* checkIops(
  volume: { readonly iops?: number },
  type: string | undefined,
  fix: string,
): Problems {
  if (type === undefined) return;
  if (!/^(gp3|io)/.test(type)) yield* withoutEffect(volume, ["iops"], `on a ${type} volume`, fix);
  if (type.startsWith("io") && volume.iops === undefined)
    yield error("iops", `is required for ${type}.`, "Give it.");
}
