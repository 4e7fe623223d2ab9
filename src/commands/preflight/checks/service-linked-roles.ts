import { warning } from "../../findings/finding.js";
import { type JsonObject, objectOf, textsOf } from "../../state/json.js";
import { karpenterObjects } from "../plan/karpenter.js";
import { allAt, isCreated } from "../plan/values.js";
import type { Check, Target } from "../target.js";

const SPOT = "spot.amazonaws.com";

/**
 * EKS, Auto Scaling and Elastic Load Balancing make their own roles at their first use. Spot's is made only
 * for a caller that may do so, and Karpenter's controller may not. iam.ts checks the roles that policies name.
 */
export function serviceLinkedRoles(target: Target): Check[] {
  const { aws, inventory } = target;
  const pool = karpenterObjects(target, "NodePool").find(({ spec }) => allowsSpot(spec))?.change;
  const willBeMade = inventory
    .ofType("aws_iam_service_linked_role")
    .some((role) => isCreated(role) && role.after.aws_service_name === SPOT);
  if (!pool || willBeMade) return [];
  const message =
    "The pool may launch Spot instances, and the account lacks the role AWSServiceRoleForEC2Spot, which Karpenter cannot create. " +
    "Set createSpotServiceLinkedRole on Karpenter, or create it once.";
  const missing = {
    ...warning("service-linked-role-missing", pool, message),
    commands: [aws.command("iam", "create-service-linked-role", "--aws-service-name", SPOT)],
  };
  const run: Check["run"] = async () =>
    (await aws.get("iam:ListRoles", { PathPrefix: `/aws-service-role/${SPOT}/` })).length > 0
      ? undefined
      : missing;
  return [{ at: pool, subject: "Spot's service-linked role", run }];
}

function allowsSpot(spec: JsonObject): boolean {
  // Auto Mode's pools launch through EKS's own role.
  if (allAt(spec, "template.spec.nodeClassRef.kind").includes("NodeClass")) return false;
  return allAt(spec, "template.spec.requirements")
    .map(objectOf)
    .filter(({ key }) => key === "karpenter.sh/capacity-type")
    .every(
      ({ operator, values }) =>
        operator === "Exists" || textsOf(values).includes("spot") === (operator === "In"),
    );
}
