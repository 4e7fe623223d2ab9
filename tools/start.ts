// `npm start`: synthesizes the ready stacks, and says what each holds. It needs no credentials and no Terraform.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "./root.js";

const OUTPUT = "cdktf.out";

/** The resource types worth a mention, each with its name in the singular. */
const HIGHLIGHTS = {
  aws_vpc: "VPC",
  aws_eks_cluster: "EKS cluster",
  aws_eks_node_group: "managed node group",
  aws_autoscaling_group: "Auto Scaling group",
  aws_eks_fargate_profile: "Fargate profile",
  aws_eks_addon: "EKS add-on",
  aws_lb: "load balancer",
  aws_s3_bucket: "S3 bucket",
  aws_iam_role: "IAM role",
  helm_release: "Helm release",
  kubectl_manifest: "manifest",
};

interface StackEntry {
  readonly name: string;
  readonly synthesizedStackPath: string;
  readonly annotations: { constructPath: string; message: string }[];
}

const readJson = (path: string): any => JSON.parse(readFileSync(join(PROJECT_ROOT, path), "utf8"));
const sizeOf = (object: object = {}): number => Object.keys(object).length;
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function describe({ name, synthesizedStackPath, annotations }: StackEntry): string {
  const path = join(OUTPUT, synthesizedStackPath);
  const { resource = {}, output } = readJson(path);
  const total = Object.values<object>(resource).reduce((sum, ofType) => sum + sizeOf(ofType), 0);
  const highlights = Object.entries(HIGHLIGHTS).filter(([type]) => resource[type]);
  return [
    `${name}: ${counted(total, "resource")}, ${counted(sizeOf(output), "output")}`,
    highlights.map(([type, noun]) => counted(sizeOf(resource[type]), noun)).join(", "),
    ...annotations.map(({ constructPath, message }) => `Warning at ${constructPath}: ${message}`),
    path,
  ].join("\n  ");
}

const { status } = spawnSync(process.execPath, ["--import", "tsx", "stacks/main.ts"], {
  cwd: PROJECT_ROOT,
  env: { ...process.env, CDKTF_OUTDIR: OUTPUT },
  stdio: "inherit",
});
if (status !== 0) process.exit(status ?? 1);

const stacks = Object.values<StackEntry>(readJson(join(OUTPUT, "manifest.json")).stacks);
console.log(`${stacks.map(describe).join("\n\n")}

Next, deploy one with no AWS account (needs Linux, and micromamba, mamba or conda):
  npm run sandbox -- cdktf deploy karpenter
Or to AWS, where it costs money (needs Terraform and credentials):
  npx cdktf deploy karpenter`);
