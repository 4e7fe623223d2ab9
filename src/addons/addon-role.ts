import type { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy/index.js";
import { checkArn } from "../aws/formats.js";
import { checkObjectName } from "../aws/kubernetes-syntax.js";
import { derivedName, ROLE_NAME, shortenedName } from "../aws/names.js";
import { isExisting, optionsOf } from "../aws/options.js";
import { createPolicy } from "../aws/policy.js";
import { attachPolicy, createRole, type Role } from "../aws/role.js";
import type { AwsSite } from "../aws/site.js";
import type { IamStatement } from "../aws/statements.js";
import { mergeValues, type Values } from "../kubernetes/chart-options.js";
import { Identity, ROLE_ANNOTATION } from "../kubernetes/identity.js";
import { error, propPath, withoutEffect, type Problems } from "../terraform/problem.js";
import { isPlainObject } from "../terraform/expressions/tokens.js";
import { dataAt, nestedAt } from "../scheduling/data.js";
import type { AddonProps } from "./addon-props.js";
import type { AddonContext, AddonDefinition } from "./definition.js";
import { resourceProps } from "./own-props.js";
import { readStatements } from "./read-definition.js";

/** The AWS side of an add-on, and the values that tie the chart to it. */
export interface AddonRole {
  /** They change with the identity's kind. */
  readonly values: () => Values;
  readonly identity?: Identity;
  readonly role?: Role;
  readonly policy?: IamPolicy;
}

export function createAddonRole<Props extends AddonProps>(
  site: AwsSite,
  definition: AddonDefinition<Props>,
  context: AddonContext<Props>,
  namespace: string,
): AddonRole {
  const { props, cluster } = context;
  const { managedPolicies = [] } = definition;
  const accounts = Object.entries(definition.serviceAccounts ?? {}).map(([path, name], index) => ({
    path,
    name: index === 0 ? (props.serviceAccount ?? name) : name,
  }));
  const createsPolicy = optionsOf(props.iamRole) !== undefined && optionsOf(props.iamPolicy) !== undefined;
  const statements = createsPolicy ? readStatements(site.scope, definition, context) : [];
  const isWanted =
    statements.length > 0 || managedPolicies.length > 0 || Boolean(props.iamRole ?? props.iamPolicy);
  const hasRole = accounts.length > 0 && props.iamRole !== false && isWanted;
  const names = mergeValues(...accounts.map(({ path, name }) => nestedAt(path, { name })));
  site.check(checkRoleProps(props, definition, hasRole, createsPolicy));
  if (!hasRole) return { values: () => names };

  for (const { path, name } of accounts) site.check(checkAccountValues(path, name, props.values));
  const identity = new Identity(site, cluster, {
    identity: props.identity ?? definition.identity,
    namespace,
    serviceAccounts: accounts.map(({ path, name }, index) => ({
      name,
      id: index === 0 ? [] : path.split(".").slice(0, 1),
    })),
  });
  const role = createRole(site, {
    id: [],
    prop: "iamRole",
    options: props.iamRole || undefined,
    defaultName: shortenedName(
      ROLE_NAME,
      "chart",
      definition.roleName ?? definition.chart,
      optionsOf(props.iamRole),
    ),
    defaults: { description: definition.roleDescription },
    trust: identity.trust,
    policies: site.managedPolicies(managedPolicies),
  });
  const policy = grantPermissions(site, role, props, statements, definition.policyDescription);
  for (const [key, more] of Object.entries((createsPolicy && definition.policies?.(context)) || {})) {
    const { path, tags } = optionsOf(props.iamPolicy) ?? {};
    const options = { path, tags, description: more.description };
    const defaultName = derivedName("chart", more.name);
    attachPolicy(
      site,
      role,
      [key],
      createPolicy(site, { id: [key], prop: "iamPolicy", options, defaultName, statements: more.statements })
        .arn,
    );
  }
  identity.bind(role);
  const values = (): Values =>
    mergeValues(names, ...accounts.map(({ path }) => nestedAt(path, { annotations: identity.annotations })));
  return { values, identity, role, policy };
}

function grantPermissions(
  site: AwsSite,
  role: Role,
  { iamPolicy }: AddonProps,
  statements: readonly IamStatement[],
  description: string | undefined,
): IamPolicy | undefined {
  if (role.baseName === undefined || iamPolicy === false) return undefined;
  if (isExisting(iamPolicy)) {
    site.check(checkArn("iamPolicy.existing", iamPolicy.existing));
    attachPolicy(site, role, [], iamPolicy.existing);
    return undefined;
  }
  if (statements.length === 0 && !iamPolicy?.statements?.length) {
    if (iamPolicy)
      site.check([error("iamPolicy", "would have no statements.", "Give it statements, or remove it.")]);
    return undefined;
  }
  const options = { description, ...iamPolicy };
  const policy = createPolicy(site, {
    id: [],
    prop: "iamPolicy",
    options,
    defaultName: role.baseName,
    statements,
  });
  attachPolicy(site, role, [], policy.arn);
  return policy;
}

function* checkRoleProps<Props extends AddonProps>(
  props: Props,
  { serviceAccounts = {}, props: declarations = {} }: AddonDefinition<Props>,
  hasRole: boolean,
  createsPolicy: boolean,
): Problems {
  const arnLists = resourceProps(declarations) as (keyof Props & string)[];
  const fix = "Remove it.";
  yield* checkObjectName("serviceAccount", props.serviceAccount);
  if (!createsPolicy)
    yield* withoutEffect(props, arnLists, "unless the add-on creates its role and policy", fix);
  if (Object.keys(serviceAccounts).length === 0) {
    const context = "on an add-on that defines no serviceAccounts";
    yield* withoutEffect(props, ["serviceAccount", "iamRole", "iamPolicy", "identity", "tags"], context, fix);
  } else if (!hasRole) yield* withoutEffect(props, ["identity", "tags"], "on an add-on without a role", fix);
  if (props.iamPolicy && optionsOf(props.iamRole) === undefined)
    yield* withoutEffect(props, ["iamPolicy"], "unless the add-on creates its role", fix);
}

/** Refuses values that would detach the service account from its role. */
function* checkAccountValues(path: string, name: string, values: Values | undefined): Problems {
  const keys = path.split(".");
  const account = dataAt(values, path);
  if (!isPlainObject(account)) return;
  if (account.name !== undefined && account.name !== name) {
    const cause = `renames the service account, but the role is for ${name}.`;
    yield error(
      propPath("values", ...keys, "name"),
      cause,
      "Remove it. The prop serviceAccount renames both.",
    );
  }
  if (isPlainObject(account.annotations) && ROLE_ANNOTATION in account.annotations) {
    const fix = 'Set iamRole: { existing: arn } and identity: "irsa" instead, or iamRole: false.';
    yield error(
      propPath("values", ...keys, "annotations", ROLE_ANNOTATION),
      "gives the pods a second role.",
      fix,
    );
  }
}
