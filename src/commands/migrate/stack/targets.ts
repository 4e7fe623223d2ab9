import { type JsonObject, textOf } from "../../state/json.js";
import { keyedAddress } from "../../state/state.js";
import { isRecord, partAt, unknownIn } from "../../../evaluation/values.js";

/** One instance of a resource of the stack. */
export interface Target {
  readonly address: string;
  readonly type: string;
  readonly config: JsonObject;
  /** `aws`, or `helm.alias`. */
  readonly provider: string;
  /** The path of the construct whose props shape it. For a resource of the user's own, its own path. */
  readonly construct: string;
  /** Its id in one of this library's constructs, such as `aws_iam_role.node`. Undefined for the user's own. */
  readonly part?: string;
  /** What `count` and `each` are in its block. */
  readonly instance?: JsonObject;
}

/** Parts that the Terraform modules do not have. Only their exact identity pairs them. */
const ADDED_PARTS =
  /\.(controller\.(discovery|instance-profiles|statements)|agent-token|crds|(node\.)?snapshots|version-record|controlplane\.\w+\.nodes)$/;

export function isAddedPart({ part = "" }: Target): boolean {
  return ADDED_PARTS.test(part);
}

/** A `terraform_data` that only carries `depends_on`, or one of our first values. Creating one changes nothing outside the state. */
export function isOrderingOnly({ type, config }: Pick<Target, "type" | "config">): boolean {
  const isEmpty = ["input", "triggers_replace", "provisioner"].every((key) => !(key in config));
  return type === "terraform_data" && (isEmpty || partAt(config, ["input", "first_value"]) !== undefined);
}

/** The instances of a resource, or undefined if only a plan can tell which there are. */
export function instancesOf(
  address: string,
  config: JsonObject,
  evaluate: (json: unknown) => unknown,
): Target[] | undefined {
  const target = describe(address, config);
  const at = (key: string | number, instance: JsonObject): Target => ({
    ...target,
    address: keyedAddress(address, key),
    instance,
  });
  if (config.count !== undefined) {
    const length = Number(evaluate(config.count));
    if (Number.isNaN(length)) return undefined;
    return Array.from({ length }, (_, index) => at(index, { count: { index } }));
  }
  if (config.for_each === undefined) return [target];
  const each = evaluate(config.for_each);
  const isSet = Array.isArray(each) && !unknownIn(each);
  if (!isSet && !isRecord(each)) return undefined;
  const entries = isSet ? each.map((key) => [String(key), key] as const) : Object.entries(each);
  return entries.map(([key, value]) => at(key, { each: { key, value } }));
}

function describe(address: string, config: JsonObject): Target {
  const type = address.slice(0, address.indexOf("."));
  const path = textOf(partAt(config, ["//", "metadata", "path"])) ?? address;
  const slash = path.lastIndexOf("/");
  const id = path.slice(slash + 1);
  const isPart = slash > 0 && (id === type || id.startsWith(`${type}.`));
  const provider = textOf(config.provider) ?? type.replace(/_.*/, "");
  return {
    address,
    type,
    config,
    provider,
    construct: isPart ? path.slice(0, slash) : path,
    ...(isPart && { part: id }),
  };
}
