// Lists an HDF5 file. The libraries want a path or the whole file in a buffer, and give no offsets,
// so they cannot read weights in place inside a zip archive. No other file is ever opened.
import type { ByteSource } from '../byte-source';
import { InputError, endsEarly } from '../input-error';
import { checkLimit } from '../limits';
import { Cursor, cursorIn, damaged, unsupported, type Hdf5File } from './cursor';
import { readData, type Data } from './layout';
import { linksOf, textAttributesOf } from './members';
import { MESSAGE, readMessages, requiredMessage, type Messages } from './messages';
import { SIGNATURE, isHdf5 } from './signature';
import { readDataspace, readDatatype, readTexts, type Datatype } from './types';

/** A group or a dataset. Its methods throw an `InputError` for what is damaged or is not read. */
export interface Hdf5Object {
  /** The attributes that hold text, each as a list. */
  attributes(): ReadonlyMap<string, readonly string[]>;
}

export interface Dataset extends Hdf5Object {
  readonly shape: readonly number[];
  type(): Datatype;
  data(): Data;
  /** Decodes elements of its data, if they are text. */
  texts(bytes: Buffer): string[];
}

/** All by their paths from the root, whose own path is empty. */
export interface Hdf5 {
  readonly groups: ReadonlyMap<string, Hdf5Object>;
  readonly datasets: ReadonlyMap<string, Dataset>;
  /** The soft and external links, which are not followed. */
  readonly links: readonly string[];
}

const LATEST_SUPERBLOCK = 3;
const MIN_SUPERBLOCK_BYTES = 48;
const FIELD_SIZES = [2, 4, 8];

export function openHdf5(source: ByteSource): Hdf5 {
  const { file, root } = readSuperblock(source);
  const groups = new Map<string, Hdf5Object>();
  const datasets = new Map<string, Dataset>();
  const links: string[] = [];
  const listed = new Set<number>();

  const queue = [{ path: '', address: root, depth: 0 }];
  for (const { path, address, depth } of queue) {
    // A group that has several names, as in a cycle, is listed under the first.
    if (listed.has(address)) continue;
    const messages = readMessages(file, address);
    if (messages(MESSAGE.layout).length > 0) {
      datasets.set(path, datasetOf(file, messages));
      continue;
    }
    checkLimit('hdf5Depth', depth);
    listed.add(address);
    groups.set(path, { attributes: () => textAttributesOf(messages) });
    for (const link of linksOf(messages)) {
      checkLimit('hdf5Objects', queue.length + links.length);
      const inner = path ? `${path}/${link.name}` : link.name;
      if (link.address === undefined) links.push(inner);
      else queue.push({ path: inner, address: link.address, depth: depth + 1 });
    }
  }
  return { groups, datasets, links };
}

function readSuperblock(source: ByteSource): { file: Hdf5File; root: number } {
  if (!isHdf5(source)) throw new InputError('it does not start as an HDF5 file does');
  if (source.size < MIN_SUPERBLOCK_BYTES) throw endsEarly(source.size);
  const start = source.read(0, MIN_SUPERBLOCK_BYTES);
  const version = start[SIGNATURE.length];
  if (version > LATEST_SUPERBLOCK) throw unsupported(`superblock version ${version}`);
  const [addressSize, lengthSize] = start.subarray(version < 2 ? 13 : 9);
  if (![addressSize, lengthSize].every((size) => FIELD_SIZES.includes(size))) {
    throw damaged('its superblock has impossible sizes');
  }
  const file = { source, addressSize, lengthSize };
  const addresses = new Cursor(file, [24, 28, 12, 12][version] + 2 * addressSize);
  const end = addresses.address();
  if (end > source.size) throw endsEarly(source.size, end);
  return { file, root: addresses.skip(version < 2 ? addressSize + lengthSize : 0).address() };
}

function datasetOf(file: Hdf5File, messages: Messages): Dataset {
  const space = readDataspace(requiredMessage(messages, 'dataspace'));
  const type = (): Datatype => readDatatype(requiredMessage(messages, 'datatype'));
  return {
    shape: space.shape,
    type,
    attributes: () => textAttributesOf(messages),
    data: () => readData(messages, space, type().size),
    texts: (bytes) => readTexts(cursorIn(file, bytes), type(), bytes.length / type().size),
  };
}
