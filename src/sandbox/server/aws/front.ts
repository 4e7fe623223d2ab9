import type { Daemons } from "../daemons.js";
import { json, jsonBody, type Reply, type Request } from "../http.js";
import type { Registry } from "../registry.js";
import { AutoScaling } from "./auto-scaling.js";
import { Buckets } from "./buckets.js";
import { type AwsCall, AwsError, parseCall } from "./call.js";
import { corrected } from "./corrections.js";
import { Ec2 } from "./ec2.js";
import type { ApiServer } from "./eks-cluster.js";
import { Eks } from "./eks.js";
import { assumeRole, callerIdentity } from "./identity.js";
import { motoLeftovers } from "./leftovers.js";
import { Moto } from "./moto.js";
import { publicParameter } from "./public-parameters.js";
import { RolesAnywhere } from "./roles-anywhere.js";

const TOKEN_SECONDS = 12 * 3600;

/** The AWS endpoint. It answers the calls that moto lacks or gets wrong, and passes the rest on. */
export class AwsFront {
  readonly calls: AwsCall[] = [];
  private readonly moto: Moto;
  private readonly autoScaling: AutoScaling;
  private readonly ec2: Ec2;
  private readonly eks: Eks;
  private readonly buckets = new Buckets();
  private readonly rolesAnywhere = new RolesAnywhere();

  constructor(
    daemons: Daemons,
    private readonly registry: Registry,
    apiServer: () => ApiServer,
  ) {
    this.moto = new Moto(daemons);
    this.autoScaling = new AutoScaling(this.moto);
    this.ec2 = new Ec2(this.moto);
    this.eks = new Eks(this.moto, apiServer);
  }

  async answer(request: Request): Promise<Reply> {
    const call = parseCall(request);
    this.calls.push(call);
    try {
      return (
        (await this.ownAnswer(call, request)) ??
        corrected(call, request, await this.moto.forward(request, call.account))
      );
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
    ];
    return [...own, ...(await motoLeftovers(this.moto, this.calls))].sort();
  }

  private ownAnswer(call: AwsCall, request: Request): Reply | undefined | Promise<Reply | undefined> {
    if (call.service === "autoscaling") return this.autoScaling.answer(call, request);
    if (call.service === "ec2") return this.ec2.answer(call, request);
    if (call.service === "eks") return this.eks.answer(call, request);
    if (call.service === "rolesanywhere") return this.rolesAnywhere.answer(call, request);
    if (call.service === "s3") return this.buckets.answer(request);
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
