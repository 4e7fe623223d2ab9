import type { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group/index.js";
import type { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy/index.js";
import { IamRolePolicyAttachment } from "@cdktf/provider-aws/lib/iam-role-policy-attachment/index.js";
import { ConfigMapV1 } from "@cdktf/provider-kubernetes/lib/config-map-v1/index.js";
import { NamespaceV1 } from "@cdktf/provider-kubernetes/lib/namespace-v1/index.js";
import { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { checkArnPatterns } from "../../aws/formats.js";
import { derivedName } from "../../aws/names.js";
import { createPolicy, type PolicyOptions } from "../../aws/policy.js";
import { AwsSite, type AwsProps } from "../../aws/site.js";
import { allow } from "../../aws/statements.js";
import type { ICluster } from "../../eks/cluster/interface.js";
import { clusterState } from "../../eks/cluster/registry.js";
import { follow } from "../../eks/cluster/state.js";
import type { FargateProfile } from "../../eks/compute/fargate-profile.js";
import { describeResource } from "../../kubernetes/describe-object.js";
import { ProviderSet } from "../../kubernetes/provider-set.js";
import { registerWorkload } from "../../kubernetes/workloads.js";
import { qualifiedId } from "../../terraform/address.js";
import { error } from "../../terraform/problem.js";
import { readProps } from "../../terraform/props/props.js";
import { createLogGroup } from "../log-group.js";
import type { AddonLogProps } from "../addon-props.js";
import { SHAPES } from "../shapes.generated.js";
import { s3Statements } from "./shared.js";

/** @checked */
export interface FargateFluentBitProps extends AwsProps, AddonLogProps {
  /** The cluster whose pods on Fargate send their logs. */
  readonly cluster: ICluster;
  /** The text of output.conf. @default all logs go to the log group */
  readonly outputConf?: string;
  /** The text of filters.conf. @default each line gets its pod's metadata */
  readonly filtersConf?: string;
  /** The text of parsers.conf. @default a parser "crio" for the container runtime's lines */
  readonly parsersConf?: string;
  /** Whether Fluent Bit's own logs go to CloudWatch too. @default false */
  readonly flbLogCw?: boolean;
  /** The ARNs of buckets, and of their objects, that `outputConf` writes to. @default none */
  readonly s3BucketArns?: readonly string[];
  /** The ARNs of Firehose streams that `outputConf` writes to. @default none */
  readonly firehoseArns?: readonly string[];
  /** The policy of the profiles' roles. @default the permissions that the outputs need @upstream policy_name */
  readonly iamPolicy?: PolicyOptions;
}

const section = (name: string, settings: Record<string, string>): string =>
  [`[${name}]\n`, ...Object.entries(settings).map(([key, value]) => `  ${key} ${value}\n`)].join("");

const PARSERS = section("PARSER", {
  Name: "crio",
  Format: "Regex",
  Regex: "^(?<time>[^ ]+) (?<stream>stdout|stderr) (?<logtag>P|F) (?<log>.*)$",
  Time_Key: "time",
  Time_Format: "%Y-%m-%dT%H:%M:%S.%L%z",
  Time_Keep: "On",
});
const FILTERS =
  section("FILTER", { Name: "parser", Match: "*", Key_name: "log", Parser: "crio" }) +
  section("FILTER", {
    Name: "kubernetes",
    Match: "kube.*",
    Merge_Log: "On",
    Keep_Log: "Off",
    Buffer_Size: "0",
  });

const WRITE = actions("logs", "CreateLogGroup CreateLogStream DescribeLogStreams PutLogEvents");
const NAMESPACE = "aws-observability";

/** Turns on the log router that Fargate has built in, and lets the role of each Fargate profile of the app use it. */
export class FargateFluentBit extends Construct {
  /** Attach it to the roles of profiles that have an existing role, or that the app does not create. */
  readonly iamPolicyArn: string;
  readonly resources: {
    readonly logGroup?: CloudwatchLogGroup;
    readonly iamPolicy: IamPolicy;
    readonly namespace: NamespaceV1;
    readonly configMap: ConfigMapV1;
  };

  constructor(scope: Construct, id: string, input: FargateFluentBitProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "FargateFluentBitProps", input);
    const { cluster, s3BucketArns, firehoseArns = [] } = props;
    const site = new AwsSite(this, props, cluster);
    site.check(
      checkArnPatterns("s3BucketArns", s3BucketArns),
      checkArnPatterns("firehoseArns", firehoseArns),
    );
    const logGroup = createLogGroup(site, props, `/${cluster.name}/fargate-fluentbit-logs`);
    const statements = [
      ...(logGroup ? [allow("WriteLogs", WRITE, `${logGroup.arn}:*`)] : []),
      ...(firehoseArns.length > 0 ? [allow("Firehose", "firehose:PutRecordBatch", firehoseArns)] : []),
      ...s3Statements(s3BucketArns),
    ];
    if (
      !logGroup &&
      (props.outputConf === undefined || !(statements.length || props.iamPolicy?.statements?.length))
    ) {
      const fix = "Give outputConf, and its s3BucketArns, firehoseArns or iamPolicy.statements.";
      site.check([error("cloudwatchLogGroup", "is false, so the logs have nowhere to go.", fix)]);
    }
    const defaultName = derivedName("cluster.name", cluster.name, "-fargate-fluentbit-logs");
    const iamPolicy = createPolicy(site, {
      id: [],
      prop: "iamPolicy",
      options: props.iamPolicy ?? {},
      defaultName,
      statements,
    });
    this.iamPolicyArn = iamPolicy.arn;
    attachToProfiles(site, cluster, iamPolicy.arn);

    const provider = ProviderSet.of(this, cluster, site).kubernetes;
    const namespace = site.resource(NamespaceV1, [], {
      provider,
      metadata: { name: NAMESPACE, labels: { [NAMESPACE]: "enabled" } },
    });
    const output = {
      Name: "cloudwatch_logs",
      Match: "*",
      region: site.regionName,
      log_group_name: logGroup?.name ?? "",
      log_stream_prefix: "fargate-logs-",
    };
    const configMap = site.resource(ConfigMapV1, [], {
      provider,
      metadata: { name: "aws-logging", namespace: NAMESPACE },
      data: {
        "parsers.conf": props.parsersConf ?? PARSERS,
        "filters.conf": props.filtersConf ?? FILTERS,
        "output.conf": props.outputConf ?? section("OUTPUT", output),
        flb_log_cw: String(props.flbLogCw ?? false),
      },
    });
    // A pod reads the settings only when it starts.
    for (const resource of [namespace, configMap])
      registerWorkload(cluster, { resource, ...describeResource(resource), beforeCompute: true });
    this.resources = { logGroup: logGroup?.resource, iamPolicy, namespace, configMap: site.guard(configMap) };
  }
}

function attachToProfiles(site: AwsSite, cluster: ICluster, policyArn: string): void {
  const state = clusterState(cluster);
  const attached = new Set<unknown>();
  const attach = (): void => {
    for (const { construct, nodes } of state.compute) {
      const role = nodes.kind === "fargate" && (construct as FargateProfile).resources.iamRole;
      if (!role || attached.has(role)) continue;
      attached.add(role);
      site.resource(IamRolePolicyAttachment, qualifiedId(construct).split("__").slice(1), {
        role: role.name,
        policyArn,
      });
    }
  };
  attach();
  follow(state, "Fargate profiles", attach);
}
