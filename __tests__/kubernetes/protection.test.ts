import type { TerraformStack } from "cdktf";
import { describe, expect, test } from "vitest";
import {
  CertManager,
  ExternalSecrets,
  HelmChart,
  KubernetesManifest,
  MetricsServer,
  type ICluster,
} from "../../src/index.js";
import { importedCluster, synthKarpenter } from "../karpenter/support.js";
import {
  newApp,
  newStack,
  onlyResource,
  problemsOf,
  synthJson,
  variable,
  warningsOf,
} from "../support/synth.js";
import { CONFIG_MAP, newCluster, PLAIN_CHART, valuesOf } from "./fixtures.js";

type Build = (stack: TerraformStack, cluster: ICluster) => unknown;
const onCluster = (build: Build) => (stack: TerraformStack) => build(stack, importedCluster(stack));

function jsonOf(build: Build): any {
  const stack = newStack();
  onCluster(build)(stack);
  return synthJson(stack);
}

const KEEP = { "helm.sh/resource-policy": "keep" };
const guardsOf = (release: any): string[] =>
  (release.lifecycle?.precondition ?? [])
    .map(({ error_message }: any) => error_message)
    .filter((message: string) => message.includes("deletes its CRDs"));

describe("CRDs", () => {
  test.each<[typeof ExternalSecrets, object, unknown, number]>([
    [ExternalSecrets, {}, { annotations: KEEP }, 0],
    [
      ExternalSecrets,
      { values: { crds: { annotations: { a: "b" } } } },
      { annotations: { ...KEEP, a: "b" } },
      0,
    ],
    [ExternalSecrets, { keepCrds: false }, undefined, 0],
    [ExternalSecrets, { version: "0.7.2" }, undefined, 1],
    [CertManager, {}, { enabled: true }, 0],
    [CertManager, { keepCrds: false }, { enabled: true, keep: false }, 0],
    [CertManager, { version: "v1.14.3" }, undefined, 1],
    [CertManager, { version: "v1.14.3", keepCrds: false }, undefined, 0],
  ])("an add-on keeps them, or guards its release (%#)", (Addon, props, crds, guards) => {
    const json = jsonOf((stack, cluster) => new Addon(stack, "addon", { cluster, ...props }));
    const release = onlyResource(json, "helm_release");
    expect([valuesOf(json, "addon").crds, guardsOf(release).length]).toEqual([crds, guards]);
    expect(release.take_ownership).toBe(true);
  });

  test.each<[object, unknown, number]>([
    [{ version: "1.2.0" }, KEEP, 0],
    [{ crds: { keep: false } }, undefined, 0],
    [{ version: "1.1.10" }, undefined, 1],
    [{ version: "1.1.10", crds: { keep: false } }, undefined, 0],
  ])("so does Karpenter with %j", (props, annotations, guards) => {
    const json = synthKarpenter(props, { kubernetesVersion: "1.31" });
    expect(valuesOf(json, "karpenter__crds").additionalAnnotations).toEqual(annotations);
    expect(guardsOf(json.resource.helm_release.karpenter__crds)).toHaveLength(guards);
  });

  test("keepCrds: false is refused where it would do nothing", () => {
    const build: Build = (stack, cluster) => new MetricsServer(stack, "m", { cluster, keepCrds: false });
    expect(problemsOf(onCluster(build))).toEqual([expect.stringContaining("keepCrds has no effect")]);
  });
});

const object = (apiVersion: string, kind: string, name: string, metadata = {}, rest = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...rest,
});
const manifests =
  (...all: any[]): Build =>
  (stack, cluster) =>
    all.map((manifest, index) => new KubernetesManifest(stack, `m${index}`, { cluster, manifest }));

describe("a manifest", () => {
  const NAMESPACE = object("v1", "Namespace", "team");

  test.each<[any, boolean | undefined, true | undefined]>([
    [NAMESPACE, undefined, true],
    [NAMESPACE, false, undefined],
    [object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "a.example.com"), undefined, true],
    [object("example.com/v1", "Namespace", "team"), undefined, undefined],
    [CONFIG_MAP, true, true],
  ])("is retained if it holds other objects, or if asked (%#)", (manifest, retain, applyOnly) => {
    const json = jsonOf(
      (stack, cluster) => new KubernetesManifest(stack, "m", { cluster, manifest, retain }),
    );
    expect(onlyResource(json, "kubectl_manifest").apply_only).toBe(applyOnly);
  });

  const podLabels = (labels: object) => ({ spec: { template: { metadata: { labels } } } });
  test.each<[object, string | undefined]>([
    [object("v1", "Namespace", "Payments_EU"), "metadata.name"],
    [object("v1", "Service", "a.b"), "metadata.name"],
    [object("cert-manager.io/v1", "Issuer", "My_Issuer"), "metadata.name"],
    [object("batch/v1", "CronJob", "a".repeat(53)), "metadata.name"],
    [object("rbac.authorization.k8s.io/v1", "Role", "a/b"), "metadata.name"],
    [object("v1", "ConfigMap", "a", { labels: { owner: "me@example.com" } }), "metadata.labels.owner"],
    [object("v1", "ConfigMap", "a", { annotations: { "a b": "c" } }), 'metadata.annotations["a b"]'],
    [object("apps/v1", "Deployment", "a", {}, podLabels({ a: "b c" })), "spec.template.metadata.labels.a"],
    [object("rbac.authorization.k8s.io/v1", "ClusterRole", "system:Team_A"), undefined],
    [
      object("v1", "ConfigMap", "a.b", { labels: { a: "" }, annotations: { "Example.com/A": "b c" } }),
      undefined,
    ],
    [object("example.com/v1", "Thing", "a", {}, podLabels({ a: "{{name}}" })), undefined],
  ])("is held to the API server's rules for names and labels (%#)", (manifest, prop) => {
    const expected = prop === undefined ? [] : [expect.stringContaining(`manifest.${prop} `)];
    expect(problemsOf(onCluster(manifests(manifest)))).toEqual(expected);
  });

  test.each<[object, object, number]>([
    [CONFIG_MAP, object("v1", "ConfigMap", "demo", { namespace: "default" }), 1],
    [
      object("autoscaling/v1", "HorizontalPodAutoscaler", "a"),
      object("autoscaling/v2", "HorizontalPodAutoscaler", "a"),
      1,
    ],
    [NAMESPACE, object("v1", "Namespace", "team", { namespace: "team" }), 1],
    [CONFIG_MAP, object("v1", "ConfigMap", "demo", { namespace: "other" }), 0],
    [CONFIG_MAP, object("v1", "Secret", "demo"), 0],
  ])("is reported if another declares its object (%#)", (first, second, count) => {
    const warning = expect.stringMatching(/^test\/m1: .* as test\/m0 does.*duplicate-object/);
    expect(warningsOf(onCluster(manifests(first, second)))).toEqual(Array(count).fill(warning));
  });

  test("is reported across stacks, and not across clusters", () => {
    const app = newApp();
    const [home, other] = [newStack({ app, id: "home" }), newStack({ app, id: "other" })];
    const [cluster, second] = [newCluster(home), newCluster(home, { name: "second" }, "second")];
    new KubernetesManifest(home, "a", { cluster, manifest: CONFIG_MAP });
    new KubernetesManifest(other, "b", { cluster: second, manifest: CONFIG_MAP });
    const build = () => new MetricsServer(other, "c", { cluster, manifests: { map: CONFIG_MAP } });
    expect(warningsOf(build, other)).toEqual([expect.stringMatching(/^other\/c: .* as home\/a does/)]);
  });
});

describe("secrets", () => {
  const chart = (props: object) =>
    onCluster((stack, cluster) => new HelmChart(stack, "c", { cluster, ...PLAIN_CHART, ...props }));

  test.each(["Xy,z=1", "p\\q", "123456", "ab,cd", "{a}", "TRUE"])("setSensitive warns of %s", (secret) => {
    const warnings = warningsOf(chart({ setSensitive: { a: secret } }));
    expect(warnings).toEqual([expect.stringMatching(/setSensitive\.a .*secretValues.*set-sensitive-syntax/)]);
    expect(warnings[0]).not.toContain(secret);
  });

  test("setSensitive warns of a token, and not of text that arrives unchanged", () => {
    const build = (stack: TerraformStack) =>
      chart({ setSensitive: { a: variable(stack, "a", "x").stringValue, b: "hunter2", c: "007" } })(stack);
    expect(warningsOf(build)).toEqual([expect.stringContaining("setSensitive.a ")]);
  });

  test.each<[object, string]>([
    [{ secretValues: { a: 271828 } }, "secretValues.a is a number."],
    [{ secretValues: "271828" }, "secretValues is a string."],
    [{ repositoryLogin: { username: "u", password: 271828 } }, "password is a number."],
    [{ secretValues: { "a=b": "271828" } }, "is not a path"],
    [{ secretValues: { "a[x]": "271828" } }, "is not a path"],
    [{ secretValues: { "a.b": "271828" }, values: { a: "text" } }, "does not fit"],
    [{ secretValues: { "a[0]": "271828" }, values: { a: { b: 1 } } }, "does not fit"],
    [{ secretValues: { a: "271828", "a.b": "271828" } }, "does not fit"],
    [{ secretValues: { a: "271828" }, setSensitive: { a: "x" } }, "is in setSensitive too"],
    [{ secretValues: { a: "271828\u212b" } }, "Terraform would replace"],
  ])("what Helm would refuse or change is refused without its value (%#)", (props, cause) => {
    const problems = problemsOf(chart(props));
    expect(problems).toEqual([expect.stringContaining(cause)]);
    expect(problems[0]).not.toContain("271828");
  });

  test("a secret may join a list or a map of the values", () => {
    const props = {
      values: { env: [{ name: "A" }], auth: { user: "u" } },
      secretValues: { "env[0].value": "x", "auth.password": "y" },
    };
    expect(problemsOf(chart(props))).toEqual([]);
  });
});
