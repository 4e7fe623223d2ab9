// What the naming rules do not tell about the Terraform modules' inputs and outputs.

/** The first pattern that matches "module.name" gives the row's text. */
export type Notes = readonly (readonly [pattern: RegExp, text: string])[];

export const INPUT_NOTES: Notes = [
  [/^karpenter\.create$/, "`create`"],
  [/\.create$/, "None. Create the construct inside an `if`"],
  [/\.(account_id|partition)$/, "None. It is looked up once for the stack"],
  [/\.attach_encryption_policy$/, "`encryptionPolicy`. Set it to `false` to attach none"],
  [/\.compute_config$/, "`computeConfig`. Its `node_role_arn` is `nodeIamRole.existing`"],
  [
    /\.encryption_config$/,
    "`encryptionConfig`. Its `provider_key_arn` is `kmsKey.existing`, and null is `kmsKey: false`",
  ],
  [/\.create_cloudwatch_log_group$/, "`cloudwatchLogGroup`. Set it to `false` to create none"],
  [/\.create_iam_role$/, "`iamRole`. Give `{ existing: arn }` to create none"],
  [/\.create_kms_key$/, "`kmsKey`. Give `{ existing: arn }` to create none"],
  [/^eks\.create_node_iam_role$/, "`nodeIamRole`. Give `{ existing: arn }` or `false` to create none"],
  [/\.create_node_iam_role$/, "`nodeIamRole`. Give `{ existing: arn }` to create none"],
  [/\.create_node_security_group$/, "`nodeSecurityGroup`. Give `{ existing: id }` or `false` to create none"],
  [/^eks\.create_security_group$/, "`securityGroup`. Give `{ existing: id }` or `false` to create none"],
  [/\.create_security_group$/, "`securityGroup`. Set it to `false` to create none"],
  [/\.create_iam_role_policy$/, "`iamRole.policyStatements`. There is no policy without them"],
  [/\.create_launch_template$/, "`launchTemplate.existing`"],
  [/\.use_custom_launch_template$/, "`launchTemplate`. Set it to `false` to use EKS's own"],
  [/\.(create_iam_instance_profile|iam_instance_profile_arn)$/, "`instanceProfile.existing`"],
  [/\.create_instance_profile$/, "`instanceProfile`. Give `{}` to create one"],
  [/\.dataplane_wait_duration$/, "None. Nodes wait for the add-ons that have `beforeCompute`"],
  [/\.putin_khuylo$/, "None. It is a statement by the module's authors, and false acts as `create = false`"],
  [/\.service_ipv6_cidr$/, "None. EKS chooses this block, and `clusterServiceCidr` returns it"],
  [/\.cluster_primary_security_group_id$/, "`attachClusterPrimarySecurityGroup`, which is a boolean"],
  [
    /\.vpc_security_group_ids$/,
    "`vpcSecurityGroupIds`. The cluster's node security group is added, unless `attachNodeSecurityGroup` is false",
  ],
  [/^capability\.iam_policy_statements$/, "`iamPolicy.statements`, a list. The map's keys become each `sid`"],
  [/^karpenter\.cluster_ip_family$/, "`cluster`, which gives the IP family"],
  [/\.use_ipam_pool$/, "Give `ipv4IpamPoolId` and no `cidr`"],
  [/_network_border_group$/, "Override it on `resources.vpc`"],
  [/^vpc\..*(_record|_type)_on_launch$/, "Override it on `resources.subnets`"],
  [/_ipv6_native$/, "Not supported"],
  [/^vpc\..*_acl/, "Not supported. Declare a network ACL for the subnets yourself"],
  [/\.create_flow_log_cloudwatch_log_group$/, "It is created unless you give `flowLogDestinationArn`"],
  [/\.create_flow_log_cloudwatch_iam_role$/, "It is created unless you give `flowLogCloudwatchIamRoleArn`"],
];

export const OUTPUT_NOTES: Notes = [
  [/\.database_subnet_group$/, "`databaseSubnetGroupName`"],
  [/\.elasticache_subnet_group$/, "`elasticacheSubnetGroupName`"],
  [/^vpc\..*_(objects|arns|ipv6_cidr_blocks)$/, "Read it from `resources.subnets`"],
  [/\.vpc_flow_log_(destination_type|deliver_cross_account_role)$/, "Read it from `resources.flowLog`"],
  [/^vpc\..*_(secondary_cidr_blocks|route_ids?|association_ids|network_acl_(id|arn))$/, "None"],
];

/** The `enable_*` inputs of eks-blueprints-addons. */
export const BLUEPRINT_SWITCHES: Readonly<Record<string, string>> = {
  eks_fargate: "Not needed. Each add-on gets its values for Fargate when a profile selects its namespace",
  argo_rollouts: "`ArgoRollouts`",
  argo_workflows: "`ArgoWorkflows`",
  argocd: "`ArgoCd`",
  argo_events: "`ArgoEvents`",
  aws_cloudwatch_metrics: "`AwsCloudwatchMetrics`",
  aws_efs_csi_driver: "`AwsEfsCsiDriver`",
  aws_for_fluentbit:
    "`AwsForFluentBit`. For `enable_containerinsights`, use the EKS add-on `amazon-cloudwatch-observability`",
  aws_fsx_csi_driver: "`AwsFsxCsiDriver`",
  aws_load_balancer_controller: "`AwsLoadBalancerController`",
  aws_load_balancer_controller_aga: "`AwsLoadBalancerController` with `enableGlobalAccelerator`",
  aws_node_termination_handler:
    "`AwsNodeTerminationHandler`. It knows its nodes by the cluster's tag, so the groups get no tag of its own",
  aws_privateca_issuer: "`AwsPrivatecaIssuer`",
  cert_manager: "`CertManager`",
  cluster_autoscaler: "`ClusterAutoscaler`",
  cluster_proportional_autoscaler: "`ClusterProportionalAutoscaler`. With no values it scales CoreDNS",
  external_dns: "`ExternalDns`",
  external_secrets: "`ExternalSecrets`",
  fargate_fluentbit: "`FargateFluentBit`. It also attaches its policy to the profiles' roles",
  gatekeeper: "`Gatekeeper`",
  ingress_nginx: "`IngressNginx`",
  karpenter: "`Karpenter`",
  kube_prometheus_stack: "`KubePrometheusStack`",
  metrics_server: "`MetricsServer`",
  secrets_store_csi_driver: "`SecretsStoreCsiDriver`",
  secrets_store_csi_driver_provider_aws: "`SecretsStoreCsiDriverProviderAws`",
  velero: "`Velero`",
  vpa: "`Vpa`",
  aws_gateway_api_controller: "`AwsGatewayApiController`",
  bottlerocket_update_operator: "`BottlerocketUpdateOperator`",
};
