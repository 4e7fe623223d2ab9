import { policyDocumentOf } from "../../../evaluation/policy-document.js";
import { type JsonObject, listOf, textOf } from "../../state/json.js";
import type { StateResource } from "../../state/state.js";
import { groupBy } from "../groups.js";
import { itemsOf, unknownIn } from "../../../evaluation/values.js";
import { fingerprint } from "../values.js";

const ARN = /^arn:([^:]+):[^:]*:([^:]*):(\d*):/;
/** Local and Wavelength Zones have longer names. */
const ORDINARY_ZONE = /^[a-z]+(-[a-z]+)+-\d+[a-z]$/;

/** The region that an old resource is in, if it has one. */
export function regionOf({ attributes }: StateResource): string | undefined {
  return textOf(attributes.region) ?? textOf(ARN.exec(String(attributes.arn))?.[2]);
}

/** Answers the stack's data sources from what the old state has read. */
export class Lookups {
  private readonly sources: Map<string, StateResource[]>;
  private readonly indexes = new Map<string, Map<string, StateResource[]>>();
  private readonly partition?: string;
  private readonly account?: string;

  constructor(state: readonly StateResource[]) {
    this.sources = groupBy(state, ({ mode, type }) => (mode === "data" ? type : undefined));
    const arns = state.map(({ mode, attributes }) =>
      mode === "data" ? null : ARN.exec(String(attributes.arn)),
    );
    const sole = (part: number): string | undefined => {
      const [first, ...others] = new Set(arns.map((arn) => arn?.[part]).filter(Boolean));
      return others.length === 0 ? first : undefined;
    };
    this.partition = sole(1);
    this.account = sole(3);
  }

  /** The attributes that are known. A data source gives its own arguments back. */
  answer(type: string, args: JsonObject, region: unknown): JsonObject {
    if (type === "aws_region") return { id: region, name: region, region };
    if (type === "aws_iam_policy_document") {
      const json = policyDocumentOf(args);
      return { json, minified_json: json };
    }
    if (type === "aws_availability_zones") return this.zones(args, region);
    return { ...this.fromArns(type), ...this.recorded(type, args), ...args };
  }

  private fromArns(type: string): JsonObject {
    const { partition, account } = this;
    if (type === "aws_caller_identity") return { account_id: account };
    if (type !== "aws_partition" || partition === undefined) return {};
    const suffixes: JsonObject = {
      aws: "amazonaws.com",
      "aws-us-gov": "amazonaws.com",
      "aws-cn": "amazonaws.com.cn",
    };
    return { partition, dns_suffix: suffixes[partition] };
  }

  /** What the old data source with the same arguments read. */
  private recorded(type: string, args: JsonObject): JsonObject | undefined {
    if (unknownIn(args)) return undefined;
    const names = Object.keys(args).sort();
    const keyOf = (values: JsonObject): string => names.map((name) => fingerprint(values[name])).join();
    const signature = [type, ...names].join();
    const index =
      this.indexes.get(signature) ??
      groupBy(this.sources.get(type) ?? [], ({ attributes }) => keyOf(attributes));
    this.indexes.set(signature, index);
    return index.get(keyOf(args))?.[0]?.attributes;
  }

  private zones(args: JsonObject, region: unknown): JsonObject {
    const read = typeof region === "string" && this.recorded("aws_availability_zones", { id: region });
    if (!read) return {};
    const excluded = [...itemsOf(args.exclude_zone_ids), ...itemsOf(args.exclude_names)];
    const zones = listOf(read.names)
      .map((name, index) => ({ name, id: listOf(read.zone_ids)[index] }))
      .filter(
        ({ name, id }) =>
          ORDINARY_ZONE.test(String(name)) && !excluded.includes(name) && !excluded.includes(id),
      );
    return { names: zones.map(({ name }) => name), zone_ids: zones.map(({ id }) => id) };
  }
}
