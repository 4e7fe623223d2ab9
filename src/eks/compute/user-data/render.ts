// Every byte here is in users' launch templates. Changing one replaces their nodes.
import { multipart } from "../../../aws/mime.js";
import { tf } from "../../../terraform/expressions/expression.js";
import { isToken } from "../../../terraform/expressions/tokens.js";
import type { AmiFamily } from "../ami.js";
import type { JoinDetails, UserDataOptions } from "./options.js";

export const NODE_CONFIG_TYPE = "application/node.eks.aws";

interface UserDataRequest {
  readonly family: AmiFamily;
  readonly options: UserDataOptions;
  /** Undefined where EKS adds the step that joins the cluster. */
  readonly join?: JoinDetails;
  /** What the user's own template gave. */
  readonly fromTemplate?: string;
}

/** A node's user data as plain text. It is empty when there is nothing to say. */
export function renderUserData({ family, options, join, fromTemplate }: UserDataRequest): string {
  if (options.userData !== undefined) return options.userData;
  if (family === "al2023") return al2023(options, join, fromTemplate);
  if (fromTemplate !== undefined) return fromTemplate;
  if (family === "al2") return al2(options, join);
  if (family === "bottlerocket") return bottlerocket(options, join);
  return family === "windows" ? windows(options, join) : "";
}

function al2023(options: UserDataOptions, join?: JoinDetails, fromTemplate?: string): string {
  const { cloudinitPreNodeadm: before = [], cloudinitPostNodeadm: after = [] } = options;
  if (!join) return before.length > 0 ? multipart(before) : (fromTemplate ?? "");
  const nodeConfig = lines(
    "---",
    "apiVersion: node.eks.aws/v1alpha1",
    "kind: NodeConfig",
    "spec:",
    "  cluster:",
    `    name: ${join.name}`,
    `    apiServerEndpoint: ${join.endpoint}`,
    `    certificateAuthority: ${join.certificateAuthority}`,
    `    cidr: ${join.serviceCidr}`,
    ...(join.outpostClusterId ? ["    enableOutpost: true", `    id: ${join.outpostClusterId}`] : []),
  );
  return multipart([
    ...before,
    { contentType: NODE_CONFIG_TYPE, content: fromTemplate ?? nodeConfig },
    ...after,
  ]);
}

function al2(options: UserDataOptions, join?: JoinDetails): string {
  const { preBootstrapUserData: before = "", postBootstrapUserData: after = "" } = options;
  if (!join) return before && multipart([{ contentType: "text/x-shellscript", content: before }], "//");
  const outpost = join.outpostClusterId
    ? ` --enable-local-outpost true --cluster-id ${join.outpostClusterId}`
    : "";
  const bootstrap = lines(
    `B64_CLUSTER_CA=${join.certificateAuthority}`,
    `API_SERVER_URL=${join.endpoint}`,
    `/etc/eks/bootstrap.sh ${join.name} ${options.bootstrapExtraArgs ?? ""} --b64-cluster-ca $B64_CLUSTER_CA --apiserver-endpoint $API_SERVER_URL \\`,
    `  --ip-family ${join.ipFamily} --service-${join.ipFamily}-cidr ${join.serviceCidr}${outpost}`,
  );
  return lines("#!/bin/bash", "set -e") + wholeLines(before) + bootstrap + after;
}

function bottlerocket({ bootstrapExtraArgs: settings = "" }: UserDataOptions, join?: JoinDetails): string {
  if (!join) return settings;
  const cluster = lines(
    "[settings.kubernetes]",
    `"cluster-name" = "${join.name}"`,
    `"api-server" = "${join.endpoint}"`,
    `"cluster-certificate" = "${join.certificateAuthority}"`,
    `"cluster-dns-ip" = ${join.dnsIps}`,
  );
  return cluster + settings;
}

function windows(options: UserDataOptions, join?: JoinDetails): string {
  const { preBootstrapUserData: before = "", postBootstrapUserData: after = "" } = options;
  if (!join) return before;
  const bootstrap = lines(
    '[string]$EKSBinDir = "$env:ProgramFiles\\Amazon\\EKS"',
    "[string]$EKSBootstrapScriptName = 'Start-EKSBootstrap.ps1'",
    '[string]$EKSBootstrapScriptFile = "$EKSBinDir\\$EKSBootstrapScriptName"',
    `& $EKSBootstrapScriptFile -EKSClusterName ${join.name} -APIServerEndpoint ${join.endpoint} -Base64ClusterCA ${join.certificateAuthority} ${options.bootstrapExtraArgs ?? ""} 3>&1 4>&1 5>&1 6>&1`,
    "$LastError = if ($?) { 0 } else { $Error[0].Exception.HResult }",
  );
  return lines("<powershell>") + wholeLines(before) + bootstrap + after + lines("</powershell>");
}

function lines(...texts: string[]): string {
  return `${texts.join("\n")}\n`;
}

/** Ends a script's last line, which would otherwise run into the next command. */
function wholeLines(script: string): string {
  if (script === "" || script.endsWith("\n")) return script;
  if (!isToken(script)) return `${script}\n`;
  return script + tf`${script} == "" || endswith(${script}, ${"\n"}) ? "" : ${"\n"}`.asString;
}
