import type { Reply, Request } from "../http.js";
import { type AwsCall, form, queryReply } from "./call.js";
import type { Moto } from "./moto.js";

const ON_DEMAND_SHARE = "OnDemandPercentageAboveBaseCapacity";
const ON_DEMAND_PARAMETER = `MixedInstancesPolicy.InstancesDistribution.${ON_DEMAND_SHARE}`;

/** The parts of Auto Scaling in which moto differs from AWS. */
export class AutoScaling {
  /** Kept from moto, which rounds both shares down and so never reaches the desired capacity. */
  private readonly onDemandShares = new Map<string, string>();

  constructor(private readonly moto: Moto) {}

  async answer(call: AwsCall, request: Request): Promise<Reply | undefined> {
    if (call.action === "StartInstanceRefresh")
      return queryReply(call.action, "<InstanceRefreshId>1</InstanceRefreshId>");
    const parameters = form(request);
    const group = parameters.get("AutoScalingGroupName") ?? parameters.get("AutoScalingGroupNames.member.1");
    const key = `${call.account} ${call.region} ${group}`;
    const given = parameters.get(ON_DEMAND_PARAMETER);
    if (given !== null) {
      this.onDemandShares.set(key, given);
      parameters.set(ON_DEMAND_PARAMETER, "100");
    }
    const share = this.onDemandShares.get(key);
    if (share === undefined || !call.action.includes("AutoScalingGroup")) return undefined;
    const { status, body } = await this.moto.forward(
      { ...request, body: Buffer.from(parameters.toString()) },
      call.account,
    );
    return {
      status,
      body: String(body).replace(`<${ON_DEMAND_SHARE}>100<`, `<${ON_DEMAND_SHARE}>${share}<`),
    };
  }
}
