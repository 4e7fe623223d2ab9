import { randomBytes } from "node:crypto";
import type { Reply, Request } from "../http.js";
import { arn, type AwsCall, form, xmlValues } from "./call.js";
import type { Moto } from "./moto.js";

const ASSOCIATION_FILTER = "ipv6-cidr-block-association.association-id";
const TAG_SET = /<tagSet\/>|<tagSet>.*<\/tagSet>/s;

const reply = (content: string, status = 200): Reply => ({ status, body: `<Response>${content}</Response>` });
const escapeXml = (text: string): string =>
  text.replace(/[<&]/g, (character) => `&#${character.charCodeAt(0)};`);
const elements = (values: Record<string, string | null>): string =>
  Object.entries(values)
    .map(([tag, value]) => (value === null ? "" : `<${tag}>${escapeXml(value)}</${tag}>`))
    .join("");

/** The parts of EC2 that moto lacks or forgets, such as placement groups and most of a subnet's IPv6. */
export class Ec2 {
  /** The XML of each, by ARN. */
  readonly placementGroups = new Map<string, string>();
  private readonly subnetAttributes = new Map<string, URLSearchParams>();
  private readonly subnetByAssociation = new Map<string, string>();

  private readonly ruleDescriptions = new Map<string, string>();

  constructor(private readonly moto: Moto) {}

  answer(call: AwsCall, request: Request): Reply | Promise<Reply> | undefined {
    const parameters = form(request);
    if (call.action.includes("PlacementGroup")) return this.placementGroup(call, parameters);
    if (/^AuthorizeSecurityGroup|SecurityGroupRules$/.test(call.action))
      return this.rules(call, request, parameters);
    if (call.action === "DescribeLaunchTemplates") return this.launchTemplate(call, request);
    if (call.action === "ModifySubnetAttribute") this.recordAttributes(parameters);
    const isAboutSubnets = ["CreateSubnet", "DescribeSubnets", "AssociateSubnetCidrBlock"].includes(
      call.action,
    );
    return isAboutSubnets ? this.subnets(call, request, parameters) : undefined;
  }

  /** moto shows the tags that a template was created with, whatever has changed since. */
  private async launchTemplate(call: AwsCall, request: Request): Promise<Reply> {
    const { status, body } = await this.moto.forward(request, call.account);
    const [id, ...others] = xmlValues(String(body), "launchTemplateId");
    if (!id || others.length > 0) return { status, body };
    const filter = { "Filter.1.Name": "resource-id", "Filter.1.Value.1": id };
    const tags = await this.moto.query("ec2", call, { Action: "DescribeTags", ...filter });
    return { status, body: String(body).replace(TAG_SET, () => TAG_SET.exec(tags)?.[0] ?? "") };
  }

  /** moto keeps a rule's description only when its source is an address range. */
  private async rules(call: AwsCall, request: Request, parameters: URLSearchParams): Promise<Reply> {
    this.ruleDescriptions.delete(parameters.get("SecurityGroupRule.1.SecurityGroupRuleId") ?? "");
    const { status, body } = await this.moto.forward(request, call.account);
    const given = ["Groups", "PrefixListIds"]
      .map((source) => parameters.get(`IpPermissions.1.${source}.1.Description`))
      .find(Boolean);
    const described = String(body).replace(
      /<securityGroupRuleId>([^<]+)<\/securityGroupRuleId>/g,
      (tag, id) => {
        if (given) this.ruleDescriptions.set(id, given);
        return tag + elements({ description: this.ruleDescriptions.get(id) ?? null });
      },
    );
    return { status, body: described };
  }

  private recordAttributes(parameters: URLSearchParams): void {
    const id = parameters.get("SubnetId") ?? "";
    const attributes = this.subnetAttributes.get(id) ?? new URLSearchParams();
    parameters.forEach((value, name) => attributes.set(name, value));
    this.subnetAttributes.set(id, attributes);
  }

  private async subnets(call: AwsCall, request: Request, parameters: URLSearchParams): Promise<Reply> {
    if (parameters.get("Filter.1.Name") === ASSOCIATION_FILTER) {
      parameters.set("Filter.1.Name", "subnet-id");
      parameters.set(
        "Filter.1.Value.1",
        this.subnetByAssociation.get(parameters.get("Filter.1.Value.1") ?? "") ?? "none",
      );
    }
    const { status, body } = await this.moto.forward(
      { ...request, body: Buffer.from(parameters.toString()) },
      call.account,
    );
    const xml = String(body).replaceAll("{'State': 'associated'}", "associated");
    const [association] = xmlValues(xml, "associationId");
    const [subnet] = xmlValues(xml, "subnetId");
    if (association && subnet) this.subnetByAssociation.set(association, subnet);
    return {
      status,
      body: xml.replace(/<subnetId>([^<]+)<\/subnetId>/g, (tag, id) => tag + this.attributesOf(id)),
    };
  }

  private attributesOf(subnet: string): string {
    const attribute = (name: string, otherwise = "false"): string =>
      this.subnetAttributes.get(subnet)?.get(name) ?? otherwise;
    const names = elements({
      hostnameType: attribute("PrivateDnsHostnameTypeOnLaunch", "ip-name"),
      enableResourceNameDnsARecord: attribute("EnableResourceNameDnsARecordOnLaunch.Value"),
      enableResourceNameDnsAAAARecord: attribute("EnableResourceNameDnsAAAARecordOnLaunch.Value"),
    });
    const dns64 = elements({ enableDns64: attribute("EnableDns64.Value") });
    return `${dns64}<privateDnsNameOptionsOnLaunch>${names}</privateDnsNameOptionsOnLaunch>`;
  }

  private placementGroup(call: AwsCall, parameters: URLSearchParams): Reply {
    const groupName = parameters.get("GroupName") ?? parameters.get("GroupName.1");
    const groupArn = arn("ec2", call, `placement-group/${groupName}`);
    if (call.action === "CreatePlacementGroup") {
      const strategy = parameters.get("Strategy");
      const fields = elements({
        groupName,
        groupArn,
        groupId: `pg-${randomBytes(8).toString("hex")}`,
        state: "available",
        strategy,
        partitionCount: parameters.get("PartitionCount"),
        spreadLevel: parameters.get("SpreadLevel") ?? (strategy === "spread" ? "rack" : null),
      });
      this.placementGroups.set(groupArn, `${fields}<tagSet>${tagItems(parameters)}</tagSet>`);
    }
    const group = this.placementGroups.get(groupArn);
    if (!group)
      return reply("<Errors><Error><Code>InvalidPlacementGroup.Unknown</Code></Error></Errors>", 400);
    if (call.action === "DeletePlacementGroup") this.placementGroups.delete(groupArn);
    return reply(`<placementGroupSet><item>${group}</item></placementGroupSet>`);
  }
}

function tagItems(parameters: URLSearchParams): string {
  return [...parameters]
    .filter(([name]) => /\.Tag\.\d+\.Key$/.test(name))
    .map(
      ([name, key]) =>
        `<item>${elements({ key, value: parameters.get(name.replace(/Key$/, "Value")) })}</item>`,
    )
    .join("");
}
