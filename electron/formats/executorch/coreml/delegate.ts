import { bufferSource, prefixOf, sliceSource, type ByteSource } from '../../../io/byte-source';
import { ListedFolder } from '../../../io/folder';
import { InputError } from '../../../io/input-error';
import { asArray, asObject, asString, readJson } from '../../../io/json';
import { CoreMlChecks } from '../../coreml/checks/checks';
import { packaging } from '../../coreml/format';
import { embedCoreMl } from '../../coreml/read';
import type { Context, Payload } from '../context';

/** Starts a payload that only names the real one, which several methods share. */
const REFERENCE = 'CMJR';
const METADATA = 'metadata.json';
const PACKAGES = ['model.mlpackage', 'model.mlmodelc'];

export function openCoreMl(context: Context, payload: ByteSource): Payload {
  const { builder, paths, storage } = context;
  const isReference = prefixOf(payload, REFERENCE.length).toString('latin1') === REFERENCE;
  const rest =
    isReference && sliceSource(payload, REFERENCE.length, payload.size - REFERENCE.length);
  const reference = asObject(rest && readJson(rest, 'its reference'));
  const onlyFunction = asString(reference.functionName) || undefined;
  const root = unflatten(isReference ? storage.namedData(asString(reference.key)) : payload);

  const metadata = asObject(root.has(METADATA) && readJson(root.open(METADATA), METADATA));
  const names = asObject(asObject(metadata.methods)[onlyFunction ?? ''] ?? metadata);
  return {
    outputCount: asArray(names.outputNames).length,
    inputNames: asArray(names.inputNames).map(asString),
    embed(parent) {
      for (const name of PACKAGES) {
        const folder = root.within(name);
        const pathInPackage = packaging.modelFileIn(folder);
        if (!pathInPackage) continue;
        const input = {
          name,
          file: folder.open(pathInPackage),
          folder,
          pathInPackage,
          surroundings: [root],
          isAlone: true,
        };
        const checks = (context.checks ??= new CoreMlChecks());
        return embedCoreMl(input, builder, paths, checks, { parent, onlyFunction }).properties;
      }
      throw new InputError(`it holds neither ${PACKAGES.join(' nor ')}`);
    },
  };
}

// A Core ML delegate's payload is a flattened folder: its files, then an index written backwards.

const FOLDER_KIND = 1;
/** Far above any real index, with the padding that may follow it. */
const MAX_TAIL_LENGTH = 1 << 20;

function unflatten(payload: ByteSource): ListedFolder {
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
  const length = Math.min(payload.size, MAX_TAIL_LENGTH);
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
