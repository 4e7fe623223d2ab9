import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { App } from "cdktf";
import { run } from "../../src/cli/run.js";
import type { ConversionReport } from "../../src/commands/convert/report.js";

export type Files = Record<string, string | Buffer>;

/** A folder with the configuration in `old`. A name that starts with `../` lies beside that. */
export function folderWith(files: Files): string {
  const root = mkdtempSync(join(tmpdir(), "convert-test-"));
  symlinkSync(join(__dirname, "../../node_modules"), join(root, "node_modules"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, "old", name)), { recursive: true });
    writeFileSync(join(root, "old", name), content);
  }
  return root;
}

/** Runs the command as a user would. `@` in an option stands for the folder. */
export async function runConvert(files: Files | string, ...options: string[]) {
  const root = folderWith(typeof files === "string" ? { "main.tf": files } : files);
  const out = join(root, "new");
  const given = options.map((option) => option.replace("@", root));
  return {
    root,
    out,
    ...(await run(["convert", join(root, "old"), "--out", out, "--library", "1.0.0", "--json", ...given])),
  };
}

/** Converts, and then synthesizes the code that was written. */
export async function converted(files: Files | string, ...options: string[]) {
  const { root, out, exitCode, stdout, stderr } = await runConvert(files, ...options);
  if (exitCode === 2) throw new Error(stderr);
  const report: ConversionReport = JSON.parse(stdout);
  const read = (name: string): string => readFileSync(join(out, name), "utf8");
  const written = readdirSync(out, { recursive: true, encoding: "utf8" }).filter((name) =>
    statSync(join(out, name)).isFile(),
  );
  const [Stack] = Object.values<any>(await import(join(out, "stack.ts")));
  const synth = (): any => {
    const before = process.cwd();
    process.chdir(out);
    try {
      const app = new App({ outdir: "cdktf.out" });
      new Stack(app, "old");
      app.synth();
    } finally {
      process.chdir(before);
    }
    return JSON.parse(read("cdktf.out/stacks/old/cdk.tf.json"));
  };
  const json = synth();
  return {
    root,
    out,
    exitCode,
    report,
    written,
    read,
    synth,
    json,
    stackFolder: join(out, "cdktf.out/stacks/old"),
    code: read("stack.ts"),
    hcl: written
      .filter((name) => /^hcl.[^/]*\.tf$/.test(name))
      .map(read)
      .join("\n"),
    /** The resources of a type. */
    all: (type: string): any[] => Object.values(json.resource?.[type] ?? {}),
    whyStayed: (address: string) => report.stayed.find((each) => each.address === address)?.reason,
    differences: report.differences.map(({ address, message }) => `${address}: ${message}`).join("\n"),
  };
}

/** A call of terraform-aws-eks with the least that it needs. */
export function eks(inputs = "", major = 21): string {
  return `module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "~> ${major}.0"
  ${major === 21 ? 'name = "prod"\n  kubernetes_version' : 'cluster_name = "prod"\n  cluster_version'} = "1.32"
  vpc_id     = "vpc-0123456789abcdef0"
  subnet_ids = ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"]
  ${inputs}
}
`;
}
