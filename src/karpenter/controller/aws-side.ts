import { checkNamespace, checkObjectName } from "../../aws/kubernetes-syntax.js";
import type { AwsSite } from "../../aws/site.js";
import { Identity } from "../../kubernetes/identity.js";
import { error } from "../../terraform/problem.js";
import type { Settled } from "./charts.js";
import { createControllerRole, type ControllerRole } from "./controller-role.js";
import { controllerStatements } from "./controller-statements.js";
import { createInterruption, type Interruption } from "./interruption.js";
import { createNodeSupport, type Nodes } from "./nodes.js";
import { checkAtSynth } from "../../terraform/synth/synth.js";

/** All that Karpenter needs in AWS. */
export interface AwsSide {
  readonly identity: Identity;
  readonly role: ControllerRole;
  readonly interruption: Interruption;
  readonly nodes: Nodes;
}

export function createAwsSide(site: AwsSite, props: Settled, podLabels: Record<string, string>): AwsSide {
  const { cluster, version, createPodIdentityAssociation } = props;
  site.check(
    checkNamespace("namespace", props.namespace),
    checkObjectName("serviceAccount", props.serviceAccount),
  );
  const identity = new Identity(site, cluster, {
    ...props,
    serviceAccounts: [
      { name: props.serviceAccount, id: createPodIdentityAssociation === false ? undefined : ["controller"] },
    ],
    podLabels,
  });
  const nodes = createNodeSupport(site, props);
  const interruption = createInterruption(site, props, version);
  const statements = controllerStatements({
    version,
    partition: site.partition,
    region: site.regionName,
    accountId: site.accountId,
    clusterName: cluster.name,
    nodeRoleArn: nodes.role.arn,
    queueArn: interruption.arn,
    ssmParameterArns: props.amiIdSsmParameterArns,
    hasSpotRole: props.createSpotServiceLinkedRole,
  });
  const role = createControllerRole(site, props, identity, statements);
  identity.bind(role);
  const unused = error(
    "createPodIdentityAssociation",
    'has no effect when identity is "irsa".',
    "Remove it.",
  );
  checkAtSynth(site.scope, () => (createPodIdentityAssociation && identity.kind === "irsa" ? [unused] : []));
  return { identity, role, interruption, nodes };
}
