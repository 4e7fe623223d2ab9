const [QUOTE, BACKSLASH] = [0x22, 0x5c];

interface Outline {
  readonly isTooDeep: boolean;
  /** Where the first object or list ends, if it does. */
  readonly end?: number;
}

/** Follows the brackets of JSON text, which is far cheaper than to parse a file that will be refused. */
export function outline(text: string, maxDepth = Infinity): Outline {
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') {
      for (index++; index < text.length && text.charCodeAt(index) !== QUOTE; index++) {
        if (text.charCodeAt(index) === BACKSLASH) index++;
      }
    } else if (character === "{" || character === "[") {
      if (++depth > maxDepth) return { isTooDeep: true };
    } else if ((character === "}" || character === "]") && --depth === 0) {
      return { isTooDeep: false, end: index + 1 };
    }
  }
  return { isTooDeep: false };
}

/** What pipes and CI wrappers put in a file in place of Terraform's JSON, or around it. */
const OTHER_OUTPUT: readonly [pattern: RegExp, cause: string][] = [
  [/^PK/, "is a saved plan in Terraform's binary format, not JSON"],
  [
    /^(\[command\]|::(debug|set-output|error|group)\b)/m,
    "has the [command] or ::debug:: lines of the setup-terraform or setup-opentofu wrapper (set terraform_wrapper: false, or tofu_wrapper: false)",
  ],
  [/^\{"@level"/, "is the log that Terraform's -json flag prints, not one document"],
  [
    /^(\S+ )?(STDOUT|INFO|WARN|DEBUG) +\S|^time=\S+ level=/m,
    "has Terragrunt's log lines (run it with --tf-forward-stdout, and keep standard error out)",
  ],
  [
    /^\S+ \[(TRACE|DEBUG|INFO|WARN)\] /m,
    "has Terraform's log lines (unset TF_LOG, or keep standard error out)",
  ],
  [
    /\b(Error|Warning): (?=[A-Z])/,
    "has one of Terraform's errors or warnings (see it in the file, and keep standard error out)",
  ],
  [
    /will perform the following actions|No changes\.|^# [\w.[\]"-]+:\r?$/m,
    "is Terraform's output for people, not JSON: the -json flag is missing",
  ],
  [/^> .+\r?\n> /, "starts with the banner of npm run (add --silent)"],
  [/^</, "is HTML or XML, such as a server's error page, not JSON"],
  [/^ey[\w+/]{20}/, "is encoded in base64, not JSON"],
];

/** The cause, in words that quote nothing of the text. */
export function whyNotJson(text: string, parserMessage: string): string {
  // Only what is outside the document is searched: its strings may hold any words.
  const start = text.startsWith('{"@level"') ? -1 : text.search(/^\{/m);
  const end = start < 0 ? undefined : outline(text.slice(start)).end;
  const before = start < 0 ? text : text.slice(0, start);
  const after = end === undefined ? "" : text.slice(start + end).trim();
  const around = `${before.slice(0, 10_000)}${after.slice(0, 10_000)}`;
  const known = OTHER_OUTPUT.find(([pattern]) => pattern.test(withoutColours(around)));
  if (known) return known[1];
  if (start < 0) return "is not JSON";
  if (start > 0) return `has other output before its JSON, which starts at line ${lineAt(text, start)}`;

  const position = Number(/position (\d+)/.exec(parserMessage)?.[1] ?? Number.NaN);
  if (position >= text.length || parserMessage.includes("end of JSON input")) return "is cut short";
  if (Number.isNaN(position)) return "is not valid JSON";
  const line = lineAt(text, position);
  if (end !== undefined && position >= end) {
    return after.startsWith("{")
      ? `has a second document at line ${line}, as >> or a run over several stacks leaves`
      : `has other output after its JSON, at line ${line}`;
  }
  return /[\r\n]/.test(text[position] ?? "")
    ? `is not valid JSON: line ${line} is broken in the middle, as a terminal or Out-File -Width wraps long lines`
    : `is not valid JSON, at line ${line}`;
}

function withoutColours(text: string): string {
  // eslint-disable-next-line no-control-regex -- a terminal's escape sequences
  return text.replace(/\x1b\[[\d;]*m/g, "");
}

function lineAt(text: string, position: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < position; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
