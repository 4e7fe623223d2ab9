// Our checks against a real API server that has Karpenter's real CRDs.
import fc from "fast-check";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { Karpenter } from "../../src/index.js";
import { type Sandbox, startSandbox } from "../sandbox/index.js";
import { problemsOf } from "../support/synth.js";
import { importedCluster } from "./support.js";
import { classSpec, poolSpec } from "./spec-generators.js";

const CRDS = join(__dirname, "../../../shared/upstream/karpenter-crds");
const DOCS = readFileSync(join(__dirname, "../../docs/karpenter.md"), "utf8");
const SEED = Number(process.env.SEED ?? 20260131);
const COUNT = Number(process.env.COUNT ?? 400);

const KINDS = {
  NodePool: { file: "karpenter.sh_nodepools.yaml", plural: "nodepools", specs: poolSpec },
  EC2NodeClass: { file: "karpenter.k8s.aws_ec2nodeclasses.yaml", plural: "ec2nodeclasses", specs: classSpec },
};
type Kind = keyof typeof KINDS;

describe.skipIf(!existsSync(CRDS))("our checks and the API server", () => {
  let sandbox: Sandbox;
  beforeAll(async () => {
    sandbox = await startSandbox({ kubernetes: true });
  });
  afterAll(() => sandbox.stop());

  /** Installs the v1 schema in a group of its own, so that all versions share the server. */
  async function serverFor(
    version: string,
    kind: Kind,
  ): Promise<(spec: unknown) => Promise<string | undefined>> {
    const { file, plural } = KINDS[kind];
    const { spec } = parse(readFileSync(join(CRDS, version, file), "utf8"));
    const group = `v${version}.example.com`;
    const versions = [{ ...spec.versions.find(({ name }: any) => name === "v1"), storage: true }];
    const crd = {
      metadata: { name: `${plural}.${group}` },
      spec: { group, names: spec.names, scope: spec.scope, versions },
    };
    const installed = await sandbox.kubernetesApi(
      "POST",
      "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
      crd,
    );
    expect(installed.status, installed.body.message).toBe(201);
    const path = `/apis/${group}/v1/${plural}`;
    await sandbox.cluster().untilServed(path);
    return async (spec) => {
      const object = { apiVersion: `${group}/v1`, kind, metadata: { name: "a" }, spec };
      const { status, body } = await sandbox.kubernetesApi(
        "POST",
        `${path}?dryRun=All&fieldValidation=Strict`,
        object,
      );
      expect([201, 400, 422], body.message).toContain(status);
      return status === 201 ? undefined : body.message;
    };
  }

  const cases = ["1.0.14", "1.9.2", "1.14.1"].flatMap((version) =>
    Object.keys(KINDS).map((kind) => [kind as Kind, version] as const),
  );

  it.each(cases)("agree on generated %s specs of Karpenter %s", async (kind, version) => {
    const refusalOf = await serverFor(version, kind);
    const specs: any[] = fc.sample(KINDS[kind].specs, {
      seed: SEED + version.length + Number(version.at(-1)),
      numRuns: COUNT,
    });
    const { problems, manifests } = ourVerdicts(version, kind, specs);
    const disagreements: unknown[] = [];
    const tally = { accepted: 0, refused: 0, byOurRule: 0 };
    for (const [index, spec] of specs.entries()) {
      const ours = problems.filter((problem) => problem.includes(`/spec-${index}: `));
      const theirs = await refusalOf(ours.length === 0 ? manifests[index].spec : withDefaults(kind, spec));
      const isOurRule = ours.every(isByDocumentedRule);
      if (ours.length === 0 ? theirs !== undefined : theirs === undefined && !isOurRule) {
        disagreements.push({ spec: JSON.stringify(spec).slice(0, 900), ours, theirs });
      }
      tally[theirs ? "refused" : ours.length > 0 ? "byOurRule" : "accepted"]++;
    }
    expect(disagreements).toEqual([]);
    expect(Math.min(tally.accepted, tally.refused), JSON.stringify(tally)).toBeGreaterThan(COUNT / 10);
    expect(tally.byOurRule, JSON.stringify(tally)).toBeLessThan(tally.accepted / 2);
  });
});

function isByDocumentedRule(problem: string): boolean {
  const rule = /\[rule: (.+)\]$/.exec(problem)?.[1];
  return DOCS.includes(/is -?214748364[89], /.test(problem) ? "32 bits" : `| \`${rule}\``);
}

function ourVerdicts(version: string, kind: Kind, specs: any[]): { problems: string[]; manifests: any[] } {
  let manifests: any[] = [];
  const problems = problemsOf((stack) => {
    const karpenter = new Karpenter(stack, "karpenter", {
      cluster: importedCluster(stack, { kubernetesVersion: "1.31" }),
      version,
      gitOps: true,
      nodeIamRole: { existing: "arn:aws:iam::111122223333:role/nodes" },
      values: { settings: { featureGates: { staticCapacity: true, reservedCapacity: true } } },
    });
    for (const [index, spec] of specs.entries()) {
      if (kind === "NodePool") karpenter.addNodePool(`spec-${index}`, "default", spec);
      else karpenter.addNodeClass(`spec-${index}`, spec);
    }
    manifests = [...karpenter.gitOps!.manifests];
  });
  return { problems, manifests };
}

/** What the library would have sent, had it accepted the spec. */
function withDefaults(kind: Kind, spec: any): unknown {
  if (kind === "EC2NodeClass") {
    const role = spec.instanceProfile === undefined ? "nodes" : undefined;
    return {
      role,
      subnetSelectorTerms: [{ id: "subnet-1" }],
      securityGroupSelectorTerms: [{ id: "sg-1" }],
      ...spec,
    };
  }
  if (!spec.template?.spec) return spec;
  const nodeClassRef = { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "default" };
  return { ...spec, template: { ...spec.template, spec: { ...spec.template.spec, nodeClassRef } } };
}
