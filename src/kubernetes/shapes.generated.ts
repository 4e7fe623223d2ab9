// Written by `npm run shapes` from this folder's props. Do not edit.
import type { Shapes } from "../terraform/props/shape.js";

export const SHAPES: Shapes = {
  AwsAuthMapping: {
    fields: {
      arn: { shape: "string", required: true, upstream: ["rolearn", "userarn"] },
      groups: { shape: { list: "string" } },
      username: { shape: "string", required: true, minLength: 1 },
    },
  },
  AwsAuthProps: {
    fields: {
      accounts: { shape: { list: "string" }, upstream: ["aws_auth_accounts"] },
      cluster: { shape: { instance: "ICluster", has: ["clusterName", "node"] }, required: true },
      dependsOn: { shape: { list: { instance: "IConstruct", has: ["node"] } } },
      nodeRoleArns: { shape: { list: "string" }, identifier: true, literal: true },
      roles: { shape: { list: { named: "AwsAuthMapping" } }, upstream: ["aws_auth_roles"] },
      users: { shape: { list: { named: "AwsAuthMapping" } }, upstream: ["aws_auth_users"] },
    },
  },
  ClusterProvidersProps: {
    fields: {
      cluster: { shape: { instance: "ICluster", has: ["clusterName", "node"] }, required: true },
      login: {
        shape: { oneOf: [{ named: "ExecLogin" }, { named: "KubeconfigLogin" }, { named: "TokenLogin" }] },
      },
      provider: { shape: { instance: "AwsProvider", has: ["alias", "fqn", "node"] } },
      proxyUrl: { shape: "string" },
      tlsServerName: { shape: "string", minLength: 1 },
    },
  },
  ExecLogin: {
    fields: {
      command: { shape: { oneOf: [{ is: "aws" }, { is: "aws-iam-authenticator" }] } },
      method: { shape: { is: "exec" }, required: true },
      profile: { shape: "string", minLength: 1 },
      roleArn: { shape: "string", identifier: true },
    },
  },
  Existing: { fields: { existing: { shape: "string", required: true, minLength: 1 } } },
  HelmChartProps: {
    fields: {
      atomic: { shape: "boolean" },
      beforeCompute: { shape: "boolean" },
      chart: { shape: "string", required: true, minLength: 1 },
      cleanupOnFail: { shape: "boolean" },
      cluster: { shape: { instance: "ICluster", has: ["clusterName", "node"] }, required: true },
      createNamespace: { shape: "boolean" },
      dependencyUpdate: { shape: "boolean" },
      dependsOn: { shape: { list: { instance: "IConstruct", has: ["node"] } } },
      description: { shape: "string" },
      disableOpenapiValidation: { shape: "boolean" },
      disableWebhooks: { shape: "boolean" },
      forceUpdate: { shape: "boolean" },
      keyring: { shape: "string" },
      lint: { shape: "boolean" },
      maxHistory: { shape: "number", whole: true, minimum: 0 },
      name: { shape: "string" },
      namespace: { shape: "string" },
      postrender: { shape: { named: "PostRenderer" } },
      recreatePods: { shape: "boolean" },
      renderSubchartNotes: { shape: "boolean" },
      replace: { shape: "boolean" },
      repository: { shape: "string" },
      repositoryCaFile: { shape: "string" },
      repositoryCertFile: { shape: "string" },
      repositoryKeyFile: { shape: "string" },
      repositoryLogin: {
        shape: {
          oneOf: [
            { is: "anonymous" },
            { is: "ecr" },
            { is: "ecr-public" },
            { named: "RepositoryCredentials" },
          ],
        },
        literal: true,
        upstream: ["repository_username", "repository_password"],
      },
      resetValues: { shape: "boolean" },
      reuseValues: { shape: "boolean" },
      secretValues: { shape: { map: "string" }, literal: true, secret: true },
      setSensitive: { shape: { map: "string" }, secret: true },
      skipCrds: { shape: "boolean" },
      takeOwnership: { shape: "boolean" },
      timeout: { shape: "number", whole: true, minimum: 1 },
      upgradeInstall: { shape: "boolean" },
      values: { shape: { map: "document" }, upstream: ["set"] },
      valuesFile: { shape: { oneOf: ["string", { list: "string" }] }, upstream: ["values_files"] },
      verify: { shape: "boolean" },
      version: { shape: "string", minLength: 1, upstream: ["chart_version"] },
      wait: { shape: "boolean" },
      waitForJobs: { shape: "boolean" },
    },
  },
  KubeconfigLogin: {
    fields: {
      context: { shape: "string" },
      method: { shape: { is: "kubeconfig" }, required: true },
      path: { shape: "string", required: true, minLength: 1 },
    },
  },
  KubeconfigProps: {
    fields: {
      cluster: { shape: { instance: "ICluster", has: ["clusterName", "node"] }, required: true },
      command: { shape: { oneOf: [{ is: "aws" }, { is: "aws-iam-authenticator" }] } },
      contextName: { shape: "string", minLength: 1 },
      file: { shape: "string", minLength: 1 },
      profile: { shape: "string", minLength: 1 },
      provider: { shape: { instance: "AwsProvider", has: ["alias", "fqn", "node"] } },
      proxyUrl: { shape: "string" },
      roleArn: { shape: "string", identifier: true },
      tlsServerName: { shape: "string", minLength: 1 },
    },
  },
  KubernetesManifestProps: {
    fields: {
      cluster: { shape: { instance: "ICluster", has: ["clusterName", "node"] }, required: true },
      dependsOn: { shape: { list: { instance: "IConstruct", has: ["node"] } } },
      forceConflicts: { shape: "boolean" },
      ignoreFields: { shape: { list: "string" } },
      manifest: { shape: { map: "document" }, required: true },
      retain: { shape: "boolean" },
      sensitiveFields: { shape: { list: "string" } },
      serverSideApply: { shape: "boolean" },
      waitForRollout: { shape: "boolean" },
    },
  },
  KubernetesManifestsProps: {
    fields: {
      cluster: { shape: { instance: "ICluster", has: ["clusterName", "node"] }, required: true },
      dependsOn: { shape: { list: { instance: "IConstruct", has: ["node"] } } },
      file: { shape: { oneOf: ["string", { list: "string" }] }, upstream: ["path"] },
      forceConflicts: { shape: "boolean" },
      ignoreFields: { shape: { list: "string" } },
      manifests: {
        shape: {
          oneOf: ["string", { list: { oneOf: ["string", { map: "document" }] } }, { map: "document" }],
        },
        upstream: ["yaml", "yaml_body", "manifest", "content"],
      },
      namespace: { shape: "string" },
      retain: { shape: "boolean" },
      sensitiveFields: { shape: { list: "string" } },
      serverSideApply: { shape: "boolean" },
      waitForRollout: { shape: "boolean" },
    },
  },
  PolicyCondition: {
    fields: {
      test: { shape: "string", required: true },
      values: { shape: { list: "string" }, required: true },
      variable: { shape: "string", required: true },
    },
  },
  PolicyPrincipal: {
    fields: {
      identifiers: { shape: { list: "string" }, required: true },
      type: { shape: "string", required: true },
    },
  },
  PolicyStatement: {
    fields: {
      actions: { shape: { list: "string" } },
      condition: { shape: { list: { named: "PolicyCondition" } }, upstream: ["conditions"] },
      effect: { shape: { oneOf: [{ is: "Allow" }, { is: "Deny" }] } },
      notActions: { shape: { list: "string" } },
      notPrincipals: { shape: { list: { named: "PolicyPrincipal" } } },
      notResources: { shape: { list: "string" } },
      principals: { shape: { list: { named: "PolicyPrincipal" } } },
      resources: { shape: { list: "string" } },
      sid: { shape: "string" },
    },
  },
  PostRenderer: {
    fields: { args: { shape: { list: "string" } }, binaryPath: { shape: "string", required: true } },
  },
  RepositoryCredentials: {
    fields: {
      password: { shape: "string", required: true, secret: true },
      username: { shape: "string", required: true },
    },
  },
  RoleOptions: {
    fields: {
      additionalPolicies: { shape: { map: "string" }, literal: true, upstream: ["policies"] },
      description: { shape: "string", maxLength: 1000 },
      maxSessionDuration: { shape: "number", whole: true, minimum: 3600, maximum: 43200 },
      name: { shape: "string", minLength: 1 },
      overrideAssumePolicyDocuments: { shape: { list: "string" } },
      path: { shape: "string", maxLength: 512 },
      permissionsBoundary: { shape: "string", upstream: ["permissions_boundary_arn"] },
      policyStatements: { shape: { list: { named: "PolicyStatement" } } },
      sourceAssumePolicyDocuments: { shape: { list: "string" } },
      tags: { shape: { map: { oneOf: ["string", { is: null }] } }, tags: true },
      useNamePrefix: { shape: "boolean" },
    },
  },
  TokenLogin: {
    fields: {
      method: { shape: { is: "token" }, required: true },
      token: { shape: "string", minLength: 1, secret: true },
    },
  },
  WorkloadIdentityProps: {
    fields: {
      cluster: { shape: { instance: "ICluster", has: ["clusterName", "node"] }, required: true },
      createServiceAccount: { shape: "boolean" },
      dependsOn: { shape: { list: { instance: "IConstruct", has: ["node"] } } },
      iamRole: { shape: { oneOf: [{ named: "Existing" }, { named: "RoleOptions" }] } },
      identity: { shape: { oneOf: [{ is: "irsa" }, { is: "pod-identity" }] }, literal: true },
      namespace: { shape: "string", required: true },
      provider: { shape: { instance: "AwsProvider", has: ["alias", "fqn", "node"] } },
      region: { shape: "string" },
      serviceAccount: { shape: "string", required: true },
      tags: { shape: { map: { oneOf: ["string", { is: null }] } }, tags: true, literal: true },
    },
  },
};
