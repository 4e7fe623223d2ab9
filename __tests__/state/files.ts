import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Writes bytes, text or JSON to a new temporary file, and gives its path. */
export function fileOf(content: Buffer | string | object): string {
  const path = join(mkdtempSync(join(tmpdir(), "input-")), "input.json");
  writeFileSync(
    path,
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return path;
}

/** A version 4 state of managed resources, each given as `"type.name": attributes`. */
export function stateOf(resources: Record<string, object>): object {
  return {
    version: 4,
    lineage: "test",
    resources: Object.entries(resources).map(([address, attributes]) => {
      const [type, name] = address.split(".");
      return { mode: "managed", type, name, instances: [{ attributes }] };
    }),
  };
}
