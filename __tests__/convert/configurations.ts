// One small configuration for each kind of module. `project.sandbox.test.ts` type-checks and validates them together.
import { eks } from "./support.js";

export const VPC = `
data "aws_availability_zones" "open" {}
locals {
  block = "10.8.0.0/16"
  zones = slice(data.aws_availability_zones.open.names, 0, 2)
}
module "network" {
  source          = "terraform-aws-modules/vpc/aws"
  version         = "~> 5.0"
  name            = "prod"
  cidr            = local.block
  azs             = local.zones
  private_subnets = [for i, zone in local.zones : cidrsubnet(local.block, 4, i)]
  public_subnets  = [for i, zone in local.zones : cidrsubnet(local.block, 8, 100 + i)]
  enable_dns_support = true
}
output "first_subnet" { value = module.network.private_subnets[0] }
output "owner" { value = module.network.vpc_owner_id }
`;

export const GROUPS = `
module "spot" {
  for_each     = toset(["a", "b"])
  source       = "terraform-aws-modules/eks/aws//modules/eks-managed-node-group"
  version      = "~> 21.0"
  name         = "spot-\${each.key}"
  cluster_name = module.eks.cluster_name
  subnet_ids   = ["subnet-0123456789abcdef0"]
  capacity_type = "SPOT"
  vpc_security_group_ids = [module.eks.node_security_group_id]
  depends_on   = [terraform_data.cni]
}
module "jobs" {
  count        = 1
  source       = "git::https://github.com/terraform-aws-modules/terraform-aws-eks.git//modules/fargate-profile?ref=v21.3.0"
  name         = "jobs"
  cluster_name = "prod"
  selectors    = [{ namespace = "jobs" }]
}
module "edge" {
  source  = "terraform-aws-modules/eks/aws//modules/hybrid-node-role"
  version = "~> 21.0"
  name    = "edge"
}
resource "terraform_data" "cni" { input = module.eks.cluster_endpoint }
output "spot_roles" { value = [for group in module.spot : group.iam_role_arn] }
output "jobs_role" { value = module.jobs[0].iam_role_arn }
`;

export const KARPENTER = `
data "aws_ecrpublic_authorization_token" "login" {}
module "karpenter" {
  source       = "terraform-aws-modules/eks/aws//modules/karpenter"
  version      = "~> 21.0"
  cluster_name = module.eks.cluster_name
}
resource "helm_release" "autoscaler" {
  name                = "karpenter"
  namespace           = "kube-system"
  repository          = "oci://public.ecr.aws/karpenter"
  repository_username = data.aws_ecrpublic_authorization_token.login.user_name
  repository_password = data.aws_ecrpublic_authorization_token.login.password
  chart               = "karpenter"
  version             = "1.8.3"
  values = [<<-EOT
    replicas: 1
    settings:
      interruptionQueue: \${module.karpenter.queue_name}
  EOT
  ]
  set {
    name  = "podAnnotations.prometheus\\\\.io/port"
    value = "8080"
    type  = "string"
  }
}
resource "kubectl_manifest" "pool" {
  yaml_body = yamlencode({
    apiVersion = "karpenter.sh/v1"
    kind       = "NodePool"
    metadata   = { name = "general" }
    spec = { template = { spec = {
      nodeClassRef = { group = "karpenter.k8s.aws", kind = "EC2NodeClass", name = "linux" }
      requirements = [{ key = "kubernetes.io/arch", operator = "In", values = ["arm64"] }]
    } } }
  })
  depends_on = [kubectl_manifest.class]
}
resource "kubectl_manifest" "class" {
  yaml_body  = templatefile("\${path.module}/karpenter/class.yaml", { role = module.karpenter.node_iam_role_name })
  depends_on = [helm_release.autoscaler]
}
resource "terraform_data" "workload" { depends_on = [kubectl_manifest.pool, module.karpenter] }
`;

export const NODE_CLASS = {
  "karpenter/class.yaml": `apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: linux
spec:
  role: \${role}
  # Pinned, so that no node drifts.
  amiSelectorTerms:
    - alias: al2023@v20250101
  subnetSelectorTerms: [{ id: subnet-0123456789abcdef0 }]
  securityGroupSelectorTerms: [{ id: sg-0123456789abcdef0 }]
`,
};

export const BLUEPRINTS = `
module "addons" {
  source            = "aws-ia/eks-blueprints-addons/aws"
  version           = "~> 1.21"
  cluster_name      = module.eks.cluster_name
  cluster_endpoint  = module.eks.cluster_endpoint
  cluster_version   = module.eks.cluster_version
  oidc_provider_arn = module.eks.oidc_provider_arn

  eks_addons                     = { snapshot-controller = {} }
  enable_velero                  = false
  velero                         = { s3_backup_location = "unused" }
  enable_external_dns            = true
  external_dns_route53_zone_arns = ["arn:aws:route53:::hostedzone/Z1"]
  external_dns = {
    role_name = "dns"
    set       = [{ name = "sources[0]", value = "ingress" }, { name = "triggerLoopOnEvent", value = "true" }]
  }
  enable_metrics_server = true
  metrics_server        = { chart_version = "3.12.2", values = [file("metrics.yaml")] }
  helm_releases         = { web = { chart = "web", chart_version = "1.0.0", repository = "https://charts.example.com" } }
}
output "dns_role" { value = module.addons.external_dns.iam_role_arn }
`;

export const METRICS_VALUES = { "metrics.yaml": "replicas: 2\n" };

export const ROLES = `
module "reader" {
  source           = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks"
  version          = "5.58.0"
  role_name        = "reader"
  role_policy_arns = { s3 = "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess" }
  oidc_providers   = { main = { provider_arn = module.eks.oidc_provider_arn, namespace_service_accounts = ["web:reader"] } }
}
module "storage" {
  source                        = "terraform-aws-modules/iam/aws//modules/iam-assumable-role-with-oidc"
  version                       = "~> 5.0"
  create_role                   = true
  role_name                     = "storage"
  provider_url                  = replace(module.eks.cluster_oidc_issuer_url, "https://", "")
  role_policy_arns              = ["arn:aws:iam::aws:policy/service-role/AmazonEBSCSIDriverPolicy"]
  oidc_fully_qualified_subjects = ["system:serviceaccount:kube-system:ebs-csi-controller-sa"]
}
module "writer" {
  source       = "terraform-aws-modules/eks-pod-identity/aws"
  version      = "~> 2.0"
  name         = "writer"
  associations = { main = { cluster_name = module.eks.cluster_name, namespace = "web", service_account = "writer" } }
}
`;

export const RKE2 = `
module "servers" {
  source       = "github.com/ranchergovernment/rke2-aws-tf"
  cluster_name = "lab"
  vpc_id       = "vpc-0123456789abcdef0"
  subnets      = ["subnet-0123456789abcdef0"]
  ami          = "ami-0123456789abcdef0"
  rke2_version = "v1.33.4+rke2r1"
  enable_ccm   = true
  block_device_mappings = { size = "50", encrypted = "true" }
}
output "nodes_group" { value = module.servers.cluster_data.cluster_sg }
module "workers" {
  source       = "github.com/ranchergovernment/rke2-aws-tf//modules/agent-nodepool"
  name         = "workers"
  vpc_id       = "vpc-0123456789abcdef0"
  subnets      = ["subnet-0123456789abcdef0"]
  ami          = "ami-0123456789abcdef0"
  cluster_data = module.servers.cluster_data
}
`;

/** The cluster reads a role that reads the cluster, and a key of the name that the construct would use. */
export const ENTANGLED = `
variable "nodes" {
  type    = map(object({ size = optional(number, 2), spot = optional(bool, false) }))
  default = { web = {} }
}
variable "public" { default = true }
variable "owners" {
  type    = map(any)
  default = { team = "a", floor = 3 }
}
locals {
  # Finance asks for these.
  tags   = { team = "platform" }
  groups = { for name, node in var.nodes : name => { desired_size = node.size, capacity_type = node.spot ? "SPOT" : "ON_DEMAND" } }
}
resource "aws_kms_key" "eks" { tags = local.tags }
resource "aws_iam_role" "addon" {
  for_each           = toset(["cni"])
  assume_role_policy = jsonencode({ Federated = module.eks.oidc_provider_arn })
}
${eks(`# The office reaches it from outside.
  endpoint_public_access  = var.public
  enable_cluster_creator_admin_permissions = true
  cluster_tags            = var.owners
  create_kms_key          = false
  encryption_config       = { provider_key_arn = aws_kms_key.eks.arn }
  addons                  = { vpc-cni = { service_account_role_arn = aws_iam_role.addon["cni"].arn }, coredns = {}, kube-proxy = {} }
  eks_managed_node_groups = local.groups
  tags                    = merge(local.tags, { tier = 1 }) # for the bill`)}
resource "terraform_data" "after" { depends_on = [module.eks] }
output "groups" { value = { for name, group in module.eks.eks_managed_node_groups : name => group.node_group_arn } }
output "everything" { value = module.eks }
`;
