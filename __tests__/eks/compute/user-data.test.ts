// The expected bytes are in users' launch templates: a change here replaces their nodes.
import { expect, it } from "vitest";
import type { AmiFamily } from "../../../src/eks/compute/ami.js";
import { renderUserData } from "../../../src/eks/compute/user-data/render.js";

const join = {
  name: "prod",
  endpoint: "https://api",
  certificateAuthority: "Q0E=",
  ipFamily: "ipv4",
  serviceCidr: "172.20.0.0/16",
  dnsIps: '["172.20.0.10"]',
};
const scripts = {
  preBootstrapUserData: "before\n",
  postBootstrapUserData: "after\n",
  bootstrapExtraArgs: "--more",
};

const mime = (boundary: string, type: string, content: string): string =>
  `Content-Type: multipart/mixed; boundary="${boundary}"\nMIME-Version: 1.0\r\n\r\n--${boundary}\r\n` +
  `Content-Transfer-Encoding: 7bit\r\nContent-Type: ${type}\r\nMime-Version: 1.0\r\n\r\n${content}\r\n--${boundary}--\r\n`;

it.each<AmiFamily>(["al2", "al2023", "bottlerocket", "windows", "custom"])(
  "is empty for %s when EKS joins the node",
  (family) => {
    expect(renderUserData({ family, options: {} })).toBe("");
  },
);

it("wraps an AL2 script so that EKS can add its own", () => {
  expect(renderUserData({ family: "al2", options: { preBootstrapUserData: "before\n" } })).toBe(
    mime("//", "text/x-shellscript", "before\n"),
  );
});

it("joins AL2023 through nodeadm", () => {
  const nodeConfig = `---
apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  cluster:
    name: prod
    apiServerEndpoint: https://api
    certificateAuthority: Q0E=
    cidr: 172.20.0.0/16
`;
  expect(renderUserData({ family: "al2023", options: {}, join })).toBe(
    mime("MIMEBOUNDARY", "application/node.eks.aws", nodeConfig),
  );
});

it("joins AL2 through bootstrap.sh", () => {
  expect(renderUserData({ family: "al2", options: scripts, join })).toBe(`#!/bin/bash
set -e
before
B64_CLUSTER_CA=Q0E=
API_SERVER_URL=https://api
/etc/eks/bootstrap.sh prod --more --b64-cluster-ca $B64_CLUSTER_CA --apiserver-endpoint $API_SERVER_URL \\
  --ip-family ipv4 --service-ipv4-cidr 172.20.0.0/16
after
`);
});

it("joins Bottlerocket through its settings", () => {
  expect(renderUserData({ family: "bottlerocket", options: { bootstrapExtraArgs: "max-pods = 9" }, join }))
    .toBe(`[settings.kubernetes]
"cluster-name" = "prod"
"api-server" = "https://api"
"cluster-certificate" = "Q0E="
"cluster-dns-ip" = ["172.20.0.10"]
max-pods = 9`);
});

it("joins Windows through its PowerShell script", () => {
  expect(renderUserData({ family: "windows", options: scripts, join })).toBe(String.raw`<powershell>
before
[string]$EKSBinDir = "$env:ProgramFiles\Amazon\EKS"
[string]$EKSBootstrapScriptName = 'Start-EKSBootstrap.ps1'
[string]$EKSBootstrapScriptFile = "$EKSBinDir\$EKSBootstrapScriptName"
& $EKSBootstrapScriptFile -EKSClusterName prod -APIServerEndpoint https://api -Base64ClusterCA Q0E= --more 3>&1 4>&1 5>&1 6>&1
$LastError = if ($?) { 0 } else { $Error[0].Exception.HResult }
after
</powershell>
`);
});

it.each<AmiFamily>(["al2", "windows"])("ends the last line of a script before %s goes on", (family) => {
  const render = (preBootstrapUserData: string): string =>
    renderUserData({ family, options: { preBootstrapUserData }, join });
  expect(render("before")).toBe(render("before\n"));
});
