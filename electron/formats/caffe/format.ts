import type { ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import { peekText, type TextPeek } from '../../io/protobuf/peek-text';
import { WireCursor, WireType, isText, peekFields, type WireField } from '../../io/protobuf/wire';
import type { ModelInput, Recogniser } from '../format';

export const caffeFormat: Recogniser = {
  label: 'Caffe',
  extensions: ['caffemodel'],
  furtherExtensions: ['prototxt'],
  mayBeNamed: mayNameNet,
  partsOf,
  // Core ML's compiled networks have layers with a top and a bottom too.
  matches: ({ name, file }) => !name.endsWith('.espresso.net') && recognise(file) !== undefined,
};

/** A text takes in its weights. Those hold a net of their own, which is what opening them shows. */
function partsOf({ name, file, folder }: ModelInput): string[] {
  const weights = recognise(file) === 'text' ? weightsFileOf(name, folder) : undefined;
  return weights ? [name, weights.name] : [name];
}

type Form = 'binary' | 'text' | 'solver';

const NET = { name: 1, oldLayer: 2, lastSetting: 8, layer: 100 };
const LAYER = { name: 1, type: 2 };
const OLD_LAYER = { oldest: 1, name: 4, type: 5 };
const SOLVER_NETS = ['net', 'train_net', 'net_param', 'train_net_param'];
const SOLVER_SETTINGS = ['base_lr', 'max_iter', 'lr_policy'];

export function recognise(file: ByteSource): Form | undefined {
  const text = peekText(file);
  if (text) return formOfText(text);
  return isNet(new WireCursor(file)) ? 'binary' : undefined;
}

function formOfText(text: TextPeek): Form | undefined {
  const isWired = (list: string): boolean => text.has(list, 'top') || text.has(list, 'bottom');
  if (isWired('layer') || isWired('layers')) return 'text';
  if (text.has('input') && (text.has('input_dim') || text.has('input_shape', 'dim'))) return 'text';
  const hasAny = (names: string[]): boolean => names.some((name) => text.has(name));
  const isSolver =
    hasAny(SOLVER_NETS) && (hasAny(SOLVER_SETTINGS) || text.has('net_param', 'layer'));
  return isSolver ? 'solver' : undefined;
}

/** A net is known by its first layer. One that is cut off later counts, so that reading says so. */
function isNet(cursor: WireCursor): boolean {
  for (const field of peekFields(cursor, 0, cursor.source.size)) {
    if (field.number === NET.layer) return startsWithNameAndType(cursor, field);
    if (field.number === NET.oldLayer) return isOldLayer(cursor, field);
    if (field.number > NET.lastSetting) return false;
    if (field.number === NET.name && !isText(cursor, field)) return false;
  }
  return false;
}

function startsWithNameAndType(cursor: WireCursor, layer: WireField): boolean {
  if (layer.wireType !== WireType.delimited) return false;
  const [first, second] = peekFields(cursor, layer.payload, layer.end);
  const type = first?.number === LAYER.name && isText(cursor, first) ? second : first;
  return type?.number === LAYER.type && type.end <= layer.end && isText(cursor, type);
}

/** An old layer has its blobs' names, its own and a numbered type; or a still older layer. */
function isOldLayer(cursor: WireCursor, layer: WireField): boolean {
  if (layer.wireType !== WireType.delimited) return false;
  for (const field of peekFields(cursor, layer.payload, layer.end)) {
    if (field.end > layer.end) return false;
    if (field.number === OLD_LAYER.oldest) return startsWithNameAndType(cursor, field);
    if (field.number === OLD_LAYER.type) {
      return field.wireType === WireType.varint && field.start > layer.payload;
    }
    if (field.number > OLD_LAYER.name || !isText(cursor, field)) return false;
  }
  return false;
}

// Nothing in a text names its weights. The two find each other by the names that people give them.

interface WeightsFileName {
  readonly name: string;
  /** The file is just the only weights in the folder, and may well belong to another net. */
  readonly isGuess: boolean;
}

/** The words that a prototxt's name may have beyond the model's name. */
const PURPOSE = /(^|[._-])(deploy|train_val|train_test|train|test)(?=$|[._-])/g;

/** A solver opens too, but is not a second model beside its net. */
function mayNameNet(fileName: string): boolean {
  return /\.prototxt$/i.test(fileName) && !/solver/i.test(fileName);
}

export function weightsFileOf(textName: string, folder: Folder): WeightsFileName | undefined {
  const stem = textName.replace(/(\.prototxt)?(\.(txt|pbtxt|pt|json))?$/i, '');
  const own = `${stem}.caffemodel`;
  if (folder.has(own)) return { name: own, isGuess: false };

  const all = folder
    .names()
    .filter((name) => /^[^.].*\.caffemodel$/i.test(name) && name !== textName);
  const named = all.filter((name) => gist(name.replace(/\.\w+$/, '')) === gist(stem));
  if (named.length === 1) return { name: named[0], isGuess: false };
  return all.length === 1 ? { name: all[0], isGuess: true } : undefined;
}

function gist(stem: string): string {
  return stem.toLowerCase().replace(PURPOSE, '').replace(/[._-]/g, '');
}
