import { SHAPES } from "../../../rke2/shapes.generated.js";
import { Refusal } from "../refusal.js";
import { plainOf } from "../values/value.js";
import type { Converter, Instance } from "./converter.js";

const REPOSITORY = "(^|[/:])rancher(federal|government)/rke2-aws-tf";

function writeOldDefaults({ inputs, note }: Instance, hopLimit: number): void {
  inputs.addDefaults("metadata_options", { http_put_response_hop_limit: hopLimit });
  inputs.addDefaults("block_device_mappings", { device_name: "/dev/sda1", encrypted: false });
  // The module never installed the cloud controller.
  inputs.drop("ccm_external");
  if (inputs.flag("enable_ccm", false)) inputs.setDefault("ccm_external", true);
  if (!inputs.has("rke2_version"))
    note("It has no rke2_version. Set rke2Version to what the nodes run, or new nodes may get a newer one.");
}

export const RKE2: Converter = {
  name: "rke2-aws-tf",
  source: new RegExp(`${REPOSITORY}$`),
  majors: [1, 2],
  isCluster: true,
  keepsFieldNames: () => true,
  output([name, key], id) {
    const field = { name: "clusterName", cluster_sg: "clusterSg", server_url: "serverUrl" }[String(key)];
    return name === "cluster_data" && field
      ? { member: { construct: id, path: [field] }, used: 2 }
      : undefined;
  },
  convert(instance) {
    const { inputs } = instance;
    writeOldDefaults(instance, 3);
    if (plainOf(inputs.get("controlplane_access_logs_bucket")) === "disabled")
      inputs.drop("controlplane_access_logs_bucket");
    inputs.setDefault("create_acl", true);
    inputs.setDefault("separate_agent_token", false);
    inputs.setDefault("snapshot_bucket", false);
    instance.note(
      "New nodes start with this library's scripts, and the running ones stay as they are. See docs/rke2.md.",
    );
    return [instance.declare("Rke2Cluster", inputs, { shapes: SHAPES })];
  },
};

export const RKE2_AGENTS: Converter = {
  name: "rke2-aws-tf's agent-nodepool",
  source: new RegExp(`${REPOSITORY}//modules/agent-nodepool$`),
  majors: [1, 2],
  convert(instance) {
    const { inputs } = instance;
    const data = inputs.get("cluster_data");
    if (data?.kind !== "opaque" || data.member?.path[0] !== "clusterData")
      throw new Refusal("cluster_data does not come from a converted cluster.");
    writeOldDefaults(instance, 2);
    inputs.drop("ccm_external");
    inputs.setDefault("enable_ccm", false);
    return [instance.declare("Rke2AgentPool", inputs, { shapes: SHAPES })];
  },
};
