import { numberOf, textOf, textsOf, valueAt } from "../../state/json.js";
import { parseDocument } from "../documents.js";
import { error, type Finding } from "../../findings/finding.js";
import { isUnknown, isUpdate } from "../changes.js";
import type { Inventory } from "../inventory.js";

type Harm = (before: unknown, after: unknown) => boolean;

const turnsOff: Harm = (before, after) => before === true && after === false;
const changes: Harm = (before, after) => before !== undefined && after !== undefined && before !== after;
const isCleared: Harm = (before, after) => textOf(before) !== undefined && textOf(after) === undefined;
const losesItem: Harm = (before, after) => textsOf(before).some((item) => !textsOf(after).includes(item));
const losesSts: Harm = (before, after) =>
  losesItem(
    textsOf(before).filter((item) => item.startsWith("sts.")),
    after,
  );
/** Zero keeps logs for ever. */
const shortens: Harm = (before, after) => (numberOf(after) || Infinity) < (numberOf(before) || Infinity);
const scalesToZero: Harm = (before, after) => {
  const [had, has] = [before, after].map(
    (text) =>
      valueAt(parseDocument(text), "replicaCount") ?? valueAt(parseDocument(text), "controller.replicaCount"),
  );
  return had !== 0 && has === 0;
};

type Setting = readonly [path: string, isHarm: Harm, rule: string, message: string];

/** By type: the single attributes whose update takes a service away. */
const SETTINGS: Readonly<Record<string, readonly Setting[]>> = {
  aws_eks_cluster: [
    [
      "vpc_config.security_group_ids",
      losesItem,
      "api-access-lost",
      "The control plane would lose a security group, and whoever that admits would lose the private endpoint.",
    ],
    [
      "vpc_config.endpoint_public_access",
      turnsOff,
      "api-access-lost",
      "The public endpoint would close. People and CI outside the VPC lose the API, and with it the means to plan charts and manifests.",
    ],
    [
      "vpc_config.endpoint_private_access",
      turnsOff,
      "api-access-lost",
      "The private endpoint would close. Nodes lose the API unless they have internet access and the public endpoint admits them.",
    ],
    [
      "compute_config.enabled",
      turnsOff,
      "capacity-lost",
      "Auto Mode would be turned off, which terminates its nodes and deletes its load balancers.",
    ],
    [
      "compute_config.node_pools",
      losesItem,
      "capacity-lost",
      "A built-in pool of Auto Mode would be removed, and its nodes terminated.",
    ],
    [
      "remote_network_config.remote_node_networks.cidrs",
      losesItem,
      "network-lost",
      "A range of hybrid nodes would be removed, so the control plane no longer reaches them.",
    ],
  ],
  aws_eks_addon: [
    [
      "configuration_values",
      scalesToZero,
      "controller-stopped",
      "The add-on would be scaled to zero, so what it provides, such as DNS, stops.",
    ],
  ],
  aws_kms_key: [
    [
      "is_enabled",
      turnsOff,
      "key-use-lost",
      "The key would be disabled. What it encrypted, such as a cluster's secrets, cannot be read.",
    ],
  ],
  aws_cloudwatch_log_group: [
    [
      "retention_in_days",
      shortens,
      "data-lost",
      "The retention would be shortened, which deletes the older logs.",
    ],
  ],
  aws_cloudwatch_event_rule: [
    [
      "state",
      (before, after) => before !== "DISABLED" && after === "DISABLED",
      "interruption-handling-lost",
      "The rule would be disabled, so its events no longer arrive.",
    ],
    [
      "is_enabled",
      turnsOff,
      "interruption-handling-lost",
      "The rule would be disabled, so its events no longer arrive.",
    ],
  ],
  aws_iam_openid_connect_provider: [
    [
      "client_id_list",
      losesSts,
      "permissions-lost",
      "The OIDC provider would stop accepting tokens for STS, so every pod that uses IRSA loses its credentials.",
    ],
  ],
  aws_iam_instance_profile: [
    [
      "role",
      isCleared,
      "permissions-lost",
      "The instance profile would lose its role, and its nodes their credentials.",
    ],
  ],
  aws_rolesanywhere_profile: [
    [
      "enabled",
      turnsOff,
      "access-lost",
      "The profile would be disabled, so hybrid nodes get no credentials.",
    ],
  ],
  aws_rolesanywhere_trust_anchor: [
    [
      "enabled",
      turnsOff,
      "access-lost",
      "The trust anchor would be disabled, so hybrid nodes get no credentials.",
    ],
  ],
  aws_vpc: [
    [
      "enable_dns_support",
      turnsOff,
      "network-lost",
      "The VPC's DNS would be turned off, so nodes cannot resolve the API or AWS's services.",
    ],
    [
      "enable_dns_hostnames",
      turnsOff,
      "network-lost",
      "The VPC's DNS host names would be turned off, so nodes cannot register or resolve the private endpoint.",
    ],
  ],
  aws_vpc_endpoint: [
    [
      "private_dns_enabled",
      turnsOff,
      "network-lost",
      "The service's name would no longer lead to the endpoint, so subnets with no internet access lose it.",
    ],
    ["route_table_ids", losesItem, "network-lost", "A route table would lose its route to the endpoint."],
  ],
  aws_lb: [
    [
      "security_groups",
      losesItem,
      "api-access-lost",
      "The load balancer would lose a security group, so the clients that this group admits could no longer connect.",
    ],
    [
      "subnets",
      losesItem,
      "api-access-lost",
      "The load balancer would leave a subnet, and drop the connections there.",
    ],
  ],
  aws_lb_listener: [
    [
      "port",
      changes,
      "api-access-lost",
      "The listener would move to another port, so its clients could no longer connect.",
    ],
  ],
  aws_autoscaling_group: [
    [
      "target_group_arns",
      losesItem,
      "api-access-lost",
      "Its instances would leave a target group, so the load balancer no longer reaches them.",
    ],
    [
      "load_balancers",
      losesItem,
      "api-access-lost",
      "Its instances would leave a load balancer, which then no longer reaches them.",
    ],
  ],
};

export function settings(inventory: Inventory): Finding[] {
  return Object.entries(SETTINGS).flatMap(([type, rows]) =>
    inventory
      .ofType(type)
      .filter(isUpdate)
      .flatMap((resource) => {
        const harmful = rows.filter(
          ([path, isHarm]) =>
            !isUnknown(resource, path) &&
            isHarm(valueAt(resource.before, path), valueAt(resource.after, path)),
        );
        return [
          ...new Map(
            harmful.map(([, , rule, message]) => [message, error(rule, resource, message)]),
          ).values(),
        ];
      }),
  );
}
