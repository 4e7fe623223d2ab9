/** A version number. `patch` is absent when only a minor was given, as in `0.37`. */
interface Version {
  readonly major: number;
  readonly minor: number;
  readonly patch?: number;
}

// A suffix cannot be a version itself: `1.29-1.30` is a range, and must not pass for 1.29.
const AS_TYPED =
  /^v?(\d{1,3})\.(\d{1,3})(?:\.(?:(\d{1,3})|[x*]))?(?:(?:\+|-(?!v?\d+\.\d))[0-9a-z][0-9a-z.+-]*)?$/i;

/** Reads `v0.34.1`, `0.37`, `1.9.x` or `v1.29.3-eks-ae9a62a`. Anything else, a token too, is undefined. */
export function parseVersion(text: string): Version | undefined {
  const [, major, minor, patch] = AS_TYPED.exec(text.trim()) ?? [];
  if (major === undefined || minor === undefined) return undefined;
  return { major: Number(major), minor: Number(minor), ...(patch !== undefined && { patch: Number(patch) }) };
}

/** For text that `parseVersion` has accepted already. */
export function versionOf(text: string): Version {
  const version = parseVersion(text);
  if (!version) throw new Error(`${JSON.stringify(text)} is not a version such as 1.35 or 1.14.1.`);
  return version;
}

/** `v1.29.3-eks-ae9a62a` gives `1.29`. */
export function minorOf(text: string): string {
  const { major, minor } = versionOf(text);
  return `${major}.${minor}`;
}

/** The version without its `v` and its suffix. */
export function plainVersion(text: string): string {
  const { patch } = versionOf(text);
  return patch === undefined ? minorOf(text) : `${minorOf(text)}.${patch}`;
}

/** One number that sorts as versions do. A missing patch counts as 0. */
function versionRank(text: string): number {
  const { major, minor, patch = 0 } = versionOf(text);
  return major * 1_000_000 + minor * 1_000 + patch;
}

/** Negative when `a` is older than `b`, zero when they are the same, positive when it is newer. */
export function compareVersions(a: string, b: string): number {
  return versionRank(a) - versionRank(b);
}

export function isAtLeast(version: string, floor: string): boolean {
  return compareVersions(version, floor) >= 0;
}

/** How many minors `to` is ahead of `from`, within one major. */
export function minorsBetween(from: string, to: string): number {
  return compareVersions(minorOf(to), minorOf(from)) / 1_000;
}

/** `1.33` and 1 give `1.34`. */
export function addMinors(version: string, count: number): string {
  const { major, minor } = versionOf(version);
  return `${major}.${minor + count}`;
}
