// What RKE2 v1.35.7+rke2r1 accepts as its configuration. Each list names the source that it is taken from.

/** rke2: pkg/cli/cmds/agent.go and root.go. */
const AGENT_FLAGS =
  `airgap-extra-registry alsologtostderr bind-address config container-runtime-endpoint data-dir debug
  default-runtime disable-default-registry-endpoint enable-pprof image-credential-provider-bin-dir
  image-credential-provider-config kube-proxy-arg kubelet-arg lb-server-port log node-external-dns
  node-external-ip node-internal-dns node-ip node-label node-name node-taint nonroot-devices
  private-registry protect-kernel-defaults resolv-conf selinux server snapshotter token token-file v
  vmodule with-node-id kubelet-path cloud-provider-name cloud-provider-config
  node-name-from-cloud-provider-metadata profile audit-policy-file pod-security-admission-config-file
  control-plane-resource-requests control-plane-resource-limits control-plane-probe-configuration`.split(
    /\s+/,
  );

/** rke2: pkg/cli/cmds/server.go. */
const SERVER_FLAGS = `advertise-address agent-token agent-token-file cluster-cidr cluster-dns cluster-domain
  cluster-reset cluster-reset-restore-path datastore-cafile datastore-certfile datastore-endpoint
  datastore-keyfile disable disable-agent disable-apiserver disable-cloud-controller
  disable-controller-manager disable-etcd disable-kube-proxy disable-scheduler egress-selector-mode
  embedded-registry etcd-arg etcd-disable-snapshots etcd-expose-metrics etcd-s3 etcd-s3-access-key
  etcd-s3-bucket etcd-s3-bucket-lookup-type etcd-s3-config-secret etcd-s3-endpoint
  etcd-s3-endpoint-ca etcd-s3-folder etcd-s3-insecure etcd-s3-proxy etcd-s3-region etcd-s3-retention
  etcd-s3-secret-key etcd-s3-session-token etcd-s3-skip-ssl-verify etcd-s3-timeout
  etcd-snapshot-compress etcd-snapshot-dir etcd-snapshot-name etcd-snapshot-reconcile-interval
  etcd-snapshot-retention etcd-snapshot-schedule-cron helm-controller-arg helm-job-image
  kube-apiserver-arg kube-cloud-controller-manager-arg kube-controller-manager-arg kube-scheduler-arg
  secrets-encryption secrets-encryption-provider service-cidr service-node-port-range
  servicelb-namespace supervisor-metrics system-default-registry tls-san tls-san-security
  write-kubeconfig write-kubeconfig-group write-kubeconfig-mode cni ingress-controller
  enable-servicelb prime`.split(/\s+/);

/** rke2: the image flags of root.go, and those that it builds from each static pod's name. */
const COMPONENT_FLAG = /-(image|extra-mount|extra-env)$/;

/** k3s: `CriticalControlArgs` in pkg/daemons/config/types.go, by the flags that RKE2 keeps. */
export const CRITICAL = `cluster-dns cluster-cidr cluster-domain disable-cloud-controller enable-servicelb
  secrets-encryption-provider embedded-registry egress-selector-mode service-cidr supervisor-metrics`.split(
  /\s+/,
);

/** Why RKE2 ends. */
export class Refusal extends Error {}

export function isFlag(role: string, name: string): boolean {
  return (
    AGENT_FLAGS.includes(name) ||
    COMPONENT_FLAG.test(name) ||
    (role === "server" && SERVER_FLAGS.includes(name))
  );
}

/** The kubelet's `--node-labels`. Kubernetes: `ValidateKubeletFlags` in cmd/kubelet/app/options/options.go. */
export function labelsOf(config: Record<string, any>): Record<string, string> {
  const labels: string[][] = [config["node-label"] ?? []].flat().map((label: string) => label.split("="));
  for (const [key, value = ""] of labels) {
    const prefix = key.includes("/") ? key.split("/")[0] : "";
    const isOwn = /(^|\.)(kubelet|node)\.kubernetes\.io$|^topology\./.test(prefix);
    if (/(^|\.)(kubernetes|k8s)\.io$/.test(prefix) && !isOwn) {
      throw new Refusal(`unknown 'kubernetes.io' or 'k8s.io' labels specified with --node-labels: [${key}]`);
    }
    if (!/^([A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?)?$/.test(value))
      throw new Refusal(`invalid node labels: '${value}'`);
  }
  return Object.fromEntries(labels);
}
