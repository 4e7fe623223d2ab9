import type { Finding } from "../../findings/finding.js";
import type { Plan } from "../../state/plan.js";

/** The strings in `value` that `mask` marks. */
function marked(value: unknown, mask: unknown): string[] {
  if (!mask) return [];
  if (typeof value !== "object" || value === null)
    return mask === true && typeof value === "string" ? [value] : [];
  return Object.entries(value).flatMap(([key, inner]) =>
    marked(inner, mask === true || (mask as Record<string, unknown>)[key]),
  );
}

/** Takes out of each finding the values that the plan marks as sensitive in its resource. */
export function withoutSecrets(findings: readonly Finding[], plan: Plan): Finding[] {
  const changes = new Map(
    plan.changes.filter(({ isDeposed }) => !isDeposed).map((each) => [each.address, each]),
  );
  return findings.map(({ message, commands, ...finding }) => {
    const change = changes.get(finding.address);
    // No finding shows a parameter's value, and a short one would be found in every word.
    const secrets = marked({ ...change?.after, value: undefined }, change?.sensitiveMask).filter(Boolean);
    const holdsSecret = (text: string): boolean => secrets.some((secret) => text.includes(secret));
    return {
      ...finding,
      message: secrets
        .sort((a, b) => b.length - a.length)
        .reduce((text, secret) => text.replaceAll(secret, "(sensitive)"), message),
      // Quoting may have changed a secret's form, and a command with a gap in it would not run.
      ...(commands && !commands.some((line) => holdsSecret(line.replaceAll("'\\''", "'"))) && { commands }),
    };
  });
}
