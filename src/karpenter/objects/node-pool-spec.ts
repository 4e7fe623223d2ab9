/**
 * The `spec` of a `karpenter.sh/v1` NodePool, as Karpenter's documentation has it.
 * @checked
 */
export interface NodePoolSpec {
  /** What the pool's nodes are like. */
  readonly template: NodeClaimTemplate;
  /** When nodes are replaced or removed. @default consolidation at once, 10% of the nodes at a time */
  readonly disruption?: NodePoolDisruption;
  /** The most that the pool may hold of each resource, such as `cpu` or `memory`. @default no limit */
  readonly limits?: Readonly<Record<string, string | number>>;
  /**
   * The pool's priority: Karpenter tries heavier pools first.
   * @default lighter than any
   * @minimum 1
   * @maximum 100
   */
  readonly weight?: number;
  /**
   * A fixed number of nodes, whatever the pods need. From 1.8, with the feature gate `staticCapacity`.
   * @default as many as the pods need
   * @minimum 0
   * @maximum 9007199254740991
   */
  readonly replicas?: number;
}

export interface NodeClaimTemplate {
  /** The nodes' labels and annotations. @default none */
  readonly metadata?: NodeClaimMetadata;
  /** The nodes' constraints. */
  readonly spec: NodeClaimSpec;
}

export interface NodeClaimMetadata {
  /** Labels for each node. @default none */
  readonly labels?: Readonly<Record<string, string>>;
  /** Annotations for each node. @default none */
  readonly annotations?: Readonly<Record<string, string>>;
}

export interface NodeClaimSpec {
  /** The pool's node class. @default the one given to `addNodePool` */
  readonly nodeClassRef?: NodeClassReference;
  /**
   * What every node has to meet.
   * @maxItems 100
   */
  readonly requirements: readonly NodeRequirement[];
  /** Taints that pods have to tolerate. @default none */
  readonly taints?: readonly NodePoolTaint[];
  /** Taints that something else removes once the node is ready. @default none */
  readonly startupTaints?: readonly NodePoolTaint[];
  /** A node's lifetime, such as "720h", or "Never". @default "720h" */
  readonly expireAfter?: string;
  /** How long a node may drain before its pods are deleted by force. @default no limit */
  readonly terminationGracePeriod?: string;
}

export interface NodeClassReference {
  /** The node class's API group. */
  readonly group: "karpenter.k8s.aws";
  /** The node class's kind. */
  readonly kind: "EC2NodeClass";
  /** The node class's name. */
  readonly name: string;
}

export interface NodeRequirement {
  /** A node label, such as "karpenter.sh/capacity-type". */
  readonly key: string;
  /** How the label relates to the values. "Gte" and "Lte" came with 1.9. */
  readonly operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt" | "Gte" | "Lte";
  /** The values, or one whole number for a comparison. @default none */
  readonly values?: readonly string[];
  /**
   * How many different values a launch has to be able to choose from.
   * @default 1
   * @minimum 1
   * @maximum 50
   */
  readonly minValues?: number;
}

export interface NodePoolTaint {
  /** The taint's key. */
  readonly key: string;
  /** The taint's value. @default none */
  readonly value?: string;
  /** What happens to pods that do not tolerate it. */
  readonly effect: "NoSchedule" | "PreferNoSchedule" | "NoExecute";
  /** When it was added, such as "2026-01-31T12:00:00Z". @default none */
  readonly timeAdded?: string;
}

export interface NodePoolDisruption {
  /** How long a node has to be quiet before it is consolidated, such as "30s", or "Never". */
  readonly consolidateAfter: string;
  /** Which nodes are consolidated. "Balanced" came with 1.14. @default "WhenEmptyOrUnderutilized" */
  readonly consolidationPolicy?: "WhenEmpty" | "WhenEmptyOrUnderutilized" | "Balanced";
  /**
   * How many nodes may be disrupted at once. The strictest active budget counts.
   * @default 10% of the nodes
   * @maxItems 50
   */
  readonly budgets?: readonly DisruptionBudget[];
}

export interface DisruptionBudget {
  /** A number or a percentage, as text. @default "10%" */
  readonly nodes?: string;
  /** What the budget limits. @default every reason */
  readonly reasons?: readonly ("Underutilized" | "Empty" | "Drifted")[];
  /** When it starts, as a cron schedule in UTC. It needs a `duration`. @default always */
  readonly schedule?: string;
  /** How long it lasts, in hours and minutes. It needs a `schedule`. @default always */
  readonly duration?: string;
}
