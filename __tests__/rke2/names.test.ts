import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { clusterNames, nodeNames, snapshotBucketName, type Stem } from "../../src/rke2/names.js";

const RUNS = { seed: 5, numRuns: 1000 };

const BUCKET = /^(?!xn--|sthree-|amzn-s3-demo-)[a-z0-9][a-z0-9-]{1,61}[a-z0-9]$/;
const BALANCER = /^(?!internal-)[a-z0-9][a-z0-9-]{0,30}[a-z0-9]$/;
const GROUP = /^(?!sg-)[\w.-]{1,255}$/;
const LIMITS: Record<string, RegExp> = {
  stateBucket: BUCKET,
  snapshotBucket: BUCKET,
  loadBalancer: BALANCER,
  apiTargetGroup: BALANCER,
  supervisorTargetGroup: BALANCER,
  loadBalancerSecurityGroup: GROUP,
  clusterSecurityGroup: GROUP,
  serverSecurityGroup: GROUP,
  nodepoolSecurityGroup: GROUP,
  role: /^[\w.-]{1,64}$/,
  instanceProfile: /^[\w.-]{1,128}$/,
  nodepool: /^[\w.-]{3,128}$/,
  longestPolicy: /^[\w.-]{1,128}$/,
};

function namesOf(stem: Stem): Record<string, string> {
  const { description, policyPrefix, ...nodes } = nodeNames(stem);
  const own =
    stem.pool === undefined ? { ...clusterNames(stem), snapshotBucket: snapshotBucketName(stem) } : {};
  return { ...own, ...nodes, longestPolicy: `${policyPrefix}-put-kubeconfig` };
}

/** What rke2-aws-tf derives. */
function modulesNames({ cluster, suffix, pool }: Stem): Record<string, string> {
  const name = [cluster, suffix, pool].filter(Boolean).join("-");
  const role = pool ? "agent" : "server";
  const balancer = `${name.slice(0, 18)}-rke2-cp`;
  const keepsWholeName = name.length <= 18 && !name.startsWith("internal-") && name !== "internal";
  return {
    ...(!pool && {
      stateBucket: `${name}-rke2`,
      clusterSecurityGroup: `${name}-rke2-cluster`,
      serverSecurityGroup: `${name}-rke2-server`,
      ...(keepsWholeName && {
        loadBalancer: balancer,
        loadBalancerSecurityGroup: balancer,
        apiTargetGroup: `${balancer}-6443`,
        supervisorTargetGroup: `${balancer}-9345`,
      }),
    }),
    role: `${name}-rke2-${role}`,
    nodepool: `${name}-${role}-rke2-nodepool`,
    nodepoolSecurityGroup: `${name}-${role}-rke2-nodepool`,
  };
}

const clusterName = fc
  .tuple(
    fc.constantFrom("", "", "sg", "sg-", "internal", "internal-", "xn--", "sthree-", "amzn-s3-demo-"),
    fc.oneof(fc.stringMatching(/^[a-z0-9-]{0,20}$/), fc.stringMatching(/^[ab-]{30,63}$/)),
  )
  .map((parts) => parts.join("").slice(0, 63))
  .filter((name) => /^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/.test(name));
const suffix = fc.stringMatching(/^[a-z0-9]{3}$/);
const stems = fc.record({
  cluster: clusterName,
  suffix: fc.option(suffix, { nil: undefined, freq: 3 }),
  pool: fc.option(fc.stringMatching(/^[A-Za-z0-9][\w.-]{0,62}$/, { size: "max" }), {
    nil: undefined,
    freq: 2,
  }),
});

function expectDistinct(a: Stem, b: Stem): void {
  const others = namesOf(b);
  for (const [kind, name] of Object.entries(namesOf(a))) expect(name, kind).not.toBe(others[kind]);
}

describe("for any accepted cluster name", () => {
  test("every derived name is valid", () => {
    const isValid = (stem: Stem): void => {
      for (const [kind, name] of Object.entries(namesOf(stem))) expect(name, kind).toMatch(LIMITS[kind]);
    };
    fc.assert(fc.property(stems, isValid), RUNS);
  });

  test("names differ when only the last letter, a hyphen, the suffix or the pool does", () => {
    const differ = (stem: Stem, other: string): void => {
      const start = stem.cluster.slice(0, 60);
      expectDistinct({ ...stem, cluster: `${start}a` }, { ...stem, cluster: `${start}b` });
      expectDistinct({ ...stem, cluster: `${start}a-b` }, { ...stem, cluster: `${start}ab` });
      if (stem.suffix && stem.suffix !== other) expectDistinct(stem, { ...stem, suffix: other });
      if (stem.pool) expectDistinct({ ...stem, pool: `${stem.pool}1` }, { ...stem, pool: `${stem.pool}2` });
    };
    fc.assert(fc.property(stems, suffix, differ), RUNS);
  });

  test("a name of the Terraform module that is valid and whole is kept", () => {
    const isKept = (stem: Stem): void => {
      const ours = namesOf(stem);
      for (const [kind, name] of Object.entries(modulesNames(stem))) {
        if (LIMITS[kind].test(name)) expect(ours[kind], kind).toBe(name);
      }
    };
    fc.assert(fc.property(stems, isKept), RUNS);
  });
});

test("shortened names never change, since they are in users' accounts", () => {
  expect(clusterNames({ cluster: "production-government-east", suffix: "x7q" }).apiTargetGroup).toBe(
    "product9f92c51d-x7q-rke2-cp-6443",
  );
});
