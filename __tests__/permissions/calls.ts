import { ACCOUNT, type Call, type Context, REGION } from "./simulator.js";

/** The names by which a cluster's resources differ from another cluster's. */
export interface Owner {
  readonly cluster: string;
  readonly keyArn: string;
  readonly queueArn: string;
  readonly nodeRoleArn: string;
  readonly zoneArn: string;
  readonly fileSystemArn: string;
  /** Those of an Auto Scaling group that the cluster may scale. */
  readonly groupTags: Record<string, string>;
}

/** The calls that a program makes. */
export interface Software {
  /** They name no cluster's resource, or the policy cannot tell one cluster's from another's. */
  readonly open: Call[];
  /** They are allowed on the cluster's own resources only. */
  readonly own?: (owner: Owner) => Call[];
  /** They are on resources that the program did not create, and are denied. */
  readonly foreign?: Call[];
}

export const arn = (service: string, resource: string): string =>
  `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
export const ec2 = (kind: string): string =>
  ["image", "snapshot"].includes(kind)
    ? `arn:aws:ec2:${REGION}::${kind}/x-1`
    : arn("ec2", `${kind}/${kind === "volume" ? "vol" : "x"}-1`);

/** Each action on each resource. */
export function calls(
  service: string,
  actions: string,
  resources: string | string[] = "*",
  context?: Context,
): Call[] {
  return actions
    .match(/\w+/g)!
    .flatMap((name) =>
      [resources].flat().map((resource) => ({ action: `${service}:${name}`, resource, context })),
    );
}

function prefixed(prefixes: string[], tags: Record<string, string>): Context {
  return Object.fromEntries(
    prefixes.flatMap((prefix) => Object.entries(tags).map(([key, value]) => [`${prefix}/${key}`, value])),
  );
}

/** The resource has these tags. The simulator drops the keys that an action does not support. */
export const tagged = (tags: Record<string, string>): Context =>
  prefixed(
    ["aws", "ec2", "autoscaling", "elasticloadbalancing"].map((service) => `${service}:ResourceTag`),
    tags,
  );

/** The call sets these tags. */
export const tagging = (tags: Record<string, string>): Context => ({
  ...prefixed(["aws:RequestTag"], tags),
  "aws:TagKeys": Object.keys(tags),
});

/** An EC2 call that creates tagged resources, which needs the permission to tag them too. */
export function creating(action: string, kinds: string[], tags: Record<string, string>): Call[] {
  return [
    ...calls("ec2", action, kinds.map(ec2), tagging(tags)),
    ...calls("ec2", "CreateTags", kinds.map(ec2), { ...tagging(tags), "ec2:CreateAction": action }),
  ];
}
