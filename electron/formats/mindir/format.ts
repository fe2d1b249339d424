import { prefixOf, type ByteSource } from '../../io/byte-source';
import { peekText } from '../../io/protobuf/peek-text';
import { WireCursor, WireType, peekFields } from '../../io/protobuf/wire';
import type { Recogniser, WeightsFile } from '../format';

export const mindIrFormat: Recogniser = {
  label: 'MindIR',
  extensions: ['mindir'],
  modelsOfWeights,
  matches: ({ file }) => isModelMessage(file) || isModelText(file) || cipherOf(file) !== undefined,
};

/** A large model is split into `NAME_graph.mindir` and `NAME_variables/data_0`, `data_1`, … */
function modelsOfWeights({ name, folderName }: WeightsFile): string[] {
  const stem = /^(.*)_variables$/.exec(folderName)?.[1];
  return stem !== undefined && /^data_\d+$/.test(name) ? [`../${stem}_graph.mindir`] : [];
}

const CIPHERS = new Map([
  ['d85e3a7f', 'AES-GCM'],
  ['d95e3a7f', 'AES-CBC'],
  ['da5e3a7f', 'SM4-CBC'],
]);

const MODEL = { irVersion: 1, producer: 2, graph: 7 };
const VERSION = /^\d+\.\d+\.\d+$/;
const MAX_VERSION_LENGTH = 16;

/** The cipher of an encrypted file. */
export function cipherOf(file: ByteSource): string | undefined {
  return CIPHERS.get(prefixOf(file, 4).toString('hex'));
}

/** A model starts with its version as text, where ONNX has a number, and then names its maker. */
function isModelMessage(file: ByteSource): boolean {
  const cursor = new WireCursor(file);
  const [version, next] = peekFields(cursor, 0, file.size);
  if (version?.number !== MODEL.irVersion || next?.wireType !== WireType.delimited) return false;
  if (version.end > MAX_VERSION_LENGTH || next.number < MODEL.producer) return false;
  const text = cursor.bytes(version.payload, version.end).toString('latin1');
  return next.number <= MODEL.graph && VERSION.test(text);
}

function isModelText(file: ByteSource): boolean {
  return VERSION.test(peekText(file)?.value('ir_version') ?? '');
}
