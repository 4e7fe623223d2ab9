/** One part of cloud-init's user data. */
interface MimePart {
  readonly content: string;
  readonly contentType?: string;
  readonly filename?: string;
  readonly mergeType?: string;
  /** How `content` is already encoded. */
  readonly transferEncoding?: string;
}

/**
 * A multipart document with the bytes that Terraform's `cloudinit_config` gives for the same parts: any
 * other would make a new launch template version, and replace the nodes of a cluster that moves here.
 */
export function multipart(parts: readonly MimePart[], boundary = "MIMEBOUNDARY"): string {
  while (parts.some(({ content }) => content.includes(`--${boundary}`))) boundary += "X";
  const sections = parts.map(
    ({ content, contentType = "text/plain", filename, mergeType, transferEncoding }) => {
      const headers = [
        ...(filename ? [`Content-Disposition: attachment; filename="${filename}"`] : []),
        `Content-Transfer-Encoding: ${transferEncoding ?? "7bit"}`,
        `Content-Type: ${contentType}`,
        "Mime-Version: 1.0",
        ...(mergeType ? [`X-Merge-Type: ${mergeType}`] : []),
      ];
      return `--${boundary}\r\n${headers.join("\r\n")}\r\n\r\n${content}\r\n`;
    },
  );
  const head = `Content-Type: multipart/mixed; boundary="${boundary}"\nMIME-Version: 1.0\r\n\r\n`;
  return `${head}${sections.join("")}--${boundary}--\r\n`;
}
