// The simulator's own process: reads policies and requests as JSON, and writes a verdict for each request.
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const require = createRequire(join(process.argv[2], "package.json"));
const { runSimulation } = require("@cloud-copilot/iam-simulate");
const { createValidatedPolicy, validateIdentityPolicy } = require("@cloud-copilot/iam-policy");

const { policySets, requests } = await json(process.stdin);
const identities = policySets.map((policies) =>
  policies.map((policy, index) => ({
    name: `${index}`,
    policy: createValidatedPolicy(policy, validateIdentityPolicy),
  })),
);
const verdicts = [];
for (const { policySet, resourcePolicy, ...request } of requests) {
  const simulation = { request, resourcePolicy, identityPolicies: identities[policySet] };
  const outcome = await runSimulation(
    { ...simulation, serviceControlPolicies: [], resourceControlPolicies: [] },
    {},
  );
  verdicts.push(outcome.errors ? JSON.stringify(outcome.errors) : outcome.overallResult);
}
console.log(JSON.stringify(verdicts));
