import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { isObject, type JsonObject } from "./json.js";
import { decode } from "iconv-lite";
import { outline, whyNotJson } from "./json-errors.js";

const MAX_MEGABYTES = 200;
const MAX_BYTES = MAX_MEGABYTES * 1024 * 1024;
const MAX_DEPTH = 256;
const STDIN = 0;

/** How messages name the file. */
export function fileLabel(path: string): string {
  return path === "-" ? "Standard input" : path;
}

/**
 * Reads a JSON object from a file, or from standard input for `-`, in UTF-8 or UTF-16.
 * No error quotes the file, which may hold secrets. `howToMake` ends each message about its content.
 */
export function readJsonFile(path: string, howToMake: string): JsonObject {
  const refuse = (cause: string): Error => new Error(`${fileLabel(path)} ${cause}. ${howToMake}`);
  const text = readTextFile(path).trim();
  if (text === "") throw refuse("is empty");
  if (/^[[{]/.test(text) && outline(text, MAX_DEPTH).isTooDeep) {
    throw new Error(
      `${fileLabel(path)} is nested over ${MAX_DEPTH} levels deep, the most that this command reads.`,
    );
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw refuse(whyNotJson(text, String(error)));
  }
  if (!isObject(value)) throw refuse("is not a JSON object");
  return value;
}

/** Reads a file, or standard input for `-`. It may be UTF-8, or UTF-16 as Windows PowerShell writes it. */
export function readTextFile(path: string): string {
  const bytes = readBytes(path);
  return decode(bytes, bytes.subarray(0, 4).includes(0) ? "utf-16" : "utf-8");
}

function readBytes(path: string): Buffer {
  let descriptor = STDIN;
  try {
    if (path !== "-") descriptor = openSync(path, "r");
    return readUpToLimit(descriptor, path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    const causes: Record<string, string> = { ENOENT: "does not exist", EISDIR: "is a folder, not a file" };
    throw new Error(`${fileLabel(path)} ${causes[code] ?? `cannot be read (${code})`}.`);
  } finally {
    if (descriptor !== STDIN) closeSync(descriptor);
  }
}

function readUpToLimit(descriptor: number, path: string): Buffer {
  const chunks: Buffer[] = [];
  const scratch = Buffer.allocUnsafe(1024 * 1024);
  const declared = fstatSync(descriptor).size;
  // A pipe declares no size, so count as well.
  for (let total = 0; Math.max(declared, total) <= MAX_BYTES;) {
    const count = readSome(descriptor, scratch);
    if (count === 0) return Buffer.concat(chunks);
    chunks.push(Buffer.from(scratch.subarray(0, count)));
    total += count;
  }
  throw new Error(`${fileLabel(path)} is over ${MAX_MEGABYTES} MB, the most that this command reads.`);
}

function readSome(descriptor: number, buffer: Buffer): number {
  for (;;) {
    try {
      return readSync(descriptor, buffer);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows ends a pipe with an error, and a non-blocking pipe gives one while its writer is still busy.
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}
