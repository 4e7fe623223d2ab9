import { mkdtempSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildInto } from "../../tools/build-into.js";
import { PROJECT_ROOT } from "../sandbox/tools.js";
import { renderAddonCharts } from "../../tools/api/addon-charts.js";
import { Declarations } from "../../tools/api/declarations.js";
import { renderModules } from "../../tools/api/modules.js";
import { renderReference } from "../../tools/api/reference.js";
import { renderReports } from "../../tools/api/report.js";
import { renderShapes } from "../../tools/shapes.js";

let library: string;
let api: Declarations;

beforeAll(() => {
  library = buildInto(realpathSync(mkdtempSync(join(tmpdir(), "generated-"))));
  api = new Declarations(library);
});

function expectCommitted(files: [path: string, text: string][], advice = "Run npm run generate."): void {
  expect(files).not.toEqual([]);
  for (const [path, text] of files) {
    const committed = readFileSync(resolve(PROJECT_ROOT, path), "utf8");
    expect.soft(text, `${path} is out of date. ${advice}`).toBe(committed);
  }
}

test("the shapes match the props", async () => expectCommitted(await renderShapes()));

test("the API reference matches the source", () => {
  const pages = [...renderReference(api), renderAddonCharts(), renderModules()];
  expectCommitted(pages);
  const names = pages.slice(1).map(([path]) => basename(path));
  expect(readdirSync(join(PROJECT_ROOT, "docs/api")).sort()).toEqual(names.sort());
});

test("the public API is the one in the reports", () => {
  const advice = "A lost or changed line breaks users' programs. If it is meant, run npm run generate.";
  expectCommitted(renderReports(library), advice);
});

test("every optional prop has a @default", () => {
  expect(api.inputs().map(({ name }) => name)).toContain("httpPutResponseHopLimit");
  expect(api.inputsWithoutDefault()).toEqual([]);
});
