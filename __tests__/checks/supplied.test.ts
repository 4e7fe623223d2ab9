// Where the library owns both ends, it adds what is missing.
import { EksAccessEntry } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import { KmsKey } from "@cdktf/provider-aws/lib/kms-key/index.js";
import { describe, expect, test } from "vitest";
import * as lib from "../../src/index.js";
import { documentOf, newStack, onlyResource, resourcesOf, synthJson, variable } from "../support/synth.js";
import { cni, disk, IPV6, ISOLATED, jsonOf, messagesOf, WINDOWS, type Change } from "./program.js";

const statementsOf = (json: any, type: string, name: RegExp): any[] =>
  Object.entries(resourcesOf(json, type))
    .filter(([key]) => name.test(key))
    .flatMap(([, { policy }]) => documentOf(json, policy).Statement);
const actionsOf = (json: any, name: RegExp): string[] =>
  statementsOf(json, "aws_iam_policy", name).flatMap(({ Action }) => Action);

/** All that a resource waits for, by depends_on or by reference, through any locals and other resources. */
function prerequisitesOf(json: any, address: string, seen = new Set<string>()): Set<string> {
  const [type = "", name = ""] = address.split(".");
  const text = JSON.stringify((type === "local" ? json.locals : json.resource[type])?.[name]) ?? "";
  for (const [next] of text.matchAll(
    /\b(local|aws_\w+|helm_release|kubectl_manifest|terraform_data)\.[\w-]+/g,
  ))
    if (!seen.has(next)) prerequisitesOf(json, next, seen.add(next));
  return seen;
}

test("the IPv6 policy lets the CNI describe subnets and security groups", () => {
  expect(actionsOf(jsonOf(IPV6), /cni-ipv6/)).toEqual(
    expect.arrayContaining(["ec2:DescribeSubnets", "ec2:DescribeSecurityGroups"]),
  );
  expect(messagesOf(IPV6)).toEqual([]);
});

describe("rules between the primary and the node security group", () => {
  const fargateProfiles = { apps: { selectors: [{ namespace: "apps" }] } };
  const between = (change: Change): string[] =>
    Object.values(resourcesOf(jsonOf(change), "aws_security_group_rule"))
      .filter((rule) => JSON.stringify(rule).includes("cluster_security_group_id"))
      .map(
        (rule) =>
          `${rule.security_group_id.includes("eks__node") ? "to" : "from"} nodes ${rule.protocol} ${rule.from_port}-${rule.to_port}`,
      )
      .sort();
  const both = (ports: string): string[] =>
    ["from", "to"].flatMap((way) => [`${way} nodes tcp ${ports}`, `${way} nodes udp ${ports}`]);

  test.each<[string, Change, string[]]>([
    ["one kind of nodes", {}, []],
    ["Fargate beside a group", { karpenter: false, cluster: { fargateProfiles } }, both("1-65535")],
    ["Fargate alone", { karpenter: false, cluster: { fargateProfiles, eksManagedNodeGroups: {} } }, []],
    [
      "a group with no template, declared later",
      { more: ({ cluster }) => cluster.addManagedNodeGroup("plain", { launchTemplate: false }) },
      both("1-65535"),
    ],
    [
      "Auto Mode beside a group",
      { karpenter: false, cluster: { computeConfig: { enabled: true, nodePools: ["system"] } } },
      both("1-65535"),
    ],
    [
      "Fargate and Karpenter, which has its own",
      { cluster: { fargateProfiles } },
      ["from nodes -1 0-0", "to nodes -1 0-0"],
    ],
    [
      "no recommended rules",
      {
        karpenter: false,
        cluster: { fargateProfiles, nodeSecurityGroup: { enableRecommendedRules: false } },
      },
      both("53-53"),
    ],
    [
      "turned off",
      {
        karpenter: false,
        cluster: { fargateProfiles, nodeSecurityGroup: { enablePrimaryGroupRules: false } },
      },
      [],
    ],
  ])("%s", (_, change, rules) => expect(between(change)).toEqual(rules));

  test("CoreDNS waits for them", () => {
    const json = jsonOf({ karpenter: false, cluster: { fargateProfiles } });
    expect(prerequisitesOf(json, "aws_eks_addon.eks__coredns")).toContain(
      "aws_security_group_rule.eks__nodes-to-primary__udp",
    );
  });
});

describe("Auto Mode's node role", () => {
  const entries = (computeConfig: lib.ComputeConfig, more?: Change["more"]): string[] => {
    const json = jsonOf({ karpenter: false, cluster: { computeConfig }, more });
    const policies = Object.values(resourcesOf(json, "aws_eks_access_policy_association")).map(
      ({ policy_arn }) => policy_arn.replace(/.*\//, ""),
    );
    const types = Object.values(resourcesOf(json, "aws_eks_access_entry")).map(({ type }) => type);
    return [...types, ...policies].filter((each) => /EC2|AutoNode/.test(each));
  };

  test("gets its entry where no built-in pool brings one", () =>
    expect(entries({ enabled: true })).toEqual(["EC2", "AmazonEKSAutoNodePolicy"]));

  test("gives way to an entry that the user declares as a resource", () => {
    const json = jsonOf({
      karpenter: false,
      cluster: { computeConfig: { enabled: true } },
      more: ({ stack, cluster }) =>
        new EksAccessEntry(stack, "own", {
          clusterName: cluster.clusterName,
          principalArn: cluster.nodeIamRoleArn!,
          type: "EC2",
        }),
    });
    expect(json.resource.aws_eks_access_entry["eks__auto-mode__nodes"].count).toBe(0);
    expect(json.resource.aws_eks_access_policy_association["eks__auto-mode__nodes__policy"].count).toBe(0);
  });

  test("never gets a second", () => {
    expect(entries({ enabled: true, nodePools: ["system"] })).toEqual([]);
    expect(entries({ enabled: true, createAccessEntry: false })).toEqual([]);
    expect(
      entries({ enabled: true }, ({ cluster }) =>
        cluster.addAccessEntry("own", { principalArn: cluster.nodeIamRoleArn!, type: "EC2" }),
      ),
    ).toEqual(["EC2"]);
  });
});

test("Karpenter is told that its VPC is isolated, unless the values say otherwise", () => {
  const setting = (change: Change): unknown => {
    const json = jsonOf(change);
    return documentOf(json, json.resource.helm_release.karpenter__controller.values[0]).settings.isolatedVPC;
  };
  expect([setting(ISOLATED), setting({ vpc: { endpoints: true } })]).toEqual([true, undefined]);
  expect(setting({ ...ISOLATED, karpenter: { values: { settings: { isolatedVPC: false } } } })).toBe(false);
});

test("Karpenter may create the Spot role, and no other", () => {
  const creating = (change: Change): any[] =>
    statementsOf(jsonOf(change), "aws_iam_policy", /^karpenter/).filter(({ Action }) =>
      String(Action).includes("CreateServiceLinkedRole"),
    );
  expect(creating({})).toMatchObject([
    { Condition: { StringEquals: { "iam:AWSServiceName": "spot.amazonaws.com" } } },
  ]);
  expect(creating({ karpenter: { createSpotServiceLinkedRole: true } })).toEqual([]);
});

test("a disk with a key is encrypted, and Karpenter may use a class's key through EC2", () => {
  const key = "arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab";
  const change: Change = {
    system: disk("/dev/xvda", { kmsKeyId: key }),
    nodeClass: {
      blockDeviceMappings: [{ deviceName: "/dev/xvda", ebs: { volumeSize: "50Gi", kmsKeyID: key } }],
    },
  };
  const json = jsonOf(change);
  const nodeClass = "karpenter__node-class__default";
  expect(onlyResource(json, "aws_launch_template").block_device_mappings[0].ebs.encrypted).toBe("true");
  expect(
    documentOf(json, json.resource.kubectl_manifest[nodeClass].yaml_body).spec.blockDeviceMappings[0].ebs
      .encrypted,
  ).toBe(true);
  const [statement] = statementsOf(json, "aws_iam_role_policy", /disk-keys/);
  expect(statement).toMatchObject({
    Action: expect.arrayContaining(["kms:CreateGrant"]),
    Condition: { StringLike: { "kms:ViaService": "ec2.*" } },
  });
  expect([statement.Resource].flat()).toEqual([key]);
  expect(prerequisitesOf(json, `kubectl_manifest.${nodeClass}`)).toContain(
    `aws_iam_role_policy.${nodeClass}__disk-keys`,
  );
  expect(messagesOf(change)).toEqual([]);
});

test("a key of the user's with the default policy suits Karpenter, and not a node group", () => {
  const more: Change["more"] = ({ stack, cluster, karpenter }) => {
    const { arn } = new KmsKey(stack, "key");
    cluster.addManagedNodeGroup("keyed", disk("/dev/xvda", { kmsKeyId: arn }));
    const blockDeviceMappings = [{ deviceName: "/dev/xvda", ebs: { volumeSize: "50Gi", kmsKeyID: arn } }];
    karpenter.addNodeClass("keyed", { amiSelectorTerms: [{ alias: "al2023@latest" }], blockDeviceMappings });
  };
  expect(messagesOf({ more })).toEqual([expect.stringMatching(/keyed: .*kmsKeyId.*disk-key/)]);
});

test("Windows nodes bring the policy that gives their pods addresses", () => {
  const more: Change["more"] = ({ cluster }) => cluster.addManagedNodeGroup("windows", { amiType: WINDOWS });
  expect(JSON.stringify(jsonOf({ more }))).toContain("AmazonEKSVPCResourceController");
  expect(JSON.stringify(jsonOf({}))).not.toContain("AmazonEKSVPCResourceController");
});

test("a hybrid node gets its role straight from Roles Anywhere, under its own name", () => {
  const stack = newStack();
  new lib.HybridNodeRole(stack, "hybrid", { enableIra: true, iraTrustAnchorX509CertificateData: "PEM" });
  const json = synthJson(stack);
  expect(onlyResource(json, "aws_rolesanywhere_profile")).toMatchObject({
    accept_role_session_name: true,
    role_arns: expect.arrayContaining(["${aws_iam_role.hybrid.arn}"]),
  });
  const trust = documentOf(json, json.resource.aws_iam_role.hybrid.assume_role_policy).Statement.filter(
    ({ Principal }: any) => Principal.Service,
  );
  expect(trust.flatMap(({ Action }: any) => Action).sort()).toEqual([
    "sts:AssumeRole",
    "sts:SetSourceIdentity",
    "sts:TagSession",
  ]);
  for (const { Condition } of trust)
    expect(Condition.ArnEquals["aws:SourceArn"]).toEqual(["${aws_rolesanywhere_trust_anchor.hybrid.arn}"]);
});

describe("a local cluster on Outposts", () => {
  const outpost = (group: lib.SelfManagedNodeGroupOptions): string => {
    const stack = newStack();
    new lib.EksCluster(stack, "eks", {
      name: "edge",
      kubernetesVersion: "1.32",
      vpcId: "vpc-1",
      subnetIds: ["subnet-1"],
      outpostConfig: {
        controlPlaneInstanceType: "m5.large",
        outpostArns: ["arn:aws:outposts:eu-west-1:111122223333:outpost/op-1"],
      },
      selfManagedNodeGroups: { group },
    });
    return JSON.stringify(synthJson(stack));
  };

  test("installs its CNI, and tells its nodes the cluster's id", () => {
    expect(outpost({})).toContain('"bootstrap_self_managed_addons":true');
    expect(outpost({})).toMatch(/enableOutpost: true\\+n {4}id: \$\{aws_eks_cluster\.eks\.cluster_id}/);
    expect(outpost({ amiType: "AL2_x86_64" })).toContain(
      "--enable-local-outpost true --cluster-id ${aws_eks_cluster.eks.cluster_id}",
    );
  });

  test("leaves user data alone that does so already", () =>
    expect(
      outpost({ amiType: "AL2_x86_64", bootstrapExtraArgs: "--enable-local-outpost true --cluster-id x" }),
    ).not.toContain("eks.cluster_id"));
});

test("what EKS and IAM would change in every plan is written as they store it", () => {
  const json = jsonOf({
    cluster: { includeOidcRootCaThumbprint: false },
    addons: { coredns: { configurationValues: "\n    replicaCount: 3\n    podLabels:\n      a: b\n  " } },
    more: ({ stack, cluster }) =>
      cluster.addAddon("metrics-server", {
        configurationValues: variable(stack, "values", "{}\n").stringValue,
      }),
  });
  expect(json.resource.aws_eks_addon.eks__coredns.configuration_values).toBe(
    "replicaCount: 3\npodLabels:\n  a: b",
  );
  expect(json.resource.aws_eks_addon["eks__metrics-server"].configuration_values).toContain("trimspace(");
  expect(onlyResource(json, "aws_iam_openid_connect_provider")).not.toHaveProperty("thumbprint_list");
});

test("DNS64 is on only where NAT64 can be", () => {
  const dns64 = (vpc: Change["vpc"]): unknown =>
    jsonOf({ vpc: { enableIpv6: true, ...vpc } }).resource.aws_subnet.vpc__private__0.enable_dns64;
  expect([dns64({}), dns64({ enableNatGateway: false })]).toEqual([true, false]);
});

test("the add-ons have the permissions of their optional features", () => {
  const json = jsonOf({
    more: ({ stack, cluster }) => [
      new lib.ExternalSecrets(stack, "secrets", { cluster }),
      new lib.AwsEfsCsiDriver(stack, "efs", { cluster }),
    ],
  });
  expect(actionsOf(json, /^secrets/)).toEqual(
    expect.arrayContaining(["ssm:ListTagsForResource", "tag:GetResources"]),
  );
  expect(actionsOf(json, /^efs/)).toEqual(
    expect.arrayContaining(["s3files:CreateAccessPoint", "s3files:ClientMount"]),
  );
});

test("adot comes after cert-manager, even one that waits for Karpenter's nodes", () => {
  const json = jsonOf({
    system: { taints: { only: { key: "CriticalAddonsOnly", effect: "NO_SCHEDULE" } } },
    addons: { adot: {} },
    more: ({ stack, cluster }) => new lib.CertManager(stack, "certs", { cluster }),
  });
  expect(prerequisitesOf(json, "aws_eks_addon.eks__adot")).toContain("helm_release.certs");
  expect(prerequisitesOf(json, "helm_release.certs")).toContain(
    "kubectl_manifest.karpenter__node-pool__default",
  );
  expect(prerequisitesOf(json, "helm_release.certs")).not.toContain("aws_eks_addon.eks__adot");
});

test("an ENIConfig comes after the CNI and before the nodes", () => {
  const manifest = {
    apiVersion: "crd.k8s.amazonaws.com/v1alpha1",
    kind: "ENIConfig",
    metadata: { name: "eu-west-1a" },
  };
  const json = jsonOf({
    addons: cni({ env: { AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG: "true" } }),
    more: ({ stack, cluster }) => new lib.KubernetesManifest(stack, "eni", { cluster, manifest }),
  });
  expect(prerequisitesOf(json, "kubectl_manifest.eni")).toContain("aws_eks_addon.eks__vpc-cni");
  const [group] = Object.keys(resourcesOf(json, "aws_eks_node_group"));
  expect(prerequisitesOf(json, `aws_eks_node_group.${group}`)).toContain("kubectl_manifest.eni");
  expect(prerequisitesOf(json, "kubectl_manifest.eni")).not.toContain(`aws_eks_node_group.${group}`);
});
