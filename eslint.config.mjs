import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

/** Each folder of src/, with the folders that it may import. */
const LAYERS = {
  versions: [],
  scheduling: [],
  terraform: [],
  evaluation: [],
  testing: ["terraform", "evaluation"],
  aws: ["terraform"],
  network: ["terraform", "aws"],
  rke2: ["terraform", "aws"],
  eks: ["terraform", "aws", "versions", "scheduling"],
  kubernetes: ["terraform", "aws", "versions", "scheduling", "eks"],
  karpenter: ["terraform", "aws", "versions", "scheduling", "eks", "kubernetes"],
  addons: ["terraform", "aws", "versions", "scheduling", "eks", "kubernetes"],
  "commands/state": [],
  migration: ["terraform", "commands/state"],
  "commands/upgrade": ["versions"],
  "commands/findings": ["commands/state"],
  "commands/review": ["versions", "commands/state", "commands/findings"],
  "commands/migrate": [
    "terraform",
    "evaluation",
    "karpenter",
    "aws",
    "rke2",
    "versions",
    "migration",
    "commands/state",
  ],
  "commands/init": [],
  sandbox: ["versions"],
  cli: [
    "sandbox",
    "versions",
    "migration",
    ...["state", "findings", "upgrade", "review", "migrate", "init"].map((name) => `commands/${name}`),
  ],
};

const providerRoots = {
  regex: "^@cdktf/provider-[a-z]+(/lib(/index(\\.js)?)?)?/?$",
  message: "A provider's root takes seconds to load. Import @cdktf/provider-x/lib/<resource>/index.js.",
};

function layerRule([folder, allowed]) {
  const forbidden = Object.keys(LAYERS).filter((other) => other !== folder && !allowed.includes(other));
  const otherLayers = {
    regex: `^(\\.\\./)+(${forbidden.map((name) => name.replace("commands/", "(commands/)?")).join("|")})/|^cdktf-aws-clusters`,
    message: `src/${folder} may import only: ${allowed.join(", ") || "its own files"}.`,
  };
  return {
    files: [`src/${folder}/**/*.ts`],
    rules: { "no-restricted-imports": ["error", { patterns: [providerRoots, otherLayers] }] },
  };
}

export default defineConfig(
  { ignores: [".gen", "dist", "cdktf.out", ".sandbox", "__tests__/**/fixtures"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { console: "readonly", process: "readonly", URL: "readonly" } },
    rules: {
      "no-restricted-imports": ["error", { patterns: [providerRoots] }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["src/**/*.ts", "stacks/**/*.ts"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-non-null-assertion": "error",
    },
  },
  { files: ["__tests__/**", "tools/**"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
  Object.entries(LAYERS).map(layerRule),
);
