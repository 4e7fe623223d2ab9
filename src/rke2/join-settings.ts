import type { TerraformResource } from "cdktf";
import type { AwsSite } from "../aws/site.js";
import { tf, type Expression } from "../terraform/expressions/expression.js";
import { holdsToken, isToken } from "../terraform/expressions/tokens.js";
import { atPlan, propPath, type Problem } from "../terraform/problem.js";
import { TerraformData } from "../terraform/terraform-data.js";
import { RKE2_CRITICAL_KEYS } from "../versions/rke2.js";
import { rke2ConfigOf } from "./node-files.js";
import type { Rke2ClusterProps } from "./props.js";
import { generationText } from "./server-bootstrap.js";

interface JoinFacts {
  readonly loadBalancerName: string;
  readonly serverToken: string;
  readonly stateBucket: string;
  readonly servers: TerraformResource;
}

interface JoinSetting {
  readonly prop: string;
  readonly value: string | Expression;
  readonly harm: string;
}

const REFUSED = "so the running servers would refuse every new server";
const NEW_ADDRESS = "so the load balancer would get an address that the servers' certificates lack";
const FIX = 'Undo the change, or see "Settings that cannot change" in docs/rke2.md.';

/** Keeps in the state what this generation was founded with, and gives the checks that hold later plans to it. */
export function pinJoinSettings(site: AwsSite, props: Rke2ClusterProps, facts: JoinFacts): Problem[] {
  const settings = Object.entries(joinSettings(props, facts));
  const values = Object.fromEntries(settings.map(([key, { value }]) => [key, value]));
  const wanted = site.local("join-settings", { ...values, subnets: props.lbSubnets ?? props.subnets });
  const pinned = site.resource(TerraformData, "join-settings", {
    input: wanted,
    triggersReplace: { generation: generationText(props), bucket: facts.stateBucket },
    lifecycle: { ignoreChanges: ["input"] },
    // A first apply that fails pins nothing, since its fix may be one of these settings.
    dependsOn: [facts.servers],
  });
  const founded = pinned.interpolationForAttribute("input");
  const unchanged = settings.map(([key, { prop, harm }]) => {
    const isSame = tf`try(${founded}[${key}], ${wanted}[${key}]) == ${wanted}[${key}]`;
    return atPlan(isSame, prop, `has changed since the cluster was founded, ${harm}.`, FIX);
  });
  // The AWS provider replaces a network load balancer that loses a subnet: customizeDiffLoadBalancerNLB.
  const keepsSubnets = atPlan(
    tf`length(setsubtract(${founded}.subnets, ${wanted}.subnets)) == 0`,
    props.lbSubnets ? "lbSubnets" : "subnets",
    `has lost a subnet since the cluster was founded, ${NEW_ADDRESS}.`,
    "Keep the load balancer's present subnets in lbSubnets.",
  );
  return [...unchanged, keepsSubnets];
}

function joinSettings(props: Rke2ClusterProps, facts: JoinFacts): Record<string, JoinSetting> {
  const fromConfig = (key: string, value: JoinSetting["value"]): [string, JoinSetting] => {
    return [key, { prop: propPath("rke2Config", key), value, harm: REFUSED }];
  };
  const serviceCidr = configText(props, "service-cidr", RKE2_CRITICAL_KEYS["service-cidr"]);
  // Without the key, RKE2 takes the tenth address of each service range.
  const dns = tf`try(join(",", [for range in split(",", ${serviceCidr}) : cidrhost(range, 10)]), "")`;
  const isExternal = props.enableCcm || props.ccmExternal;
  return {
    ...Object.fromEntries([
      ...Object.entries(RKE2_CRITICAL_KEYS).map(([key, usual]) =>
        fromConfig(key, configText(props, key, usual)),
      ),
      fromConfig("cluster-dns", configText(props, "cluster-dns", dns)),
    ]),
    "disable-cloud-controller": {
      prop: "enableCcm or ccmExternal",
      value: isExternal ? "true" : configText(props, "disable-cloud-controller", "false"),
      harm: REFUSED,
    },
    "separate-agent-token": {
      prop: "separateAgentToken",
      value: String(props.separateAgentToken ?? true),
      harm: "so new agents would bring a token that the running servers refuse",
    },
    // Plans show this value. Four digits tell two tokens apart, and do not help to guess one.
    token: {
      prop: "serverToken",
      value: tf`nonsensitive(substr(sha256(trimspace(sensitive(${facts.serverToken}))), 0, 4))`,
      harm: REFUSED,
    },
    "load-balancer": { prop: "names.loadBalancer", value: facts.loadBalancerName, harm: NEW_ADDRESS },
    "load-balancer-internal": {
      prop: "controlplaneInternal",
      value: String(props.controlplaneInternal ?? true),
      harm: NEW_ADDRESS,
    },
  };
}

/** A key's value as RKE2's command line would have it, so that a list and its text compare equal. */
function configText(props: Rke2ClusterProps, key: string, usual: string | Expression): string | Expression {
  const { rke2Config } = props;
  if (isToken(rke2Config)) {
    const data = typeof rke2Config === "string" ? tf`yamldecode(${rke2Config})` : rke2Config;
    return tf`try(join(",", flatten([${data}[${key}]])), ${usual})`;
  }
  const config = rke2ConfigOf(props);
  const value = config[key] ?? config[`${key}+`];
  if (value === undefined || value === null) return usual;
  return holdsToken(value) ? tf`try(join(",", flatten([${value}])), ${usual})` : [value].flat().join(",");
}
