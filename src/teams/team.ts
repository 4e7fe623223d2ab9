import type { EksAccessEntry } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AwsSite } from "../aws/site.js";
import type { Values } from "../kubernetes/chart-options.js";
import { createManifest } from "../kubernetes/manifest.js";
import { WorkloadIdentity } from "../kubernetes/workload-identity.js";
import { propPath } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { keyedChild } from "../terraform/site.js";
import { setOrigin } from "../terraform/synth/findings.js";
import { checkAtSynth } from "../terraform/synth/synth.js";
import { clusterObjects, groupOf, namespaceObjects, namespacesOf } from "./objects.js";
import { admitPeople } from "./people.js";
import type { TeamNamespace, TeamProps } from "./props.js";
import { SHAPES } from "./shapes.generated.js";
import { checkAwsAuth, checkEnforcement, checkTeam } from "./team-checks.js";

/** The resources of a `Team`, for `addOverride` and `dependsOn`. */
export interface TeamResources {
  readonly iamRole?: IamRole;
  readonly accessEntry?: EksAccessEntry;
  /** By keys such as "shop/namespace", "shop/quota" and "cluster-role". */
  readonly manifests: Readonly<Record<string, TerraformResource>>;
}

/** A team's namespaces with their limits, access for its people, and roles for its workloads. It may be in any stack. */
export class Team extends Construct {
  /** The names of the team's namespaces. */
  readonly namespaces: string[];
  /** The Kubernetes group that has the team's access. Another access entry may name it. */
  readonly group: string;
  /** The ARN of the role of the team's people, if it has one. */
  readonly iamRoleArn?: string;
  /** That role's name. */
  readonly iamRoleName?: string;
  /** The identities of its workloads, by "namespace/name". */
  readonly serviceAccounts: Readonly<Record<string, WorkloadIdentity>>;
  readonly resources: TeamResources;

  constructor(scope: Construct, id: string, input: TeamProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "TeamProps", input);
    const site = new AwsSite(this, props, props.cluster);
    site.check(checkTeam(this, props));
    const { role, accessEntry } = admitPeople(site, props);
    checkAtSynth(this, () => [...checkEnforcement(props), ...(role ? checkAwsAuth(props) : [])]);

    const namespaces = namespacesOf(props);
    const manifests = [
      ...namespaces.flatMap(([name, own]) =>
        createObjects(site, props, [name], namespaceObjects(props, name, own), own.retain),
      ),
      ...createObjects(site, props, [], clusterObjects(props)),
    ];
    site.guard(role?.resource ?? accessEntry ?? manifests[0]?.[1]);

    this.serviceAccounts = Object.fromEntries(
      namespaces.flatMap(([name, own]) => createIdentities(this, props, name, own)),
    );
    this.namespaces = namespaces.map(([name]) => name);
    this.group = groupOf(props);
    this.iamRoleArn = role?.arn;
    this.iamRoleName = role?.name;
    this.resources = { iamRole: role?.resource, accessEntry, manifests: Object.fromEntries(manifests) };
  }
}

function createObjects(
  site: AwsSite,
  { cluster }: TeamProps,
  place: readonly string[],
  objects: Record<string, Values>,
  retainNamespace?: boolean,
): [string, TerraformResource][] {
  return Object.entries(objects).map(([part, object]) => {
    const id = [...place, part];
    const retain = object.kind === "Namespace" ? retainNamespace : undefined;
    return [id.join("/"), createManifest(site, cluster, id, object, { retain })];
  });
}

function createIdentities(
  team: Construct,
  { cluster, provider, region, tags, dependsOn }: TeamProps,
  namespace: string,
  { serviceAccounts = {} }: TeamNamespace,
): [string, WorkloadIdentity][] {
  const owner = new Construct(...keyedChild(team, "namespace", namespace));
  const shared = { cluster, provider, region, tags, dependsOn, namespace, createServiceAccount: true };
  return Object.entries(serviceAccounts).map(([serviceAccount, options]) => {
    const [scope, id] = keyedChild(owner, "service-account", serviceAccount);
    setOrigin(scope, id, team, propPath("namespaces", namespace, "serviceAccounts", serviceAccount));
    const identity = new WorkloadIdentity(scope, id, { ...shared, serviceAccount, ...options });
    return [`${namespace}/${serviceAccount}`, identity];
  });
}
