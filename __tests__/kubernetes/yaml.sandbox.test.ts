// Helm and kubectl judge how YAML is read. Neither needs a cluster for it.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { mergeValues, type Values } from "../../src/kubernetes/chart-options.js";
import { yamlDocuments } from "../../src/kubernetes/yaml-documents.js";
import { tool } from "../sandbox/index.js";
import { TRICKY_YAML } from "./yaml-samples.js";

const folder = mkdtempSync(join(tmpdir(), "yaml-"));
const run = (program: "helm" | "kubectl", args: string, input: string): string =>
  execFileSync(tool(program), args.split(" "), {
    input,
    cwd: folder,
    encoding: "utf8",
    env: { HOME: folder },
  });

it("reads a values file as Helm does", () => {
  mkdirSync(join(folder, "chart/templates"), { recursive: true });
  writeFileSync(join(folder, "chart/Chart.yaml"), "apiVersion: v2\nname: chart\nversion: 1.0.0\n");
  writeFileSync(join(folder, "chart/templates/values.yaml"), "values: {{ toJson .Values }}");
  const text = `${TRICKY_YAML}---\n---\nbase: { deep: { r: 2 } }\n`;
  const [, json = ""] = /^values: (.*)/m.exec(run("helm", "template ./chart --values -", text)) ?? [];
  expect(mergeValues(...yamlDocuments(text).map(({ data }) => data as Values))).toEqual(JSON.parse(json));
});

it("reads a manifest as kubectl does", () => {
  const text = `---\n# empty\n---\napiVersion: example.com/v1\nkind: Thing\nmetadata: { name: a }\n${TRICKY_YAML}`;
  const json = run("kubectl", "patch --local --filename - --type json --patch [] --output json", text);
  expect(yamlDocuments(text).map(({ data }) => data)).toEqual([JSON.parse(json)]);
});
