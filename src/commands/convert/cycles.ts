// The library orders its resources without knowing the HCL, so the two together might wait for each other.
import { addressOf } from "../../terraform/address.js";
import { dependables } from "../../terraform/synth/ordering.js";
import { stackOf } from "../migrate/stack/stack.js";
import { constructsOf, type Declaration } from "./program/declaration.js";
import type { Trial } from "./program/trial.js";
import type { Remainder } from "./remainder/remainder.js";

const REFERENCES = /(?<![\w.-])(data\.)?[a-z][\w-]*\.[A-Za-z_][\w-]*/g;

/** The addresses on a cycle, if there is one. A module that stays counts only with its `depends_on`. */
export function findCycle(
  trial: Trial,
  declarations: readonly Declaration[],
  remainder: Remainder,
): string[] | undefined {
  const { resources, sources, locals } = stackOf(trial.json);
  const referencesIn = (text: string): string[] => text.match(REFERENCES) ?? [];
  const inJson = (json: unknown): string[] =>
    referencesIn(
      JSON.stringify(json, (key, value: unknown) =>
        key === "//" || key === "error_message" ? undefined : value,
      ) ?? "",
    );
  const edges = new Map<string, string[]>([
    ...[...resources].map(([address, json]) => [address, inJson(json)] as const),
    ...[...sources].map(([address, json]) => [`data.${address}`, inJson(json)] as const),
    ...Object.entries(locals).map(([name, json]) => [`local.${name}`, inJson(json)] as const),
  ]);
  for (const [address, text] of remainder.texts) {
    const code = text.replace(/^\s*(#|\/\/).*/gm, "");
    edges.set(
      address,
      referencesIn(
        address.startsWith("module.") ? (/depends_on\s*=\s*\[[^\]]*/.exec(code)?.[0] ?? "") : code,
      ),
    );
  }
  for (const [name, provision] of remainder.provisions) {
    if ("code" in provision) continue;
    const whole =
      provision.kind === "member"
        ? []
        : constructsOf(provision.owner, declarations).flatMap((id) => trial.constructs.get(id) ?? []);
    const own =
      provision.kind === "member"
        ? inJson(trial.resolved(provision.member))
        : whole.flatMap(dependables).flatMap((each) => addressOf(each) ?? []);
    edges.set(`local.${name}`, own);
  }
  const finished = new Set<string>();
  const visit = (address: string, path: readonly string[]): string[] | undefined => {
    if (path.includes(address)) return path.slice(path.indexOf(address));
    if (finished.has(address)) return undefined;
    for (const next of edges.get(address) ?? []) {
      const cycle = next === address ? undefined : visit(next, [...path, address]);
      if (cycle) return cycle;
    }
    finished.add(address);
    return undefined;
  };
  return [...resources.keys()].reduce<string[] | undefined>(
    (found, address) => found ?? visit(address, []),
    undefined,
  );
}
