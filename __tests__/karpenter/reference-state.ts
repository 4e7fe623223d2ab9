/** What a user chooses of a resource. Ids, ARNs and generated suffixes differ between any two applies. */
const SETTINGS = `
  addon_name ami_type capacity_type chart cidr_block cidr_blocks description enabled_cluster_log_types
  event_pattern from_port instance_types labels map_public_ip_on_launch message_retention_seconds name_prefix
  namespace node_group_name_prefix path protocol repository retention_in_days scaling_config service_account
  sqs_managed_sse_enabled target_id to_port type`
  .trim()
  .split(/\s+/);

function summaries(state: any): string[] {
  const managed = state.resources.filter(({ mode }: any) => mode === "managed");
  return managed.flatMap(({ type, instances }: any) =>
    instances.map(({ attributes }: any) => {
      const { name, policy_arn, tags } = attributes;
      const settings = SETTINGS.map((key) => [key, attributes[key]]);
      const ownTags = Object.entries(tags ?? {}).filter(
        ([key]) => !/^Github|^terraform-aws-modules$/.test(key),
      );
      const all = [["name", name], ["policy_arn", policy_arn], ...settings, ...ownTags];
      const given = all.filter(([, value]) => JSON.stringify(value ?? "").length > 2);
      return `${type} ${JSON.stringify(Object.fromEntries(given)).replace(/\d{18}[0-9a-f]{8}/g, "*")}`;
    }),
  );
}

/** The resources of each state that the other has no like of. */
export function differencesFrom(reference: any, state: any): { missing: string[]; added: string[] } {
  const added = summaries(state);
  const missing = summaries(reference).filter((summary) => {
    const index = added.indexOf(summary);
    return index === -1 || !added.splice(index, 1);
  });
  return { missing: missing.sort(), added: added.sort() };
}
