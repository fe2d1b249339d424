import { gzipSync } from 'node:zlib';
import { Header, type HeaderData } from 'tar/header';
import { Pax } from 'tar/pax';

const BLOCK = 512;

/** A header and its content, after an extended header if a name does not fit. */
export function tarEntry(fields: HeaderData, content: Buffer | string = '') {
  const data = Buffer.from(content);
  const header = new Header({ type: 'File', size: data.length, ...fields });
  const extension = header.encode() ? [new Pax(fields).encode()] : [];
  return Buffer.concat([
    ...extension,
    header.block,
    data,
    Buffer.alloc(-data.length & (BLOCK - 1)),
  ]);
}

export function tarOf(files: Record<string, Buffer | string>, ...further: Buffer[]) {
  const entries = Object.entries(files).map(([path, content]) => tarEntry({ path }, content));
  return Buffer.concat([...entries, ...further, Buffer.alloc(2 * BLOCK)]);
}

export const tarGzOf = (files: Record<string, Buffer | string>) => gzipSync(tarOf(files));
