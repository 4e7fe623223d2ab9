import { App } from "cdktf";
import { matchers, synthStack, warningsOf } from "cdktf-aws-clusters/testing";
import { describe, expect, test } from "vitest";
import { addEnvironment } from "./platform.js";
import { environments } from "./settings.js";

expect.extend(matchers);

describe.each(environments)("$name", (env) => {
  const app = new App();
  const stacks = addEnvironment(app, env);
  // This runs the library's checks, so a mistake fails here with its prop's name.
  const warnings = warningsOf(app);
  const [network, cluster, addons] = Object.values(stacks).map(synthStack);

  test("has no warning", () => {
    expect(warnings).toEqual([]);
  });

  test("records its traffic", () => {
    expect(network).toHaveResourceWithProperties("aws_flow_log", { trafficType: "ALL" });
  });

  test("protects its cluster from deletion if it is production", () => {
    expect(cluster).toHaveResourceWithProperties("aws_eks_cluster", { deletionProtection: env.isProduction });
  });

  test("encrypts its volumes", () => {
    expect(addons).toHaveResourceWithProperties("kubectl_manifest", {
      yamlBody: { kind: "StorageClass", parameters: { encrypted: "true" } },
    });
  });

  test.each(Object.keys(env.teams))("holds the team %s to a quota", (namespace) => {
    expect(addons).toHaveResourceWithProperties("kubectl_manifest", {
      yamlBody: { kind: "ResourceQuota", metadata: { namespace } },
    });
  });

  test("makes no team an administrator", () => {
    expect(addons).not.toHaveResource("aws_eks_access_policy_association");
  });
});
