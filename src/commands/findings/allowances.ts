import { fileLabel, readTextFile } from "../state/json-file.js";
import { type Finding, warning } from "./finding.js";

/** Says that the findings of a rule, at an address, or both, are intended. */
export interface Allowance {
  /** As it was written. */
  readonly text: string;
  readonly rule?: string;
  /** It covers a module's resources and a resource's instances. `*` stands for any characters. */
  readonly address?: string;
  readonly reason?: string;
}

export interface AllowedFinding extends Finding {
  readonly allowedBy: string;
  readonly reason?: string;
}

export interface Verdict {
  /** No finding is an error. */
  readonly safe: boolean;
  /** Those that no allowance covers, errors first. */
  readonly findings: readonly Finding[];
  readonly allowed: readonly AllowedFinding[];
}

const FORMS = "Write a rule, an address or RULE:ADDRESS, such as release-lost:helm_release.keda";

/** An incomplete plan hides what it would lose, so nobody can have meant it. */
const NEVER_ALLOWED = "plan-errored";

/** `place` names the option or the line in an error, which never quotes it: a wrong file may hold secrets. */
export function parseAllowance(text: string, place: string, reason?: string): Allowance {
  const [, rule, address] = /^(?:([a-z][a-z0-9-]*)(?::\s*|$))?(.+)?$/.exec(text) ?? [];
  const isAddress = /^[\p{L}_*][\p{L}\p{N}_*.-]*(\[.*\][\p{L}\p{N}_*.-]*)?$/u.test(address ?? "");
  if (address === undefined ? rule === undefined || text.includes(":") : !isAddress)
    throw new Error(`${place} is not an allowance. ${FORMS}.`);
  return { text, rule, address, reason };
}

/** One allowance a line. A `#` starts a comment, which after an allowance is its reason. */
export function readAllowances(path: string): Allowance[] {
  return readTextFile(path)
    .split(/\r\n?|\n/)
    .flatMap((line, index) => {
      const comment = line.replace(/"(?:[^"\\]|\\.)*"/g, (key) => "x".repeat(key.length)).indexOf("#");
      const text = (comment < 0 ? line : line.slice(0, comment)).trim();
      const reason = comment < 0 ? undefined : line.slice(comment + 1).trim() || undefined;
      return text === "" ? [] : parseAllowance(text, `Line ${index + 1} of ${fileLabel(path)}`, reason);
    });
}

/** Takes out the findings that are intended, and warns of each allowance that covers none. */
export function applyAllowances(all: readonly Finding[], allowances: readonly Allowance[]): Verdict {
  const covering = matcher(allowances);
  const used = new Set<string>();
  const findings: Finding[] = [];
  const allowed: AllowedFinding[] = [];
  for (const finding of all) {
    const matches = finding.rule === NEVER_ALLOWED ? [] : covering(finding);
    for (const match of matches) used.add(keyOf(match));
    const [first] = matches;
    if (first) allowed.push({ ...finding, allowedBy: first.text, reason: first.reason });
    else findings.push(finding);
  }
  for (const { text } of allowances.filter((allowance) => !used.has(keyOf(allowance)))) {
    const message = `The allowance ${text} covers nothing in this plan. Correct it, or remove it before it lets a later loss through.`;
    findings.push(warning("allowance-unused", { address: "" }, message));
  }
  findings.sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  return { safe: findings.every(({ severity }) => severity !== "error"), findings, allowed };
}

/** Shells, and PowerShell above all, drop the quotes of an instance key, so they do not count. */
function unquoted(address: string): string {
  return address.replaceAll('"', "");
}

function keyOf({ rule = "", address = "" }: Pick<Allowance, "rule" | "address">): string {
  return `${rule}:${unquoted(address)}`;
}

/** Looks plain allowances up by key, so that a long file does not make the work quadratic. */
function matcher(allowances: readonly Allowance[]): (finding: Finding) => Allowance[] {
  const plain = new Map(allowances.map((allowance) => [keyOf(allowance), allowance]));
  const patterns = allowances.filter(({ address }) => address?.includes("*"));
  return ({ rule, address }) => {
    const ends = [...address.matchAll(/[.[]/g)].map(({ index }) => index).reverse();
    const scopes = [address, ...ends.map((end) => address.slice(0, end))].map(unquoted);
    const keys = [...scopes, ""].flatMap((scope) => [`${rule}:${scope}`, `:${scope}`]);
    const fits = (pattern: Allowance): boolean =>
      (pattern.rule ?? rule) === rule && scopes.some((scope) => fitsPattern(scope, pattern.address ?? ""));
    return [...keys.flatMap((key) => plain.get(key) ?? []), ...patterns.filter(fits)];
  };
}

function fitsPattern(address: string, pattern: string): boolean {
  const [first = "", ...middle] = unquoted(pattern).split("*");
  const last = middle.pop() ?? "";
  if (!address.startsWith(first)) return false;
  let end = first.length;
  for (const part of middle) {
    const found = address.indexOf(part, end);
    if (found < 0) return false;
    end = found + part.length;
  }
  return address.slice(end).endsWith(last);
}
