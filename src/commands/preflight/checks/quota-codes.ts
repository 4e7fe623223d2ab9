/** A quota, by its codes in Service Quotas. */
export interface Quota {
  readonly service: string;
  readonly code: string;
  /** What it counts. */
  readonly what: string;
}

export const VPCS: Quota = { service: "vpc", code: "L-F678F1CE", what: "VPCs" };
export const INTERNET_GATEWAYS: Quota = { service: "vpc", code: "L-A4707A72", what: "internet gateways" };
export const NAT_GATEWAYS: Quota = { service: "vpc", code: "L-FE5A380F", what: "NAT gateways" };
export const ELASTIC_IPS: Quota = { service: "ec2", code: "L-0263D0A3", what: "Elastic IPs" };
export const CLUSTERS: Quota = { service: "eks", code: "L-1194D53C", what: "clusters" };

/** From "Amazon EC2 instance type quotas". The first match counts. Mac instances run on hosts, and have none. */
const VCPU_CLASSES: readonly [name: string, families: RegExp, onDemand?: string, spot?: string][] = [
  ["Mac", /^mac/],
  ["DL", /^dl/, "L-6E869C2A", "L-85EED4F7"],
  ["HPC", /^hpc/, "L-F7808C92"],
  ["Inf", /^inf/, "L-1945791B", "L-B5D1601B"],
  ["Trn", /^trn/, "L-2C3B7624", "L-6B0D517C"],
  ["G and VT", /^(g|vt)/, "L-DB2E81BA", "L-3819A6DF"],
  ["F", /^f/, "L-74FC7D96", "L-88CF9481"],
  ["P", /^p/, "L-417A185B", "L-7212CCBC"],
  ["X", /^x/, "L-7295265B", "L-E3A00192"],
  ["High Memory", /^u/, "L-43DA4232"],
  ["Standard", /^[acdhimrtz]/, "L-1216C47A", "L-34B43A08"],
];

export type Market = "onDemand" | "spot";

export function vcpuQuota(instanceType: string, market: Market): Quota | undefined {
  const [name, , onDemand, spot] = VCPU_CLASSES.find(([, families]) => families.test(instanceType)) ?? [];
  const code = { onDemand, spot }[market];
  const what = `${market === "spot" ? "Spot" : "On-Demand"} vCPUs of ${name} instances`;
  return code === undefined ? undefined : { service: "ec2", code, what };
}
