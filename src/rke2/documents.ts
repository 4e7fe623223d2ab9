import { parse } from "yaml";
import { tf } from "../terraform/expressions/expression.js";
import { holdsToken, isToken } from "../terraform/expressions/tokens.js";
import type { Rke2Document } from "./node-props.js";

/** JSON, which is YAML too, in plain ASCII: YAML forbids some characters that JSON leaves as they are. */
export function flowYaml(value: unknown): string {
  if (holdsToken(value)) return tf`jsonencode(${value})`.asString;
  return JSON.stringify(value).replace(/[^ -~]/gu, (character) => {
    return `\\U${(character.codePointAt(0) ?? 0).toString(16).padStart(8, "0")}`;
  });
}

/** Text stays as it is. Data gets a line for each key, so that a script can append more. */
export function yamlText(document: Rke2Document): string {
  if (typeof document === "string") return document;
  if (isToken(document)) return tf`yamlencode(${document})`.asString;
  const entries = Object.entries(document).filter(([, value]) => value !== undefined);
  return entries.map(([key, value]) => `${flowYaml(key)}: ${flowYaml(value)}\n`).join("");
}

/** The document's data as far as synth knows it, or why its text is not YAML. */
export function readDocument(document: Rke2Document | undefined): { data: unknown; syntaxError?: string } {
  if (document === undefined || document === "" || isToken(document)) return { data: {} };
  if (typeof document !== "string") return { data: document };
  try {
    const data: unknown = parse(document, { merge: true, logLevel: "error" }) ?? {};
    return isCircular(data) ? { data: {}, syntaxError: "an alias refers to itself" } : { data };
  } catch (cause) {
    return { data: {}, syntaxError: (cause as Error).message.replace(/:?\n.*/s, "") };
  }
}

function isCircular(value: unknown, parents: readonly unknown[] = []): boolean {
  if (typeof value !== "object" || value === null) return false;
  return (
    parents.includes(value) || Object.values(value).some((item) => isCircular(item, [...parents, value]))
  );
}
