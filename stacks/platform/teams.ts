import { KubernetesManifest, Team, type ICluster, type TeamNetworkPolicy } from "cdktf-aws-clusters";
import type { Construct } from "constructs";
import type { Environment } from "./settings.js";
import { roleArn } from "./stack.js";

/** Each team gets a namespace of its name, and the secrets under "<environment>/<team>/" in Secrets Manager. */
export function addTeams(
  scope: Construct,
  env: Environment,
  cluster: ICluster,
  networkPolicy: TeamNetworkPolicy,
): void {
  for (const [name, { role, quota }] of Object.entries(env.teams)) {
    const readSecrets = {
      actions: ["secretsmanager:GetSecretValue", "secretsmanager:DescribeSecret"],
      resources: [`arn:aws:secretsmanager:${env.region}:${env.account}:secret:${env.name}/${name}/*`],
    };
    const team = new Team(scope, `team-${name}`, {
      cluster,
      name,
      users: [roleArn(env, role)],
      iamRole: { name: `${env.name}-team-${name}`, useNamePrefix: false },
      resourceQuota: {
        hard: {
          "requests.cpu": quota.cpus,
          "requests.memory": quota.memory,
          "requests.nvidia.com/gpu": quota.gpus,
        },
      },
      limitRange: { limits: [{ defaultRequest: { cpu: "100m", memory: "128Mi" } }] },
      networkPolicy,
      namespaces: {
        // External Secrets can act for another service account only through IRSA.
        [name]: {
          serviceAccounts: { secrets: { identity: "irsa", iamRole: { policyStatements: [readSecrets] } } },
        },
      },
    });
    const auth = { jwt: { serviceAccountRef: { name: "secrets" } } };
    new KubernetesManifest(team, "secret-store", {
      cluster,
      manifest: {
        apiVersion: "external-secrets.io/v1",
        kind: "SecretStore",
        metadata: { name: "aws", namespace: name },
        spec: { provider: { aws: { service: "SecretsManager", region: env.region, auth } } },
      },
    });
  }
}
