import { PathSyntaxError } from '../../../contract/structure-path';
import { asArray, asObject, asString, isObject } from '../../../io/json';
import type { DebugHandle } from '../../../model/foreign-paths';
import type { CoreMlPath } from './path';
import { fromExecuTorch } from './spellings';

/** A debug file's record of one operation. */
export interface DebugEntry {
  /** Undefined if the path is malformed. */
  readonly path: CoreMlPath | undefined;
  /** Empty if the file does not say. */
  readonly operator: string;
  readonly handles: DebugHandle[];
}

/** Reads either kind of debug file, with one entry for each path. Undefined for other JSON. */
export function readDebugFile(json: unknown): DebugEntry[] | undefined {
  const { debugSymbolToOperationPath: paths, debugSymbolToHandles, mapping } = asObject(json);
  if (isObject(paths)) {
    const handles = asObject(debugSymbolToHandles);
    return Object.entries(paths).map(([symbol, path]) => entryOf(path, asArray(handles[symbol])));
  }
  if (!isObject(mapping)) return undefined;

  const entries = new Map<string, DebugEntry>();
  for (const [handle, covered] of Object.entries(mapping)) {
    for (const path of asArray(covered)) {
      const entry = entryOf(path, [handle]);
      const key = entry.path?.toString() ?? JSON.stringify(path);
      const known = entries.get(key);
      if (known) known.handles.push(...entry.handles);
      else entries.set(key, entry);
    }
  }
  return [...entries.values()];
}

function entryOf(json: unknown, handles: readonly unknown[]): DebugEntry {
  const components = asArray(json);
  return {
    path: pathIfSound(components),
    operator: asString(asObject(components.at(-1)).Operator),
    // One kind of file writes handles as numbers and the other as strings.
    handles: handles.filter((handle) => /^\d{1,15}$/.test(String(handle))).map(Number),
  };
}

function pathIfSound(components: readonly unknown[]): CoreMlPath | undefined {
  try {
    return fromExecuTorch(components);
  } catch (error) {
    if (error instanceof PathSyntaxError) return undefined;
    throw error;
  }
}
