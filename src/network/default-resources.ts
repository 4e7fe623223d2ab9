import { DefaultNetworkAcl } from "@cdktf/provider-aws/lib/default-network-acl/index.js";
import { DefaultRouteTable } from "@cdktf/provider-aws/lib/default-route-table/index.js";
import { DefaultSecurityGroup } from "@cdktf/provider-aws/lib/default-security-group/index.js";
import type { Vpc } from "@cdktf/provider-aws/lib/vpc/index.js";
import type { Network } from "./subnets.js";

const ALL = { action: "allow", protocol: "-1", fromPort: 0, toPort: 0 };
const ALLOW_ALL = [
  { ...ALL, ruleNo: 100, cidrBlock: "0.0.0.0/0" },
  { ...ALL, ruleNo: 101, ipv6CidrBlock: "::/0" },
];

/** Takes over what AWS makes with every VPC. */
export function adoptDefaults({ site, props }: Network, vpc: Vpc): void {
  const tags = site.tagsOver({ Name: `${props.name}-default` });
  if (props.manageDefaultSecurityGroup ?? true)
    site.resource(DefaultSecurityGroup, [], { vpcId: vpc.id, tags });
  if (props.manageDefaultNetworkAcl ?? true) {
    site.resource(DefaultNetworkAcl, [], {
      defaultNetworkAclId: vpc.defaultNetworkAclId,
      ingress: ALLOW_ALL,
      egress: ALLOW_ALL,
      tags,
      // AWS puts every new subnet there.
      lifecycle: { ignoreChanges: ["subnet_ids"] },
    });
  }
  if (props.manageDefaultRouteTable ?? true) {
    const timeouts = { create: "5m", update: "5m" };
    site.resource(DefaultRouteTable, [], { defaultRouteTableId: vpc.defaultRouteTableId, tags, timeouts });
  }
}
