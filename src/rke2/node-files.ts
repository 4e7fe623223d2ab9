import { joinLists, tf } from "../terraform/expressions/expression.js";
import { holdsToken, isPlainObject, isToken } from "../terraform/expressions/tokens.js";
import { readDocument, yamlText } from "./documents.js";
import type { Rke2NodeProps } from "./node-props.js";
import type { Rke2ClusterData } from "./props.js";
import { BOOTSTRAP_FOLDER, script, type NodeFile, type UserData } from "./user-data.js";

export const CONFIG_FOLDER = "/etc/rancher/rke2";

/** What one kind of node adds to the user data that all have. */
export interface RoleBootstrap {
  readonly role: "server" | "agent";
  readonly settings: Readonly<Record<string, string | number | undefined>>;
  readonly config: Readonly<Record<string, unknown>>;
  readonly files: readonly NodeFile[];
}

const DIRECT = "localhost 127.0.0.1 169.254.169.254 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16".split(" ");

export function nodeUserData(props: Rke2NodeProps, cluster: Rke2ClusterData, own: RoleBootstrap): UserData {
  const isExternal = cluster.enableCcm || cluster.ccmExternal;
  const config = {
    "token-file": `${CONFIG_FOLDER}/token`,
    "cloud-provider-name": isExternal ? "external" : undefined,
    profile: props.cisProfile ? "cis" : undefined,
    ...own.config,
  };
  const join = { server: `https://${cluster.serverUrl}:9345` };
  const settings = {
    ...commonSettings(props, cluster),
    ROLE: own.role,
    EXTERNAL_CLOUD: isExternal,
    ...own.settings,
  };
  return {
    sshAuthorizedKeys: props.sshAuthorizedKeys,
    extraCloudConfig: props.extraCloudConfigConfig && yamlText(props.extraCloudConfigConfig),
    files: [
      { path: `${CONFIG_FOLDER}/config.yaml.d/90-cluster.yaml`, content: yamlText(config) },
      { path: `${CONFIG_FOLDER}/config.yaml.d/92-join.yaml`, content: yamlText(join) },
      { path: `${BOOTSTRAP_FOLDER}/settings`, content: settingsText(settings) },
      ...["common.sh", "aws.sh", "record.sh", `${own.role}.sh`].map(bootstrapFile),
      ...own.files,
      ...userFiles(props),
    ],
  };
}

export function bootstrapFile(name: string): NodeFile {
  return { path: `${BOOTSTRAP_FOLDER}/${name}`, content: script(name), permissions: "0700" };
}

/** The keys of `rke2Config` that synth can see. */
export function rke2ConfigOf({ rke2Config }: Rke2NodeProps): Record<string, unknown> {
  const { data } = readDocument(rke2Config);
  return isPlainObject(data) ? data : {};
}

function commonSettings(props: Rke2NodeProps, cluster: Rke2ClusterData): Record<string, unknown> {
  const dataDir = rke2ConfigOf(props)["data-dir"];
  const direct = joinLists([...DIRECT, cluster.serverUrl], props.proxy?.noProxy);
  return {
    REGION: cluster.region,
    BUCKET: cluster.bucket,
    SERVER_HOST: cluster.serverUrl,
    TOKEN_KEY: cluster.tokenKey,
    REGISTRIES_KEY: cluster.registriesKey,
    DOWNLOAD: props.download ?? true,
    RKE2_VERSION: props.rke2Version,
    RKE2_CHANNEL: props.rke2Channel,
    INSTALL_SCRIPT_URL: props.rke2InstallScriptUrl ?? "https://get.rke2.io",
    ARTIFACT_URL: props.rke2ArtifactUrl,
    AWSCLI_URL: props.awscliUrl,
    UNZIP_RPM_URL: props.unzipRpmUrl,
    PROXY_URL: props.proxy?.url,
    PROXY_EXCEPTIONS: props.proxy && (isToken(direct) ? tf`join(",", ${direct})`.asString : direct.join(",")),
    DATA_DIR: dataDir ?? "/var/lib/rancher/rke2",
    CIS_PROFILE: props.cisProfile ?? false,
    START: props.rke2Start ?? true,
    TIMEOUT_SECONDS: 3600,
  };
}

/** One NAME=value a line, as common.sh reads it. A token may be null, or end in a line break. */
function settingsText(settings: Record<string, unknown>): string {
  const lines = Object.entries(settings).map(([name, value = ""]) => {
    const text = holdsToken(value) ? tf`trimspace(${value} == null ? "" : ${value})`.asString : String(value);
    return `${name}=${text}\n`;
  });
  return lines.join("");
}

function userFiles(props: Rke2NodeProps): NodeFile[] {
  const own = (prop: "preUserdata" | "postUserdata"): NodeFile => {
    return { prop, path: `${BOOTSTRAP_FOLDER}/${prop}`, content: props[prop] ?? "", permissions: "0700" };
  };
  const config = yamlText(props.rke2Config ?? "");
  return [
    { prop: "rke2Config", path: `${CONFIG_FOLDER}/config.yaml`, content: config, append: true },
    { prop: "caCertificates", path: `${BOOTSTRAP_FOLDER}/ca.pem`, content: props.caCertificates ?? "" },
    own("preUserdata"),
    own("postUserdata"),
  ].filter(({ content }) => content !== "");
}
