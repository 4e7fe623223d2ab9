// The add-ons that AWS publishes for EKS, as of TABLES_DATE. From the EKS guide's pages on each add-on, their
// charts, and EKS's refusals in public reports. `aws eks describe-addon-configuration` has the last word.

/** The type of a setting in an add-on's schema. "strings" is a map of strings. */
export type SettingType = "string" | "integer" | "boolean" | "object" | "strings" | "list";

interface EksAddonFacts {
  /** Those that EKS can give a role. Undefined if they are not known. */
  readonly serviceAccounts?: readonly string[];
  /** What it cannot work without. */
  readonly permissions?: {
    readonly policy: string;
    /** The setting that calls for them. Without one, it always needs them. */
    readonly when?: string;
    /** What happens without them. */
    readonly symptom: string;
    /** Whether its pods reach the node's role whatever the hop limit, as those on the host's network do. */
    readonly usesNodeRole?: boolean;
  };
  /** The chart or add-on that has to run before EKS installs this one. */
  readonly needs?: string;
  /** The API groups of its CRDs, where other objects have to wait for them. */
  readonly apiGroups?: readonly string[];
  /** Settings by their dotted paths. */
  readonly settings?: Readonly<Record<string, SettingType>>;
  /** Whether `settings` has every key of the top level. */
  readonly hasAllSettings?: boolean;
  /** The first version that has a setting. */
  readonly since?: Readonly<Record<string, string>>;
  /** The first Kubernetes for which EKS has each minor of the add-on. */
  readonly firstKubernetes?: Readonly<Record<string, string>>;
}

const RESOURCES = {
  resources: "object",
  "resources.limits": "strings",
  "resources.requests": "strings",
} as const;
const PLACEMENT = { affinity: "object", nodeSelector: "strings", tolerations: "list" } as const;
const POD = { ...RESOURCES, podAnnotations: "strings", podLabels: "strings" } as const;

function under(path: string, settings: Readonly<Record<string, SettingType>>): Record<string, SettingType> {
  return {
    [path]: "object",
    ...Object.fromEntries(Object.entries(settings).map(([key, type]) => [`${path}.${key}`, type])),
  };
}

const CSI = {
  ...under("controller", { ...PLACEMENT, ...RESOURCES, replicaCount: "integer" }),
  ...under("node", PLACEMENT),
};
const NO_VOLUME = "no volume is provisioned";

export const EKS_ADDONS: ReadonlyMap<string, EksAddonFacts> = new Map<string, EksAddonFacts>([
  [
    "vpc-cni",
    {
      serviceAccounts: ["aws-node"],
      apiGroups: ["crd.k8s.amazonaws.com"],
      permissions: {
        policy: "CloudWatchAgentServerPolicy",
        when: "nodeAgent.enableCloudWatchLogs",
        symptom: "the logs that nodeAgent.enableCloudWatchLogs asks for never arrive",
        usesNodeRole: true,
      },
      hasAllSettings: true,
      settings: {
        ...POD,
        ...PLACEMENT,
        ...under("eniConfig", { create: "boolean", region: "string", subnets: "object" }),
        ...under("init", { env: "strings" }),
        ...under("nodeAgent", {
          enabled: "boolean",
          enablePolicyEventLogs: "string",
          enableCloudWatchLogs: "string",
        }),
        branchENICooldown: "integer",
        cniConfig: "object",
        enableNetworkPolicy: "string",
        enableWindowsIpam: "string",
        enableWindowsPrefixDelegation: "string",
        env: "object",
        livenessProbeTimeoutSeconds: "integer",
        minimumWindowsIPTarget: "integer",
        podMonitor: "object",
        priorityClassName: "string",
        readinessProbeTimeoutSeconds: "integer",
        updateStrategy: "object",
        warmWindowsIPTarget: "integer",
        warmWindowsPrefixTarget: "integer",
      },
      since: { enableNetworkPolicy: "1.14" },
    },
  ],
  [
    "coredns",
    {
      serviceAccounts: [],
      hasAllSettings: true,
      settings: {
        ...POD,
        ...PLACEMENT,
        ...under("autoScaling", { enabled: "boolean", minReplicas: "integer", maxReplicas: "integer" }),
        annotationTopologyMode: "string",
        computeType: "string",
        corefile: "string",
        podDisruptionBudget: "object",
        priorityClassName: "string",
        replicaCount: "integer",
        topologySpreadConstraints: "list",
        updateStrategy: "object",
      },
      firstKubernetes: { "1.10": "1.27", "1.11": "1.29" },
    },
  ],
  [
    "kube-proxy",
    { serviceAccounts: [], settings: { ...POD, mode: "string", ipvs: "object", conntrack: "object" } },
  ],
  ["eks-pod-identity-agent", { serviceAccounts: [], settings: { ...POD, ...PLACEMENT, agent: "object" } }],
  [
    "aws-ebs-csi-driver",
    {
      serviceAccounts: ["ebs-csi-controller-sa", "ebs-csi-node-sa"],
      permissions: { policy: "AmazonEBSCSIDriverPolicy", symptom: NO_VOLUME },
      settings: { ...CSI, ...under("defaultStorageClass", { enabled: "boolean" }) },
    },
  ],
  [
    "aws-efs-csi-driver",
    {
      serviceAccounts: ["efs-csi-controller-sa", "efs-csi-node-sa"],
      permissions: { policy: "AmazonEFSCSIDriverPolicy", symptom: NO_VOLUME, usesNodeRole: true },
      settings: CSI,
    },
  ],
  ["aws-fsx-csi-driver", { permissions: { policy: "AmazonFSxFullAccess", symptom: NO_VOLUME } }],
  [
    "aws-mountpoint-s3-csi-driver",
    {
      serviceAccounts: ["s3-csi-driver-sa"],
      permissions: { policy: "AmazonS3", symptom: "no bucket can be mounted" },
    },
  ],
  [
    "amazon-cloudwatch-observability",
    {
      serviceAccounts: ["cloudwatch-agent"],
      permissions: {
        policy: "CloudWatchAgentServerPolicy",
        symptom: "no logs or metrics arrive",
        usesNodeRole: true,
      },
    },
  ],
  [
    "aws-network-flow-monitoring-agent",
    {
      permissions: {
        policy: "CloudWatchNetworkFlowMonitorAgentPublishPolicy",
        symptom: "no flows arrive",
        usesNodeRole: true,
      },
    },
  ],
  ["adot", { needs: "cert-manager", apiGroups: ["opentelemetry.io"] }],
  ["aws-privateca-connector-for-kubernetes", { needs: "cert-manager" }],
  ["snapshot-controller", { serviceAccounts: [] }],
  [
    "metrics-server",
    {
      serviceAccounts: [],
      settings: { ...POD, ...PLACEMENT, replicas: "integer", containerPort: "integer" },
    },
  ],
  ["cert-manager", { serviceAccounts: [] }],
  [
    "external-dns",
    {
      serviceAccounts: ["external-dns"],
      permissions: { policy: "AmazonRoute53", symptom: "no record is written" },
    },
  ],
  ["aws-guardduty-agent", {}],
  ["aws-secrets-store-csi-driver-provider", {}],
  ["eks-node-monitoring-agent", {}],
  ["fluent-bit", {}],
  ["kube-state-metrics", {}],
  ["prometheus-node-exporter", {}],
  ["sriov-network-metrics-exporter", {}],
]);

/** The variables that the README of amazon-vpc-cni-k8s describes. */
export const CNI_VARIABLES = `ADDITIONAL_ENI_TAGS ANNOTATE_POD_IP AWS_EXTERNAL_SERVICE_CIDRS AWS_MANAGE_ENIS_NON_SCHEDULABLE
  AWS_VPC_CNI_NODE_PORT_SUPPORT AWS_VPC_ENI_MTU AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG AWS_VPC_K8S_CNI_EXCLUDE_SNAT_CIDRS
  AWS_VPC_K8S_CNI_EXTERNALSNAT AWS_VPC_K8S_CNI_LOGLEVEL AWS_VPC_K8S_CNI_LOG_FILE AWS_VPC_K8S_CNI_RANDOMIZESNAT
  AWS_VPC_K8S_CNI_VETHPREFIX AWS_VPC_K8S_PLUGIN_LOG_FILE AWS_VPC_K8S_PLUGIN_LOG_LEVEL AWS_VPC_K8S_CNI_CONFIGURE_RPFILTER
  AWS_EC2_ENDPOINT CLUSTER_ENDPOINT CLUSTER_NAME DISABLE_INTROSPECTION DISABLE_LEAKED_ENI_CLEANUP DISABLE_METRICS
  DISABLE_NETWORK_RESOURCE_PROVISIONING DISABLE_POD_V6 DISABLE_TCP_EARLY_DEMUX ENABLE_BANDWIDTH_PLUGIN
  ENABLE_IMDS_ONLY_MODE ENABLE_IPv4 ENABLE_IPv6 ENABLE_MULTI_NIC ENABLE_NFTABLES ENABLE_POD_ENI ENABLE_PREFIX_DELEGATION
  ENABLE_SUBNET_DISCOVERY ENABLE_V4_EGRESS ENABLE_V6_EGRESS ENI_CONFIG_ANNOTATION_DEF ENI_CONFIG_LABEL_DEF
  HOST_CNI_BIN_PATH HOST_CNI_CONFDIR_PATH INTROSPECTION_BIND_ADDRESS IP_COOLDOWN_PERIOD MAX_ENI MINIMUM_IP_TARGET
  NETWORK_POLICY_ENFORCING_MODE POD_MTU POD_SECURITY_GROUP_ENFORCING_MODE WARM_ENI_TARGET WARM_IP_TARGET
  WARM_PREFIX_TARGET`;

/** EKS's access policies, without "AmazonEKS" and "Policy", and whether each lets a principal change objects. */
export const ACCESS_POLICIES: ReadonlyMap<string, boolean> = new Map([
  ...["ClusterAdmin", "Admin", "Edit"].map((name) => [name, true] as const),
  ...["View", "AdminView", "SecretReader", "AutoNode", "Hybrid"].map((name) => [name, false] as const),
]);
