// Reads a pickle with the storages that it refers to, from an archive or from a legacy file.
import { prefixOf, sliceSource, type ByteSource } from '../../io/byte-source';
import type { Folder, ListedFolder } from '../../io/folder';
import { InputError, endsEarly } from '../../io/input-error';
import { Unpickler } from '../../io/pickle/unpickle';
import { Persistent, itemsOf, nameOf, type Pickled } from '../../io/pickle/values';
import { isZip, openZip } from '../../io/zip';
import { cached, lazily } from '../../model/memoize';
import { dtypeOfStorage, widthOf } from './element-types';
import { isLegacy, layoutOf } from './format';
import { Storage } from './views';

/** A pickle's object. */
export interface Saved {
  readonly root: Pickled;
  readonly storageAt: (key: string) => Storage;
}

/** What a pickle says of a storage. */
export interface StorageId {
  readonly dtype: string;
  readonly key: string;
  readonly count: number;
  /** Before version 0.4, a storage could be a part of another. */
  readonly offset: number;
}

export function storageIdOf(value: Pickled | undefined): StorageId | undefined {
  const [tag, type, key, , count, part] = value instanceof Persistent ? itemsOf(value.id) : [];
  if (tag !== 'storage' || typeof key !== 'string' || typeof count !== 'number') return undefined;
  const offset = itemsOf(part)[1];
  return {
    dtype: dtypeOfStorage(nameOf(type)),
    key,
    count,
    offset: typeof offset === 'number' ? offset : 0,
  };
}

/** What `torch.save` wrote, in either form. `archive` is the file's, if it has been listed already. */
export function readSaved(file: ByteSource, globals?: Set<string>, archive?: ListedFolder): Saved {
  if (isLegacy(file)) return readLegacy(file, globals);
  const layout = isZip(file) ? layoutOf(archive ?? openZip(file)) : undefined;
  if (!layout || layout.kind === 'exported') throw new InputError('it is no PyTorch checkpoint');
  return readPickle(layout.folder, 'data', globals);
}

/** `NAME.pkl`, whose storages are in the folder `NAME`. */
export function readPickle(folder: Folder, name: string, globals?: Set<string>): Saved {
  const pickle = folder.open(`${name}.pkl`);
  const root = new Unpickler(pickle, globals).next();
  const storageAt = cached((key: string) => storageIn(folder, `${name}/${key}`));
  return { root, storageAt };
}

export function storageIn(folder: Folder, path: string): Storage {
  const open = lazily(() => {
    if (folder.has(path)) return folder.open(path);
    throw new InputError(`the archive lacks “${path}”`);
  });
  return new Storage(`“${path}”`, open, isBigEndian(folder));
}

const byteOrders = new WeakMap<Folder, boolean>();

function isBigEndian(folder: Folder): boolean {
  const isBig =
    byteOrders.get(folder) ??
    (folder.has('byteorder') && prefixOf(folder.open('byteorder'), 3).toString() === 'big');
  byteOrders.set(folder, isBig);
  return isBig;
}

/** A magic number, a version, facts about the system, the object and the keys of its storages. */
export const LEGACY_PICKLES = 5;
const COUNT_BYTES = 8;

/** The storages follow the pickles, each after the count of its elements. They are little-endian. */
function readLegacy(file: ByteSource, globals?: Set<string>): Saved {
  const unpickler = new Unpickler(file, globals);
  const [, , , root, keys] = Array.from({ length: LEGACY_PICKLES }, () => unpickler.next());
  const ids = new Map(
    unpickler.references.flatMap((each) => storageIdOf(each) ?? []).map((id) => [id.key, id]),
  );

  const contents = new Map<Pickled, ByteSource>();
  let { offset } = unpickler;
  for (const key of itemsOf(keys)) {
    const id = typeof key === 'string' ? ids.get(key) : undefined;
    const width = id && widthOf(id.dtype);
    if (!width || id.count < 0)
      throw new InputError('it lists a storage of no known type and size');
    const [start, size] = [offset + COUNT_BYTES, id.count * width];
    if (start + size > file.size) throw endsEarly(file.size, start + size);
    if (Number(file.read(offset, COUNT_BYTES).readBigInt64LE()) !== id.count) {
      throw new InputError(`its storage “${id.key}” is not of the size that its pickle states`);
    }
    contents.set(key, sliceSource(file, start, size));
    offset = start + size;
  }

  function open(key: string): ByteSource {
    const content = contents.get(key);
    if (!content) throw new InputError(`the file lacks its storage “${key}”`);
    return content;
  }
  return {
    root,
    storageAt: cached((key: string) => new Storage('the model file', () => open(key))),
  };
}
