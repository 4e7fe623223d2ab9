// Written by `npm run shapes` from this folder's props. Do not edit.
import type { Shapes } from "../terraform/props/shape.js";

export const SHAPES: Shapes = {
  AmiSelectorTerm: {
    fields: {
      alias: { shape: "string", maxLength: 30 },
      id: { shape: "string" },
      name: { shape: "string" },
      owner: { shape: "string" },
      ssmParameter: { shape: "string" },
      tags: { shape: { map: "string" } },
    },
  },
  CapacityReservationSelectorTerm: {
    fields: {
      id: { shape: "string" },
      instanceMatchCriteria: { shape: { oneOf: [{ is: "open" }, { is: "targeted" }] } },
      ownerID: { shape: "string" },
      tags: { shape: { map: "string" } },
    },
  },
  DisruptionBudget: {
    fields: {
      duration: { shape: "string" },
      nodes: { shape: "string" },
      reasons: { shape: { list: { oneOf: [{ is: "Drifted" }, { is: "Empty" }, { is: "Underutilized" }] } } },
      schedule: { shape: "string" },
    },
  },
  Ec2NodeClassSpec: {
    fields: {
      amiFamily: {
        shape: {
          oneOf: [
            { is: "AL2" },
            { is: "AL2023" },
            { is: "Bottlerocket" },
            { is: "Custom" },
            { is: "Windows2019" },
            { is: "Windows2022" },
            { is: "Windows2025" },
          ],
        },
      },
      amiSelectorTerms: {
        shape: { list: { named: "AmiSelectorTerm" } },
        required: true,
        minItems: 1,
        maxItems: 30,
      },
      associatePublicIPAddress: { shape: "boolean" },
      blockDeviceMappings: { shape: { list: { named: "NodeClassBlockDevice" } }, maxItems: 50 },
      capacityReservationSelectorTerms: {
        shape: { list: { named: "CapacityReservationSelectorTerm" } },
        minItems: 1,
        maxItems: 30,
      },
      connectionTracking: { shape: { named: "NodeClassConnectionTracking" } },
      context: { shape: "string" },
      cpuOptions: { shape: { named: "NodeClassCpuOptions" } },
      detailedMonitoring: { shape: "boolean" },
      instanceProfile: { shape: "string", minLength: 1 },
      instanceStorePolicy: { shape: { is: "RAID0" } },
      ipPrefixCount: { shape: "number", whole: true, minimum: 0, maximum: 2147483647 },
      kubelet: { shape: { named: "KarpenterKubelet" } },
      metadataOptions: { shape: { named: "NodeClassMetadataOptions" } },
      networkInterfaces: { shape: { list: { named: "NodeClassNetworkInterface" } }, maxItems: 150 },
      placementGroupSelector: { shape: { named: "PlacementGroupSelector" } },
      role: { shape: "string", minLength: 1 },
      securityGroupSelectorTerms: {
        shape: { list: { named: "SecurityGroupSelectorTerm" } },
        minItems: 1,
        maxItems: 30,
      },
      subnetSelectorTerms: { shape: { list: { named: "SubnetSelectorTerm" } }, minItems: 1, maxItems: 30 },
      tags: { shape: { map: "string" } },
      userData: { shape: "string" },
    },
  },
  Existing: { fields: { existing: { shape: "string", required: true, minLength: 1 } } },
  KarpenterCrdOptions: {
    fields: {
      keep: { shape: "boolean" },
      name: { shape: "string" },
      takeOwnership: { shape: "boolean" },
      values: { shape: { map: "document" } },
    },
  },
  KarpenterInstanceProfileOptions: {
    fields: {
      name: { shape: "string", minLength: 1 },
      path: { shape: "string", maxLength: 512 },
      tags: { shape: { map: { oneOf: ["string", { is: null }] } }, tags: true },
      useNamePrefix: { shape: "boolean" },
    },
  },
  KarpenterKubelet: {
    fields: {
      clusterDNS: { shape: { list: "string" } },
      cpuCFSQuota: { shape: "boolean" },
      evictionHard: {
        shape: {
          fields: {
            "imagefs.available": { shape: "string" },
            "imagefs.inodesFree": { shape: "string" },
            "memory.available": { shape: "string" },
            "nodefs.available": { shape: "string" },
            "nodefs.inodesFree": { shape: "string" },
            "pid.available": { shape: "string" },
          },
        },
      },
      evictionMaxPodGracePeriod: { shape: "number", whole: true, minimum: -2147483648, maximum: 2147483647 },
      evictionSoft: {
        shape: {
          fields: {
            "imagefs.available": { shape: "string" },
            "imagefs.inodesFree": { shape: "string" },
            "memory.available": { shape: "string" },
            "nodefs.available": { shape: "string" },
            "nodefs.inodesFree": { shape: "string" },
            "pid.available": { shape: "string" },
          },
        },
      },
      evictionSoftGracePeriod: {
        shape: {
          fields: {
            "imagefs.available": { shape: "string" },
            "imagefs.inodesFree": { shape: "string" },
            "memory.available": { shape: "string" },
            "nodefs.available": { shape: "string" },
            "nodefs.inodesFree": { shape: "string" },
            "pid.available": { shape: "string" },
          },
        },
      },
      imageGCHighThresholdPercent: { shape: "number", whole: true, minimum: 0, maximum: 100 },
      imageGCLowThresholdPercent: { shape: "number", whole: true, minimum: 0, maximum: 100 },
      kubeReserved: {
        shape: {
          fields: {
            cpu: { shape: "string" },
            "ephemeral-storage": { shape: "string" },
            memory: { shape: "string" },
            pid: { shape: "string" },
          },
        },
      },
      maxPods: { shape: "number", whole: true, minimum: 0, maximum: 2147483647 },
      podsPerCore: { shape: "number", whole: true, minimum: 0, maximum: 2147483647 },
      systemReserved: {
        shape: {
          fields: {
            cpu: { shape: "string" },
            "ephemeral-storage": { shape: "string" },
            memory: { shape: "string" },
            pid: { shape: "string" },
          },
        },
      },
    },
  },
  KarpenterProps: {
    fields: {
      accessEntryType: { shape: { oneOf: [{ is: "EC2_LINUX" }, { is: "EC2_WINDOWS" }] } },
      amiIdSsmParameterArns: { shape: { list: "string" }, identifier: true },
      atomic: { shape: "boolean" },
      cleanupOnFail: { shape: "boolean" },
      cluster: {
        shape: { instance: "ICluster", has: ["clusterName", "node"] },
        required: true,
        upstream: ["cluster_name", "cluster_ip_family"],
      },
      crds: { shape: { oneOf: [{ is: false }, { named: "KarpenterCrdOptions" }] } },
      create: { shape: "boolean" },
      createAccessEntry: { shape: "boolean" },
      createFargateSecurityGroupRules: { shape: "boolean" },
      createNamespace: { shape: "boolean" },
      createPodIdentityAssociation: { shape: "boolean" },
      createSpotServiceLinkedRole: { shape: "boolean" },
      dependencyUpdate: { shape: "boolean" },
      dependsOn: { shape: { list: { instance: "IConstruct", has: ["node"] } } },
      description: { shape: "string" },
      disableOpenapiValidation: { shape: "boolean" },
      disableWebhooks: { shape: "boolean" },
      enableInlinePolicy: { shape: "boolean" },
      enableSpotTermination: { shape: "boolean" },
      forceUpdate: { shape: "boolean" },
      gitOps: { shape: "boolean", upstream: ["create_kubernetes_resources"] },
      iamPolicy: { shape: { oneOf: [{ is: false }, { named: "Existing" }, { named: "PolicyOptions" }] } },
      iamRole: { shape: { oneOf: [{ named: "Existing" }, { named: "RoleOptions" }] } },
      identity: {
        shape: { oneOf: [{ is: "irsa" }, { is: "pod-identity" }] },
        literal: true,
        upstream: ["enable_irsa", "enable_pod_identity"],
      },
      instanceProfile: {
        shape: {
          oneOf: [{ is: false }, { named: "Existing" }, { named: "KarpenterInstanceProfileOptions" }],
        },
      },
      keyring: { shape: "string" },
      lint: { shape: "boolean" },
      maxHistory: { shape: "number", whole: true, minimum: 0 },
      name: { shape: "string" },
      namespace: { shape: "string" },
      nodeIamRole: { shape: { oneOf: [{ named: "Existing" }, { named: "NodeRoleOptions" }] } },
      nodeSelector: { shape: { map: "string" } },
      postrender: { shape: { named: "PostRenderer" } },
      provider: { shape: { instance: "AwsProvider", has: ["alias", "fqn", "node"] } },
      queue: { shape: { oneOf: [{ is: false }, { named: "Existing" }, { named: "QueueOptions" }] } },
      recreatePods: { shape: "boolean" },
      region: { shape: "string" },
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
      ruleDescriptionPrefix: { shape: "string", maxLength: 450 },
      ruleNamePrefix: { shape: "string" },
      ruleTargetId: { shape: "string", identifier: true, minLength: 1, maxLength: 64 },
      secretValues: { shape: { map: "string" }, literal: true, secret: true },
      serviceAccount: { shape: "string" },
      setSensitive: { shape: { map: "string" }, secret: true },
      skipCrds: { shape: "boolean" },
      tags: { shape: { map: { oneOf: ["string", { is: null }] } }, tags: true, literal: true },
      takeOwnership: { shape: "boolean" },
      timeout: { shape: "number", whole: true, minimum: 1 },
      tolerations: { shape: { list: { named: "Toleration" } } },
      upgradeGuard: { shape: "boolean" },
      upgradeInstall: { shape: "boolean" },
      values: { shape: { map: "document" }, upstream: ["set"] },
      valuesFile: { shape: { oneOf: ["string", { list: "string" }] }, upstream: ["values_files"] },
      verify: { shape: "boolean" },
      version: { shape: "string", required: true, literal: true, upstream: ["chart_version"] },
      wait: { shape: "boolean" },
      waitForJobs: { shape: "boolean" },
    },
  },
  ManifestOptions: {
    fields: {
      dependsOn: { shape: { list: { instance: "IConstruct", has: ["node"] } } },
      forceConflicts: { shape: "boolean" },
      ignoreFields: { shape: { list: "string" } },
      retain: { shape: "boolean" },
      sensitiveFields: { shape: { list: "string" } },
      serverSideApply: { shape: "boolean" },
      waitForRollout: { shape: "boolean" },
    },
  },
  NodeClaimMetadata: {
    fields: { annotations: { shape: { map: "string" } }, labels: { shape: { map: "string" } } },
  },
  NodeClaimSpec: {
    fields: {
      expireAfter: { shape: "string" },
      nodeClassRef: { shape: { named: "NodeClassReference" } },
      requirements: { shape: { list: { named: "NodeRequirement" } }, required: true, maxItems: 100 },
      startupTaints: { shape: { list: { named: "NodePoolTaint" } } },
      taints: { shape: { list: { named: "NodePoolTaint" } } },
      terminationGracePeriod: { shape: "string" },
    },
  },
  NodeClaimTemplate: {
    fields: {
      metadata: { shape: { named: "NodeClaimMetadata" } },
      spec: { shape: { named: "NodeClaimSpec" }, required: true },
    },
  },
  NodeClassBlockDevice: {
    fields: {
      deviceName: { shape: "string" },
      ebs: { shape: { named: "NodeClassVolume" } },
      rootVolume: { shape: "boolean" },
    },
  },
  NodeClassConnectionTracking: {
    fields: {
      tcpEstablishedTimeout: { shape: "number", whole: true, minimum: 60, maximum: 432000 },
      udpStreamTimeout: { shape: "number", whole: true, minimum: 60, maximum: 180 },
      udpTimeout: { shape: "number", whole: true, minimum: 30, maximum: 60 },
    },
  },
  NodeClassCpuOptions: {
    fields: { nestedVirtualization: { shape: { oneOf: [{ is: "disabled" }, { is: "enabled" }] } } },
  },
  NodeClassMetadataOptions: {
    fields: {
      httpEndpoint: { shape: { oneOf: [{ is: "disabled" }, { is: "enabled" }] } },
      httpProtocolIPv6: { shape: { oneOf: [{ is: "disabled" }, { is: "enabled" }] } },
      httpPutResponseHopLimit: { shape: "number", whole: true, minimum: 1, maximum: 64 },
      httpTokens: { shape: { oneOf: [{ is: "optional" }, { is: "required" }] } },
    },
  },
  NodeClassNetworkInterface: {
    fields: {
      deviceIndex: { shape: "number", required: true, whole: true, minimum: 0, maximum: 2147483647 },
      interfaceType: { shape: { oneOf: [{ is: "efa-only" }, { is: "interface" }] }, required: true },
      networkCardIndex: { shape: "number", required: true, whole: true, minimum: 0, maximum: 2147483647 },
    },
  },
  NodeClassReference: {
    fields: {
      group: { shape: { is: "karpenter.k8s.aws" }, required: true },
      kind: { shape: { is: "EC2NodeClass" }, required: true },
      name: { shape: "string", required: true },
    },
  },
  NodeClassVolume: {
    fields: {
      deleteOnTermination: { shape: "boolean" },
      encrypted: { shape: "boolean" },
      iops: { shape: "number", whole: true, minimum: 0, maximum: 2147483647 },
      kmsKeyID: { shape: "string" },
      snapshotID: { shape: "string" },
      throughput: { shape: "number", whole: true, minimum: 0, maximum: 2147483647 },
      volumeInitializationRate: { shape: "number", whole: true, minimum: 100, maximum: 300 },
      volumeSize: { shape: "string" },
      volumeType: {
        shape: {
          oneOf: [
            { is: "gp2" },
            { is: "gp3" },
            { is: "io1" },
            { is: "io2" },
            { is: "sc1" },
            { is: "st1" },
            { is: "standard" },
          ],
        },
      },
    },
  },
  NodePoolDisruption: {
    fields: {
      budgets: { shape: { list: { named: "DisruptionBudget" } }, maxItems: 50 },
      consolidateAfter: { shape: "string", required: true },
      consolidationPolicy: {
        shape: { oneOf: [{ is: "Balanced" }, { is: "WhenEmpty" }, { is: "WhenEmptyOrUnderutilized" }] },
      },
    },
  },
  NodePoolSpec: {
    fields: {
      disruption: { shape: { named: "NodePoolDisruption" } },
      limits: { shape: { map: { oneOf: ["number", "string"] } } },
      replicas: { shape: "number", whole: true, minimum: 0, maximum: 9007199254740991 },
      template: { shape: { named: "NodeClaimTemplate" }, required: true },
      weight: { shape: "number", whole: true, minimum: 1, maximum: 100 },
    },
  },
  NodePoolTaint: {
    fields: {
      effect: {
        shape: { oneOf: [{ is: "NoExecute" }, { is: "NoSchedule" }, { is: "PreferNoSchedule" }] },
        required: true,
      },
      key: { shape: "string", required: true },
      timeAdded: { shape: "string" },
      value: { shape: "string" },
    },
  },
  NodeRequirement: {
    fields: {
      key: { shape: "string", required: true },
      minValues: { shape: "number", whole: true, minimum: 1, maximum: 50 },
      operator: {
        shape: {
          oneOf: [
            { is: "DoesNotExist" },
            { is: "Exists" },
            { is: "Gt" },
            { is: "Gte" },
            { is: "In" },
            { is: "Lt" },
            { is: "Lte" },
            { is: "NotIn" },
          ],
        },
        required: true,
      },
      values: { shape: { list: "string" } },
    },
  },
  NodeRoleOptions: {
    fields: {
      additionalPolicies: { shape: { map: "string" }, literal: true, upstream: ["policies"] },
      attachCniPolicy: { shape: "boolean" },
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
  PlacementGroupSelector: { fields: { id: { shape: "string" }, name: { shape: "string", minLength: 1 } } },
  PolicyCondition: {
    fields: {
      test: { shape: "string", required: true },
      values: { shape: { list: "string" }, required: true },
      variable: { shape: "string", required: true },
    },
  },
  PolicyOptions: {
    fields: {
      description: { shape: "string", maxLength: 1000 },
      name: { shape: "string", minLength: 1 },
      path: { shape: "string", maxLength: 512 },
      statements: { shape: { list: { named: "PolicyStatement" } } },
      tags: { shape: { map: { oneOf: ["string", { is: null }] } }, tags: true },
      useNamePrefix: { shape: "boolean" },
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
  QueueOptions: {
    fields: {
      kmsDataKeyReusePeriodSeconds: { shape: "number", whole: true, minimum: 60, maximum: 86400 },
      kmsMasterKeyId: { shape: "string", identifier: true },
      managedSseEnabled: { shape: "boolean" },
      name: { shape: "string", minLength: 1 },
      policyStatements: { shape: { map: { named: "PolicyStatement" } }, literal: true },
      tags: { shape: { map: { oneOf: ["string", { is: null }] } }, tags: true },
    },
  },
  RawObject: {
    fields: {
      manifest: { shape: { map: "document" }, required: true },
      options: { shape: { named: "ManifestOptions" } },
    },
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
  SecurityGroupSelectorTerm: {
    fields: { id: { shape: "string" }, name: { shape: "string" }, tags: { shape: { map: "string" } } },
  },
  SubnetSelectorTerm: { fields: { id: { shape: "string" }, tags: { shape: { map: "string" } } } },
  Toleration: {
    fields: {
      effect: { shape: { oneOf: [{ is: "NoExecute" }, { is: "NoSchedule" }, { is: "PreferNoSchedule" }] } },
      key: { shape: "string" },
      operator: { shape: { oneOf: [{ is: "Equal" }, { is: "Exists" }] } },
      tolerationSeconds: { shape: "number", whole: true },
      value: { shape: "string" },
    },
  },
};
