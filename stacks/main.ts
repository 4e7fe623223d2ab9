import { App } from "cdktf";
import { STACKS } from "./index.js";

const app = new App();
for (const [name, Stack] of Object.entries(STACKS)) new Stack(app, name);
app.synth();
