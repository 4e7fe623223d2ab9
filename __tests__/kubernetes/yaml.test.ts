import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Fn, type TerraformStack } from "cdktf";
import { describe, expect, it } from "vitest";
import {
  CertManager,
  HelmChart,
  Karpenter,
  KubernetesManifests,
  MetricsServer,
  type KubernetesManifestsProps,
} from "../../src/index.js";
import { Order } from "../support/order.js";
import { documentOf, newStack, problemsOf, synthJson, variable } from "../support/synth.js";
import { CONFIG_MAP, newCluster, PLAIN_CHART, valuesOf } from "./fixtures.js";

type Props = Omit<KubernetesManifestsProps, "cluster">;

function fileOf(content: string | Buffer): string {
  const path = join(mkdtempSync(join(tmpdir(), "yaml-")), "input.yaml");
  writeFileSync(path, content);
  return path;
}

const object = (apiVersion: string, kind: string, name: string, more = ""): string =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n${more}`;
const MAP = object("v1", "ConfigMap", "settings");
const PODS = object("apps/v1", "Deployment", "api", "spec: { template: { spec: { containers: [] } } }\n");

const apply = (props: Props) => (stack: TerraformStack) =>
  new KubernetesManifests(stack, "app", { cluster: newCluster(stack), ...props });

function objectsOf(props: Props, stack = newStack()): Record<string, any> {
  apply(props)(stack);
  const json = synthJson(stack);
  const all = Object.entries<any>(json.resource.kubectl_manifest ?? {});
  return Object.fromEntries(all.map(([name, { yaml_body }]) => [name, documentOf(json, yaml_body)]));
}

describe("valuesFile", () => {
  it("is merged in order under values, by every construct with a chart", () => {
    const stack = newStack();
    const valuesFile = [
      fileOf("a: { b: 1, c: 1, d: 1 }\nlist: [1]\n---\ngone: 1"),
      fileOf("a: { c: 2 }\nlist: [2]\ngone:"),
    ];
    const props = { cluster: newCluster(stack), valuesFile, values: { a: { d: 3 } } };
    new HelmChart(stack, "chart", { ...PLAIN_CHART, ...props });
    new MetricsServer(stack, "metrics", props);
    new Karpenter(stack, "karpenter", { version: "1.14.1", ...props });
    const json = synthJson(stack);
    for (const release of ["chart", "metrics", "karpenter__controller"])
      expect(valuesOf(json, release)).toMatchObject({ a: { b: 1, c: 2, d: 3 }, list: [2], gone: null });
  });

  it("may be empty, and may have a byte order mark and any line ends", () => {
    const stack = newStack();
    const valuesFile = ["", "# nothing\n", "\uFEFFa: |\r\n  b\r\n", "# old Mac\rc: 1\r"].map(fileOf);
    new HelmChart(stack, "chart", { cluster: newCluster(stack), ...PLAIN_CHART, valuesFile });
    expect(valuesOf(synthJson(stack), "chart")).toEqual({ a: "b\n", c: 1 });
  });

  const bomb = [..."abcdefgh"].map(
    (name, i, all) => `${name}: &${name} [${`${i ? `*${all[i - 1]}` : 0} ,`.repeat(9)}]`,
  );
  it.each<[string | Buffer, string]>([
    ["a: 1\n b: 2\n", "input.yaml, which is not valid YAML at line 1"],
    ["- a\n", "input.yaml, line 1) is not a map"],
    ["a: 1\nb: {{ .Values.b }}", "line 2: a key is not text"],
    ["a: &a\n  b: *a", "line 2: *a names no anchor"],
    ["a:\n  <<: 1", "<< takes a map"],
    ["a: .inf", "a number that JSON cannot hold"],
    ["a: !!int x", "is not a !!int"],
    [bomb.join("\n"), "over 250000 values"],
    [`a: ${"[".repeat(70)}${"]".repeat(70)}`, "over 64 levels"],
    [Buffer.from("a: é", "latin1"), "Give the path of a UTF-8 file"],
  ])("refuses fault %#", (content, message) => {
    const problems = problemsOf(
      (stack) =>
        new HelmChart(stack, "chart", {
          cluster: newCluster(stack),
          ...PLAIN_CHART,
          valuesFile: fileOf(content),
        }),
    );
    expect(problems).toEqual([expect.stringContaining(message)]);
  });
});

describe("KubernetesManifests", () => {
  it("gives an object one address, whatever its source, its place and its API version", () => {
    const list = {
      apiVersion: "v1",
      kind: "List",
      items: [{ ...CONFIG_MAP, metadata: { name: "settings" } }],
    };
    const sources: Props[] = [
      { manifests: `---\n# empty\n---\n${MAP}--- # next\n${PODS}...\n---\n` },
      { manifests: [PODS.replace("v1", "v2"), `${MAP}  namespace: default`] },
      { manifests: list, file: fileOf(PODS) },
      {
        file: [
          PODS,
          '{"apiVersion":"v1","kind":"ConfigMapList","items":[{"metadata":{"name":"settings"}}]}',
        ].map(fileOf),
      },
    ];
    for (const props of sources)
      expect(Object.keys(objectsOf(props))).toEqual([
        "app__ConfigMap__settings",
        "app__apps__Deployment__api",
      ]);
  });

  it("puts into the namespace only the objects that can have one and name none", () => {
    const manifests = [MAP, `${MAP}  namespace: other`, object("v1", "Namespace", "shop")];
    const places = Object.entries(objectsOf({ manifests, namespace: "shop" })).map(([name, { metadata }]) => [
      name,
      metadata.namespace,
    ]);
    expect(Object.fromEntries(places)).toEqual({
      app__ConfigMap__shop__settings: "shop",
      app__ConfigMap__other__settings: "other",
      app__Namespace__shop: undefined,
    });
  });

  it("keeps text as text, tokens as tokens, and large integers exact", () => {
    const stack = newStack();
    const [text, number] = [
      variable(stack, "text", "a").stringValue,
      variable(stack, "number", 1).numberValue,
    ];
    const manifests = `${MAP}spec: { text: "\${x}", token: ${text}, number: ${number}, large: 9007199254740993 }`;
    const { spec } = objectsOf({ manifests }, stack).app__ConfigMap__settings;
    expect(spec).toEqual({
      text: "$${x}",
      token: "${var.text}",
      number: "${var.number}",
      large: "${9007199254740993}",
    });
  });

  it("orders an operator's bundle: its settings, its pods, and then objects of its own kinds", () => {
    const stack = newStack();
    const crd = object(
      "apiextensions.k8s.io/v1",
      "CustomResourceDefinition",
      "things.io",
      "spec: { group: io }",
    );
    apply({ manifests: [object("io/v1", "Thing", "one"), PODS, MAP, crd] })(stack);
    const order = new Order(synthJson(stack));
    expect(order.cycles).toEqual([]);
    expect(order.before("kubectl_manifest.app__io__Thing__one")).toContain(
      "kubectl_manifest.app__apps__Deployment__api",
    );
    expect(order.before("kubectl_manifest.app__apps__Deployment__api")).toContain(
      "kubectl_manifest.app__ConfigMap__settings",
    );
  });

  it.each<[Props, string]>([
    [{}, "manifests is required without file"],
    [
      { file: "/no/such.yaml" },
      "file names /no/such.yaml, which cannot be read (ENOENT: no such file or directory)",
    ],
    [{ file: tmpdir() }, "EISDIR"],
    [{ manifests: "app.yaml" }, "A path goes in the prop for files"],
    [{ manifests: Fn.file("app.yaml") }, "is a token, but synth has to read it"],
    [
      { manifests: `${MAP}---\n${MAP}` },
      "(line 6) is the object ConfigMap/settings, as manifests (line 1) is",
    ],
    [{ manifests: [MAP, "apiVersion: v1\nkind: Secret"] }, "manifests[1] (line 1).metadata.name is required"],
    [{ manifests: `${MAP}  labels: { enabled: yes }` }, "metadata.labels.enabled is not a string"],
    [{ manifests: MAP, forceConflicts: true }, "has no effect without serverSideApply"],
  ])("refuses %j", (props, message) => {
    expect(problemsOf(apply(props))).toEqual([expect.stringContaining(message)]);
  });
});

it("gives an add-on its manifests as data, text and files, after its release", () => {
  const stack = newStack();
  const addon = new CertManager(stack, "certs", {
    cluster: newCluster(stack),
    manifests: { single: CONFIG_MAP },
    manifestsYaml: `${MAP}---\n${PODS}`,
    manifestsFile: fileOf(object("v1", "Secret", "key")),
  });
  const json = synthJson(stack);
  expect(Object.keys(json.resource.kubectl_manifest)).toEqual([
    "certs__ConfigMap__settings",
    "certs__Secret__key",
    "certs__apps__Deployment__api",
    "certs__single",
  ]);
  expect(new Order(json).before("kubectl_manifest.certs__Secret__key")).toContain("helm_release.certs");
  expect(addon.gitOps.manifests).toHaveLength(4);
});
