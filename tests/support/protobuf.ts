// Writes protobuf by hand, so that tests can make the odd and damaged encodings that real files have.

export type Bytes = Buffer;

export function varint(value: number | bigint) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest >= 0x80n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return Buffer.from([...bytes, Number(rest)]);
}

export const tag = (field: number, wireType: number) => varint(field * 8 + wireType);

export const intField = (field: number, value: number | bigint) =>
  Buffer.concat([tag(field, 0), varint(value)]);

export const floatField = (field: number, value: number) =>
  Buffer.concat([tag(field, 5), bytesOf(new Float32Array([value]))]);

/** The start of a length-delimited field, whose content the caller adds or leaves as a hole. */
export const fieldHeader = (field: number, length: number) =>
  Buffer.concat([tag(field, 2), varint(length)]);

export function bytesField(field: number, ...parts: (Bytes | string)[]) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([fieldHeader(field, content.length), content]);
}

export const packedInts = (field: number, values: (number | bigint)[]) =>
  bytesField(field, Buffer.concat(values.map(varint)));

export const bytesOf = (array: ArrayBufferView) =>
  Buffer.from(array.buffer, array.byteOffset, array.byteLength);
