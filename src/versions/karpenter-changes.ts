import { isAtLeast } from "./version.js";

interface KarpenterChange {
  /** The first release with this change. */
  readonly since: string;
  /** Permissions and queue events that the controller starts to need. */
  readonly permissions?: string;
  /** Why nodes may be replaced. */
  readonly drift?: string;
  readonly byHand?: readonly string[];
}

/** From Karpenter's upgrade and migration guides. A minor that is skipped brings its changes all the same. */
const CHANGES: readonly KarpenterChange[] = [
  {
    since: "0.32.0",
    permissions: "the instance profile actions",
    drift: "nodes of the alpha API must give way to nodes of a NodePool",
    byHand: [
      "Convert each Provisioner to a NodePool and each AWSNodeTemplate to an EC2NodeClass. Move the nodes over, then delete the alpha objects: 0.33 no longer reads them.",
      "Rename the chart values settings.aws.* to settings.*, and interruptionQueueName to interruptionQueue.",
    ],
  },
  {
    since: "0.33.0",
    permissions: "tagging of spot-instances-request/*",
    drift: "drift is on by default from 0.33",
  },
  {
    since: "0.34.0",
    permissions: "owner tags on launch templates",
    byHand: [
      "If CoreDNS runs on Karpenter's own nodes, set the chart value dnsPolicy to Default: 0.34 changes it to ClusterFirst.",
    ],
  },
  {
    since: "1.0.0",
    permissions:
      "the eks:eks-cluster-name tag conditions (keep the old permissions until the new controller runs)",
    drift: "from 1.0 drift is always on and expiry is forceful",
    byHand: [
      "Keep the conversion webhooks on in both charts (webhook.enabled=true), and let the control plane reach port 8443 of the controller's nodes.",
      "Drop the chart values logConfig, settings.assumeRoleARN, settings.assumeRoleDuration and settings.featureGates.drift.",
      "On pods and nodes, replace the do-not-evict and do-not-consolidate annotations with karpenter.sh/do-not-disrupt.",
      "Check pods that read instance metadata (the hop limit becomes 1), Ubuntu node classes (the family is gone) and Custom AMIs (they must register with the taint karpenter.sh/unregistered:NoExecute).",
      "Once 1.0 runs, rewrite the manifests as v1: nodeClassRef needs group and kind; amiSelectorTerms and consolidateAfter are required; WhenUnderutilized becomes WhenEmptyOrUnderutilized; expireAfter moves to template.spec; kubelet moves to the EC2NodeClass.",
    ],
  },
  {
    since: "1.1.0",
    drift: "1.1 drifts nodes whose kubelet settings differ from their EC2NodeClass",
    byHand: [
      "First make sure that v1 is the only stored version: kubectl get crd nodepools.karpenter.sh nodeclaims.karpenter.sh ec2nodeclasses.karpenter.k8s.aws -o jsonpath='{.items[*].status.storedVersions}'",
      "First remove the annotation compatibility.karpenter.sh/v1beta1-kubelet-conversion from every NodePool, and drop the chart values webhook.*.",
    ],
  },
  { since: "1.3.0", permissions: "ec2:DescribeCapacityReservations and launches into capacity reservations" },
  {
    since: "1.6.0",
    byHand: [
      "If you pay for open capacity reservations, first select them with capacityReservationSelectorTerms: from 1.6 they go unused otherwise.",
    ],
  },
  { since: "1.7.0", permissions: "iam:ListInstanceProfiles" },
  {
    since: "1.8.1",
    byHand: ["If you set the feature gate StaticCapacity in the chart's values, spell it staticCapacity."],
  },
  { since: "1.10.0", permissions: "the event EC2 Capacity Reservation Instance Interruption Warning" },
  { since: "1.11.0", permissions: "ec2:DescribePlacementGroups and launches into placement groups" },
  {
    since: "1.12.0",
    permissions: "ec2:DescribeInstanceStatus",
    drift: "1.12 adds the CA bundle to each node's hash, which its guide says marks every node as drifted",
  },
];

/** What changes after `from`, up to and including `to`. */
export function karpenterChanges(from: string, to: string): KarpenterChange[] {
  return CHANGES.filter(({ since }) => !isAtLeast(from, since) && isAtLeast(to, since));
}
