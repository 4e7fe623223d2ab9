// A stack has one version of each provider, so what stays HCL can stand in the way of the code.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { intersects } from "semver";
import type { Configuration } from "./hcl/configuration.js";
import { isLocal, type ModuleCall, rangeOf } from "./modules/calls.js";
import { hasHelm2Syntax } from "./remainder/helm.js";
import { requirementsOf } from "./remainder/providers.js";

const WITHOUT_CHARTS = /terraform-aws-modules\/|eks-blueprints-teams|rke2-aws-tf/;

/** Why the code cannot use the Helm provider 3, if it cannot. */
export function chartObstacle(configuration: Configuration, kept: readonly ModuleCall[]): string | undefined {
  const range = rangeOf(requirementsOf(configuration).get("helm")?.version);
  if (intersects(range ?? "*", ">=3") && !configuration.blocks.some(hasHelm2Syntax)) return undefined;
  const user = kept.find(({ source }) =>
    isLocal(source) ? mayUseHelm(resolve(configuration.directory, source)) : !WITHOUT_CHARTS.test(source),
  );
  return (
    user && `Charts here need the Helm provider 3, and ${user.address}, which stays, may need version 2.`
  );
}

function mayUseHelm(folder: string): boolean {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return true;
  const texts = readdirSync(folder)
    .filter((name) => name.endsWith(".tf"))
    .map((name) => readFileSync(join(folder, name), "utf8"));
  return texts.some((text) => /"helm_release"|blueprints-addon|^\s*source\s*=\s*"\.\.?\//m.test(text));
}

export function needsAwsProvider5({ converter, major = 0 }: ModuleCall): boolean {
  return /^terraform-aws-eks($|.*node-group$)/.test(converter?.name ?? "") && major < 21;
}

/** Whether anything but its own block may refer to a call. */
export function isReferredTo({ files, jsonFiles }: Configuration, { address }: ModuleCall): boolean {
  return [...files, ...jsonFiles].some(({ text }) =>
    text
      .split(address)
      .slice(1)
      .some((rest) => !/^[\w-]/.test(rest)),
  );
}
