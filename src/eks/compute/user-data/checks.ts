import { tf } from "../../../terraform/expressions/expression.js";
import { checkPattern } from "../../../terraform/props/limits.js";
import { atPlan, error, propPath, withoutEffect, type Problems } from "../../../terraform/problem.js";
import { holdsToken, isToken, known, replaceTokens } from "../../../terraform/expressions/tokens.js";
import { yamlError } from "../../../terraform/expressions/yaml.js";
import type { AmiFamily } from "../ami.js";
import { parseToml } from "../../../terraform/expressions/toml.js";
import type { JoinDetails, UserDataOptions } from "./options.js";
import { NODE_CONFIG_TYPE, renderUserData } from "./render.js";

const SCRIPTS = ["preBootstrapUserData", "postBootstrapUserData", "bootstrapExtraArgs"] as const;
const PARTS = ["cloudinitPreNodeadm", "cloudinitPostNodeadm"] as const;
export const USER_DATA_PROPS = [...SCRIPTS, ...PARTS, "userDataTemplatePath", "userData"] as const;
type UserDataProp = (typeof USER_DATA_PROPS)[number];

/** EC2's limit, before base64. */
const MAX_BYTES = 16_384;

/** No real cluster's details are shorter than these, or more than `JOIN_MARGIN` bytes longer. */
const SHORTEST_JOIN: JoinDetails = {
  name: "a",
  endpoint: "https://a",
  certificateAuthority: "A".repeat(1400),
  ipFamily: "ipv4",
  serviceCidr: "10.0.0.0/16",
  dnsIps: "[]",
};
const JOIN_MARGIN = 1024;

const SCRIPT_FAMILY = {
  reads: SCRIPTS,
  fix: "Use preBootstrapUserData, postBootstrapUserData or bootstrapExtraArgs.",
};

const FAMILIES: Record<AmiFamily, { name: string; reads: readonly UserDataProp[]; fix: string }> = {
  al2: { name: "Amazon Linux 2", ...SCRIPT_FAMILY },
  windows: { name: "Windows", ...SCRIPT_FAMILY },
  al2023: { name: "AL2023", reads: PARTS, fix: "Give a script or a NodeConfig in cloudinitPreNodeadm." },
  bottlerocket: {
    name: "Bottlerocket",
    reads: ["bootstrapExtraArgs"],
    fix: "Give its settings as TOML in bootstrapExtraArgs.",
  },
  custom: {
    name: 'the AMI type "CUSTOM"',
    reads: [],
    fix: "Name the image's family in amiType, or give userData.",
  },
};

/** `joins` is false where EKS adds the step that joins the cluster. */
export function* checkUserData(family: AmiFamily, options: UserDataOptions, joins: boolean): Problems {
  if (options.userData !== undefined) {
    const others = USER_DATA_PROPS.filter((name) => name !== "userData");
    return yield* withoutEffect(options, others, "beside userData", "Put it into userData.");
  }
  const hasTemplate = options.userDataTemplatePath !== undefined;
  const { name, reads, fix } = FAMILIES[family];
  const unread = [...(hasTemplate ? [] : SCRIPTS), ...PARTS].filter((prop) => !reads.includes(prop));
  yield* withoutEffect(options, unread, `on ${name}`, fix);
  if (!joins) {
    const advice = "Set enableBootstrapUserData and amiId, or move it to a prop that runs before that step.";
    yield* withoutEffect(options, needsJoin(family, options), "while EKS joins the node", advice);
  }
  if (family === "al2023") yield* checkParts(options);
  if (hasTemplate) return;
  if (family === "bottlerocket") yield* checkToml(options, joins);
  else if (joins && reads.includes("bootstrapExtraArgs")) yield* checkOneLine(options.bootstrapExtraArgs);
}

/** Holds the user data to EC2's limit: now as far as it is known, and at plan for the rest. */
export function* checkUserDataSize(
  family: AmiFamily,
  options: UserDataOptions,
  joins: boolean,
  encoded: string,
): Problems {
  const text = renderUserData({ family, options, join: joins ? SHORTEST_JOIN : undefined });
  const bytes = Buffer.byteLength(replaceTokens(text, ""));
  const sizeOf = (name: UserDataProp): number => JSON.stringify(options[name] ?? "").length;
  const largest = USER_DATA_PROPS.reduce((best, name) => (sizeOf(name) > sizeOf(best) ? name : best));
  const cause = `takes the user data past EC2's limit of ${MAX_BYTES} bytes.`;
  const fix = "Shorten it, or keep the long part in S3 and download it at boot.";
  const hasUnknownSize =
    USER_DATA_PROPS.some((name) => holdsToken(options[name])) || options.userDataTemplatePath;
  if (bytes > MAX_BYTES) yield error(largest, cause, fix);
  else if (isToken(encoded) && (hasUnknownSize || bytes > MAX_BYTES - JOIN_MARGIN))
    yield atPlan(tf`length(trim(${encoded}, "=")) <= ${Math.ceil((MAX_BYTES * 4) / 3)}`, largest, cause, fix);
}

/** The props that only the joining step reads. */
function needsJoin(family: AmiFamily, options: UserDataOptions): UserDataProp[] {
  if (family === "al2023")
    return options.cloudinitPreNodeadm?.length
      ? ["cloudinitPostNodeadm", "userDataTemplatePath"]
      : ["cloudinitPostNodeadm"];
  const isScript = (family === "al2" || family === "windows") && options.userDataTemplatePath === undefined;
  return isScript ? ["postBootstrapUserData", "bootstrapExtraArgs"] : [];
}

function* checkOneLine(args: string | undefined): Problems {
  if (!/(^|[^\\`])\r?\n/.test(args?.replace(/'[^']*'|"[^"]*"/g, "''") ?? "")) return;
  const cause = "has a line break, which cuts the bootstrap command in two.";
  yield error("bootstrapExtraArgs", cause, "Write the arguments on one line.");
}

function* checkParts(options: UserDataOptions): Problems {
  for (const name of PARTS) {
    for (const [index, part] of (options[name] ?? []).entries()) {
      for (const header of ["contentType", "filename", "mergeType"] as const)
        yield* checkPattern(
          propPath(name, index, header),
          known(part[header]),
          /^.*$/,
          "Keep it on one line.",
        );
      if (part.contentType !== NODE_CONFIG_TYPE || isToken(part.content)) continue;
      const failure = yamlError(part.content);
      if (failure)
        yield notParsed(propPath(name, index, "content"), "YAML", failure, "Correct the NodeConfig.");
    }
  }
}

function* checkToml(options: UserDataOptions, joins: boolean): Problems {
  if (known(options.bootstrapExtraArgs) === undefined) return;
  try {
    const text = renderUserData({ family: "bottlerocket", options, join: joins ? SHORTEST_JOIN : undefined });
    parseToml(text);
  } catch (failure) {
    const table = joins
      ? " The text goes on in [settings.kubernetes], so put that table's keys first, with no header."
      : "";
    yield notParsed("bootstrapExtraArgs", "TOML", failure as Error, `Give Bottlerocket's settings.${table}`);
  }
}

function notParsed(prop: string, format: string, failure: Error, fix: string): ReturnType<typeof error> {
  const [reason = ""] = failure.message.replace(/^Invalid TOML document: /, "").split(/:?\n/);
  return error(prop, `is not ${format}: ${reason}.`, fix);
}
