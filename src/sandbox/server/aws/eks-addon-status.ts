import type { Request } from "../http.js";
import type { AddonHealth } from "../kubernetes/addons.js";
import type { Addon } from "./eks-types.js";

/** An add-on's status, from the health of its pods. */
export class AddonStatus {
  /** The add-ons for whose creation Terraform no longer waits. */
  private readonly settled = new WeakSet<Addon>();

  /**
   * The AWS provider waits twenty minutes for a degraded add-on, and then gives no reason. So it is told once
   * that the creation failed, which it reports with the reason.
   */
  describe(addon: Addon, health: AddonHealth, { headers }: Request): object {
    const isNew = !this.settled.has(addon);
    if (health === "progressing") return { ...addon, status: isNew ? "CREATING" : "UPDATING" };
    const isProvider = /terraform-provider-aws/.test(headers["user-agent"] ?? "");
    if (isProvider || health === "healthy") this.settled.add(addon);
    if (health === "healthy") return addon;
    return {
      ...addon,
      status: isNew && isProvider ? "CREATE_FAILED" : "DEGRADED",
      health: { issues: [health] },
    };
  }
}

/** What DescribeUpdate says of a change to an add-on. */
export function updateStatus(health: AddonHealth): object {
  const id = "sandbox";
  if (typeof health === "string") return { id, status: health === "healthy" ? "Successful" : "InProgress" };
  return { id, status: "Failed", errors: [{ errorCode: health.code, errorMessage: health.message }] };
}
