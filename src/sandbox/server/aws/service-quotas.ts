import { json, jsonBody, type Reply, type Request } from "../http.js";
import { type AwsCall, AwsError } from "./call.js";

/** AWS's defaults. Those for Standard vCPUs are an account's that has been in use: a new one has 5. */
const DEFAULTS: Readonly<Record<string, number>> = {
  "vpc L-F678F1CE": 5,
  "vpc L-A4707A72": 5,
  "vpc L-FE5A380F": 5,
  "ec2 L-0263D0A3": 5,
  "eks L-1194D53C": 100,
  "ec2 L-1216C47A": 640,
  "ec2 L-34B43A08": 640,
};

/** Service Quotas, for the quotas above. It grants each request at once, and nothing enforces them. */
export class ServiceQuotas {
  private readonly granted = new Map<string, number>();

  answer({ account, region, action }: AwsCall, request: Request): Reply | undefined {
    const { ServiceCode, QuotaCode, DesiredValue } = jsonBody<{
      ServiceCode: string;
      QuotaCode: string;
      DesiredValue: number;
    }>(request);
    const preset = DEFAULTS[`${ServiceCode} ${QuotaCode}`];
    if (preset === undefined) return undefined;
    const key = [account, region, ServiceCode, QuotaCode].join(" ");
    const current = this.granted.get(key) ?? preset;
    if (action === "RequestServiceQuotaIncrease") {
      if (!(DesiredValue > current))
        throw new AwsError("IllegalArgumentException", "The new value must be greater than the current one.");
      this.granted.set(key, DesiredValue);
      return json({ RequestedQuota: { ServiceCode, QuotaCode, DesiredValue, Status: "APPROVED" } });
    }
    const Value = { GetServiceQuota: current, GetAWSDefaultServiceQuota: preset }[action];
    return Value === undefined ? undefined : json({ Quota: { ServiceCode, QuotaCode, Value } });
  }
}
