import { deflateRawSync, gzipSync } from "node:zlib";

function fields(...values: [bytes: number, value: number][]): Buffer {
  return Buffer.concat(
    values.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

/** A zip file of one entry as Go writes it, and so RKE2: deflated, with the sizes after the data. */
export function zipOf(name: string, content: Buffer): Buffer {
  const data = deflateRawSync(content);
  const gzip = gzipSync(content);
  const sizes = fields([4, gzip.readUInt32LE(gzip.length - 8)], [4, data.length], [4, content.length]);
  const method = fields([2, 20], [2, 8], [2, 8], [2, 0], [2, 33]);
  const lengths = fields([2, name.length], [2, 0]);
  const local = [fields([4, 0x04034b50]), method, Buffer.alloc(12), lengths, Buffer.from(name)];
  const entry = Buffer.concat([...local, data, fields([4, 0x08074b50]), sizes]);
  const central = [
    fields([4, 0x02014b50], [2, 20]),
    method,
    sizes,
    lengths,
    Buffer.alloc(14),
    Buffer.from(name),
  ];
  const directory = Buffer.concat(central);
  const end = fields(
    [4, 0x06054b50],
    [4, 0],
    [2, 1],
    [2, 1],
    [4, directory.length],
    [4, entry.length],
    [2, 0],
  );
  return Buffer.concat([entry, directory, end]);
}

/** A snapshot for `MemoryEtcd`, of a cluster that had these tokens. */
export function snapshotWith(token: string, agentToken: string): Buffer {
  const bootstrap = { token, passwd: `${agentToken},node,\n${token},server,\n`, authority: "old" };
  return Buffer.from(JSON.stringify([["bootstrap", bootstrap]]));
}
