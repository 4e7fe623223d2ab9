// `npm run generate` writes the props' shapes, the API reference and the API reports.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { buildInto } from "./build-into.js";
import { PROJECT_ROOT } from "./root.js";
import { Declarations } from "./api/declarations.js";
import { renderReference } from "./api/reference.js";
import { renderReports } from "./api/report.js";
import { renderShapes } from "./shapes.js";

function write(files: Iterable<[path: string, text: string]>): void {
  for (const [path, text] of files) {
    const file = resolve(PROJECT_ROOT, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
}

async function generate(project: string): Promise<void> {
  write(await renderShapes());
  const library = buildInto(project);
  const api = new Declarations(library);
  // These two load the library, so they come after its shapes are written.
  const { renderAddonCharts } = await import("./api/addon-charts.js");
  const { renderModules } = await import("./api/modules.js");
  const files = [...renderReference(api), renderAddonCharts(), renderModules(), ...renderReports(library)];
  rmSync(join(PROJECT_ROOT, "docs/api"), { recursive: true, force: true });
  write(files);
  for (const prop of api.inputsWithoutDefault()) console.error(`No @default: ${prop}`);
}

const project = realpathSync(mkdtempSync(join(tmpdir(), "generate-")));
void generate(project).finally(() => rmSync(project, { recursive: true }));
