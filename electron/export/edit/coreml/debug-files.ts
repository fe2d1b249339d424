// A package may hold a file of debug handles, whose paths name operations by their results.
import type { RenameEdit } from '../../../contract/edits-api';
import { DEBUG_FILES } from '../../../formats/coreml/paths/find-debug-file';
import { bufferSource, type ByteSource } from '../../../io/byte-source';
import type { Folder } from '../../../io/folder';
import { unlessRefused } from '../../../io/input-error';
import { asObject, readJson } from '../../../io/json';
import type { SourcedModel } from '../editor';

/** The edited model with debug files that follow a rename, and lack the operations that have gone. */
export function withDebugFiles(
  before: SourcedModel,
  after: SourcedModel,
  rename?: RenameEdit,
): SourcedModel {
  const { folder, pathInPackage } = after.source;
  const names = pathInPackage ? DEBUG_FILES.filter((name) => folder.has(name)) : [];
  if (names.length === 0) return after;
  const [old, known] = [before, after].map(({ values }) => new Set(values.map(({ name }) => name)));

  let isChanged = false;
  /** A path is a list of steps, of which those for operations have an `Output`. */
  function followed(node: unknown): unknown {
    if (typeof node !== 'object' || node === null) return node;
    if (Array.isArray(node)) {
      const items = node.map(followed);
      const { Output: name } = asObject(items.at(-1));
      const isGone = typeof name === 'string' && old.has(name) && !known.has(name);
      isChanged ||= isGone;
      return isGone ? undefined : items.filter((item) => item !== undefined);
    }
    const isRenamed = rename !== undefined && asObject(node).Output === rename.from;
    isChanged ||= isRenamed;
    if (isRenamed) return { ...node, Output: rename.to };
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, followed(value)]));
  }

  const replaced = new Map<string, ByteSource>();
  for (const name of names) {
    const json = unlessRefused(() => followed(readJson(folder.open(name), name)));
    if (json && isChanged) replaced.set(name, bufferSource(Buffer.from(JSON.stringify(json))));
  }
  const overlaid: Folder = {
    open: (name) => replaced.get(name) ?? folder.open(name),
    has: (name) => folder.has(name),
    names: (subfolder) => folder.names(subfolder),
  };
  return { ...after, source: { ...after.source, folder: overlaid } };
}
