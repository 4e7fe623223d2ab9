import { gunzipSync } from "node:zlib";
import { parse } from "yaml";

interface Part {
  readonly filename: string;
  readonly contentType: string;
  readonly body: string;
}

interface NodeFile {
  readonly path: string;
  readonly content: string;
  readonly mode: number;
}

/** The MIME parts of a launch template's `user_data`. */
export function partsOf(userData: string): Part[] {
  const text = gunzipSync(Buffer.from(userData, "base64")).toString();
  const boundary = /boundary="(.+)"/.exec(text)![1];
  return text
    .split(new RegExp(`\\r?\\n--${boundary}(?:--)?\\r?\\n`))
    .slice(1, -1)
    .map((part) => {
      const [, headers, body] = /^(.*?)\r?\n\r?\n(.*)$/s.exec(part)!;
      return {
        filename: /filename="(.+)"/.exec(headers)![1],
        contentType: /Content-Type: ([\w/-]+)/.exec(headers)![1],
        body: /Encoding: base64/.test(headers) ? Buffer.from(body, "base64").toString() : body,
      };
    });
}

export function cloudConfigOf(userData: string): any {
  return parse(partsOf(userData).find(({ filename }) => filename === "cloud-config.yaml")!.body);
}

/** Every file that cloud-init writes from the user data, the scripts that it then runs included. */
export function filesOf(userData: string): NodeFile[] {
  const written = cloudConfigOf(userData).write_files.map((file: any) => ({
    path: file.path,
    content: file.encoding === "b64" ? Buffer.from(file.content, "base64").toString() : file.content,
    mode: parseInt(file.permissions, 8),
  }));
  const scripts = partsOf(userData)
    .filter(({ contentType }) => contentType === "text/x-shellscript")
    .map(({ filename, body }) => ({
      path: `/var/lib/cloud/instance/scripts/${filename}`,
      content: body,
      mode: 0o700,
    }));
  return [...written, ...scripts];
}

export function fileOf(userData: string, path: string): string | undefined {
  return filesOf(userData).find((file) => file.path === path)?.content;
}
