import { gzipSync } from "node:zlib";
import { multipart } from "../aws/mime.js";
import { base64, tf } from "../terraform/expressions/expression.js";
import { atPlan, error, type Problems } from "../terraform/problem.js";
import type { Site } from "../terraform/site.js";
import { isToken, replaceTokens } from "../terraform/expressions/tokens.js";
import { flowYaml } from "./documents.js";
import { scriptFile } from "./script-files.js";

/** A file that cloud-init writes before any script runs. */
export interface NodeFile {
  readonly path: string;
  readonly content: string;
  /** The prop that the content comes from, if it is the user's. */
  readonly prop?: string;
  /** @default "0600" */
  readonly permissions?: string;
  readonly append?: boolean;
}

export interface UserData {
  readonly files: readonly NodeFile[];
  readonly sshAuthorizedKeys?: readonly string[];
  readonly extraCloudConfig?: string;
}

export const BOOTSTRAP_FOLDER = "/etc/rke2-bootstrap";
const STEPS = ["00_pre.sh", "10_download.sh", "20_rke2.sh", "99_post.sh"];

const PLAIN = /^[\t\n -~]*$/;

/** EC2 allows 16 KB. The rest is kept for the names and addresses that only the apply knows. */
const MAX_BYTES = 16384 - 400;

/** Makes cloud-init add our lists to those of the user's cloud-config, where it would replace them. */
const MERGE = [
  { name: "list", settings: ["append"] },
  { name: "dict", settings: ["no_replace", "recurse_list"] },
];

/** A script without its comments and indentation, which would take a fifth of the size limit. */
export function script(name: string): string {
  const text = scriptFile(name);
  return text.replaceAll("\r\n", "\n").replace(/^ *(#(?!!).*\n|\n)?/gm, "");
}

/** The value for a launch template. */
export function createUserData(site: Site, userData: UserData): string {
  site.check(checkSize(userData));
  return tf`base64gzip(${render(userData)})`.asString;
}

function render({ files, sshAuthorizedKeys, extraCloudConfig }: UserData): string {
  const cloudConfig = [
    "#cloud-config",
    `merge_how: ${flowYaml(MERGE)}`,
    ...(sshAuthorizedKeys?.length ? [`ssh_authorized_keys: ${flowYaml(sshAuthorizedKeys)}`] : []),
    "write_files:",
    ...files.map((file) => `- ${fileEntry(file)}`),
    "",
  ].join("\n");
  const extra = extraCloudConfig ? [base64(`#cloud-config\n${extraCloudConfig}`)] : [];
  return multipart([
    ...extra.map((content) => ({
      filename: "extra-cloud-config.yaml",
      contentType: "text/cloud-config",
      transferEncoding: "base64",
      content,
    })),
    { filename: "cloud-config.yaml", contentType: "text/cloud-config", content: cloudConfig },
    ...STEPS.map((name) => ({ filename: name, contentType: "text/x-shellscript", content: script(name) })),
  ]);
}

/** cloud-init mangles all but ASCII in a MIME part. Plain text compresses better, so it stays plain. */
function fileEntry({ path, content, prop, permissions = "0600", append }: NodeFile): string {
  const head = JSON.stringify({ path, permissions, append }).slice(0, -1);
  if (!isToken(content) && PLAIN.test(content)) return `${head},"content":${JSON.stringify(content)}}`;
  if (prop !== undefined || !isToken(content))
    return `${head},"encoding":"b64","content":"${base64(content)}"}`;
  // The library's own files hold names that only Terraform knows, and these are nearly always plain.
  const fields = tf`can(regex(${PLAIN.source}, text)) ? { content = text } : { encoding = "b64", content = base64encode(text) }`;
  return `${head},${tf`substr(jsonencode([for text in [${content}] : ${fields}][0]), 1, -1)`.asString}`;
}

function* checkSize(userData: UserData): Problems {
  const { files, sshAuthorizedKeys = [], extraCloudConfig = "" } = userData;
  const inputs = [
    ...files.filter(({ prop }) => prop !== undefined),
    { prop: "extraCloudConfigConfig", content: extraCloudConfig },
    { prop: "sshAuthorizedKeys", content: flowYaml(sshAuthorizedKeys) },
  ];
  const fix = "Move large content into the image, or have preUserdata fetch it from S3.";
  const size = gzipSync(render(withoutTokens(userData))).length;
  if (size > MAX_BYTES) {
    const { prop = "" } = inputs.reduce((a, b) => (b.content.length > a.content.length ? b : a));
    const cause = `takes the compressed user data to ${size} bytes, and EC2's limit of 16 KB leaves ${MAX_BYTES}.`;
    yield error(prop, cause, fix);
    return;
  }
  const unknown = inputs.filter(({ content }) => isToken(content)).map(({ prop }) => prop);
  if (unknown.length === 0) return;
  // The real user data names the load balancer, which would put this check off until the apply.
  const atPlanTime = { ...userData, files: files.map((file) => (file.prop ? file : maskFile(file))) };
  const fits = tf`length(base64gzip(${render(atPlanTime)})) <= ${Math.floor((MAX_BYTES * 4) / 3)}`;
  yield atPlan(fits, unknown.join(" or "), "takes the compressed user data past EC2's limit of 16 KB.", fix);
}

function withoutTokens({ files, sshAuthorizedKeys, extraCloudConfig }: UserData): UserData {
  return {
    files: files.map(maskFile),
    sshAuthorizedKeys: isToken(sshAuthorizedKeys) ? [] : sshAuthorizedKeys?.map(mask),
    extraCloudConfig: extraCloudConfig && mask(extraCloudConfig),
  };
}

/** The placeholder is not ASCII, so that a user's file is encoded as it would be with the token. */
function mask(text: string): string {
  return replaceTokens(text, "…");
}

function maskFile(file: NodeFile): NodeFile {
  return { ...file, content: file.prop ? mask(file.content) : replaceTokens(file.content, "?") };
}
