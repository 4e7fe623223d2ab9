import { readFileSync } from "node:fs";
import { join } from "node:path";

const page = readFileSync(join(__dirname, "../../docs/preflight.md"), "utf8");

/** The actions of the policy in the manual. */
export const POLICY: string[] = JSON.parse(/```json\n(.*?)```/s.exec(page)![1]!).Statement.Action;
