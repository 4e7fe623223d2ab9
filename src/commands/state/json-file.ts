import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { isObject, type JsonObject } from "./json.js";

const MAX_MEGABYTES = 200;
const MAX_BYTES = MAX_MEGABYTES * 1024 * 1024;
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
  const text = decode(readBytes(path)).trim();
  if (text === "") throw refuse("is empty");
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw refuse(whyNotJson(text, String(error)));
  }
  if (!isObject(value)) throw refuse("is not a JSON object");
  return value;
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

/** JSON starts with an ASCII character, so a zero byte shows UTF-16 even without a byte order mark. */
function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  if (first === 0xff || second === 0) return bytes.toString("utf16le");
  if (first === 0xfe || first === 0) {
    return bytes
      .subarray(0, bytes.length - (bytes.length % 2))
      .swap16()
      .toString("utf16le");
  }
  return bytes.toString("utf8");
}

function whyNotJson(text: string, parserMessage: string): string {
  if (text.startsWith("PK")) return "is a saved plan in Terraform's binary format, not JSON";
  if (text.startsWith("[command]")) {
    return "is not JSON: it was written through setup-terraform's wrapper (set terraform_wrapper: false)";
  }
  if (text.startsWith('{"@level"')) return "is the log that Terraform's -json flag prints, not one document";
  if (!text.startsWith("{")) return "is not JSON";
  const position = Number(/position (\d+)/.exec(parserMessage)?.[1] ?? Number.NaN);
  if (position >= text.length || parserMessage.includes("end of JSON input")) return "is cut short";
  if (Number.isNaN(position)) return "is not valid JSON";
  return `is not valid JSON, at line ${text.slice(0, position).split("\n").length}`;
}
