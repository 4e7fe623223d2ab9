import type { AwsSite } from "../aws/site.js";
import { tf } from "../terraform/expressions/expression.js";
import { known } from "../terraform/expressions/tokens.js";
import { yamlText } from "./documents.js";
import { CONFIG_FOLDER, bootstrapFile, type RoleBootstrap } from "./node-files.js";
import type { Rke2CloudControllerOptions, Rke2ClusterData, Rke2ClusterProps } from "./props.js";
import { BOOTSTRAP_FOLDER, script, type NodeFile } from "./user-data.js";

interface ServerFacts {
  readonly cluster: Rke2ClusterData;
  readonly group: string;
  readonly tokenKey: string;
  readonly snapshotBucket?: string;
}

const CHART = "aws-cloud-controller-manager";

export function serverBootstrap(site: AwsSite, props: Rke2ClusterProps, facts: ServerFacts): RoleBootstrap {
  const { cluster, snapshotBucket } = facts;
  const generation = generationText(props);
  const folder = `${cluster.name}/generation-${generation}`;
  const hasAgentToken = props.separateAgentToken ?? true;
  const installsController = cluster.enableCcm && !cluster.ccmExternal;
  return {
    role: "server",
    settings: {
      TOKEN_KEY: facts.tokenKey,
      AGENT_TOKEN_KEY: hasAgentToken ? cluster.tokenKey : undefined,
      CLUSTER_NAME: cluster.name,
      SERVER_GROUP: facts.group,
      GENERATION: generation,
      SNAPSHOT_BUCKET: snapshotBucket,
      SNAPSHOT_FOLDER: folder,
      RESTORE_SNAPSHOT: props.restoreSnapshot,
      MIRRORED_CHART: String(props.cloudController?.repository !== undefined),
    },
    config: {
      "tls-san+": [cluster.serverUrl],
      "agent-token-file": hasAgentToken ? `${CONFIG_FOLDER}/agent-token` : undefined,
      "disable-cloud-controller": cluster.enableCcm || cluster.ccmExternal || undefined,
      ...(snapshotBucket !== undefined && {
        "etcd-s3": true,
        "etcd-s3-bucket": snapshotBucket,
        "etcd-s3-folder": folder,
        "etcd-s3-region": cluster.region,
        "etcd-s3-endpoint": `s3.${cluster.region}.${site.dnsSuffix}`,
      }),
    },
    files: [
      ...["election.sh", "remove-terminated.sh"].map(bootstrapFile),
      ...["rke2-remove-terminated.service", "rke2-remove-terminated.timer"].map(unitFile),
      ...(installsController ? [cloudControllerFile(cluster.name, props)] : []),
    ],
  };
}

export function generationText({ generation = 0 }: Rke2ClusterProps): string {
  return known(generation)?.toString() ?? tf`tostring(${generation})`.asString;
}

function unitFile(name: string): NodeFile {
  return { path: `/etc/systemd/system/${name}`, content: script(name), permissions: "0644" };
}

/** A bootstrap chart, because no ordinary pod is scheduled until this controller has initialized a node. */
function cloudControllerFile(clusterName: string, props: Rke2ClusterProps): NodeFile {
  const options = props.cloudController ?? {};
  const { repository = "https://kubernetes.github.io/cloud-provider-aws" } = options;
  const source = repository.startsWith("oci://")
    ? { chart: `${repository.replace(/\/$/, "")}/${CHART}` }
    : { chart: CHART, repo: repository };
  const spec = {
    ...source,
    version: options.chartVersion ?? "0.0.11",
    targetNamespace: "kube-system",
    bootstrap: true,
    valuesContent: yamlText(controllerValues(clusterName, options)),
  };
  const metadata = { name: CHART, namespace: "kube-system" };
  // The spec comes last, with a line for each key, so that the node can append the private CA.
  const head = yamlText({ apiVersion: "helm.cattle.io/v1", kind: "HelmChart", metadata });
  return {
    prop: props.cloudController && "cloudController",
    path: `${BOOTSTRAP_FOLDER}/cloud-controller.yaml`,
    content: `${head}spec:\n${yamlText(spec).replace(/^(?=.)/gm, "  ")}`,
  };
}

function controllerValues(clusterName: string, options: Rke2CloudControllerOptions): Record<string, unknown> {
  return {
    image: {
      repository: options.image ?? "registry.k8s.io/provider-aws/cloud-controller-manager",
      tag: options.imageTag ?? "@KUBERNETES_MINOR@.0",
    },
    hostNetworking: true,
    nodeSelector: { "node-role.kubernetes.io/control-plane": "true" },
    tolerations: [{ operator: "Exists" }],
    args: [
      "--v=2",
      "--cloud-provider=aws",
      "--configure-cloud-routes=false",
      `--cluster-name=${clusterName}`,
    ],
    ...options.values,
  };
}
