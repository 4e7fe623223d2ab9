import { Password } from "@cdktf/provider-random/lib/password/index.js";
import { RandomProvider } from "@cdktf/provider-random/lib/provider/index.js";
import { StringResource } from "@cdktf/provider-random/lib/string-resource/index.js";
import type { Site } from "../terraform/site.js";
import { SUFFIX_LENGTH } from "./names.js";

/** The provider has no settings. With no block of its own, this one cannot clash with the user's. */
function requireProvider({ scope }: Site): void {
  if (scope.node.tryFindChild("random")) return;
  // Declared here, so that only a program with RKE2 loads the provider.
  class ImpliedRandomProvider extends RandomProvider {
    override toTerraform(): object {
      const { terraform } = super.toTerraform() as { terraform: object };
      return { terraform };
    }
  }
  new ImpliedRandomProvider(scope, "random");
}

export function createSuffix(site: Site): string {
  requireProvider(site);
  return site.resource(StringResource, "suffix", { length: SUFFIX_LENGTH, special: false, upper: false })
    .result;
}

export function createToken(site: Site, id: string): string {
  requireProvider(site);
  return site.resource(Password, id, { length: 40, special: false }).result;
}
