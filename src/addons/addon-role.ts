import type { EksPodIdentityAssociation } from "@cdktf/provider-aws/lib/eks-pod-identity-association/index.js";
import type { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy/index.js";
import { checkArn, checkArns } from "../aws/formats.js";
import { checkObjectName } from "../aws/kubernetes-syntax.js";
import { derivedName } from "../aws/names.js";
import { isExisting, optionsOf } from "../aws/options.js";
import { createPolicy } from "../aws/policy.js";
import { attachPolicy, createRole, type Role } from "../aws/role.js";
import type { AwsSite } from "../aws/site.js";
import type { IamStatement } from "../aws/statements.js";
import { mergeValues, type Values } from "../kubernetes/chart-options.js";
import {
  associateRole,
  chooseIdentity,
  identityAnnotations,
  ROLE_ANNOTATION,
  trustStatement,
  type IdentityKind,
} from "../kubernetes/identity.js";
import { error, propPath, withoutEffect, type Problems } from "../terraform/problem.js";
import { isPlainObject } from "../terraform/expressions/tokens.js";
import type { AddonContext, AddonDefinition, AddonProps } from "./addon-props.js";

/** The AWS side of an add-on, and the values that tie the chart to it. */
export interface AddonRole {
  readonly values: Values;
  readonly associations: readonly EksPodIdentityAssociation[];
  readonly identity?: IdentityKind;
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
  const accounts = Object.entries(definition.serviceAccounts ?? {}).map(([path, name], index) => ({
    path,
    name: index === 0 ? (props.serviceAccount ?? name) : name,
  }));
  const createsPolicy = optionsOf(props.iamRole) !== undefined && optionsOf(props.iamPolicy) !== undefined;
  const statements = createsPolicy ? (definition.statements?.(context) ?? []) : [];
  const isWanted = statements.length > 0 || Boolean(props.iamRole ?? props.iamPolicy);
  const hasRole = accounts.length > 0 && props.iamRole !== false && isWanted;
  const names = mergeValues(...accounts.map(({ path, name }) => valueAtPath(path, { name })));
  site.check(checkRoleProps(props, definition, hasRole, createsPolicy));
  if (!hasRole) return { values: names, associations: [] };

  const identities = accounts.map(({ path, name }) => {
    site.check(checkAccountValues(path, name, props.values));
    return {
      path,
      ...chooseIdentity(site, cluster, { identity: props.identity, namespace, serviceAccount: name }),
    };
  });
  const kind = identities[0]?.kind;
  const role = createRole(site, {
    id: [],
    prop: "iamRole",
    options: props.iamRole || undefined,
    defaultName: derivedName("chart", definition.roleName ?? definition.chart),
    defaults: { description: definition.roleDescription },
    // The statement for Pod Identity names no service account.
    trust: (kind === "irsa" ? identities : identities.slice(0, 1)).map(trustStatement),
  });
  const policy = grantRights(site, role, props, statements, definition.policyDescription);
  const associations = identities.flatMap(
    (identity, index) =>
      associateRole(site, index === 0 ? [] : identity.path.split(".").slice(0, 1), identity, role) ?? [],
  );
  const annotations = identities
    .filter((identity) => identity.kind === "irsa")
    .map((identity) => valueAtPath(identity.path, { annotations: identityAnnotations(identity, role) }));
  return { values: mergeValues(names, ...annotations), associations, identity: kind, role, policy };
}

function grantRights(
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

function valueAtPath(path: string, value: Values): Values {
  return path.split(".").reduceRight<Values>((inner, key) => ({ [key]: inner }), value);
}

function* checkRoleProps<Props extends AddonProps>(
  props: Props,
  { serviceAccounts = {}, own }: AddonDefinition<Props>,
  hasRole: boolean,
  createsPolicy: boolean,
): Problems {
  const arnLists = own?.arnLists ?? [];
  const fix = "Remove it.";
  yield* checkObjectName("serviceAccount", props.serviceAccount);
  for (const name of arnLists) yield* checkArns(name, props[name] as readonly string[] | undefined);
  if (!createsPolicy)
    yield* withoutEffect(props, arnLists, "unless the add-on creates its role and policy", fix);
  if (Object.keys(serviceAccounts).length === 0) {
    const context = "on an add-on that defines no serviceAccounts";
    yield* withoutEffect(props, ["serviceAccount", "iamRole", "iamPolicy", "identity", "tags"], context, fix);
  } else if (!hasRole) yield* withoutEffect(props, ["identity", "tags"], "on an add-on without a role", fix);
  if (props.iamPolicy && optionsOf(props.iamRole) === undefined)
    yield* withoutEffect(props, ["iamPolicy"], "unless the add-on creates its role", fix);
}

/** A value that would part the service account from its role. */
function* checkAccountValues(path: string, name: string, values: Values | undefined): Problems {
  const keys = path.split(".");
  const account = keys.reduce<unknown>(
    (value, key) => (isPlainObject(value) ? value[key] : undefined),
    values,
  );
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
