import { crc32, deflateSync } from 'node:zlib';

/** A real PNG: a bar of this colour above a pale page. */
export function png([red, green, blue] = [85, 72, 217], width = 120, height = 80) {
  const number = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  };
  const rows = Array.from({ length: height }, (_, y) =>
    Buffer.from([
      0,
      ...Array(width)
        .fill(y < height / 4 ? [red, green, blue] : [240, 240, 245])
        .flat(),
    ]),
  );
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([number(width), number(height), Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.concat(rows))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
