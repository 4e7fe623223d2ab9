// Whether an image can read its user data. From nodeadm's configprovider, and Karpenter's bootstrap package.
import { dataAt, isData } from "../../scheduling/data.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { yamlData, yamlError } from "../../terraform/expressions/yaml.js";
import { warning, type Problem, type Problems } from "../../terraform/problem.js";
import { NODE_CONFIG_TYPE } from "../compute/user-data/render.js";
import { parseToml } from "../../terraform/expressions/toml.js";
import { checkBottlerocketKubelet, checkKubeletFlags, checkNodeConfigKubelet } from "./kubelet.js";
import type { Image, LaunchSpec, UserDataPart } from "./launch-spec.js";

const NODE_CONFIG_VERSION = "node.eks.aws/v1alpha1";
const NODE_CONFIG_FIELDS = {
  spec: ["cluster", "containerd", "instance", "kubelet", "featureGates"],
  "spec.kubelet": ["config", "flags", "maxPodsExpression"],
};

const MIME = /^\s*(MIME-Version|Content-Type):/i;

/** The formats of user data, and how to recognize each. */
const FORMATS = [
  ["a MIME document", MIME],
  ["a shell script", /^\s*#!/],
  ["a cloud-config", /^\s*#cloud-config/],
  [
    "a NodeConfig",
    /^(\s*(#.*|---)\r?\n)*\s*(\{|(apiVersion|kind|metadata|spec):)[^]*(NodeConfig|node\.eks\.aws)/,
  ],
  ["Bottlerocket's settings", /^\s*\[settings[.\]]/m],
  ["a PowerShell script", /^\s*<powershell>/],
] as const;
type Format = (typeof FORMATS)[number][0];

const READS: Record<Image["family"], { readonly formats: readonly Format[]; readonly fix: string }> = {
  al2: { formats: ["a shell script", "a cloud-config", "a MIME document"], fix: "Give a shell script." },
  al2023: {
    formats: ["a shell script", "a cloud-config", "a MIME document", "a NodeConfig"],
    fix: "Give a NodeConfig or a shell script.",
  },
  bottlerocket: {
    formats: ["Bottlerocket's settings"],
    fix: "Give settings as TOML. A script runs only in a bootstrap container.",
  },
  windows: { formats: ["a PowerShell script"], fix: "Give PowerShell." },
};

export function* checkUserData(launch: LaunchSpec): Problems {
  const { image, userData = [] } = launch;
  if (!image) return;
  for (const part of userData) {
    const problems = [...checkForm(launch, image, part)];
    yield* problems;
    if (problems.length > 0) continue;
    for (const each of image.family === "bottlerocket" ? [part] : unpacked(part))
      yield* checkContent(image, each);
  }
}

function formatOf(content: string): Format | undefined {
  return FORMATS.find(([, pattern]) => pattern.test(content))?.[0];
}

function unreadable(prop: string, cause: string, fix: string): Problem {
  return warning("user-data-format", prop, cause, fix);
}

function* checkForm(
  { kind, getsBootstrapStep }: LaunchSpec,
  image: Image,
  { prop, content, form }: UserDataPart,
): Problems {
  const format = formatOf(content);
  const { formats, fix } = READS[image.family];
  if (format && !formats.includes(format) && (form !== "script" || image.family === "windows"))
    return yield unreadable(prop, `is ${format}, which ${image.name} does not read.`, fix);
  if (form !== "whole" || !image.family.startsWith("al2") || !format) return;
  // The EKS guide, "Customize managed nodes with launch templates".
  if (kind === "managed" && getsBootstrapStep && format !== "a MIME document")
    yield unreadable(
      prop,
      `is ${format}, and with ${image.name} EKS takes only a MIME multipart document.`,
      "Use cloudinitPreNodeadm on AL2023, or preBootstrapUserData on AL2.",
    );
  else if (
    !getsBootstrapStep &&
    image.isStock &&
    !isToken(content) &&
    !/NodeConfig|nodeadm|bootstrap\.sh|https?:|s3:/.test(content)
  )
    yield unreadable(
      prop,
      `replaces the step that joins ${image.name} to the cluster, and has none of its own.`,
      "Use cloudinitPreNodeadm on AL2023, or preBootstrapUserData on AL2.",
    );
}

/** The parts of a MIME document, or else the text itself, with the type that its reader would give it. */
function unpacked(part: UserDataPart): UserDataPart[] {
  const { content, form } = part;
  if (form !== "whole") return [part];
  const boundary = MIME.test(content) ? /boundary="?([^"\s;]+)/i.exec(content)?.[1] : undefined;
  if (boundary === undefined)
    return [{ ...part, contentType: formatOf(content) === "a NodeConfig" ? NODE_CONFIG_TYPE : undefined }];
  return content
    .split(`\n--${boundary}`)
    .slice(1)
    .flatMap((section) => {
      const [, head = "", body] = /^(.*?)\r?\n\r?\n(.*)$/s.exec(section) ?? [];
      const contentType = /^Content-Type:\s*([^\s;]+)/im.exec(head)?.[1];
      return body === undefined || /base64/i.test(head)
        ? []
        : [{ ...part, form: "part" as const, content: body, contentType }];
    });
}

function* checkContent(image: Image, part: UserDataPart): Problems {
  const { prop, content, contentType } = part;
  if (image.family === "bottlerocket") return yield* checkToml(image, part);
  yield* checkKubeletFlags(prop, content);
  if (image.family !== "al2023" || isToken(contentType)) return;
  if (contentType?.split(";")[0]?.trim() === NODE_CONFIG_TYPE) return yield* checkNodeConfig(part);
  if (formatOf(content) === "a NodeConfig") {
    const cause = `is a NodeConfig, which ${image.name} ignores in a part of the type ${contentType ?? "text/plain"}.`;
    yield unreadable(prop, cause, `Set the part's contentType to "${NODE_CONFIG_TYPE}".`);
  } else if (image.isStock && /^\s*(sudo )?\/etc\/eks\/bootstrap\.sh/m.test(content))
    yield unreadable(
      prop,
      `runs /etc/eks/bootstrap.sh, which ${image.name} no longer has.`,
      "Give the settings in a NodeConfig.",
    );
}

function* checkNodeConfig({ prop, content }: UserDataPart): Problems {
  const fails = (what: string): string => `${what}, so nodeadm fails and the node never joins.`;
  const format = formatOf(content);
  if (format && format !== "a NodeConfig")
    return yield unreadable(
      prop,
      fails(`is ${format} in a part of the type ${NODE_CONFIG_TYPE}`),
      'A script has the contentType "text/x-shellscript".',
    );
  if (!isToken(content) && yamlError(content))
    return yield unreadable(prop, fails("holds a NodeConfig that is not YAML"), "Correct it.");
  const config = yamlData(content);
  if (!isData(config)) return;
  for (const [key, wanted] of Object.entries({ apiVersion: NODE_CONFIG_VERSION, kind: "NodeConfig" })) {
    if (config[key] !== wanted && !isToken(config[key]))
      yield unreadable(prop, fails(`has the ${key} ${String(config[key])}`), `Write "${key}: ${wanted}".`);
  }
  for (const [path, fields] of Object.entries(NODE_CONFIG_FIELDS)) {
    const given = dataAt(config, path);
    for (const key of Object.keys(isData(given) ? given : {}).filter(
      (each) => !fields.includes(each) && !isToken(each),
    ))
      yield unreadable(
        prop,
        `has ${path}.${key}, which nodeadm ignores.`,
        `Use ${fields.join(", ")}. The kubelet's settings go in spec.kubelet.config.`,
      );
  }
  yield* checkNodeConfigKubelet(prop, dataAt(config, "spec.kubelet"));
}

function* checkToml(image: Image, { prop, content, form }: UserDataPart): Problems {
  if (isToken(content)) return;
  let document: Record<string, unknown>;
  try {
    document = parseToml(content);
  } catch {
    // A group reports its own `bootstrapExtraArgs`, with the line of the error.
    if (form === "whole")
      yield unreadable(prop, `is not TOML, which is all that ${image.name} reads.`, READS.bottlerocket.fix);
    return;
  }
  // A group's arguments may go on in the table that the library has begun.
  const unknown = form === "whole" ? Object.keys(document).find((key) => key !== "settings") : undefined;
  if (unknown)
    yield unreadable(
      prop,
      `has ${unknown} outside the table settings, where ${image.name} does not look.`,
      "Start each table's name with settings.",
    );
  yield* checkBottlerocketKubelet(prop, dataAt(document, "settings.kubernetes"));
}
