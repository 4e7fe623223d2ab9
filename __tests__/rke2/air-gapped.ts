import { DataAwsSubnet } from "@cdktf/provider-aws/lib/data-aws-subnet/index.js";
import { RandomProvider } from "@cdktf/provider-random/lib/provider/index.js";
import type { TerraformStack } from "cdktf";
import { Rke2AgentPool, Rke2Cluster } from "cdktf-aws-clusters";
import { newApp, newStack, variable } from "../support/synth.js";

/** Text that Terraform, a shell, YAML or MIME would each like to read as something else. */
export const AWKWARD = "$HOME `id` $(id) ${x} %{y} $${z} \"a\" 'b' \\n é 🚀 \n--MIMEBOUNDARY--\n#: - end";
export const CA = "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n";
export const SNAPSHOT = "old-snapshots/etcd-snapshot-1";
export const AGENT_CONFIG = `# kept\nkube-proxy-arg:\n  - 'a=$HOME \`id\` \${x} é'\n`;
export const REGISTRIES = {
  mirrors: { "*": { endpoint: ["https://registry.example.com"] } },
  configs: { "registry.example.com": { auth: { username: "node", password: "pa$${s}word" } } },
};

/** A cluster with nearly every option, at a later generation, and its pool in a stack of its own. */
export function airGappedStacks(proxyUrl: string): { servers: TerraformStack; agents: TerraformStack } {
  const app = newApp();
  const servers = newStack({ app, id: "servers" });
  const agents = newStack({ app, id: "agents" });
  const subnet = new DataAwsSubnet(servers, "subnet", { availabilityZone: "eu-west-1a", defaultForAz: true });
  const nodes = {
    vpcId: subnet.vpcId,
    subnets: [subnet.id],
    ami: "ami-12c6146b",
    waitForCapacityTimeout: "0",
  };
  const text = variable(servers, "text", undefined).stringValue;

  const { clusterData } = new Rke2Cluster(servers, "rke2", {
    ...nodes,
    clusterName: "Internal-cluster-with-a-name-too-long-for-roles-and-for-buckets",
    servers: variable(servers, "servers", 1).numberValue,
    generation: variable(servers, "generation", 1).numberValue,
    restoreSnapshot: `s3://${SNAPSHOT}`,
    serverToken: variable(servers, "token", "the-old-token").stringValue,
    rke2Version: "v1.35.7+rke2r1",
    rke2InstallScriptUrl: "https://mirror.example.com/install.sh",
    rke2ArtifactUrl: "https://mirror.example.com/rke2",
    awscliUrl: "https://mirror.example.com/aws.zip?a=$b&c",
    caCertificates: CA,
    proxy: { url: proxyUrl, noProxy: [".example.com"] },
    registries: REGISTRIES,
    cisProfile: true,
    createAcl: true,
    enableCcm: true,
    cloudController: { repository: "oci://registry.example.com/charts", image: "registry.example.com/ccm" },
    sshAuthorizedKeys: ["ssh-ed25519 AAAAC3 josé@example.com"],
    rke2Config: {
      "tls-san": ["k8s.example.com"],
      "node-label": ["team=a"],
      "kube-proxy-arg": [AWKWARD],
      "kubelet-arg": [`$${text}`],
      debug: true,
    },
    preUserdata: `info "$TYPE $CCM"\ncat >pre.txt <<'END'\n${AWKWARD}\nEND`,
    postUserdata: `#!/bin/sh\necho "$KUBECONFIG" >post.txt\ncat >>post.txt <<'END'\n${text}\nEND`,
    extraCloudConfigConfig: { write_files: [{ path: "/etc/motd", content: AWKWARD }] },
    extraBlockDeviceMappings: [{ deviceName: "/dev/sdb", type: "gp3", size: 100, iops: 3000 }],
  });
  // The user's own provider, declared afterwards, must not clash with the library's.
  new RandomProvider(servers, "random");
  new Rke2AgentPool(agents, "pool", { ...nodes, name: "gpu", clusterData, rke2Config: AGENT_CONFIG });
  return { servers, agents };
}
