// The least that any library could do for a stack: it gives that stack's finished JSON to the providers' bindings.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { App, TerraformStack } from "cdktf";

const load = createRequire(__filename);
const finished = JSON.parse(readFileSync(process.argv[2]!, "utf8"));

const app = new App({ skipValidation: true });
const stack = new TerraformStack(app, "prod");
new AwsProvider(stack, "aws", { region: "eu-west-1" });
stack.addOverride("locals", finished.locals);

for (const kind of ["resource", "data"]) {
  for (const [type, blocks] of Object.entries<object>(finished[kind])) {
    const [provider, ...words] = type.split("_");
    // It has no prebuilt package.
    if (provider === "kubectl") continue;
    const folder = (kind === "data" ? [kind, provider, ...words] : words).join("-");
    const exported = Object.values<any>(load(`@cdktf/provider-${provider}/lib/${folder}/index.js`));
    const Binding = exported.find((each) => each.tfResourceType === type);
    for (const [name, block] of Object.entries(blocks)) {
      const element = new Binding(stack, [kind, type, name].join("."), {});
      for (const [key, value] of Object.entries(block)) if (key !== "//") element.addOverride(key, value);
    }
  }
}
app.synth();
