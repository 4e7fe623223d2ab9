import { createHash } from "node:crypto";
import { type JsonObject, textOf } from "../state/json.js";
import type { StateResource } from "../state/state.js";
import { withoutKeys } from "../../migration/addresses.js";
import { isInKeptBlock } from "./kept-modules.js";
import { type MigrationBlocks, STAND_IN } from "../../migration/file.js";
import type { Finding } from "./findings.js";
import { groupBy } from "./groups.js";
import type { Comparison } from "./comparison.js";
import { providerReference } from "./stack/stack.js";
import type { Target } from "./stack/targets.js";
import { partAt } from "../../evaluation/values.js";

/** A password in the state would be used at each refresh. One that the stack does not set again has expired by then. */
export function needsImport(target: Target, old: StateResource): boolean {
  const hasPassword = textOf(old.attributes.repository_password) !== undefined;
  return old.type === "helm_release" && hasPassword && target.config.repository_password === undefined;
}

/** The blocks that carry out the pairs and forget the given resources, and what stands in their way. */
export function buildBlocks(
  comparison: Comparison,
  forgotten: readonly StateResource[],
): { blocks: MigrationBlocks; findings: Finding[] } {
  const pairs = [...comparison.pairs].toSorted(([a], [b]) => (a.address < b.address ? -1 : 1));
  const imported = pairs.filter(([target, old]) => needsImport(target, old));
  const leaving = [...forgotten, ...imported.map(([, old]) => old)];
  const moving = pairs.filter(([target, old]) => !needsImport(target, old) && old.address !== target.address);
  const isStuck = (old: StateResource): boolean => comparison.targets.has(old.address);
  const forgettable = leaving.filter((old) => !isStuck(old));
  const removal = remove(comparison, forgettable);
  const standIns = standInProviders(comparison, forgettable);
  const blocks = {
    moved: [
      ...moving
        .filter(([, old]) => !isStuck(old))
        .map(([target, old]) => ({ from: old.address, to: target.address })),
      ...removal.moved,
    ],
    removed: removal.removed,
    import: imported.map(([target, { attributes }]) => ({
      to: target.address,
      id: `${attributes.namespace}/${attributes.name}`,
      ...(target.config.provider !== undefined && { provider: target.provider }),
    })),
    provider: standIns.provider,
  };
  const findings = [
    ...leaving.filter(isStuck).map((old) => stuck(old, `rm '${old.address}'`)),
    ...moving
      .filter(([, old]) => isStuck(old))
      .map(([target, old]) => stuck(old, `mv '${old.address}' '${target.address}'`)),
    ...standIns.findings,
    ...changedProviders(
      comparison,
      pairs.filter(([target, old]) => !needsImport(target, old)),
    ),
  ];
  return { blocks, findings };
}

function stuck({ address }: StateResource, command: string): Finding {
  const cause = "has to leave an address that the stack declares too, which no block can do.";
  return {
    kind: "blocked",
    address,
    message: `${cause} Give the construct another id, or run: terraform state ${command}`,
  };
}

/** A `removed` block takes no keys, and so all instances. Where some must stay, the others first move to a name of their own. */
function remove(
  comparison: Comparison,
  oldResources: readonly StateResource[],
): Required<Pick<MigrationBlocks, "moved" | "removed">> {
  const leaving = new Set(oldResources);
  const staying = comparison.oldResources.filter((old) => !leaving.has(old) && !comparison.targetOf(old));
  const shared = new Set([
    ...staying.map(({ address }) => withoutKeys(address)),
    ...comparison.stack.resources.keys(),
  ]);
  const isShared = (old: StateResource): boolean =>
    shared.has(withoutKeys(old.address)) || isInKeptBlock(comparison, old);
  const moved = oldResources.filter(isShared).map(({ address, type }) => {
    const hash = createHash("sha256").update(address).digest("hex").slice(0, 12);
    return { from: address, to: `${type}.forgotten-${hash}` };
  });
  const whole = oldResources.filter((old) => !isShared(old)).map(({ address }) => withoutKeys(address));
  const addresses = [...new Set([...whole, ...moved.map(({ to }) => to)])].sort();
  return { moved, removed: addresses.map((from) => ({ from, lifecycle: { destroy: false } })) };
}

/** Settings with which a provider starts and reaches nothing. Forgetting a resource makes no call. */
const IDLE_SETTINGS: Readonly<Record<string, JsonObject>> = {
  "hashicorp/helm": {},
  "hashicorp/kubernetes": {},
  "alekc/kubectl": { host: "https://forgotten.invalid", load_config_file: false },
};

/** Terraform starts a resource's old provider block even to forget it. It supplies a default one with no settings. */
function standInProviders(
  comparison: Comparison,
  oldResources: readonly StateResource[],
): { provider: Record<string, JsonObject[]>; findings: Finding[] } {
  const provider: Record<string, JsonObject[]> = {};
  const findings: Finding[] = [];
  for (const [old] of groupBy(oldResources, (each) =>
    JSON.stringify([each.provider, each.providerBlock]),
  ).values()) {
    if (!old) continue;
    const { alias, module } = old.providerBlock ?? {};
    const source = shortSource(old.provider);
    const name = source.slice(source.indexOf("/") + 1);
    const settings = IDLE_SETTINGS[source];
    const block = (message: string): number =>
      findings.push({ kind: "blocked", address: old.address, message });
    if (module !== undefined)
      block(`has its provider's block in ${module}, which is gone. Run: terraform state rm '${old.address}'`);
    else if (comparison.stack.providers.has(providerReference(name, alias))) continue;
    else if (settings && sourceIn(comparison, name) === source) {
      if (alias ?? Object.keys(settings).length)
        (provider[name] ??= []).push({ "//": STAND_IN, alias, ...settings });
    } else if (alias !== undefined)
      block(
        `cannot be forgotten without its provider. Declare ${source} in the stack with the alias "${alias}".`,
      );
  }
  return { provider, findings };
}

/** A resource cannot move from one provider to a fork of it. */
function changedProviders(comparison: Comparison, pairs: readonly [Target, StateResource][]): Finding[] {
  const commands = new Map<string, string>();
  for (const [target, old] of pairs) {
    const [from, to] = [shortSource(old.provider), sourceIn(comparison, target.provider.replace(/\..*/, ""))];
    if (from !== to && from !== "" && from !== "builtin/terraform")
      commands.set(`terraform state replace-provider ${from} ${to}`, old.address);
  }
  return [...commands].map(([command, address]) => ({
    kind: "blocked",
    address,
    message: `belongs to another provider than the stack's. Run: ${command}`,
  }));
}

function sourceIn({ stack }: Comparison, name: string): string {
  return shortSource(textOf(partAt(stack.requiredProviders, [name, "source"])) ?? name);
}

/** `namespace/name`, which Terraform's and OpenTofu's registries share. */
function shortSource(source: string): string {
  return source === "" ? "" : ["hashicorp", ...source.toLowerCase().split("/")].slice(-2).join("/");
}
