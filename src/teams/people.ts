import type { EksAccessEntry } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import { ROLE_NAME, shortenedName } from "../aws/names.js";
import { isExisting, optionsOf } from "../aws/options.js";
import { createRole, type Role } from "../aws/role.js";
import type { AwsSite } from "../aws/site.js";
import { createAccessEntry } from "../eks/access/access-entries.js";
import type { AccessPolicyOptions } from "../eks/access/options.js";
import { groupOf } from "./objects.js";
import type { TeamProps } from "./props.js";

/** The role of the team's people, and its access entry. A team with neither `users` nor a role has none. */
export function admitPeople(site: AwsSite, team: TeamProps): { role?: Role; accessEntry?: EksAccessEntry } {
  if (team.users === undefined && !isExisting(team.iamRole)) return {};
  const role = createPeoplesRole(site, team);
  if (team.cluster.authenticationMode === "CONFIG_MAP") return { role };
  const admin = (): AccessPolicyOptions => ({
    policyArn: site.accessPolicy("AmazonEKSClusterAdminPolicy"),
    accessScope: { type: "cluster" },
  });
  const { accessEntry } = createAccessEntry(site, team.cluster, {
    id: [],
    prop: "iamRole",
    options: {
      principalArn: role.arn,
      kubernetesGroups: [groupOf(team)],
      policyAssociations: team.enableAdmin ? { admin: admin() } : undefined,
    },
    isNamespaced: !team.enableAdmin,
  });
  return { role, accessEntry };
}

function createPeoplesRole(
  site: AwsSite,
  { name, cluster, users = [], principalArns, iamRole }: TeamProps,
): Role {
  const options = optionsOf(iamRole);
  // `aws eks update-kubeconfig` needs the first, and the console the second.
  const describe = {
    actions: ["eks:DescribeCluster", "eks:AccessKubernetesApi"],
    resources: [cluster.clusterArn],
  };
  return createRole(site, {
    id: [],
    prop: "iamRole",
    options: options
      ? { ...options, policyStatements: [...(options.policyStatements ?? []), describe] }
      : iamRole,
    defaultName: shortenedName(ROLE_NAME, "name", name, options),
    trust: [
      {
        Sid: "AssumeRole",
        Effect: "Allow",
        // A session that comes with tags, as one of Pod Identity or of a CI service does, needs the second.
        Action: ["sts:AssumeRole", "sts:TagSession"],
        Principal: { AWS: users },
        Condition: principalArns && { ArnLike: { "aws:PrincipalArn": principalArns } },
      },
    ],
  });
}
