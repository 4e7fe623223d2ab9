import { isPlainObject } from "../terraform/expressions/tokens.js";

/** The keys under which charts' values and Kubernetes' objects ask for a volume. */
const CLAIM_KEY =
  /^(persistence|persistentVolume(Claim)?|storage(Class(Name)?|Spec)?|volumeClaimTemplates?)$/;

export function mentionsVolumeClaim(data: unknown): boolean {
  if (Array.isArray(data)) return data.some(mentionsVolumeClaim);
  return (
    isPlainObject(data) &&
    Object.entries(data).some(([key, value]) => CLAIM_KEY.test(key) || mentionsVolumeClaim(value))
  );
}
