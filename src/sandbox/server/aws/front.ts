import type { Activity } from "../activity.js";
import { json, jsonBody, type Reply, type Request } from "../http.js";
import type { Registry } from "../charts/registry.js";
import type { Endpoints } from "../kubernetes/endpoints.js";
import type { Compute } from "../nodes/compute.js";
import { AutoScaling } from "./auto-scaling.js";
import { Buckets } from "./buckets.js";
import { type AwsCall, AwsError, form, parseCall } from "./call.js";
import { corrected } from "./corrections.js";
import { Ec2 } from "./ec2.js";
import { Eks } from "./eks.js";
import { assumeRole, callerIdentity } from "./identity.js";
import { motoLeftovers } from "./leftovers.js";
import type { Moto } from "./moto.js";
import { publicParameter } from "./public-parameters.js";
import { RolesAnywhere } from "./roles-anywhere.js";
import { ServiceQuotas } from "./service-quotas.js";

const TOKEN_SECONDS = 12 * 3600;
const WAIT_FOR_ADDON = /^GET \/clusters\/[^/]+\/(addons|updates)\//;

/** The AWS endpoint. It answers the calls that moto lacks or gets wrong, and passes the rest on. */
export class AwsFront {
  readonly calls: AwsCall[] = [];
  private readonly autoScaling: AutoScaling;
  private readonly ec2: Ec2;
  private readonly eks: Eks;
  private readonly buckets = new Buckets();
  private readonly rolesAnywhere = new RolesAnywhere();
  private readonly serviceQuotas = new ServiceQuotas();

  constructor(
    private readonly moto: Moto,
    private readonly registry: Registry,
    private readonly endpoints: Endpoints,
    private readonly services: { activity: Activity; compute: Compute },
  ) {
    this.autoScaling = new AutoScaling(this.moto);
    this.ec2 = new Ec2(this.moto);
    this.eks = new Eks(this.moto, endpoints);
  }

  answer(request: Request): Promise<Reply> {
    const call = parseCall(request);
    this.calls.push(call);
    const reply = this.carryOut(call, request);
    return WAIT_FOR_ADDON.test(call.action) ? reply : this.services.activity.during(reply);
  }

  private async carryOut(call: AwsCall, request: Request): Promise<Reply> {
    try {
      const reply =
        (await this.ownAnswer(call, request)) ??
        corrected(call, request, await this.moto.forward(request, call.account));
      await this.followAutoScaling(call, request);
      return reply;
    } catch (error) {
      if (error instanceof AwsError) return error.reply;
      throw error;
    }
  }

  async leftovers(): Promise<string[]> {
    const own = [
      ...this.eks.clusters.keys(),
      ...this.rolesAnywhere.objects.keys(),
      ...this.ec2.placementGroups.keys(),
      ...this.services.compute.launched,
    ];
    return [...own, ...(await motoLeftovers(this.moto, this.calls))].sort();
  }

  /** An Auto Scaling group with a cluster's tag gives that cluster nodes. */
  private async followAutoScaling(call: AwsCall, request: Request): Promise<void> {
    if (call.service !== "autoscaling" || call.action.startsWith("Describe") || !this.endpoints.areRunning)
      return;
    const name = form(request).get("AutoScalingGroupName") ?? form(request).get("Tags.member.1.ResourceId");
    if (!name) return;
    await this.services.compute.refresh(call, name);
    await this.endpoints.syncAll();
  }

  private ownAnswer(call: AwsCall, request: Request): Reply | undefined | Promise<Reply | undefined> {
    if (call.service === "autoscaling") return this.autoScaling.answer(call, request);
    if (call.service === "ec2") return this.ec2.answer(call, request);
    if (call.service === "eks") return this.eks.answer(call, request);
    if (call.service === "rolesanywhere") return this.rolesAnywhere.answer(call, request);
    if (call.service === "s3") return this.buckets.answer(request);
    if (call.service === "servicequotas") return this.serviceQuotas.answer(call, request);
    switch (`${call.service}:${call.action}`) {
      case "sts:GetCallerIdentity":
        return callerIdentity(call);
      case "sts:AssumeRole":
        return assumeRole(call, request);
      case "ecr-public:GetAuthorizationToken":
        if (call.region !== "us-east-1")
          throw new AwsError("UnsupportedCommandException", "Only in us-east-1.");
        return json({ authorizationData: this.registryLogin() });
      case "ecr:GetAuthorizationToken": {
        const suffix = call.region.startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
        const proxyEndpoint = `https://${call.account}.dkr.ecr.${call.region}.${suffix}`;
        return json({ authorizationData: [{ ...this.registryLogin(), proxyEndpoint }] });
      }
      case "ssm:GetParameter": {
        const { Name } = jsonBody<{ Name: string }>(request);
        return Name.startsWith("/aws/service/") ? publicParameter(call, Name) : undefined;
      }
      default:
        return undefined;
    }
  }

  private registryLogin(): object {
    return {
      authorizationToken: this.registry.authorizationToken,
      expiresAt: Date.now() / 1000 + TOKEN_SECONDS,
    };
  }
}
