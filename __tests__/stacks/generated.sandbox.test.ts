import { TerraformVariable, type TerraformStack } from "cdktf";
import { Construct } from "constructs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { EksCluster, HelmChart, InvalidPropsError, KubernetesManifest, Vpc } from "../../src/index.js";
import { cluster, CLUSTER } from "../eks/cluster-examples.js";
import { startSandbox, workspace } from "../sandbox/index.js";
import { hostileText } from "../support/hostile-text.js";
import { newStack, synthJson, variable } from "../support/synth.js";
import { configuration, create, EXAMPLES } from "./generated-props.js";

const samples = fc.sample(configuration, { seed: Number(process.env.SEED ?? 20261225), numRuns: 400 });

function build(stack: TerraformStack, chosen: typeof samples): TerraformStack {
  const token = new TerraformVariable(stack, "unset", {}).value;
  for (const sample of chosen)
    create(new Construct(stack, `n${samples.indexOf(sample)}`), sample.construct, sample.props, token);
  return stack;
}

/** As few stacks as will do, since one stack refuses two clusters of one name. */
function batches(chosen: typeof samples): (typeof samples)[] {
  const all: (typeof samples)[] = [];
  const repeats = new Map<unknown, number>();
  for (const sample of chosen) {
    const key = sample.construct === "EksCluster" ? sample.props.name : sample;
    const rank = repeats.get(key) ?? 0;
    repeats.set(key, rank + 1);
    (all[rank] ??= []).push(sample);
  }
  return all;
}

it("refuses each generated configuration by a prop's path, or else real Terraform finds it valid", async () => {
  expect(EXAMPLES.filter(({ places }) => places.length < 5)).toEqual([]);
  const accepted = samples.filter((sample) => {
    try {
      return synthJson(build(newStack(), [sample]));
    } catch (thrown) {
      const what = JSON.stringify([sample.construct, sample.changes]);
      expect(thrown, `${what}\n${(thrown as Error).stack}`).toBeInstanceOf(InvalidPropsError);
      for (const { prop, fix } of (thrown as InvalidPropsError).problems)
        expect([prop, fix], what).not.toContain("");
      return false;
    }
  });
  expect(accepted.length).toBeGreaterThan(60);
  expect(samples.length - accepted.length).toBeGreaterThan(100);
  for (const batch of batches(accepted)) await workspace(build(newStack(), batch)).validate();
});

it("brings generated text back from real Terraform in tags, descriptions, values and manifests", async () => {
  const texts = [...new Set(fc.sample(hostileText, { seed: 11, numRuns: 40 }))].filter(Boolean);
  const stack = newStack();
  const word = variable(stack, "word", "$w").stringValue;
  const mapOf = (end: string) => Object.fromEntries(texts.map((text) => [text, text + end]));
  const [given, expected] = [mapOf(word), mapOf("$w")];
  new Vpc(stack, "vpc", { name: "v", vpcTags: given, intraSubnets: ["10.0.0.0/24"] });
  cluster(stack, {
    kmsKey: { description: texts.join(word) },
    addons: { a: { addonVersion: "v1.0.0", configurationValues: given } },
  });
  const other = EksCluster.fromAttributes(stack, "other", {
    name: CLUSTER.name,
    clusterEndpoint: "https://127.0.0.1:1",
    clusterCertificateAuthorityData: "",
  });
  new HelmChart(stack, "chart", {
    cluster: other,
    repository: "oci://public.ecr.aws/a",
    chart: "a",
    version: "1.0.0",
    namespace: "a",
    values: given,
  });
  const manifest = { apiVersion: "example.com/v1", kind: "Thing", metadata: { name: "a" }, spec: given };
  new KubernetesManifest(stack, "thing", { cluster: other, manifest });

  const sandbox = await startSandbox();
  try {
    const { resource_changes } = await sandbox.workspace(stack).plan();
    const planned = (type: string) => resource_changes.find((change) => change.type === type)!.change.after;
    expect(planned("aws_vpc").tags).toEqual({ ...expected, Name: "v" });
    expect(planned("aws_kms_key").description).toBe(texts.join("$w"));
    expect(JSON.parse(planned("aws_eks_addon").configuration_values)).toEqual(expected);
    expect(parse(planned("helm_release").values[0])).toEqual(expected);
    expect(parse(planned("kubectl_manifest").yaml_body).spec).toEqual(expected);
  } finally {
    await sandbox.stop();
  }
});
