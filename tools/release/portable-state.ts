// Turns a state that one sandbox wrote into a fixture that any other sandbox can plan.

/** What differs between two sandboxes, and reaches a plan. */
export interface SandboxValues {
  readonly endpoint: string;
  /** The cluster's certificate authority, in base64. */
  readonly certificate: string;
  readonly defaultVpc: string;
  readonly defaultSubnet: string;
}

const PLACEHOLDERS: SandboxValues = {
  endpoint: "https://cluster.sandbox.test",
  certificate: "SANDBOX-CERTIFICATE",
  defaultVpc: "vpc-of-the-sandbox",
  defaultSubnet: "subnet-of-the-sandbox",
};

type Replacement = [from: string | undefined, to: string];

/** Replaces in every string of a state, and in user data that is plain text in base64. */
function replaced(state: unknown, replacements: Replacement[]): any {
  const replace = (text: string): string =>
    replacements.reduce((result, [from, to]) => (from ? result.replaceAll(from, to) : result), text);
  return JSON.parse(JSON.stringify(state), (key, value) => {
    if (typeof value !== "string") return value;
    return key === "user_data" ? btoa(replace(atob(value))) : replace(value);
  });
}

const pairs = (from: Partial<SandboxValues>, to: SandboxValues): Replacement[] =>
  (Object.keys(to) as (keyof SandboxValues)[]).map((name) => [from[name], to[name]]);

/** The state without passwords, the sandbox's own values, and the data sources, which a plan reads again. */
export function portableState(state: any): unknown {
  const all = (type: string, mode = "managed"): any[] =>
    state.resources
      .filter((resource: any) => resource.type === type && resource.mode === mode)
      .flatMap(({ instances }: any) => instances.map(({ attributes }: any) => attributes));
  const [[cluster], [subnet]] = [all("aws_eks_cluster"), all("aws_subnet", "data")];
  const own = {
    endpoint: cluster?.endpoint,
    certificate: cluster?.certificate_authority[0].data,
    defaultVpc: subnet?.vpc_id,
    defaultSubnet: subnet?.id,
  };
  const secrets = [
    ...all("random_password").flatMap(({ result, bcrypt_hash }) => [result, bcrypt_hash]),
    ...all("helm_release").map(({ repository_password }) => repository_password),
  ];
  // The providers keep only their timeouts in `private`, in a form that looks like a token.
  const resources = state.resources
    .filter(({ mode }: any) => mode === "managed")
    .map((each: any) => ({
      ...each,
      instances: each.instances.map((one: any) => ({ ...one, private: undefined })),
    }));
  return replaced({ ...state, resources }, [
    ...pairs(own, PLACEHOLDERS),
    ...all("aws_sqs_queue").map(({ url }): Replacement => [new URL(url).origin, "https://sqs.sandbox.test"]),
    ...secrets.map((secret, index): Replacement => [secret, `removed-${index}`]),
  ]);
}

/** A portable state, as if this sandbox had written it. */
export function stateFor(sandbox: SandboxValues, portable: unknown): any {
  return replaced(portable, pairs(PLACEHOLDERS, sandbox));
}
