import { resolve } from "node:path";

export { installTools, link, tool } from "../../src/sandbox/tools.js";

export const PROJECT_ROOT = resolve(__dirname, "../..");
