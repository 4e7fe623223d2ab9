import type { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { LocalProvider } from "@cdktf/provider-local/lib/provider/index.js";
import { SensitiveFile } from "@cdktf/provider-local/lib/sensitive-file/index.js";
import { TerraformOutput } from "cdktf";
import { Construct } from "constructs";
import { AwsSite } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { logicalId } from "../terraform/address.js";
import { tf } from "../terraform/expressions/expression.js";
import { error } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { SHARED_ID, sharedScope } from "../terraform/site.js";
import type { Values } from "./chart-options.js";
import {
  checkEndpoint,
  execCommand,
  generatedPaths,
  type EndpointOptions,
  type ExecOptions,
} from "./login.js";
import { SHAPES } from "./shapes.generated.js";

/** @checked */
export interface KubeconfigProps extends ExecOptions, EndpointOptions {
  /** The cluster that it leads to. */
  readonly cluster: ICluster;
  /**
   * The name of its one cluster, user and context.
   * @default the cluster's name
   * @minLength 1
   */
  readonly contextName?: string;
  /**
   * A file to write it to, with mode 0600, in place of whatever is there. A destroy deletes the file.
   * A relative path starts at the stack's output folder.
   * @default no file
   * @minLength 1
   */
  readonly file?: string;
  /**
   * The AWS provider whose region, profile and role the login takes over.
   * @default the cluster's provider if it is in this stack, or else the stack's default one
   */
  readonly provider?: AwsProvider;
}

/** A kubeconfig that logs in by a command and holds no secret, as a Terraform output named after the construct. */
export class Kubeconfig extends Construct {
  /** The YAML text. */
  readonly content: string;
  /** The file's path, which Terraform knows only once it has written the file. Undefined without `file`. */
  readonly path?: string;
  readonly resources: { readonly output: TerraformOutput; readonly file?: SensitiveFile };

  constructor(scope: Construct, id: string, input: KubeconfigProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "KubeconfigProps", input);
    const site = new AwsSite(this, props, props.cluster);
    site.check(checkEndpoint(props));
    this.content = site.yaml([], kubeconfigDocument(site, props));
    const output = new TerraformOutput(this, "output", { description: "A kubeconfig", value: this.content });
    output.overrideLogicalId(logicalId(this, []));
    const file = props.file === undefined ? undefined : writeFile(site, props.file, this.content);
    // A provider refuses a path that it knows at plan if the file is not there yet.
    this.path = file && tf`${file.id} == "" ? "" : ${file.filename}`.asString;
    if (this.path) generatedPaths.add(this.path);
    this.resources = { output, file: site.guard(file) };
  }
}

function kubeconfigDocument(site: AwsSite, props: KubeconfigProps): Values {
  const { cluster, contextName: name = cluster.name } = props;
  const { env, ...command } = execCommand(site, cluster, props, "");
  const variables = Object.entries(env).map(([name, value]) => ({ name, value }));
  const endpoint = {
    server: cluster.clusterEndpoint,
    "certificate-authority-data": cluster.clusterCertificateAuthorityData,
    "proxy-url": props.proxyUrl,
    "tls-server-name": props.tlsServerName,
  };
  return {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name, cluster: endpoint }],
    users: [{ name, user: { exec: { ...command, env: variables } } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    "current-context": name,
  };
}

function writeFile(site: AwsSite, filename: string, content: string): SensitiveFile {
  if (filename.startsWith("~")) {
    site.check([
      error("file", 'starts with "~", which Terraform takes for a folder\'s name.', "Give an absolute path."),
    ]);
  } else if (/(^|[/\\])\.kube[/\\]config$/.test(filename)) {
    const cause = "is kubectl's own file, whose other clusters an apply would erase.";
    site.check([error("file", cause, "Give another name, and set KUBECONFIG to it.")]);
  }
  // This only declares the provider. The file uses the default one, which is still there when the file is removed.
  const shared = sharedScope(site.scope);
  if (!shared.node.tryFindChild("local")) new LocalProvider(shared, "local", { alias: SHARED_ID });
  return site.resource(SensitiveFile, [], {
    filename,
    content,
    filePermission: "0600",
    directoryPermission: "0700",
  });
}
