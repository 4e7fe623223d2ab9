import { DataResource, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { describe, expect, it } from "vitest";
import { checkPattern, checkRange, checkSize } from "../../src/terraform/props/limits.js";
import { Moves } from "../../src/terraform/moves.js";
import { Site } from "../../src/terraform/site.js";
import { workspace } from "../sandbox/index.js";
import { newApp, synthJson, variable } from "../support/synth.js";

const emptyStack = (app = newApp(), id = "test") => new TerraformStack(app, id);
const siteIn = (scope: Construct, id: string, dependsOn: Construct[] = []) =>
  new Site(new Construct(scope, id), dependsOn);

describe("real Terraform", () => {
  it("takes any keys as addresses, and keeps them apart", async () => {
    const stack = emptyStack();
    const site = siteIn(stack, "1 odd/id");
    const keys = ["a.b", "a-b", "a_b", "a/b", "a b", "A_b", "a__b", "_a", "", "é", "è"];
    for (const key of keys) site.resource(DataResource, key, { input: { key } });
    const { resource_changes } = await workspace(stack).plan();
    expect(resource_changes.map(({ change }) => change.after.input.key).sort()).toEqual([...keys].sort());
  });

  it("orders a resource after a whole construct, and after what is added later", async () => {
    const stack = emptyStack();
    const first = siteIn(stack, "first");
    first.resource(DataResource, "a", {});
    first.resource(DataResource, "b", {});
    siteIn(stack, "second", [first.scope]).resource(DataResource, [], {});
    first.resource(DataResource, "later", {});
    expect((await workspace(stack).graph()).dependenciesOf("terraform_data.second")).toEqual([
      "terraform_data.first__a",
      "terraform_data.first__b",
      "terraform_data.first__later",
    ]);
  });

  it("records in the state all that many resources wait for through locals", async () => {
    const stack = emptyStack();
    const [a, b] = [siteIn(stack, "a"), siteIn(stack, "b")];
    const last = siteIn(stack, "last", [a.scope, b.scope]);
    for (const site of [a, b, last]) for (const key of "123456789") site.resource(DataResource, key, {});
    expect(synthJson(stack).resource.terraform_data.last__1.depends_on).toEqual([
      "local.order__test__a",
      "local.order__test__b",
    ]);
    const terraform = workspace(stack);
    await terraform.apply();
    const { resources } = await terraform.state();
    expect(resources.find(({ name }: any) => name === "last__1").instances[0].dependencies).toHaveLength(18);
  });

  it("plans a stack whose dependency is in another, which it then comes after", async () => {
    const app = newApp();
    const [one, two] = [emptyStack(app, "one"), emptyStack(app, "two")];
    siteIn(two, "user", [siteIn(one, "base").resource(DataResource, [], {})]).resource(DataResource, [], {});
    expect((await workspace(two).plan()).resource_changes.map(({ address }) => address)).toEqual([
      "terraform_data.user",
    ]);
    expect(two.dependencies).toEqual([one]);
  });

  it("follows moves from several places, and forgets without destroying", async () => {
    const build = (...ids: string[]) => {
      const stack = emptyStack();
      for (const id of ids) siteIn(stack, id).resource(DataResource, [], {});
      return stack;
    };
    const terraform = workspace(build("a", "b", "c"));
    await terraform.apply();
    const next = build("x", "y");
    new Moves(next, "one", { moved: [{ from: "terraform_data.a", to: "terraform_data.x" }], import: [] });
    new Moves(next, "two", {
      moved: [{ from: "terraform_data.b", to: "terraform_data.y" }],
      removed: [{ from: "terraform_data.c", lifecycle: { destroy: false } }],
    });
    const { resource_changes } = await terraform.update(next).plan();
    expect(resource_changes.map(({ name, change }) => `${name} ${change.actions}`).sort()).toEqual([
      "c forget",
      "x no-op",
      "y no-op",
    ]);
  });

  it("checks a token at plan, with the message that synth would give", async () => {
    const stack = emptyStack();
    const site = siteIn(stack, "thing");
    const name = variable(stack, "name", "ok").stringValue;
    site.check(checkSize("name", name, 1, 3), checkPattern("name", name, /^\w+$/, 'Use "${letters}".'));
    site.guard(site.resource(DataResource, [], {}));
    site.check(checkRange("size", variable(stack, "size", 1).numberValue, 1, 5));
    const terraform = workspace(stack);
    expect((await terraform.plan()).resource_changes).toHaveLength(1);
    const message = await terraform.planError({ variables: { name: "a b c", size: 6 } });
    expect(message).toContain("[test/thing] name has too many or too few characters.");
    expect(message).toContain('[test/thing] name is not valid. Use "${letters}".');
    expect(message).toContain("[test/thing] size is out of range. Give a number from 1 to 5.");
  });
});
