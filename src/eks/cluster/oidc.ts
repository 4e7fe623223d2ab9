import { EksIdentityProviderConfig } from "@cdktf/provider-aws/lib/eks-identity-provider-config/index.js";
import { IamOpenidConnectProvider } from "@cdktf/provider-aws/lib/iam-openid-connect-provider/index.js";
import { DataTlsCertificate } from "@cdktf/provider-tls/lib/data-tls-certificate/index.js";
import { TlsProvider } from "@cdktf/provider-tls/lib/provider/index.js";
import type { AwsSite } from "../../aws/site.js";
import { joinLists, tf } from "../../terraform/expressions/expression.js";
import { checkPattern, checkSize } from "../../terraform/props/limits.js";
import { error, propPath, type Problems } from "../../terraform/problem.js";
import { SHARED_ID, sharedScope } from "../../terraform/site.js";
import { known, knownItems } from "../../terraform/expressions/tokens.js";
import type { EksClusterProps, IdentityProviderOptions } from "./props.js";

interface Irsa {
  readonly provider: IamOpenidConnectProvider;
  readonly fingerprint?: string;
}

/** An issuer's URL as IAM's condition keys have it. */
export function withoutScheme(issuerUrl: string): string {
  return tf`trimprefix(${issuerUrl}, "https://")`.asString;
}

export function createIrsa(site: AwsSite, props: EksClusterProps, url: string): Irsa {
  for (const [index, thumbprint] of knownItems(props.customOidcThumbprints)) {
    site.check(
      checkPattern(
        propPath("customOidcThumbprints", index),
        thumbprint,
        /^[0-9a-fA-F]{40}$/,
        "Give 40 hexadecimal digits.",
      ),
    );
  }
  const fingerprint =
    (props.includeOidcRootCaThumbprint ?? true)
      ? site.data(DataTlsCertificate, [], { url, provider: tlsProvider(site) }).certificates.get(0)
          .sha1Fingerprint
      : undefined;
  const thumbprints = joinLists(fingerprint ? [fingerprint] : [], props.customOidcThumbprints);
  const provider = site.resource(IamOpenidConnectProvider, [], {
    url,
    clientIdList: joinLists(["sts.amazonaws.com"], props.openidConnectAudiences),
    // IAM fills in an empty list, which would then differ in every plan.
    thumbprintList: thumbprints.length > 0 ? thumbprints : undefined,
    tags: site.tagsOver({ Name: `${props.name}-eks-irsa` }),
  });
  return { provider, fingerprint };
}

export function createIdentityProviders(
  site: AwsSite,
  { identityProviders = {} }: EksClusterProps,
  clusterName: string,
): Record<string, EksIdentityProviderConfig> {
  site.check(checkIdentityProviders(identityProviders));
  const created = Object.entries(identityProviders).map(([key, { tags, ...oidc }]) => [
    key,
    site.resource(EksIdentityProviderConfig, key, {
      clusterName,
      oidc: { identityProviderConfigName: key, ...oidc },
      tags: site.tags(tags),
    }),
  ]);
  return Object.fromEntries(created);
}

function* checkIdentityProviders(providers: Readonly<Record<string, IdentityProviderOptions>>): Problems {
  if (Object.keys(providers).length > 1)
    yield error("identityProviders", "has more than one, and EKS takes one.", "Keep one.");
  for (const [key, options] of Object.entries(providers)) {
    const at = (name: string): string => propPath("identityProviders", key, name);
    yield* checkPattern(
      at("issuerUrl"),
      known(options.issuerUrl),
      /^https:\/\/[^\s?#]+$/,
      "Give an https:// URL with no query.",
    );
    for (const [claim, value] of Object.entries(options.requiredClaims ?? {})) {
      const prop = propPath(at("requiredClaims"), claim);
      yield* checkSize(prop, claim, 1, 63);
      yield* checkSize(prop, value, 1, 253);
    }
    for (const name of ["groupsPrefix", "usernamePrefix"] as const) {
      if (options[name]?.includes("system:"))
        yield error(at(name), 'holds "system:", which Kubernetes keeps for itself.', "Choose another.");
    }
  }
}

/** Aliased, so that it cannot clash with a provider of the user's. */
function tlsProvider({ scope }: AwsSite): TlsProvider {
  const shared = sharedScope(scope);
  return (
    (shared.node.tryFindChild("tls") as TlsProvider | undefined) ??
    new TlsProvider(shared, "tls", { alias: SHARED_ID })
  );
}
