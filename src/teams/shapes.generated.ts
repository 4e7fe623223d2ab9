// Written by `npm run shapes` from this folder's props. Do not edit.
import type { Shapes } from "../terraform/props/shape.js";

export const SHAPES: Shapes = {
  Existing: { fields: { existing: { shape: "string", required: true, minLength: 1 } } },
  LimitRangeItem: {
    fields: {
      default: { shape: { map: { oneOf: ["number", "string"] } } },
      defaultRequest: { shape: { map: { oneOf: ["number", "string"] } } },
      max: { shape: { map: { oneOf: ["number", "string"] } } },
      maxLimitRequestRatio: { shape: { map: { oneOf: ["number", "string"] } } },
      min: { shape: { map: { oneOf: ["number", "string"] } } },
      type: { shape: { oneOf: [{ is: "Container" }, { is: "PersistentVolumeClaim" }, { is: "Pod" }] } },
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
  TeamLimitRange: {
    fields: {
      limits: {
        shape: { list: { named: "LimitRangeItem" } },
        required: true,
        minItems: 1,
        upstream: ["limit"],
      },
    },
  },
  TeamNamespace: {
    fields: {
      access: { shape: { oneOf: [{ is: "admin" }, { is: "edit" }, { is: "view" }] }, literal: true },
      annotations: { shape: { map: "string" } },
      create: { shape: "boolean" },
      labels: { shape: { map: "string" } },
      limitRange: { shape: { oneOf: [{ is: false }, { named: "TeamLimitRange" }] } },
      networkPolicy: { shape: { oneOf: [{ is: false }, { named: "TeamNetworkPolicy" }] } },
      podSecurity: {
        shape: { oneOf: [{ is: "baseline" }, { is: "privileged" }, { is: "restricted" }, { is: false }] },
      },
      resourceQuota: { shape: { oneOf: [{ is: false }, { named: "TeamResourceQuota" }] } },
      retain: { shape: "boolean" },
      serviceAccounts: {
        shape: { map: { named: "TeamServiceAccount" } },
        literal: true,
        upstream: ["service_account", "create_service_account"],
      },
    },
  },
  TeamNetworkPolicy: {
    fields: {
      egress: { shape: { list: { map: "document" } } },
      fromCidrs: { shape: { list: "string" }, literal: true },
      fromNamespaces: { shape: { list: "string" }, literal: true },
      ingress: { shape: { list: { map: "document" } } },
      podSelector: { shape: { map: "document" } },
    },
  },
  TeamProps: {
    fields: {
      access: { shape: { oneOf: [{ is: "admin" }, { is: "edit" }, { is: "view" }] }, literal: true },
      annotations: { shape: { map: "string" } },
      cluster: { shape: { instance: "ICluster", has: ["clusterName", "node"] }, required: true },
      createClusterRole: { shape: "boolean" },
      dependsOn: { shape: { list: { instance: "IConstruct", has: ["node"] } } },
      enableAdmin: { shape: "boolean" },
      groups: { shape: { list: "string" }, literal: true },
      iamRole: {
        shape: { oneOf: [{ named: "Existing" }, { named: "RoleOptions" }] },
        upstream: ["create_iam_role"],
      },
      labels: { shape: { map: "string" } },
      limitRange: { shape: { oneOf: [{ is: false }, { named: "TeamLimitRange" }] } },
      name: { shape: "string", required: true, literal: true },
      namespaces: { shape: { map: { named: "TeamNamespace" } }, literal: true },
      networkPolicy: { shape: { oneOf: [{ is: false }, { named: "TeamNetworkPolicy" }] } },
      podSecurity: {
        shape: { oneOf: [{ is: "baseline" }, { is: "privileged" }, { is: "restricted" }, { is: false }] },
      },
      principalArns: { shape: { list: "string" }, identifier: true, minItems: 1 },
      provider: { shape: { instance: "AwsProvider", has: ["alias", "fqn", "node"] } },
      region: { shape: "string" },
      resourceQuota: { shape: { oneOf: [{ is: false }, { named: "TeamResourceQuota" }] } },
      tags: { shape: { map: { oneOf: ["string", { is: null }] } }, tags: true, literal: true },
      users: { shape: { list: "string" }, minItems: 1 },
    },
  },
  TeamResourceQuota: {
    fields: {
      hard: { shape: { map: { oneOf: ["number", "string"] } }, required: true },
      scopeSelector: { shape: { map: "document" } },
      scopes: { shape: { list: "string" } },
    },
  },
  TeamServiceAccount: {
    fields: {
      iamRole: { shape: { oneOf: [{ named: "Existing" }, { named: "RoleOptions" }] } },
      identity: { shape: { oneOf: [{ is: "irsa" }, { is: "pod-identity" }] }, literal: true },
    },
  },
};
