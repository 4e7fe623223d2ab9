import { DataAwsEcrpublicAuthorizationToken } from "@cdktf/provider-aws/lib/data-aws-ecrpublic-authorization-token/index.js";
import { EksFargateProfile } from "@cdktf/provider-aws/lib/eks-fargate-profile/index.js";
import { Release } from "@cdktf/provider-helm/lib/release/index.js";
import { Testing } from "cdktf";
import { matchers, synthStack } from "cdktf-aws-clusters/testing";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { KarpenterFargateStack } from "../../stacks/karpenter-fargate.js";
import { KarpenterStack } from "../../stacks/karpenter.js";
import { newApp, resourcesOf } from "../support/synth.js";
import { manifestOf } from "./support.js";

expect.extend(matchers);

const INTERFACE = join(__dirname, "../../../shared/upstream/interface.json");

describe("the stack karpenter", () => {
  const text = synthStack(new KarpenterStack(newApp(), "karpenter"));
  const json = JSON.parse(text);

  it("gives the ECR Public token to an aliased provider, and to nothing else", () => {
    expect(
      Testing.toHaveDataSourceWithProperties(text, DataAwsEcrpublicAuthorizationToken.tfResourceType, {
        region: "us-east-1",
      }),
    ).toBe(true);
    expect(text).toHaveProviderWithProperties("helm", {
      alias: "eks__ecr-public",
      registries: [
        {
          url: "oci://public.ecr.aws",
          password: /^\$\{data\.aws_ecrpublic_authorization_token\..*\.password\}$/,
        },
      ],
    });
    expect(JSON.stringify([json.resource, json.locals, json.output])).not.toContain(
      "aws_ecrpublic_authorization_token",
    );
  });

  it.each(["karpenter-crd", "karpenter"])(
    "installs %s through that provider, and ignores its password",
    (chart) => {
      const release = {
        chart,
        version: "1.14.1",
        provider: "helm.eks__ecr-public",
        lifecycle: { ignore_changes: ["repository_password"] },
      };
      expect(Testing.toHaveResource(text, Release.tfResourceType)).toBe(true);
      expect(text).toHaveResourceWithProperties(Release, {
        ...release,
        repositoryUsername: undefined,
        repositoryPassword: undefined,
      });
    },
  );

  it.each<[string, Record<string, unknown>]>([
    ["helm_release", { chart: "karpenter", namespace: "kube-system", skip_crds: true }],
    ["helm_release", { chart: "karpenter-crd", take_ownership: true }],
    ["aws_vpc", { cidr_block: "10.0.0.0/16" }],
    ["aws_eks_cluster", { name: "ex-karpenter", version: "1.35" }],
    [
      "aws_eks_node_group",
      { ami_type: "BOTTLEROCKET_x86_64", labels: { "karpenter.sh/controller": "true" } },
    ],
    ["aws_eks_addon", { addon_name: "eks-pod-identity-agent" }],
    ["aws_eks_access_entry", { type: "EC2_LINUX", principal_arn: "${aws_iam_role.karpenter__node.arn}" }],
    ["aws_eks_pod_identity_association", { namespace: "kube-system", service_account: "karpenter" }],
    ["aws_iam_role", { name_prefix: "KarpenterController-", description: "Karpenter controller IAM role" }],
    ["aws_iam_role", { name: "ex-karpenter" }],
    [
      "aws_iam_policy",
      { name_prefix: "KarpenterController-", description: "Karpenter controller IAM policy" },
    ],
    [
      "aws_sqs_queue",
      { name: "Karpenter-ex-karpenter", message_retention_seconds: 300, sqs_managed_sse_enabled: true },
    ],
    ["aws_cloudwatch_event_rule", { name_prefix: "KarpenterCRInterruption-" }],
  ])("has %s with %j", (type, properties) => {
    expect(Testing.toHaveResource(text, type)).toBe(true);
    expect(Testing.toHaveResourceWithProperties(text, type, properties)).toBe(true);
  });

  it("awaits the deletion of each object, and never sleeps", () => {
    expect(Object.values(resourcesOf(json, "kubectl_manifest")).map(({ wait }) => wait)).toEqual([
      true,
      true,
      true,
    ]);
    expect(text).not.toHaveResource("time_sleep");
    expect(text).not.toHaveResource("null_resource");
    expect(text).not.toContain("karpenter-disabled");
  });

  it("gives Karpenter's nodes only the node security group", () => {
    expect(manifestOf(json, "node-class__default").spec.securityGroupSelectorTerms).toEqual([
      { id: json.output.node_security_group_id.value },
    ]);
  });

  it("has 45 outputs", () => {
    expect(Object.keys(json.output)).toHaveLength(45);
  });

  it.skipIf(!existsSync(INTERFACE))("names them as the Terraform module's example does", () => {
    expect(Object.keys(json.output).sort()).toEqual(
      JSON.parse(readFileSync(INTERFACE, "utf8"))["karpenter-example"].outputs.sort(),
    );
  });
});

describe("the stack karpenter-fargate", () => {
  const text = synthStack(new KarpenterFargateStack(newApp(), "karpenter-fargate"));

  it("runs everything on four profiles, so with IRSA", () => {
    for (const namespace of ["external-dns", "external-secrets", "karpenter", "kube-system"]) {
      expect(text).toHaveResourceWithProperties(EksFargateProfile, { selector: [{ namespace }] });
    }
    expect(text).not.toHaveResource("aws_eks_node_group");
    expect(text).not.toHaveResource("aws_eks_pod_identity_association");
  });

  it("has the spot role, the timeouts, CoreDNS on Fargate, and no cluster tag on the node security group", () => {
    expect(text).toHaveResourceWithProperties("aws_iam_service_linked_role", {
      awsServiceName: "spot.amazonaws.com",
    });
    expect(text).toHaveResourceWithProperties("aws_eks_cluster", {
      timeouts: { create: "30m", delete: "10m" },
    });
    expect(text).toHaveResourceWithProperties("aws_eks_addon", {
      configurationValues: /"computeType":"fargate"/,
    });
    expect(text).toHaveResourceWithProperties("aws_security_group", {
      tags: {
        "karpenter.sh/discovery": "ex-karpenter-fargate",
        "kubernetes.io/cluster/ex-karpenter-fargate": undefined,
      },
    });
  });
});
