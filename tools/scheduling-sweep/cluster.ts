// One cluster of the sandbox, which takes one program after another. Terraform would take a minute for each, so the
// stack's resources go straight to the APIs.
import { control } from "../../src/sandbox/client.js";
import { xmlValues } from "../../src/sandbox/server/aws/call.js";
import { Charts } from "../../src/sandbox/server/charts/charts.js";
import { pathOf } from "../../src/sandbox/server/kubernetes/api.js";
import type { Group, Program } from "./programs.js";
import { CLUSTER, instanceTypeOf, nodeConfigOf } from "./stack.js";

const EKS = `/clusters/${CLUSTER}`;
const APPS = ["deployments", "daemonsets", "statefulsets"].map((kind) => `/apis/apps/v1/${kind}`);
export const WORKLOADS = [...APPS, "/apis/batch/v1/jobs"];
export const REPLICA_SETS = "/apis/apps/v1/replicasets";
export const PODS = "/api/v1/pods";
export const NODES = "/api/v1/nodes";
const WITH_FINALIZERS = [
  ...["nodepools", "nodeclaims"].map((kind) => `/apis/karpenter.sh/v1/${kind}`),
  "/apis/karpenter.k8s.aws/v1/ec2nodeclasses",
  NODES,
];

export class SweptCluster {
  subnets: string[] = [];
  private readonly charts: Charts;
  private undo: (() => Promise<unknown>)[] = [];
  private readonly namespaces = new Set<string>();
  private templates = 0;

  constructor(
    private readonly url: string,
    directory: string,
  ) {
    this.charts = new Charts(directory);
  }

  async create(): Promise<void> {
    this.subnets = xmlValues(await this.query("ec2", { Action: "DescribeSubnets" }), "subnetId").slice(0, 2);
    const resourcesVpcConfig = { subnetIds: this.subnets };
    await this.eks("POST", "/clusters", {
      name: CLUSTER,
      resourcesVpcConfig,
      bootstrapSelfManagedAddons: false,
    });
    for (const object of await this.charts.render("karpenter-crd", "default", {})) await this.add(object);
  }

  async deploy(program: Program, { resource, locals }: any): Promise<void> {
    const all = (type: string): [string, any][] => Object.entries(resource[type] ?? {});
    const dataOf = (text: string) => locals[/local\.([\w-]+)/.exec(text)?.[1] ?? ""] ?? JSON.parse(text);
    const addGroup = ([name, group]: [string, any]) =>
      this.addToEks("node-groups", name, {
        nodegroupName: name,
        amiType: group.ami_type,
        instanceTypes: group.instance_types,
        labels: group.labels,
        taints: group.taint,
        scalingConfig: { desiredSize: group.scaling_config.desired_size },
      });
    await Promise.all([
      program.autoMode && this.enableAutoMode(program.autoMode),
      ...all("aws_eks_node_group").map(addGroup),
      ...program.groups
        .filter(({ isSelfManaged }) => isSelfManaged)
        .map((group) => this.addAutoScalingGroup(group)),
      ...all("aws_eks_fargate_profile").map(([name, { selector }]) =>
        this.addToEks("fargate-profiles", name, { fargateProfileName: name, selectors: selector }),
      ),
    ]);

    const install = async ({ chart, namespace, values: [values = "{}"] = [] }: any) => {
      const objects =
        chart === "karpenter-crd" ? [] : await this.charts.render(chart, namespace, dataOf(values));
      const workloads = objects.filter(({ apiVersion = "" }) => /^(apps|batch)\//.test(apiVersion));
      await Promise.all(workloads.map((object) => this.add(object)));
    };
    await Promise.all([
      ...all("aws_eks_addon").map(([, { addon_name: addonName, configuration_values: values = "{}" }]) =>
        this.addToEks("addons", addonName, {
          addonName,
          configurationValues: JSON.stringify(dataOf(values)),
        }),
      ),
      ...all("helm_release").map(([, release]) => install(release)),
      ...all("kubectl_manifest")
        .map(([, { yaml_body }]) => dataOf(yaml_body))
        // A class's role and subnets are references, which only Terraform could follow.
        .map((object) => this.add(object.kind === "EC2NodeClass" ? { ...object, spec: {} } : object)),
    ]);
  }

  /** Takes out all that `deploy` brought. */
  async clear(): Promise<void> {
    await this.empty(WORKLOADS);
    await this.empty([REPLICA_SETS, PODS]);
    await Promise.all(this.undo.splice(0).map((undo) => undo()));
    await this.empty(WITH_FINALIZERS);
  }

  private async empty(collections: string[]): Promise<void> {
    const remove = async (collection: string, { metadata }: any): Promise<void> => {
      const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : "";
      const path = collection.replace(/\/\w+$/, `${scope}$&/${metadata.name}`);
      await this.call("DELETE", path, { gracePeriodSeconds: 0, propagationPolicy: "Background" });
      if (metadata.finalizers) await this.call("PATCH", path, { metadata: { finalizers: null } });
    };
    const removed = await Promise.all(
      collections.map(async (each) => Promise.all((await this.list(each)).map((item) => remove(each, item)))),
    );
    // A controller may have replaced something meanwhile.
    if (removed.flat().length > 0) await this.empty(collections);
  }

  async list(path: string): Promise<any[]> {
    return (await this.call("GET", path)).body.items ?? [];
  }

  /** Gives the kubelets, Fargate and the stand-in for Karpenter a turn. */
  reconcile(): Promise<void> {
    return control(this.url, "reconcile");
  }

  private async add(object: any): Promise<void> {
    const { namespace } = object.metadata;
    if (namespace && !this.namespaces.has(namespace)) {
      await this.call("POST", "/api/v1/namespaces", { metadata: { name: namespace } });
      this.namespaces.add(namespace);
    }
    const { status, body } = await this.call("POST", pathOf(object).replace(/\/[^/]+$/, ""), object);
    if (status !== 201 && object.kind !== "Namespace") throw new Error(`${pathOf(object)}: ${body.message}`);
  }

  private async addToEks(kind: string, name: string, body: object): Promise<void> {
    await this.eks("POST", `${EKS}/${kind}`, body);
    this.undo.push(() => this.eks("DELETE", `${EKS}/${kind}/${name}`));
  }

  private async enableAutoMode(nodePools: string[]): Promise<void> {
    const configure = (computeConfig: object) => this.eks("POST", `${EKS}/update-config`, { computeConfig });
    await configure({ enabled: true, nodePools });
    this.undo.push(() => configure({ enabled: false }));
  }

  private async addAutoScalingGroup(group: Group): Promise<void> {
    const name = `self-managed-${++this.templates}`;
    await this.query("ec2", {
      ...{ Action: "CreateLaunchTemplate", LaunchTemplateName: name },
      "LaunchTemplateData.ImageId": "ami-12c6146b",
      "LaunchTemplateData.InstanceType": instanceTypeOf(group),
      "LaunchTemplateData.UserData": btoa(nodeConfigOf(group)),
    });
    await this.query("autoscaling", {
      ...{
        Action: "CreateAutoScalingGroup",
        AutoScalingGroupName: name,
        VPCZoneIdentifier: this.subnets.join(),
      },
      ...{ MinSize: "0", MaxSize: "3", DesiredCapacity: String(group.size) },
      ...{ "LaunchTemplate.LaunchTemplateName": name, "LaunchTemplate.Version": "1" },
      ...{ "Tags.member.1.Key": `kubernetes.io/cluster/${CLUSTER}`, "Tags.member.1.Value": "owned" },
    });
    const deletion = { Action: "DeleteAutoScalingGroup", AutoScalingGroupName: name, ForceDelete: "true" };
    this.undo.push(() => this.query("autoscaling", deletion));
  }

  private call(method: string, path: string, body?: unknown): Promise<{ status: number; body: any }> {
    return control(this.url, "kubernetesApi", null, method, path, body);
  }

  private eks(method: string, path: string, body?: object): Promise<string> {
    return this.aws("eks", path, { method, body: JSON.stringify(body) });
  }

  private query(service: string, parameters: Record<string, string>): Promise<string> {
    return this.aws(service, "/", { method: "POST", body: new URLSearchParams(parameters) });
  }

  private async aws(service: string, path: string, request: RequestInit): Promise<string> {
    const authorization = `AWS4-HMAC-SHA256 Credential=test/20260101/eu-west-1/${service}/aws4_request, Signature=0`;
    const reply = await fetch(`${this.url}${path}`, { ...request, headers: { authorization } });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${service} ${path}: ${text}`);
    return text;
  }
}
