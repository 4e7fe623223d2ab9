import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";
import imports from "./tools/import-rules.mjs";

/** Each folder of src/, with the folders that it may import. */
const LAYERS = {
  versions: [],
  scheduling: [],
  terraform: [],
  evaluation: [],
  testing: ["terraform", "evaluation"],
  aws: ["terraform"],
  network: ["terraform", "aws", "versions"],
  rke2: ["terraform", "aws", "versions"],
  eks: ["terraform", "aws", "versions", "scheduling"],
  kubernetes: ["terraform", "aws", "versions", "scheduling", "eks"],
  karpenter: ["terraform", "aws", "versions", "scheduling", "eks", "kubernetes"],
  addons: ["terraform", "aws", "versions", "scheduling", "eks", "kubernetes"],
  teams: ["terraform", "aws", "scheduling", "eks", "kubernetes"],
  "commands/state": [],
  migration: ["terraform", "commands/state"],
  "commands/upgrade": ["versions"],
  "commands/findings": ["commands/state"],
  "commands/review": ["versions", "commands/state", "commands/findings"],
  "commands/preflight": ["versions", "commands/state", "commands/findings", "commands/review"],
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
  "commands/move": ["evaluation", "migration", "commands/migrate", "commands/state"],
  "commands/init": [],
  "commands/convert": [
    ...[
      "terraform",
      "evaluation",
      "aws",
      "network",
      "eks",
      "kubernetes",
      "karpenter",
      "addons",
      "rke2",
      "migration",
    ],
    ...["commands/state", "commands/migrate", "commands/init"],
  ],
  sandbox: ["versions"],
  cli: [
    "sandbox",
    "versions",
    "migration",
    ...["state", "findings", "upgrade", "review", "preflight", "migrate", "move", "init", "convert"].map(
      (name) => `commands/${name}`,
    ),
  ],
};

const providerRoots = {
  regex: "^@cdktf/provider-[a-z]+(/lib(/index(\\.js)?)?)?/?$",
  message: "A provider's root takes seconds to load. Import @cdktf/provider-x/lib/<resource>/index.js.",
};

const ownPackage = { regex: "^cdktf-aws-clusters", message: "Import the file by its relative path." };
const cdktf = {
  regex: "^(cdktf|constructs)(/|$)|^@cdktf/|/\\.gen/",
  message: "This folder holds pure rules, which the commands use without loading CDKTF.",
};

const restricted = (...patterns) => ({ "no-restricted-imports": ["error", { patterns }] });

export default defineConfig(
  { ignores: [".gen", "dist", "cdktf.out", ".sandbox", "__tests__/**/fixtures"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    plugins: { imports },
    languageOptions: { globals: { console: "readonly", process: "readonly", URL: "readonly" } },
    rules: {
      ...restricted(providerRoots),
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
  { files: ["{src,stacks,tools}/**/*.ts"], rules: { "imports/no-circles": "error" } },
  {
    files: ["src/*/**/*.ts"],
    rules: { "imports/layers": ["error", LAYERS], ...restricted(providerRoots, ownPackage) },
  },
  {
    files: ["src/*/**/*.ts"],
    ignores: ["src/testing/index.ts"],
    rules: { "imports/no-unused-exports": "error" },
  },
  { files: ["src/{versions,scheduling}/**/*.ts"], rules: restricted(cdktf, ownPackage) },
);
