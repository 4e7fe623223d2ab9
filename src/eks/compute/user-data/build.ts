import { statSync } from "node:fs";
import path from "node:path";
import { AssetType, TerraformAsset } from "cdktf";
import { base64, tf } from "../../../terraform/expressions/expression.js";
import { quoted } from "../../../terraform/props/limits.js";
import { error } from "../../../terraform/problem.js";
import type { Site } from "../../../terraform/site.js";
import { isToken } from "../../../terraform/expressions/tokens.js";
import type { ICluster } from "../../cluster/interface.js";
import type { AmiFamily } from "../ami.js";
import { checkUserData, checkUserDataSize, USER_DATA_PROPS } from "./checks.js";
import type { JoinDetails, UserDataOptions } from "./options.js";
import { renderUserData } from "./render.js";
import { clusterState } from "../../cluster/registry.js";

interface Request {
  readonly cluster: ICluster;
  readonly family: AmiFamily;
  readonly options: UserDataOptions & { readonly additionalClusterDnsIps?: readonly string[] };
  /** False where EKS adds the step that joins the cluster. */
  readonly joins: boolean;
}

/** The checked user data in base64, or undefined if there is none. */
export function buildUserData(site: Site, request: Request): string | undefined {
  const { family, options, joins } = request;
  // Reading these from an imported cluster looks it up, so they are read only where they are used.
  const join = joins ? joinDetails(request) : undefined;
  site.check(checkUserData(family, options, joins));
  const fromTemplate = renderTemplate(site, request);
  const text = renderUserData({ family, options, join, fromTemplate });
  if (text === "") return undefined;
  const encoded = base64(text);
  site.check(checkUserDataSize(family, options, joins, encoded));
  return encoded;
}

function joinDetails({ cluster, options }: Request): JoinDetails {
  const addresses = tf`concat([cidrhost(${cluster.clusterServiceCidr}, 10)], ${options.additionalClusterDnsIps ?? []})`;
  // User data that sets this up already stays as it is, so that its nodes are not replaced.
  const own = JSON.stringify(USER_DATA_PROPS.map((name) => options[name]));
  const isLocal =
    clusterState(cluster).outpost && !/enableOutpost|--enable-local-outpost|--cluster-id/.test(own);
  return {
    outpostClusterId: isLocal ? cluster.clusterId : undefined,
    name: cluster.clusterName,
    endpoint: cluster.clusterEndpoint,
    certificateAuthority: cluster.clusterCertificateAuthorityData,
    ipFamily: cluster.ipFamily,
    serviceCidr: cluster.clusterServiceCidr,
    dnsIps: `[${tf`join(", ", formatlist("%q", ${addresses}))`}]`,
  };
}

function renderTemplate(site: Site, request: Request): string | undefined {
  const { options, joins } = request;
  const file = options.userDataTemplatePath && shippedFile(site, options.userDataTemplatePath);
  if (!file) return undefined;
  const join = joinDetails(request);
  const variables = site.local("user-data-variables", {
    enable_bootstrap_user_data: joins,
    cluster_name: join.name,
    cluster_endpoint: join.endpoint,
    cluster_auth_base64: join.certificateAuthority,
    cluster_service_cidr: join.serviceCidr,
    cluster_ip_family: join.ipFamily,
    cluster_dns_ips: join.dnsIps,
    bootstrap_extra_args: options.bootstrapExtraArgs ?? "",
    pre_bootstrap_user_data: options.preBootstrapUserData ?? "",
    post_bootstrap_user_data: options.postBootstrapUserData ?? "",
  });
  return tf`templatefile(${file}, ${variables})`.asString;
}

/** Copies the file into the synthesized stack, since Terraform runs there and perhaps on another machine. */
function shippedFile(site: Site, file: string): string | undefined {
  if (isToken(file)) return file;
  if (!isFile(file)) {
    const fix = "Give the path of a template, from the folder where synth runs.";
    site.check([error("userDataTemplatePath", `is ${quoted(file)}, which is not a file.`, fix)]);
    return undefined;
  }
  return new TerraformAsset(site.scope, "user-data", { path: path.resolve(file), type: AssetType.FILE }).path;
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
