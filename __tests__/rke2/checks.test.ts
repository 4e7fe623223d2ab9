import { createHash } from "node:crypto";
import { Rke2AgentPool, Rke2Cluster } from "cdktf-aws-clusters";
import { expect, test } from "vitest";
import { problemsOf, warningsOf } from "../support/synth.js";
import { CLUSTER, NODES, withPool } from "./programs.js";

/** Text that does not compress. */
const noise = (bytes: number): string => createHash("shake256", { outputLength: bytes }).digest("base64");
const ARN = "arn:aws:iam::111122223333:policy/boundary";
const OFFLINE = { download: false, rke2Version: undefined, ami: "ami-1" };

test.each<[object, string]>([
  [{ clusterName: "my_cluster" }, "clusterName is"],
  [{ clusterName: "a".repeat(64) }, "clusterName has 64"],
  [{ clusterName: undefined }, "clusterName is required"],
  [{ enable_ccm: true }, "enable_ccm is not a known prop. Did you mean enableCcm?"],
  [{ servers: 2 }, "servers is 2"],
  [{ subnets: [] }, "subnets is empty"],
  [{ ami: "rhel-9" }, "ami is"],
  [{ rke2Version: "1.35" }, "rke2Version is"],
  [{ rke2Channel: "v1.34" }, "rke2Channel has no effect beside rke2Version"],
  [{ rke2Version: undefined, rke2ArtifactUrl: "https://m" }, "rke2Version is not set"],
  [{ ...OFFLINE, awscliUrl: "https://m/a.zip" }, "awscliUrl has no effect while download is false"],
  [{ ...OFFLINE, ami: undefined }, "ami is not set while download is false"],
  [{ awscliUrl: "https://m/a.zip\nSTART=false" }, "awscliUrl is"],
  [{ proxy: { url: "http://user:secret@proxy:3128" } }, "proxy.url has a password"],
  [{ proxy: { url: "http://proxy", noProxy: ["a, b"] } }, "proxy.noProxy[0] is"],
  [{ caCertificates: "/etc/ca.pem" }, "caCertificates has no certificate"],
  [{ sshAuthorizedKeys: ["my-key"] }, "sshAuthorizedKeys[0] is not a public key"],
  [{ rke2Config: "a: [" }, "rke2Config is not valid YAML"],
  [{ rke2Config: "- a" }, "rke2Config is not a YAML mapping"],
  [{ rke2Config: "token: secret" }, "rke2Config.token cannot be set here"],
  [{ rke2Config: { server: "https://x" } }, "rke2Config.server cannot"],
  [{ rke2Config: { profile: "cis" } }, "rke2Config.profile cannot be set here. Set cisProfile"],
  [{ rke2Config: { "etcd-s3-bucket": "b" } }, "rke2Config.etcd-s3-bucket cannot"],
  [{ rke2Config: { tlsSan: ["a"] } }, 'Did you mean "tls-san"?'],
  [{ rke2Config: { "data-dir": "data" } }, "rke2Config.data-dir is not"],
  [
    { enableCcm: true, rke2Config: { "cloud-provider-name": "aws" } },
    "rke2Config.cloud-provider-name cannot",
  ],
  [{ registries: { "docker.io": {} } }, 'registries["docker.io"] is not a key'],
  [{ extraCloudConfigConfig: "#!/bin/sh\necho" }, "extraCloudConfigConfig is not a YAML mapping"],
  [{ preUserdata: "true", postUserdata: noise(9000) }, "postUserdata takes the compressed user data"],
  [{ iamInstanceProfile: "p", iamPermissionsBoundary: ARN }, "iamPermissionsBoundary has no effect"],
  [{ iamInstanceProfile: "arn:aws:iam::111122223333:instance-profile/p" }, "not its ARN"],
  [
    { iamPermissionsBoundary: ARN, iamRole: { permissionsBoundary: ARN } },
    "iamPermissionsBoundary has no effect",
  ],
  [{ metadataOptions: { httpEndpoint: "disabled" } }, "metadataOptions.httpEndpoint is disabled"],
  [
    { metadataOptions: { instanceMetadataTags: "enabled" } },
    "metadataOptions.instanceMetadataTags makes EC2",
  ],
  [{ blockDeviceMappings: { deviceName: "/dev/sda1" } }, "blockDeviceMappings.deviceName is not the root"],
  [{ blockDeviceMappings: { type: "gp2", iops: 3000 } }, "blockDeviceMappings.iops has no effect"],
  [
    { blockDeviceMappings: { encrypted: false, kmsKeyId: "k" } },
    "blockDeviceMappings.kmsKeyId has no effect",
  ],
  [{ extraBlockDeviceMappings: [{ size: 10 }] }, "extraBlockDeviceMappings[0].deviceName is missing"],
  [{ suspendedProcesses: ["Rebalance"] }, "suspendedProcesses[0] is"],
  [{ controlplaneAllowedCidrs: ["10.0.0.1"] }, "controlplaneAllowedCidrs[0] is"],
  [{ controlplaneInternal: false, controlplaneAllowedCidrs: [] }, "controlplaneAllowedCidrs is empty"],
  [{ cloudController: { chartVersion: "1" } }, "cloudController has no effect"],
  [{ enableCcm: true, cloudController: { image: "r/ccm:v1" } }, "Leave the tag to imageTag"],
  [{ restoreSnapshot: "s3://b/k" }, "restoreSnapshot cannot take effect"],
  [{ generation: 1, restoreSnapshot: "etcd-snapshot-1" }, "restoreSnapshot is"],
  [{ serverToken: "secret" }, "serverToken is plain text"],
  [{ snapshotBucket: { existing: "arn:aws:s3:::b" } }, "snapshotBucket.existing is"],
  [{ snapshotBucket: { existing: "same" }, names: { stateBucket: "same" } }, "is the state bucket"],
  [{ names: { loadBalancer: "a".repeat(28) } }, "names.loadBalancer takes the target groups' names"],
])("a cluster with mistake %# is refused", (props, message) => {
  const problems = problemsOf((stack) => new Rke2Cluster(stack, "rke2", { ...CLUSTER, ...props }));
  expect(problems).toEqual([expect.stringContaining(message)]);
  expect(problems[0]).not.toContain("secret@");
});

test.each<[object, string]>([
  [{ name: "a b" }, "name is"],
  [{ clusterData: undefined }, "clusterData is required"],
  [{ asg: { min: 3, desired: 2 } }, "asg has min 3, desired 2"],
  [{ asg: { min: 11 } }, "and max 10"],
  [{ asg: { terminationPolicies: ["Oldest"] } }, "asg.terminationPolicies[0] is"],
  [{ rke2Version: "v1.36.0+rke2r1" }, "rke2Version gives agents Kubernetes 1.36 under servers with 1.35"],
  [{ rke2Channel: "v1.31" }, "rke2Channel gives agents Kubernetes 1.31"],
  [{ enableCcm: true }, "enableCcm is set, but the cluster has no cloud controller"],
  [{ ccmExternal: true }, "ccmExternal differs"],
  [{ rke2Config: { cni: "cilium" } }, "rke2Config.cni cannot be set here. Move it to the cluster's"],
  [{ region: "us-east-1" }, "region is us-east-1, and the cluster is in eu-west-1"],
])("pool %j is refused", (props, message) => {
  expect(problemsOf(withPool({}, props))).toEqual([expect.stringContaining(message)]);
});

test.each<[object, string]>([
  [{ spot: true }, "rke2-spot-servers"],
  [{ rke2Version: undefined }, "rke2-unpinned-version"],
  [{ controlplaneInternal: false }, "rke2-open-api"],
  [{ instanceType: "t3.micro" }, "rke2-small-instance"],
  [{ snapshotBucket: false, rke2Config: { "etcd-s3-secret-key": "k" } }, "rke2-secret-in-user-data"],
])("%j gets the warning %s", (props, id) => {
  const warnings = warningsOf((stack) => new Rke2Cluster(stack, "rke2", { ...CLUSTER, ...props }));
  expect(warnings).toEqual([expect.stringContaining(id)]);
});

test.each<[string, object, object]>([
  ["the defaults", {}, {}],
  ["a baked image", OFFLINE, { ami: "ami-2" }],
  ["5 KB of the user's own", { enableCcm: true, preUserdata: noise(5000) }, { preUserdata: noise(8000) }],
  ["the longest names", { clusterName: "a".repeat(63), uniqueSuffix: false }, { name: "b".repeat(63) }],
  ["a long name as a role's prefix", { clusterName: "a".repeat(40), iamRole: { useNamePrefix: true } }, {}],
])("%s pass with no warning", (_name, cluster, pool) => {
  expect(warningsOf(withPool(cluster, pool))).toEqual([]);
});

test("names that would collide in AWS are refused", () => {
  const problems = problemsOf((stack) => {
    const { clusterData } = new Rke2Cluster(stack, "a", { ...CLUSTER, uniqueSuffix: false });
    new Rke2Cluster(stack, "b", { ...CLUSTER, uniqueSuffix: false, clusterName: "PROD" });
    for (const name of ["gpu", "GPU"]) new Rke2AgentPool(stack, name, { ...NODES, name, clusterData });
  });
  expect(problems.map((line) => line.split(" too.")[0])).toEqual([
    "test/b: clusterName is the name of test/a",
    "test/GPU: name is the name of test/gpu",
  ]);
});

test("one run reports every mistake", () => {
  const cluster = {
    servers: 4,
    ami: "x",
    rke2Channel: "newest",
    generation: -1,
    subnet: [],
    serverToken: "t",
  };
  const pool = { asg: { max: 0 }, enableCcm: true, instanceType: "large", rke2Config: { token: "t" } };
  expect(problemsOf(withPool(cluster, pool))).toHaveLength(10);
});

// The most noise, in bytes, that release 079fc68 took in these programs.
test.each<[object, number, number]>([
  [{}, 6603, 8961],
  [
    {
      enableCcm: true,
      cisProfile: true,
      proxy: { url: "http://proxy:3128" },
      generation: 1,
      restoreSnapshot: "s3://old/key",
    },
    6250,
    8922,
  ],
])("user data that fitted in release 079fc68 still fits: %j", (cluster, server, agent) => {
  const program = withPool({ ...cluster, preUserdata: noise(server) }, { preUserdata: noise(agent) });
  expect(problemsOf(program)).toEqual([]);
});

test("snapshots in a bucket that keeps no token, and a label that the kubelet refuses, are warned of", () => {
  const warnings = (props: object): string[] => warningsOf(withPool(props, {}));
  const labels = (...given: string[]): object => ({ rke2Config: { "node-label": given } });
  expect(warnings({ snapshotBucket: false, rke2Config: { "etcd-s3": true } })).toEqual([
    expect.stringContaining("rke2-token-not-kept"),
  ]);
  expect(warnings(labels("node-role.kubernetes.io/worker=true"))).toEqual([
    expect.stringContaining("kubelet-refuses"),
  ]);
  expect(
    warnings(labels("node.kubernetes.io/pool=a", "topology.kubernetes.io/zone=a", "notk8s.io/a=b", "a=b")),
  ).toEqual([]);
});

test("a YAML alias that refers to itself is refused by the prop's name", () => {
  expect(problemsOf(withPool({ rke2Config: "cluster-cidr: &a [*a]" }, {}))).toEqual([
    expect.stringContaining("rke2Config is not valid YAML: an alias refers to itself"),
  ]);
});
