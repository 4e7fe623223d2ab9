import { randomUUID } from "node:crypto";
import type { LibraryManifest } from "./library.js";
import type { ReadyStack } from "./stacks.js";
import { planWorkflow } from "./workflow.js";

export interface S3BackendSettings {
  readonly bucket: string;
  readonly region: string;
}

interface Project {
  readonly name: string;
  readonly library: LibraryManifest;
  readonly librarySpec: string;
}

interface StackProject {
  readonly name: string;
  readonly stack: ReadyStack;
  readonly backend?: S3BackendSettings;
}

const TOOLS = ["@types/node", "cdktf-cli", "tsx", "typescript", "vitest"];

const TSCONFIG = {
  compilerOptions: {
    target: "ES2022",
    module: "Preserve",
    moduleResolution: "Bundler",
    strict: true,
    skipLibCheck: true,
    noEmit: true,
    types: ["node"],
  },
  exclude: ["node_modules", "cdktf.out"],
};

const GITIGNORE = `node_modules/
cdktf.out/
.terraform/
*.log

# States, plans and kubeconfigs hold secrets.
*.tfstate
*.tfstate.*
tfplan
plan.json
kubeconfig*
`;

/** The text of each file that every new project has, by its path. */
export function projectFiles(project: Project): Record<string, string> {
  const json = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;
  return {
    "package.json": json(packageJson(project)),
    "cdktf.json": json({
      language: "typescript",
      app: "npx tsx main.ts",
      projectId: randomUUID(),
      sendCrashReports: "false",
    }),
    "tsconfig.json": json(TSCONFIG),
    ".gitignore": GITIGNORE,
  };
}

/** The other files of a project around one ready stack. */
export function stackFiles(project: StackProject): Record<string, string> {
  return {
    "main.ts": main(project),
    "stack.ts": project.stack.source,
    "stack.test.ts": stackTest(project.stack),
    ".github/workflows/plan.yml": planWorkflow(project.stack.name),
  };
}

/** Each dependency is at the version that the library is tested with. */
function packageJson({ name, library, librarySpec }: Project): object {
  const tested = (names: readonly string[]): object =>
    Object.fromEntries(
      names.map((each) => [each, library.devDependencies[each] ?? library.peerDependencies[each]]),
    );
  return {
    name,
    private: true,
    engines: { node: ">=20.19" },
    scripts: {
      test: "tsc && vitest run",
      synth: "tsx main.ts",
      plan: "cdktf diff",
      deploy: "cdktf deploy",
      destroy: "cdktf destroy",
      sandbox: `${library.name} sandbox`,
    },
    dependencies: { ...tested(Object.keys(library.peerDependencies)), [library.name]: librarySpec },
    devDependencies: tested(TOOLS),
  };
}

function main({ name, stack, backend }: StackProject): string {
  const { bucket, region } = backend ?? { bucket: "my-terraform-state", region: "eu-west-1" };
  const backendLines = [
    "new S3Backend(stack, {",
    `  bucket: "${bucket}",`,
    `  region: "${region}",`,
    `  key: "${name}/${stack.name}.tfstate",`,
    "  encrypt: true,",
    '}).addOverride("use_lockfile", true); // Locking in S3 needs Terraform or OpenTofu 1.10.',
  ];
  const local = [
    "// The state is a file in this folder. Before you deploy, move it to S3 if others or CI will plan:",
    ...['import { S3Backend } from "cdktf";', ...backendLines].map((line) => `// ${line}`),
  ];
  return `import { App${backend ? ", S3Backend" : ""} } from "cdktf";
import { ${stack.className} } from "./stack.js";

const app = new App();
const stack = new ${stack.className}(app, "${stack.name}");

${(backend ? backendLines : local).join("\n")}

app.synth();
console.log(\`Wrote \${app.outdir}/stacks/\${stack.node.id}/cdk.tf.json\`);
`;
}

function stackTest({ name, className }: ReadyStack): string {
  const clusterType = name.startsWith("rke2") ? "aws_autoscaling_group" : "aws_eks_cluster";
  return `import { App } from "cdktf";
import { matchers, synthStack } from "cdktf-aws-clusters/testing";
import { expect, test } from "vitest";
import { ${className} } from "./stack.js";

expect.extend(matchers);

// This runs the library's checks, so a mistake in the stack fails here with its prop's name.
const json = synthStack(new ${className}(new App(), "test"));

test("builds a cluster", () => {
  expect(json).toHaveResource("${clusterType}");
});

test("no node allows IMDSv1", () => {
  expect(json).not.toHaveResourceWithProperties("aws_launch_template", {
    metadataOptions: { httpTokens: "optional" },
  });
});
`;
}
