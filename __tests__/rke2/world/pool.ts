/** What Terraform made for one Auto Scaling group, read from its state. */
export interface Pool {
  readonly group: string;
  readonly userData: string;
  readonly instanceTags: Record<string, string>;
  readonly groupTags: Record<string, string>;
  readonly desired: number;
  /** The name of the group's termination hook. */
  readonly hook?: string;
  readonly statements: Statement[];
}

interface Statement {
  readonly Action: string | string[];
  readonly Resource: string | string[];
  readonly Condition?: { readonly StringEquals?: Record<string, string> };
}

function attributesOf(state: any, type: string): any[] {
  return state.resources
    .filter((resource: any) => resource.type === type && resource.mode === "managed")
    .flatMap((resource: any) => resource.instances.map((instance: any) => instance.attributes));
}

export function poolOf(state: any, role: "server" | "agent"): Pool {
  const template = attributesOf(state, "aws_launch_template").find(({ tags }) => tags.Role === role);
  const profile = attributesOf(state, "aws_iam_instance_profile").find(
    ({ name }) => name === template.iam_instance_profile[0].name,
  );
  const group = attributesOf(state, "aws_autoscaling_group").find(({ name }) => name === template.name);
  return {
    group: group.name,
    groupTags: Object.fromEntries(group.tag.map(({ key, value }: any) => [key, value])),
    desired: group.desired_capacity,
    hook: attributesOf(state, "aws_autoscaling_lifecycle_hook").find(
      (hook) =>
        hook.autoscaling_group_name === group.name && hook.lifecycle_transition.endsWith("TERMINATING"),
    )?.name,
    userData: template.user_data,
    instanceTags:
      template.tag_specifications.find((each: any) => each.resource_type === "instance")?.tags ?? {},
    statements: attributesOf(state, "aws_iam_role_policy")
      .filter((policy) => policy.role === profile.role)
      .flatMap(({ policy }) => JSON.parse(policy).Statement),
  };
}

/** The sandbox enforces no IAM, so the world holds each call against the policies that Terraform wrote. */
export function allows(
  statements: Statement[],
  action: string,
  resource: string,
  tags: Record<string, string> = {},
): boolean {
  const matches = (patterns: string | string[], value: string): boolean =>
    [patterns].flat().some((pattern) => new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(value));
  return statements.some(
    ({ Action, Resource, Condition }) =>
      matches(Action, action) &&
      matches(Resource, resource) &&
      Object.entries(Condition?.StringEquals ?? {}).every(
        ([key, value]) => tags[key.replace("aws:ResourceTag/", "")] === value,
      ),
  );
}
