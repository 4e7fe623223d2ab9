import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { cachedFolder, installOnce } from "../../src/sandbox/tools.js";
import { MANIFEST } from "../build-into.js";

const PACKAGES = [
  "aws-cdk-lib@2.278.0",
  "@aws-cdk/lambda-layer-kubectl-v35@2.2.2",
  "cdk-eks-karpenter@1.0.27",
  `constructs@${MANIFEST.devDependencies.constructs}`,
];

/** Installs aws-cdk beside the sandbox's tools the first time, and gives its folder. */
export function installAwsCdk(): string {
  const path = cachedFolder("aws-cdk", PACKAGES);
  installOnce(path, (folder) => {
    mkdirSync(folder);
    const options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
    execFileSync("npm", ["install", ...options, ...PACKAGES], { stdio: ["ignore", 2, 2] });
  });
  return path;
}
