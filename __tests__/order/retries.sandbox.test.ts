// An apply neither hangs nor blocks its own retry. Only the API server and its controllers take part.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { TerraformStack } from "cdktf";
import { afterAll, beforeAll, expect, it } from "vitest";
import { ClusterProviders, HelmChart, KubernetesManifest, type ICluster } from "../../src/index.js";
import { definitionOf } from "../../src/sandbox/server/charts/definitions.js";
import { plainCluster } from "../eks/compute/support.js";
import { startSandbox, type Sandbox } from "../sandbox/index.js";
import { newStack, synthJson } from "../support/synth.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
});
afterAll(() => sandbox.stop());

/** With no AWS provider, which nothing here needs and which takes seconds to start. */
function configuration(
  add: (stack: TerraformStack, cluster: ICluster) => void,
  path = sandbox.kubeconfig,
): object {
  const stack = newStack();
  const cluster = plainCluster(stack);
  new ClusterProviders(stack, "providers", {
    cluster,
    login: { method: "kubeconfig", path },
  });
  add(stack, cluster);
  const json = synthJson(stack);
  delete json.provider.aws;
  delete json.terraform.required_providers.aws;
  for (const manifest of Object.values<any>(json.resource.kubectl_manifest ?? {}))
    manifest.timeouts = { create: "5m" };
  return json;
}

it("ends its wait for a rollout that is over at once, and for an update that needs none", async () => {
  const workloads = (label: string) =>
    configuration((stack, cluster) => {
      const labels = { app: "idle" };
      const template = { metadata: { labels }, spec: { containers: [{ name: "pause", image: "pause" }] } };
      const manifest = {
        apiVersion: "apps/v1",
        kind: "Deployment",
        metadata: { name: "idle", labels: { label } },
        spec: { replicas: 0, selector: { matchLabels: labels }, template },
      };
      new KubernetesManifest(stack, "idle", { cluster, manifest });
    });
  const terraform = sandbox.workspace(workloads("first"));
  await terraform.apply();
  await terraform.update(workloads("second")).apply();
  const { body } = await sandbox.kubernetesApi("GET", "/apis/apps/v1/namespaces/default/deployments/idle");
  expect(body.metadata.labels.label).toBe("second");
  expect(body.status.observedGeneration).toBe(body.metadata.generation);
});

it("waits for the last pod of each kind of workload, and for a CRD to be served", async () => {
  const { kubernetesApi } = sandbox.cluster();
  const program = (image: string) =>
    configuration(
      (stack, cluster) => {
        const add = (id: string, manifest: any, dependsOn: KubernetesManifest[] = []) =>
          new KubernetesManifest(stack, id, { cluster, manifest, dependsOn });
        add("crd", definitionOf("example.com", "Marker", "Cluster", ["v1"]));
        for (const kind of ["Deployment", "DaemonSet", "StatefulSet"]) {
          const name = kind.toLowerCase();
          const pod = { terminationGracePeriodSeconds: 0, containers: [{ name, image }] };
          const template = { metadata: { labels: { name } }, spec: pod };
          const spec = {
            selector: { matchLabels: { name } },
            template,
            ...(kind !== "DaemonSet" && { replicas: 2 }),
          };
          const workload = add(name, { apiVersion: "apps/v1", kind, metadata: { name }, spec });
          add(`after-${name}`, { apiVersion: "example.com/v1", kind: "Marker", metadata: { name }, image }, [
            workload,
          ]);
        }
      },
      // The API server itself: the sandbox's endpoint would hold each watch back until the rollout is over.
      join(sandbox.directory, "cluster-1/kubeconfig"),
    );
  const markerOf = async (name: string) =>
    (await kubernetesApi("GET", `/apis/example.com/v1/markers/${name}`)).body.image;
  for (const name of ["a", "b"])
    await sandbox.cluster().write("POST", "/api/v1/nodes", {
      metadata: { name },
      status: { allocatable: { pods: 20 } },
    });

  const terraform = sandbox.workspace({});
  for (const image of ["first", "second"]) {
    const started: string[] = [];
    const apply = terraform.update(program(image)).apply();
    // The test plays the kubelet. It leaves a wait that would end too soon the time to do so.
    while (!(await Promise.race([apply, setTimeout(200)]))) {
      const pods = await sandbox
        .cluster()
        .list("/api/v1/pods?fieldSelector=status.phase=Pending,spec.nodeName!=");
      if (pods.length === 0) continue;
      await setTimeout(1000);
      for (const [kind, { metadata }] of new Map<string, any>(
        pods.map((pod) => [pod.metadata.labels.name, pod]),
      )) {
        expect(await markerOf(kind), kind).not.toBe(image);
        const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] };
        await kubernetesApi("PATCH", `/api/v1/namespaces/default/pods/${metadata.name}/status`, { status });
        started.push(kind);
      }
    }
    expect(started).toHaveLength(6);
    for (const kind of started) expect(await markerOf(kind)).toBe(image);
  }
});

it("installs a chart whose first install failed", async () => {
  const chart = join(sandbox.directory, "fragile");
  mkdirSync(join(chart, "templates"), { recursive: true });
  writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: fragile\nversion: 1.0.0\n");
  for (const [name, key] of [
    ["sound", "fine"],
    ["fragile", "{{ .Values.key }}"],
  ]) {
    const text = `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\ndata: { "${key}": "x" }\n`;
    writeFileSync(join(chart, "templates", `${name}.yaml`), text);
  }
  const release = (key: string, more = {}) =>
    configuration(
      (stack, cluster) => new HelmChart(stack, "fragile", { cluster, chart, values: { key }, ...more }),
    );
  const terraform = sandbox.workspace(release("not a key"));
  await expect(terraform.apply()).rejects.toThrow(/a valid config key/);
  await expect(terraform.update(release("key", { replace: false })).apply()).rejects.toThrow(
    /cannot re-use a name/,
  );
  await terraform.update(release("key")).apply();
  const { body } = await sandbox.kubernetesApi("GET", "/api/v1/namespaces/default/configmaps/fragile");
  expect(body.data).toEqual({ key: "x" });
});
