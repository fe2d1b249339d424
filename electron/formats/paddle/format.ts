import { prefixOf, type ByteSource } from '../../io/byte-source';
import { peekText, type TextPeek } from '../../io/protobuf/peek-text';
import { WireCursor, WireType, peekFields } from '../../io/protobuf/wire';
import type { ModelInput, Recogniser, WeightsFile } from '../format';

export const paddleFormat: Recogniser = {
  label: 'Paddle',
  extensions: ['pdmodel'],
  furtherExtensions: ['json', 'pdiparams'],
  mayBeNamed: mayNameProgram,
  modelsOfWeights: programsOfWeights,
  matches: (input) => recognise(input) !== undefined,
};

/** A pickle is known only so that it can be refused by name. */
type PaddleForm = 'program' | 'pir' | 'pickle';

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

// Nothing in a program names its weights. The two find each other by the names that Paddle gives.

const OLD_PROGRAMS = ['__model__', 'model'];
const OLD_WEIGHTS = ['__params__', 'params'];

function mayNameProgram(fileName: string): boolean {
  return OLD_PROGRAMS.includes(fileName) || /\.json$/i.test(fileName);
}

function programsOfWeights({ name, file }: WeightsFile): string[] {
  const [, stem, info] = /^(.+)\.pdiparams(\.info)?$/i.exec(name) ?? [];
  // The content counts too, so that a failed download is named as such.
  if (!info && !startsWithRecord(file)) return [];
  return stem ? [`${stem}.pdmodel`, `${stem}.json`] : OLD_PROGRAMS;
}

/** The files that may hold all of a program's weights. The first is the one to miss. */
export function combinedWeightsOf(programName: string): string[] {
  const stem = programName.replace(/(\.pdmodel)?(\.(json|pbtxt|prototxt|textproto|txt))?$/i, '');
  const own = [`${stem}.pdiparams`, `${stem}.PDIPARAMS`];
  const isOld = OLD_PROGRAMS.includes(stem) && !/\.pdmodel|^model\.json$/i.test(programName);
  return isOld ? [...OLD_WEIGHTS, ...own] : [...own, ...OLD_WEIGHTS];
}

/** Two versions of 0 around no sequence offsets, and then a short description that has a type. */
function startsWithRecord(file: ByteSource): boolean {
  const start = prefixOf(file, 21);
  if (start.length < 21 || start.subarray(0, 16).some((byte) => byte !== 0)) return false;
  return start.readUInt32LE(16) < 256 && start[20] === 0x08;
}
