// An EKS add-on's `configurationValues`. All findings are warnings, since each version has a schema of its own.
import { dataAt, isData } from "../../scheduling/data.js";
import { tf } from "../../terraform/expressions/expression.js";
import { isToken, splitAtTokens, withTokensHidden } from "../../terraform/expressions/tokens.js";
import { yamlData } from "../../terraform/expressions/yaml.js";
import { propPath, warning, type Problem, type Problems } from "../../terraform/problem.js";
import { nearest } from "../../terraform/props/suggestion.js";
import { CNI_VARIABLES, EKS_ADDONS, type SettingType } from "../../versions/eks-addons.js";
import { isAtLeast, parseVersion } from "../../versions/version.js";
import type { EksAddonOptions } from "./addon-options.js";

const PROP = "configurationValues";

const TYPES: Record<SettingType, readonly [name: string, test: (value: unknown) => boolean]> = {
  string: ["a string", (value) => typeof value === "string"],
  integer: ["a whole number", Number.isInteger],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  object: ["an object", isData],
  strings: ["an object", isData],
  list: ["a list", Array.isArray],
};

const TOLERATION = { operator: ["Equal", "Exists"], effect: ["NoSchedule", "PreferNoSchedule", "NoExecute"] };

/** The values as data, with a symbol for whatever synth does not know. */
export function readConfiguration(values: EksAddonOptions["configurationValues"]): unknown {
  return typeof values === "string" && !isToken(values) ? yamlData(values) : withTokensHidden(values);
}

/** EKS stores text without the white space around it, so any that stayed would show in every plan. */
export function trimmed(text: string): string {
  const lines = text.replace(/^\s*\n/, "").split("\n");
  // YAML whose first line alone lost its indentation would no longer parse.
  const [indent = ""] = /^[ \t]*/.exec(lines[0] ?? "") ?? [];
  const plain = lines
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line))
    .join("\n")
    .trim();
  const fragments = splitAtTokens(plain);
  const hasOpenEnd = isToken(plain) && (fragments[0] === "" || fragments.at(-1) === "");
  return hasOpenEnd ? tf`try(trimspace(${plain}), null)`.asString : plain;
}

export function* checkSettings(name: string, values: unknown, version: string | undefined): Problems {
  const { settings = {}, hasAllSettings, since = {} } = EKS_ADDONS.get(name) ?? {};
  if (!isData(values)) return;
  const topLevel = Object.keys(settings).filter((path) => !path.includes("."));
  for (const key of Object.keys(values).filter((each) => !topLevel.includes(each))) {
    const meant = nearest(key, topLevel);
    if (!hasAllSettings && !meant) continue;
    const hint =
      name === "vpc-cni" && /^[A-Z_]+$/.test(key)
        ? "Put it under env."
        : `Its settings are ${topLevel.sort().join(", ")}.`;
    yield refused(
      propPath(PROP, key),
      `is not a setting of ${name}`,
      meant ? `Did you mean ${meant}?` : hint,
    );
  }
  for (const [path, type] of Object.entries(settings))
    yield* checkValue(propPath(PROP, ...path.split(".")), dataAt(values, path), type);
  for (const [key, first] of Object.entries(since)) {
    if (values[key] !== undefined && version && parseVersion(version) && !isAtLeast(version, first))
      yield refused(
        propPath(PROP, key),
        `came with version ${first}, and addonVersion is ${version}`,
        "Raise addonVersion.",
      );
  }
  if (name === "vpc-cni" && isData(values.env)) yield* checkVariables(values.env);
}

function* checkValue(prop: string, value: unknown, type: SettingType): Problems {
  if (value === undefined || value === null || typeof value === "symbol") return;
  const [inWords, fits] = TYPES[type];
  if (!fits(value)) {
    const quoted = type === "string" && typeof value !== "object" ? `"${String(value as boolean)}"` : inWords;
    yield refused(prop, `is not ${inWords}`, `Give ${quoted}.`);
  } else if (type === "strings") {
    for (const [key, item] of Object.entries(value)) yield* checkValue(propPath(prop, key), item, "string");
  } else if (prop.endsWith(".tolerations")) yield* checkTolerations(prop, value, "addon-configuration");
}

/** The API server refuses the pods of a toleration that is spelt as EKS's API spells a taint. */
export function* checkTolerations(prop: string, tolerations: unknown, id: string): Problems {
  for (const [index, toleration] of (Array.isArray(tolerations) ? tolerations : []).entries()) {
    for (const [field, choices] of Object.entries(TOLERATION)) {
      const given = dataAt(toleration, field);
      if (typeof given === "string" && given !== "" && !choices.includes(given))
        yield warning(
          id,
          propPath(prop, index, field),
          `is "${given}", which Kubernetes refuses.`,
          `Give ${choices.join(" or ")}.`,
        );
    }
  }
}

function* checkVariables(env: Readonly<Record<string, unknown>>): Problems {
  const variables = CNI_VARIABLES.split(/\s+/);
  for (const [variable, value] of Object.entries(env)) {
    const prop = propPath(PROP, "env", variable);
    const meant = variables.includes(variable) ? undefined : nearest(variable, variables);
    if (meant) yield refused(prop, "is not a variable of vpc-cni", `Did you mean ${meant}?`);
    if (typeof value === "number" || typeof value === "boolean")
      yield warning(
        "cni-env-text",
        prop,
        "is not a string, which the add-on's schema asks for.",
        `Give "${value}".`,
      );
  }
}

function refused(prop: string, what: string, fix: string): Problem {
  return warning("addon-configuration", prop, `${what}, so the add-on's schema refuses it.`, fix);
}
