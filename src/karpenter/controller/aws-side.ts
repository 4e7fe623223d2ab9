import type { EksPodIdentityAssociation } from "@cdktf/provider-aws/lib/eks-pod-identity-association/index.js";
import { checkNamespace, checkObjectName } from "../../aws/kubernetes-syntax.js";
import type { AwsSite } from "../../aws/site.js";
import { associateRole, chooseIdentity, type Identity } from "../../kubernetes/identity.js";
import { error } from "../../terraform/problem.js";
import type { Settled } from "./charts.js";
import { createControllerRole, type ControllerRole } from "./controller-role.js";
import { controllerStatements } from "./controller-statements.js";
import { createInterruption, type Interruption } from "./interruption.js";
import { createNodeSupport, type Nodes } from "./nodes.js";

/** All that Karpenter needs in AWS. */
export interface AwsSide {
  readonly identity: Identity;
  readonly role: ControllerRole;
  readonly association?: EksPodIdentityAssociation;
  readonly interruption: Interruption;
  readonly nodes: Nodes;
}

export function createAwsSide(site: AwsSite, props: Settled, podLabels: Record<string, string>): AwsSide {
  const { cluster, version, createPodIdentityAssociation } = props;
  site.check(
    checkNamespace("namespace", props.namespace),
    checkObjectName("serviceAccount", props.serviceAccount),
  );
  const identity = chooseIdentity(site, cluster, { ...props, podLabels });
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
  });
  const role = createControllerRole(site, props, identity, statements);
  if (createPodIdentityAssociation && identity.kind === "irsa") {
    site.check([
      error("createPodIdentityAssociation", 'has no effect when identity is "irsa".', "Remove it."),
    ]);
  }
  const association =
    createPodIdentityAssociation === false ? undefined : associateRole(site, ["controller"], identity, role);
  return { identity, role, association, interruption, nodes };
}
