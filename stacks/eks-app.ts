import { EfsFileSystem } from "@cdktf/provider-aws/lib/efs-file-system/index.js";
import { EfsMountTarget } from "@cdktf/provider-aws/lib/efs-mount-target/index.js";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { SecurityGroup } from "@cdktf/provider-aws/lib/security-group/index.js";
import { VpcSecurityGroupIngressRule } from "@cdktf/provider-aws/lib/vpc-security-group-ingress-rule/index.js";
import { ClusterRoleBindingV1 } from "@cdktf/provider-kubernetes/lib/cluster-role-binding-v1/index.js";
import { NamespaceV1 } from "@cdktf/provider-kubernetes/lib/namespace-v1/index.js";
import { ServiceAccountV1 } from "@cdktf/provider-kubernetes/lib/service-account-v1/index.js";
import { ServiceV1 } from "@cdktf/provider-kubernetes/lib/service-v1/index.js";
import { TerraformStack, TerraformVariable } from "cdktf";
import { AwsAuth, AwsEfsCsiDriver, ClusterProviders, EksCluster, Kubeconfig, Vpc } from "cdktf-aws-clusters";
import type { Construct } from "constructs";

const name = "eks-app";

/** Self-managed workers that join through aws-auth, and what an application needs on them. */
export class EksAppStack extends TerraformStack {
  constructor(scope: Construct, id: string, { region = "eu-west-1" }: { region?: string } = {}) {
    super(scope, id);
    new AwsProvider(this, "aws", { region });

    const vpc = new Vpc(this, "vpc", { name, cidr: "10.0.0.0/16" });

    const cluster = new EksCluster(this, "eks", {
      name,
      kubernetesVersion: "1.35",
      vpcId: vpc.vpcId,
      subnetIds: vpc.privateSubnets,
      endpointPublicAccess: true,
      authenticationMode: "API_AND_CONFIG_MAP",
      enableClusterCreatorAdminPermissions: true,
      addons: { coredns: {}, "eks-pod-identity-agent": {}, "kube-proxy": {}, "vpc-cni": {} },
      selfManagedNodeGroups: {
        workers: {
          instanceType: "m6i.large",
          minSize: 2,
          maxSize: 4,
          desiredSize: 2,
          createAccessEntry: false,
        },
      },
    });

    const providers = new ClusterProviders(this, "providers", { cluster });
    // The workers have no access entry, so this lets them in.
    new AwsAuth(this, "aws-auth", { cluster });
    new Kubeconfig(this, "kubeconfig", { cluster });

    addApplication(this, providers);
    addStorage(this, vpc, cluster);
  }
}

function addApplication(stack: TerraformStack, providers: ClusterProviders): void {
  const searchEndpoint = new TerraformVariable(stack, "search_domain_endpoint", {
    type: "string",
    description: "The host name of the OpenSearch or Elasticsearch domain",
    default: "search.example.com",
  });

  const metadata = { name: "app", labels: { name } };
  const namespace = providers.attach(new NamespaceV1(stack, "namespace", { metadata })).metadata.name;

  const account = providers.attach(
    new ServiceAccountV1(stack, "service-account", { metadata: { name: "app", namespace } }),
  );

  providers.attach(
    new ClusterRoleBindingV1(stack, "role-binding", {
      metadata: { name: "app" },
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" },
      subject: [{ kind: "ServiceAccount", name: account.metadata.name, namespace }],
    }),
  );

  providers.attach(
    new ServiceV1(stack, "search", {
      metadata: { name: "elasticsearch", namespace },
      spec: { type: "ExternalName", externalName: searchEndpoint.stringValue },
    }),
  );
}

function addStorage(stack: TerraformStack, vpc: Vpc, cluster: EksCluster): void {
  const fileSystem = new EfsFileSystem(stack, "efs", { encrypted: true, tags: { Name: name } });

  const group = new SecurityGroup(stack, "efs-group", {
    namePrefix: `${name}-efs-`,
    description: "EFS mount targets",
    vpcId: vpc.vpcId,
  });

  const rule = new VpcSecurityGroupIngressRule(stack, "efs-from-nodes", {
    description: "NFS from the nodes",
    securityGroupId: group.id,
    referencedSecurityGroupId: cluster.nodeSecurityGroupId,
    ipProtocol: "tcp",
    fromPort: 2049,
    toPort: 2049,
  });

  const mountTargets = vpc.privateSubnets.map(
    (subnetId, zone) =>
      new EfsMountTarget(stack, `efs-${zone}`, {
        fileSystemId: fileSystem.id,
        subnetId,
        securityGroups: [group.id],
      }),
  );

  const parameters = { provisioningMode: "efs-ap", fileSystemId: fileSystem.id, directoryPerms: "700" };
  new AwsEfsCsiDriver(stack, "efs-csi-driver", {
    cluster,
    efsArns: [fileSystem.arn],
    values: { storageClasses: [{ name: "efs", mountOptions: ["tls"], parameters }] },
    dependsOn: [rule, ...mountTargets],
  });
}
