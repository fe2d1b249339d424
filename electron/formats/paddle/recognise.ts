import { prefixOf, type ByteSource } from '../../io/byte-source';
import { WireCursor, WireType, peekFields } from '../../io/protobuf/wire';
import type { ModelInput } from '../format';

/** A pickle is known only so that it can be refused by name. */
export type PaddleForm = 'program' | 'pir' | 'pickle';

/** Block 0 with its parent: -1, or 0 as some converters write it, and then a variable. */
const FIRST_BLOCK = /^080010(ffffffffffffffffff01|001a)/;
const PIR_MARK = /"base_code"\s*:\s*\{[^{}]*"magic"\s*:\s*"pir"/;
const PEEK = 2048;

export function recognise({ name, file }: ModelInput): PaddleForm | undefined {
  if (isBinaryProgram(file)) return 'program';
  if (isPir(file)) return 'pir';
  const isPickle = /^800[2-5]/.test(prefixOf(file, 2).toString('hex'));
  return isPickle && /^__model__$|\.(pdparams|pdopt)$/.test(name) ? 'pickle' : undefined;
}

function isBinaryProgram(file: ByteSource): boolean {
  const cursor = new WireCursor(file);
  const [block] = peekFields(cursor, 0, file.size);
  if (block?.number !== 1 || block.wireType !== WireType.delimited) return false;
  const start = cursor.bytes(block.payload, Math.min(block.payload + 16, file.size));
  return FIRST_BLOCK.test(start.toString('hex'));
}

/** Paddle writes the mark first. A tool that has rewritten the JSON may have put it last. */
function isPir(file: ByteSource): boolean {
  const start = asciiOf(prefixOf(file, PEEK));
  if (/^\s*\{\s*"base_code"/.test(start)) return PIR_MARK.test(start);
  if (!/^\s*\{\s*"program"/.test(start)) return false;
  const length = Math.min(PEEK, file.size);
  return PIR_MARK.test(asciiOf(file.read(file.size - length, length)));
}

/** Without byte-order marks, and the zeros of UTF-16. */
function asciiOf(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/[^\s!-~]/g, '');
}
