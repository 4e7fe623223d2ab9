// The other files that the HCL reads: templates, policies, charts, scripts and local modules.
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { Bridge } from "../bridge.js";
import type { Configuration } from "../hcl/configuration.js";

const NEVER_COPIED =
  /^(\.git|\.terraform|\.terraform\.lock\.hcl|node_modules|cdktf\.out)$|\.tfstate|\.tfvars(\.json)?$|\.tfplan$|^tfplan$/;
const MAX_MEGABYTES = 100;
/** A path whose first part only Terraform knows. */
const ANY_FILE =
  /path\.(module|root|cwd)(\}\/[^"/\n]*[$*]|\s*[,)\n])|\b(template)?file(base64|set)?\(\s*([^"\s]|"\$\{(?!path\.)|"\.?\/?")/;

interface CopiedFile {
  readonly content: Buffer;
  readonly isExecutable: boolean;
}

/** Copies each entry of the folder whose name is in `mentions`, or all but hidden ones if a path is computed. */
export function readOtherFiles(
  { directory }: Configuration,
  { mentions, out, bridge }: { mentions: string; out: string; bridge: Bridge },
  note: (address: string, message: string) => void,
): Map<string, CopiedFile> {
  const root = realpathSync(directory);
  const files = new Map<string, CopiedFile>();
  const isInside = (path: string): boolean => path === root || path.startsWith(root + sep);
  let bytes = 0;
  const copy = (name: string, parents: readonly string[]): void => {
    const path = join(root, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || resolve(directory, name) === out || NEVER_COPIED.test(name.split("/").at(-1) ?? "")) return;
    const real = realpathSync(path);
    if (!isInside(real) && !name.endsWith(".tf"))
      return note(
        name,
        "It is a link that leads out of the folder, and is not copied. Put it into hcl/ if Terraform reads it.",
      );
    if (stats.isDirectory() && !parents.includes(real))
      for (const entry of readdirSync(path).sort()) copy(`${name}/${entry}`, [...parents, real]);
    if (!stats.isFile()) return;
    if ((bytes += stats.size) > MAX_MEGABYTES * 2 ** 20)
      throw new Error(
        `The files that ${directory} refers to are over ${MAX_MEGABYTES} MB at ${name}, the most that this command copies.`,
      );
    const content = readFileSync(path);
    files.set(name, {
      content: name.endsWith(".tf") ? withSourcesFixed(content, name) : content,
      isExecutable: (stats.mode & 0o100) !== 0,
    });
  };
  /** A local module may call one outside the folder, which is not copied. */
  const withSourcesFixed = (content: Buffer, name: string): Buffer => {
    const text = content.toString("latin1").replace(/(?<=^\s*source\s*=\s*")\.\.\/[^"]*/gm, (source) => {
      const target = resolve(root, dirname(name), source);
      return isInside(target)
        ? source
        : "../".repeat(name.split("/").length - 1) + bridge.wayTo(relative(root, target));
    });
    return Buffer.from(text, "latin1");
  };
  const names = readdirSync(root)
    .filter((name) => !/\.tf(\.json)?$/.test(name))
    .sort();
  const isMentioned = (name: string, text: string): boolean =>
    new RegExp(`["'/\\s]${name.replace(/[^\w-]/g, "\\$&")}["'/\\s\\\\]`).test(text);
  const code = mentions.replace(/^\s*(#|\/\/).*/gm, "");
  const takesAll = ANY_FILE.test(code);
  for (const name of names)
    if (isMentioned(name, code) || (takesAll && !/^\.|\.(pem|key)$|^kubeconfig|^id_/.test(name)))
      copy(name, [root]);
  // A local module may read the root's files, or call its neighbour.
  const nested = [...files]
    .filter(([name]) => name.endsWith(".tf"))
    .map(([, { content }]) => content.toString());
  const reaching = nested
    .flatMap((text) => text.match(/(\.\.|path\.(root|cwd)\})\/[^"\s]*"?/g) ?? [])
    .join(" ");
  for (const name of names)
    if (isMentioned(name, `${reaching} `) && ![...files.keys()].some((each) => each.split("/")[0] === name))
      copy(name, [root]);
  return files;
}
