import { chmodSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { migrationFileText } from "../../migration/file.js";
import { camelCase } from "../../terraform/props/suggestion.js";
import { packageName } from "../init/init.js";
import { librarySource, readManifest } from "../init/library.js";
import { projectFiles } from "../init/templates.js";
import { planWorkflow } from "../init/workflow.js";
import { writeAll } from "../init/write.js";
import { isError } from "../migrate/findings.js";
import { fileLabel } from "../state/json-file.js";
import { readState, type StateResource } from "../state/state.js";
import type { Task } from "./context.js";
import { Bridge } from "./bridge.js";
import { type Configuration, readConfiguration } from "./hcl/configuration.js";
import { HclParser } from "./hcl/parser.js";
import { type Expression, ownerOf, placeOf } from "./hcl/syntax.js";
import { moduleCalls } from "./modules/calls.js";
import { HCL_FOLDER } from "./modules/releases.js";
import { MIGRATION_FILE } from "./program/stack-file.js";
import { readOtherFiles } from "./remainder/files.js";
import { type ConversionReport, reportOn, reportText } from "./report.js";
import { settle } from "./settle.js";
import { FORMAT, formatTypeScript, loadHclGrammar } from "./tools.js";
import { Evaluator } from "./values/evaluator.js";
import { Failure } from "./values/functions.js";
import { partsOf, type Value } from "./values/value.js";
import { readVariables, Variables } from "./values/variables.js";

export const REPORT_FILE = "conversion.txt";

interface ConvertRequest {
  /** The folder of this package. */
  readonly root: string;
  readonly directory: string;
  readonly out: string;
  readonly state?: string;
  readonly variableFiles: readonly string[];
  readonly library?: string;
}

/** Writes a project for a Terraform configuration, whole or not at all. Throws a plain `Error` for bad input. */
export async function convertProject(request: ConvertRequest): Promise<ConversionReport> {
  const out = resolve(request.out);
  if (out === resolve(request.directory))
    throw new Error("--out is the configuration's own folder, which is only read. Give another one.");
  const configuration = readConfiguration(request.directory, new HclParser(await loadHclGrammar()));
  const library = readManifest(request.root);
  const stackName = packageName(basename(resolve(request.directory)), library.name) ?? "cluster";
  const conversion = settle({
    configuration,
    calls: moduleCalls(configuration),
    variables: variablesOf(configuration, request.variableFiles),
    stackName,
    stackFolder: join(out, "cdktf.out", "stacks", stackName),
    state: request.state === undefined ? undefined : stateOf(request.state, configuration),
  });
  const { attempt, declarations, trial, stackFile, remainder, migration } = conversion;

  const hcl = remainder.files(trial.json);
  const mentions = [
    ...hcl.values(),
    JSON.stringify(trial.json),
    JSON.stringify(declarations.flatMap(({ props }) => pathsIn(props))),
  ].join("\n");
  const others = readOtherFiles(
    configuration,
    { mentions, out, bridge: attempt.bridge },
    (address, message) => attempt.notes.push({ address, message }),
  );
  const hasHcl = hcl.size + others.size > 0;
  const className = `${camelCase(`-${stackName.replace(/^\d/, "my-$&")}`)}Stack`.replace(
    /^TerraformStack$/,
    "ClusterStack",
  );
  const { hasBackend, provisions } = remainder;
  const stack = stackFile.text({
    className,
    libraryName: library.name,
    hasBackend,
    hasHcl,
    hasMigration: migration !== undefined,
    provisions,
  });
  const report = reportOn(conversion, stackName);
  const source = librarySource(request.library ?? request.root, library.name);
  const project = projectFiles({
    name: packageName(basename(out), library.name) ?? stackName,
    library,
    librarySpec: source.spec,
  });
  const files: Record<string, string | Buffer> = {
    ...project,
    // The HCL's own files may be TypeScript too, such as a Lambda function's.
    "tsconfig.json":
      project["tsconfig.json"]?.replace('"cdktf.out"', `"cdktf.out",\n    "${HCL_FOLDER}"`) ?? "",
    ".github/workflows/plan.yml": planWorkflow(stackName),
    ".prettierrc": `{ "printWidth": ${FORMAT.printWidth} }\n`,
    "main.ts": await formatTypeScript(mainFile(className, stackName)),
    "stack.ts": await formatTypeScript(stack),
    "stack.test.ts": await formatTypeScript(testFile(className, library.name)),
    ...Object.fromEntries([...others].map(([name, { content }]) => [`${HCL_FOLDER}/${name}`, content])),
    ...Object.fromEntries([...hcl].map(([name, text]) => [`${HCL_FOLDER}/${name}`, text])),
    ...(migration && {
      [MIGRATION_FILE]: migrationFileText({
        blocks: migration.blocks,
        errors: migration.report.findings.filter(isError).length,
      }),
    }),
    [REPORT_FILE]: `${reportText(report)}\n`,
    ...source.files,
  };
  writeAll(out, files);
  for (const [name, { isExecutable }] of others)
    if (isExecutable) chmodSync(join(out, HCL_FOLDER, name), 0o755);
  return report;
}

function pathsIn(value: Value): string[] {
  return value.pathOf === undefined ? partsOf(value).flatMap(pathsIn) : [value.pathOf];
}

function variablesOf(configuration: Configuration, files: readonly string[]): Task["variables"] {
  const constants = new Evaluator(
    configuration,
    new Variables(new Map(), new Set()),
    new Bridge(configuration, configuration.directory),
  );
  const constant = (expression: Expression): Value => {
    try {
      return constants.evaluate(expression);
    } catch (error) {
      throw error instanceof Failure ? new Error(`${placeOf(expression)} ${error.message}.`) : error;
    }
  };
  return readVariables(configuration, files, constant);
}

/** Under another configuration's state, the first plan would destroy all that it holds. */
function stateOf(path: string, { declared, blocks, jsonFiles }: Configuration): StateResource[] {
  const state = readState(path);
  const owners = [
    ...new Set(state.filter(({ mode }) => mode === "managed").map(({ address }) => ownerOf(address))),
  ];
  if (owners.length === 0)
    throw new Error(
      `${fileLabel(path)} has no resources. Pull it where the old configuration and its workspace are.`,
    );
  const isExplained = jsonFiles.length > 0;
  const forgotten = blocks
    .filter(({ type }) => type === "removed" || type === "moved")
    .map(({ file, start, end }) => file.text.slice(start, end));
  const stray = owners.filter(
    (owner) =>
      !declared.has(owner) &&
      !isExplained &&
      !forgotten.some((text) => text.includes(owner) && !text.includes("module.")),
  );
  if (stray.length > 0)
    throw new Error(
      `${fileLabel(path)} has ${stray.slice(0, 5).join(", ")}, which the configuration does not declare. Apply the old configuration until its plan is empty, and pull its state again.`,
    );
  return state;
}

function mainFile(className: string, stackName: string): string {
  return `import { App } from "cdktf";
    import { ${className} } from "./stack.js";

    const app = new App();
    const stack = new ${className}(app, "${stackName}");

    app.synth();
    console.log(\`Wrote \${app.outdir}/stacks/\${stack.node.id}\`);`;
}

function testFile(className: string, libraryName: string): string {
  return `import { App } from "cdktf";
    import { synthStack } from "${libraryName}/testing";
    import { expect, test } from "vitest";
    import { ${className} } from "./stack.js";

    // This runs the library's checks, so a mistake in the stack fails here with its prop's name.
    test("the stack synthesizes", () => {
      expect(() => synthStack(new ${className}(new App(), "test"))).not.toThrow();
    });`;
}
