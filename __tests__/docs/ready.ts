import { App, type TerraformStack } from "cdktf";
import { EksCluster, Vpc } from "cdktf-aws-clusters";
import { newStack } from "../support/synth.js";

/** The variables that a fragment in the docs may use. Each is made on first use. */
export class Ready {
  readonly app = new App();
  private readonly made: { stack?: TerraformStack; vpc?: Vpc; cluster?: EksCluster } = {};

  get stack(): TerraformStack {
    return (this.made.stack ??= newStack({ app: this.app, id: "ready" }));
  }

  get vpc(): Vpc {
    return (this.made.vpc ??= new Vpc(this.stack, "ready-vpc", { name: "ready", cidr: "10.0.0.0/16" }));
  }

  get cluster(): EksCluster {
    return (this.made.cluster ??= new EksCluster(this.stack, "eks", {
      name: "prod",
      kubernetesVersion: "1.35",
      vpcId: this.vpc.vpcId,
      subnetIds: this.vpc.privateSubnets,
      endpointPublicAccess: true,
      enableClusterCreatorAdminPermissions: true,
      addons: { coredns: {}, "kube-proxy": {}, "vpc-cni": {}, "eks-pod-identity-agent": {} },
      eksManagedNodeGroups: { ready: { instanceTypes: ["m5.large"], minSize: 2, desiredSize: 2 } },
    }));
  }
}
