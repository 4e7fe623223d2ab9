import { isRecord, Unknown } from "../../evaluation/values.js";
import { withoutKeys } from "../../migration/addresses.js";
import { objectOf } from "../state/json.js";
import type { StateResource } from "../state/state.js";
import type { Comparison } from "./comparison.js";
import type { Finding } from "./findings.js";
import { groupBy } from "./groups.js";
import type { Target } from "./stack/targets.js";

/** Whether a module that the stack still calls declares one of its old resources, and the input that decides. */
export interface Declaration {
  /** Undefined if only a plan can tell. */
  readonly isDeclared?: boolean;
  readonly input?: string;
}

/** The first step of an address inside a module: `module.name["key"]` or `type.name["key"]`. */
interface Step {
  readonly type: string;
  readonly name: string;
  readonly key?: string;
}

type Inputs = (name: string) => unknown;

const KEY = String.raw`(?:\[(\d+|"(?:[^"\\]|\\.)*")\])?`;
const CALL_AND_STEP = new RegExp(String.raw`^(module\.[^.[]+${KEY})\.([^.]+)\.([^.[]+)${KEY}`);

/** The module call at the root that holds a resource, with its key. */
const callOf = ({ address }: StateResource): string => CALL_AND_STEP.exec(address)?.[1] ?? "";

/** Whether the stack calls the module of an old resource, or has it in a block whose instances only a plan can tell. */
export function isInKeptBlock({ stack, unexpanded }: Comparison, { address }: StateResource): boolean {
  const [first, module = ""] = withoutKeys(address).split(".");
  return first === "module" ? Object.hasOwn(stack.modules, module) : unexpanded.has(withoutKeys(address));
}

/** For a resource in a kept block. The inputs of eks-blueprints-addons and terraform-aws-eks are understood. */
export function declarationOf(comparison: Comparison, old: StateResource): Declaration {
  const [, address = "", , type = "", name = "", key] = CALL_AND_STEP.exec(old.address) ?? [];
  if (address === "" || comparison.unexpanded.has(withoutKeys(address))) return {};
  const call = comparison.moduleCalls.get(address);
  if (!call) return { isDeclared: false, input: "count or for_each" };
  const step = { type, name, key: key === undefined ? undefined : String(JSON.parse(key)) };
  const inputs: Inputs = (input) => comparison.wanted(call, input) ?? undefined;
  if (isBlueprints(comparison, call)) return inBlueprints(step, old, inputs);
  return isEksModule(comparison, call) ? inEksModule(step, inputs) : {};
}

// A module's source may be a local copy, so its resources identify it.
function isBlueprints(comparison: Comparison, { address, config }: Target): boolean {
  const delay = comparison.oldAt(`${address}.time_sleep.this`);
  const triggers = objectOf(delay?.attributes.triggers);
  return (
    /eks-blueprints-addons(?![\w-])/.test(String(config.source)) ||
    ("custom" in triggers && "oidc_provider_arn" in triggers)
  );
}

function isEksModule(comparison: Comparison, { address, config }: Target): boolean {
  const delay = comparison.oldAt(`${address}.time_sleep.this[0]`);
  const triggers = Object.keys(objectOf(delay?.attributes.triggers));
  return (
    /terraform-aws-modules\/(eks\/aws$|terraform-aws-eks(\.git)?(\?|$))/.test(String(config.source)) ||
    triggers.some((trigger) => trigger.endsWith("certificate_authority_data"))
  );
}

/** The parts of eks-blueprints-addons 1.24 whose switch is not `enable_` and their own name. */
const BLUEPRINTS_SWITCHES = new Map([
  ["additional", "karpenter"],
  ["karpenter_sqs", "karpenter"],
  ["aws_node_termination_handler_sqs", "aws_node_termination_handler"],
  ["aws_for_fluentbit_containerinsights", "aws_for_fluentbit"],
  ["aws_logging", "fargate_fluentbit"],
  ["aws_observability", "fargate_fluentbit"],
  ["bottlerocket_shadow", "bottlerocket_update_operator"],
]);

function inBlueprints(step: Step, old: StateResource, inputs: Inputs): Declaration {
  if (step.type === "aws_eks_addon") return byKey(step, inputs, "eks_addons");
  if (step.type === "helm_release") return byKey(step, inputs, "helm_releases");
  if (step.name === "this" || step.name === "usage_telemetry") return { isDeclared: true };
  if (/^(helm|kubernetes)_/.test(old.type) && isOff(inputs("create_kubernetes_resources") ?? true))
    return { isDeclared: false, input: "create_kubernetes_resources" };
  const input = `enable_${BLUEPRINTS_SWITCHES.get(step.name) ?? step.name}`;
  const value = inputs(input) ?? false;
  return value instanceof Unknown ? {} : { isDeclared: !isOff(value), input };
}

/** The parts of terraform-aws-eks that a map decides on, with that input's names in versions 21 and 20. */
const EKS_MAPS = new Map([
  ["module.eks_managed_node_group", ["eks_managed_node_groups"]],
  ["module.self_managed_node_group", ["self_managed_node_groups"]],
  ["module.fargate_profile", ["fargate_profiles"]],
  ["aws_eks_addon.this", ["addons", "cluster_addons"]],
  ["aws_eks_addon.before_compute", ["addons", "cluster_addons"]],
  ["aws_eks_access_entry.this", ["access_entries"]],
  ["aws_eks_identity_provider_config.this", ["identity_providers", "cluster_identity_providers"]],
]);

function inEksModule(step: Step, inputs: Inputs): Declaration {
  if (isOff(inputs("create") ?? true)) return { isDeclared: false, input: "create" };
  const names = EKS_MAPS.get(`${step.type}.${step.name}`) ?? [];
  const input = names.find((name) => inputs(name) !== undefined) ?? names[0];
  return input === undefined || step.key === "cluster_creator" ? {} : byKey(step, inputs, input);
}

function byKey({ key = "" }: Step, inputs: Inputs, input: string): Declaration {
  const map = inputs(input) ?? {};
  return isRecord(map) ? { isDeclared: Object.hasOwn(map, key), input } : {};
}

const isOff = (value: unknown): boolean => value === false || value === "false";

/** What the stack declares twice, and the modules whose inputs could not be judged. */
export function* checkKeptModules(
  comparison: Comparison,
  declarations: ReadonlyMap<StateResource, Declaration>,
  untouched: readonly StateResource[],
): Iterable<Finding> {
  for (const [old, { isDeclared, input }] of declarations) {
    const target = comparison.targetOf(old);
    if (!target || !isDeclared) continue;
    const message = `is declared twice: as ${target.address}, and by ${input ?? "the inputs"} of ${callOf(old)}. Take it out of one of them.`;
    yield { kind: "blocked", address: old.address, message };
  }
  const unjudged = untouched.filter((old) => declarations.get(old)?.isDeclared === undefined);
  for (const [address, { length }] of groupBy(unjudged, (old) => callOf(old) || withoutKeys(old.address))) {
    const message = `is still in the stack, and only a plan can tell whether it keeps its ${length === 1 ? "resource" : `${length} resources`}. Run review on the plan.`;
    yield { kind: "unchecked", address, message };
  }
}

/** Why a module that the stack still calls lets go of a resource. */
export function whyUndeclared(old: StateResource, { input }: Declaration): string {
  return `${callOf(old)} no longer declares it: see its ${input}.`;
}
