import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Vitest's global set-up: the run's temporary files go to one folder, which is deleted at the end. */
export default function useTemporaryFolder(): () => void {
  const folder = mkdtempSync(join(tmpdir(), "clusters-"));
  process.env.TMPDIR = folder;
  // Each App makes this folder if it sees none, and fails if another worker makes it at the same moment.
  mkdirSync(join(folder, "stacks"));
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
