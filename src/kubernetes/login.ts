import { DataAwsEksClusterAuth } from "@cdktf/provider-aws/lib/data-aws-eks-cluster-auth/index.js";
import type { AwsProvider, AwsProviderAssumeRole } from "@cdktf/provider-aws/lib/provider/index.js";
import { Lazy } from "cdktf";
import { checkArn } from "../aws/formats.js";
import { nameInArn } from "../aws/role.js";
import type { AwsSite } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { clusterState } from "../eks/cluster/registry.js";
import { tf } from "../terraform/expressions/expression.js";
import { checkPattern } from "../terraform/props/limits.js";
import { warning, within, type Problems } from "../terraform/problem.js";
import { checkAtSynth } from "../terraform/synth/synth.js";
import { isToken, known } from "../terraform/expressions/tokens.js";

/** A command that gets a fresh token for each connection. */
export interface ExecOptions {
  /**
   * The program, which has to be on the PATH.
   * @default "aws"
   */
  readonly command?: "aws" | "aws-iam-authenticator";
  /**
   * A role to assume for the login.
   * @default the role that the AWS provider assumes, if any
   */
  readonly roleArn?: string;
  /**
   * The AWS profile.
   * @default the AWS provider's
   * @minLength 1
   */
  readonly profile?: string;
}

/** Logs in by a command. No token reaches the state. */
export interface ExecLogin extends ExecOptions {
  /** Selects this login method. */
  readonly method: "exec";
}

/** Logs in by a token, which lasts 15 minutes and is stored in the state. */
export interface TokenLogin {
  /** Selects this login method. */
  readonly method: "token";
  /**
   * The bearer token.
   * @default one that the AWS provider signs with its own credentials
   * @minLength 1
   * @secret
   */
  readonly token?: string;
}

/** Logs in by a kubeconfig file, which also gives the endpoint. */
export interface KubeconfigLogin {
  /** Selects this login method. */
  readonly method: "kubeconfig";
  /**
   * The file. Terraform runs in the stack's output folder, so give an absolute path, or a `Kubeconfig`'s `path`.
   * @minLength 1
   */
  readonly path: string;
  /**
   * The context in the file.
   * @default its current context
   */
  readonly context?: string;
}

export type ClusterLogin = ExecLogin | TokenLogin | KubeconfigLogin;

/** How to reach an endpoint that is not directly reachable. */
export interface EndpointOptions {
  /**
   * An HTTP, HTTPS or SOCKS5 proxy, such as "socks5://localhost:1080".
   * @default none
   */
  readonly proxyUrl?: string;
  /**
   * The name to expect in the server's certificate.
   * @default the endpoint's host
   * @minLength 1
   */
  readonly tlsServerName?: string;
}

interface ExecCommand {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/**
 * The `path` of each `Kubeconfig`. It is unknown while the file is missing, and a provider with neither a path nor
 * a host would turn to its default cluster.
 */
export const generatedPaths = new Set<string>();

/** The settings that the helm, kubectl and kubernetes providers share, under Terraform's names. */
export function connection(
  site: AwsSite,
  cluster: ICluster,
  { login = { method: "exec" }, ...endpoint }: EndpointOptions & { readonly login?: ClusterLogin },
): Record<string, unknown> {
  site.check(checkEndpoint(endpoint));
  const byFile = login.method === "kubeconfig";
  const fileGivesEndpoint = byFile && !generatedPaths.has(login.path);
  const exec = login.method === "exec" ? execCommand(site, cluster, login, "login") : undefined;
  return {
    host: fileGivesEndpoint ? undefined : cluster.clusterEndpoint,
    cluster_ca_certificate: fileGivesEndpoint
      ? undefined
      : tf`base64decode(${cluster.clusterCertificateAuthorityData})`.asString,
    config_path: byFile ? login.path : undefined,
    config_context: byFile ? login.context : undefined,
    token: login.method === "token" ? (login.token ?? signedToken(site, cluster)) : undefined,
    exec: exec && {
      api_version: exec.apiVersion,
      command: exec.command,
      args: exec.args,
      env: Object.keys(exec.env).length > 0 ? exec.env : undefined,
    },
    proxy_url: endpoint.proxyUrl,
    tls_server_name: endpoint.tlsServerName,
  };
}

/** The command that logs in as the AWS provider does. `prop` holds the options. */
export function execCommand(
  site: AwsSite,
  cluster: ICluster,
  options: ExecOptions,
  prop: string,
): ExecCommand {
  const provider = site.effectiveProvider;
  const assumed = options.roleArn === undefined ? assumedRoles(provider).at(-1) : undefined;
  const roleArn = options.roleArn ?? asWritten(assumed?.roleArn);
  const profile = options.profile ?? asWritten(provider?.profile);
  const region = site.region ?? asWritten(provider?.region) ?? site.regionName;
  const files = {
    AWS_CONFIG_FILE: asWritten(known(provider?.sharedConfigFiles)?.[0]),
    AWS_SHARED_CREDENTIALS_FILE: asWritten(known(provider?.sharedCredentialsFiles)?.[0]),
  };
  site.check(within(prop, checkArn("roleArn", options.roleArn)));
  checkAtSynth(site.scope, () => checkInheritance(site.effectiveProvider, provider, options, prop));
  const id = outpostId(cluster);
  const apiVersion = "client.authentication.k8s.io/v1beta1";
  if (options.command === "aws-iam-authenticator") {
    const given = flags({
      "-i": id ?? cluster.clusterName,
      "--role": roleArn,
      "--external-id": asWritten(assumed?.externalId),
    });
    const env = defined({ ...files, AWS_REGION: region, AWS_PROFILE: profile });
    return { apiVersion, command: options.command, args: ["token", ...given], env };
  }
  const given = flags({
    [id === undefined ? "--cluster-name" : "--cluster-id"]: id ?? cluster.clusterName,
    "--region": region,
    "--role-arn": roleArn,
    "--profile": profile,
    // A profile may ask for another format.
    "--output": "json",
  });
  return { apiVersion, command: "aws", args: ["eks", "get-token", ...given], env: defined(files) };
}

export function checkEndpoint({ proxyUrl }: EndpointOptions): Problems {
  const rule = "Start it with http://, https:// or socks5://.";
  return checkPattern("proxyUrl", known(proxyUrl), /^(https?|socks5):\/\/\S+$/, rule);
}

/**
 * The ARN is unknown until the cluster exists, so a first apply signs the token then and not at plan.
 * The local hides the cluster from the data source, which would otherwise wait for its every update.
 */
function signedToken(site: AwsSite, cluster: ICluster): string {
  const name = site.local("cluster-name", outpostId(cluster) ?? nameInArn(cluster.clusterArn)).asString;
  return site.data(DataAwsEksClusterAuth, [], { name }).token;
}

function* checkInheritance(
  provider: AwsProvider | undefined,
  seen: AwsProvider | undefined,
  options: ExecOptions,
  prop: string,
): Problems {
  if (provider === undefined || options.profile !== undefined) return;
  const roles = options.roleArn === undefined ? assumedRoles(provider) : [];
  const lost = Object.entries({
    "access key": provider.accessKey !== undefined,
    "web identity": provider.assumeRoleWithWebIdentity !== undefined,
    "chain of roles": roles.length > 1 || (options.roleArn === undefined && isToken(provider.assumeRole)),
    "external id": roles[0]?.externalId !== undefined && options.command !== "aws-iam-authenticator",
    "profile or role, being declared later": !seen && (roles.length > 0 || provider.profile !== undefined),
  }).find(([, applies]) => applies);
  if (!lost) return;
  const cause = `runs a command that cannot take over the AWS provider's ${lost[0]}, so it may log in as someone else.`;
  const fix = 'Give it a profile with the same credentials, or log in with { method: "token" }.';
  yield warning("exec-credentials", prop, cause, fix);
}

/** A local cluster on Outposts takes tokens for its id, not its name. */
function outpostId(cluster: ICluster): string | undefined {
  return clusterState(cluster).outpost ? cluster.clusterId : undefined;
}

function assumedRoles(provider: AwsProvider | undefined): AwsProviderAssumeRole[] {
  const roles = provider?.assumeRole;
  return Array.isArray(roles) && !isToken(roles) ? roles : [];
}

/** A provider's setting is a Terraform template already, and must not be escaped as text. */
function asWritten(setting: string | undefined): string | undefined {
  return setting?.includes("${") && !isToken(setting)
    ? Lazy.stringValue({ produce: () => setting })
    : setting;
}

function defined(values: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).filter((entry): entry is [string, string] => !!entry[1]));
}

function flags(values: Record<string, string | undefined>): string[] {
  return Object.entries(defined(values)).flat();
}
