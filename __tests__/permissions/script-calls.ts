// The calls of RKE2's scripts, as they were recorded while the scripts ran.
import { tagged } from "./calls.js";
import { ACCOUNT, areAllowed, describe, type Question } from "./simulator.js";

export interface RecordedCall {
  /** Those of the node's role, as Terraform wrote them. */
  readonly statements: readonly object[];
  readonly action: string;
  readonly resource: string;
  readonly tags: Record<string, string>;
  /** What the scripts were told. */
  readonly isAllowed: boolean;
}

const OTHER_TAGS = { "kubernetes.io/cluster/other": "owned" };

/** The simulator has to give each call the answer that it got, and to deny it on another cluster's bucket or group. */
export async function judgeScriptCalls(recorded: readonly RecordedCall[]): Promise<void> {
  const policySets = new Map<readonly object[], object[]>();
  const cases = new Map<string, Question & { expected: boolean }>();
  for (const { statements, action, resource: given, tags, isAllowed } of recorded) {
    const policies = policySets.get(statements) ?? [{ Version: "2012-10-17", Statement: statements }];
    policySets.set(statements, policies);
    const add = (resource: string, resourceTags: Record<string, string>, expected: boolean): void => {
      const question = { action, resource, context: tagged(resourceTags), policies, expected };
      cases.set(JSON.stringify(question), question);
    };
    const resource = action.includes(":Describe") ? "*" : given.replace(/:\d:/, `:${ACCOUNT}:`);
    add(resource, tags, isAllowed);
    if (resource !== "*") add(resource.replace(/(:::|GroupName\/)[^/]+/, "$1other"), OTHER_TAGS, false);
  }
  if (cases.size === 0) return;
  const verdicts = await areAllowed([...cases.values()]);
  const wrong = [...cases.values()].filter(({ expected }, index) => verdicts[index] !== expected);
  const lines = wrong.map((each) => `${describe(each)} should be ${each.expected ? "allowed" : "denied"}`);
  if (lines.length > 0) throw new Error(`The IAM simulator disagrees:\n${lines.join("\n")}`);
}
