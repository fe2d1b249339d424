import { prefixOf, type ByteSource } from '../../io/byte-source';
import { peekText, type TextPeek } from '../../io/protobuf/peek-text';
import { WireCursor, WireType, peekFields } from '../../io/protobuf/wire';
import type { ModelInput } from '../format';

/** A pickle is known only so that it can be refused by name. */
export type PaddleForm = 'program' | 'pir' | 'pickle';

/** Block 0 with its parent: -1, or 0 as some converters write it, and then a variable. */
const FIRST_BLOCK = /^080010(ffffffffffffffffff01|001a)/;

export function recognise({ name, file }: ModelInput): PaddleForm | undefined {
  if (isBinaryProgram(file)) return 'program';
  const text = peekText(file);
  if (text && isPir(text)) return 'pir';
  if (text && isTextProgram(text)) return 'program';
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

function isTextProgram(text: TextPeek): boolean {
  return text.has('blocks', 'parent_idx') || text.has('blocks', 'vars', 'type', 'type');
}

/** Paddle writes the mark first. A tool that has rewritten the JSON may have put it last. */
function isPir(text: TextPeek): boolean {
  if (text.encoding !== 'json') return false;
  if (text.has('base_code')) return text.value('base_code', 'magic') === 'pir';
  return text.has('program', 'regions', 'blocks', 'ops');
}
