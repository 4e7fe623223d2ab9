export * from "../../../src/sandbox/server/http.js";
