// The floor for a stack: its finished JSON goes straight to the providers' bindings, with no token and no validation.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { App, DataResource, TerraformStack } from "cdktf";

const load = createRequire(resolve("bare.js"));
const { provider, resource, data, locals } = JSON.parse(readFileSync(process.argv[2]!, "utf8"));

const app = new App({ skipValidation: true });
const stack = new TerraformStack(app, "prod");
stack.addOverride("locals", locals);

function bindingOf(type: string, folder: string): any {
  if (type === "terraform_data") return DataResource;
  const [name] = type.split("_");
  const bindings =
    name === "kubectl" ? "./library/dist/.gen/providers/kubectl" : `@cdktf/provider-${name}/lib`;
  const exported = Object.values<any>(load(`${bindings}/${folder}/index.js`));
  return exported.find((each) => each.tfResourceType === type);
}

function add(type: string, folder: string, id: string, block: object): any {
  const element = new (bindingOf(type, folder))(stack, `${folder}.${id}`, {});
  for (const [key, value] of Object.entries(block)) if (key !== "//") element.addOverride(key, value);
  return element;
}

for (const [type, blocks] of Object.entries<object[]>(provider))
  for (const [index, block] of blocks.entries()) add(type, "provider", type + index, block);

for (const [kind, types] of Object.entries({ resource, data })) {
  for (const [type, blocks] of Object.entries<object>(types)) {
    const words = type.split("_");
    const folder = (kind === "data" ? [kind, ...words] : words.slice(1)).join("-");
    for (const [name, block] of Object.entries(blocks))
      add(type, folder, type + name, block).overrideLogicalId(name);
  }
}
app.synth();
