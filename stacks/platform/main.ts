import { App } from "cdktf";
import { addEnvironment } from "./platform.js";
import { environments } from "./settings.js";

const app = new App();
for (const env of environments) addEnvironment(app, env);
app.synth();
console.log(
  `Wrote the stacks of ${environments.map(({ name }) => name).join(" and ")} in ${app.outdir}/stacks`,
);
