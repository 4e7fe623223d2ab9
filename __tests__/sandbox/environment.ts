export * from "../../src/sandbox/environment.js";
