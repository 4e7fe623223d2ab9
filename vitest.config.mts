import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: {
      "cdktf-aws-clusters/testing": source("testing/index.ts"),
      "cdktf-aws-clusters": source("index.ts"),
    },
  },
  test: { include: ["__tests__/**/*.test.ts"], testTimeout: 120_000 },
});
