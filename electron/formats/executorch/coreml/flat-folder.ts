// A Core ML delegate's payload is a flattened folder: its files, then an index written backwards.
import { bufferSource, sliceSource, type ByteSource } from '../../../io/byte-source';
import { ListedFolder } from '../../../io/folder';
import { InputError } from '../../../io/input-error';
import { asArray, asObject, readJson } from '../../../io/json';

const FOLDER_KIND = 1;
/** Far above any real index, with the padding that may follow it. */
const LONGEST_TAIL = 1 << 20;

export function unflatten(payload: ByteSource): ListedFolder {
  const nodes = asArray(asObject(readJson(bufferSource(indexOf(payload)), 'its index')).nodes);
  const files = new Map<string, ByteSource>();
  const seen = new Set<number>();
  // The last node is the root. The loop also visits what it appends.
  const pending = [{ path: '', index: nodes.length - 1 }];
  for (const { path, index } of pending) {
    if (!nodes[index] || seen.has(index)) throw new InputError('its index is not a tree of files');
    seen.add(index);
    const { kind, children, dataRegion } = asObject(nodes[index]);
    if (kind !== FOLDER_KIND) {
      const { offset, size } = asObject(dataRegion);
      if (!Number.isInteger(offset) || !Number.isInteger(size))
        throw new InputError(`its index has no place for “${path}”`);
      files.set(path, sliceSource(payload, Number(offset), Number(size)));
      continue;
    }
    for (const [name, child] of Object.entries(asObject(children))) {
      if (name === '..' || /[/\\]/.test(name))
        throw new InputError(`its entry “${name}” points outside its folder`);
      pending.push({ path: path ? `${path}/${name}` : name, index: Number(child) });
    }
  }
  return new ListedFolder(files);
}

/** No length is stored, and the file before the index is often JSON too, so braces decide its end. */
function indexOf(payload: ByteSource): Buffer {
  const length = Math.min(payload.size, LONGEST_TAIL);
  const text = Buffer.from(payload.read(payload.size - length, length))
    .reverse()
    .toString('latin1');
  const start = text.search(/[^\0]/);
  let depth = 0;
  if (text[start] === '{') {
    for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g)) {
      if (token === '{') depth++;
      if (token === '}' && --depth === 0)
        return Buffer.from(text.slice(start, index + 1), 'latin1');
    }
  }
  throw new InputError('it does not end in an index of its files');
}
