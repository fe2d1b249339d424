import { prefixOf } from '../../io/byte-source';
import { leadsOutside, normalised, type Folder } from '../../io/folder';
import { InputError } from '../../io/input-error';
import { asObject, asString, readJson } from '../../io/json';
import type { Packaging } from '../format';

const MANIFEST = 'Manifest.json';
const USUAL_MODEL = 'Data/com.apple.CoreML/model.mlmodel';
export const PROGRAM_TEXT = 'model.mil';
/** Every compiled model has this, although nothing in it is read. */
const COMPILED_DATA = 'coremldata.bin';

export const packaging: Packaging = {
  extensions: ['mlpackage', 'mlmodelc'],
  markers: [MANIFEST, PROGRAM_TEXT, COMPILED_DATA],
  modelFileIn(folder) {
    if (folder.has(PROGRAM_TEXT)) return PROGRAM_TEXT;
    if (folder.has(COMPILED_DATA)) return firstProgramOfPipeline(folder);
    const listed = hasManifest(folder) ? modelInManifest(folder) : undefined;
    return listed ?? (folder.has(USUAL_MODEL) ? USUAL_MODEL : undefined);
  },
};

/** Many tools write a file of this name, so a damaged one is Core ML's only beside a model. */
function hasManifest(folder: Folder): boolean {
  if (!folder.has(MANIFEST)) return false;
  return (
    folder.has(USUAL_MODEL) || prefixOf(folder.open(MANIFEST), 4096).includes('"itemInfoEntries"')
  );
}

/** Undefined for a file of the same name that is not Core ML's. */
function modelInManifest(folder: Folder): string | undefined {
  const manifest = asObject(readJson(folder.open(MANIFEST), MANIFEST));
  if (manifest.itemInfoEntries === undefined) return undefined;
  const entries = asObject(manifest.itemInfoEntries);
  const pathOf = (entry: unknown): string => asString(asObject(entry).path);

  const outside = Object.values(entries).map(pathOf).find(leadsOutside);
  if (outside) throw new InputError(`${MANIFEST} points outside the package, to “${outside}”`);
  const root = pathOf(entries[asString(manifest.rootModelIdentifier)]);
  if (!root) throw new InputError(`${MANIFEST} does not say which of its items is the model`);
  return normalised(`Data/${root}`);
}

function firstProgramOfPipeline(folder: Folder): string {
  const first = `model0/${PROGRAM_TEXT}`;
  if (folder.has(first)) return first;
  throw new InputError(
    `it is a compiled Core ML model without a ${PROGRAM_TEXT}; only ML Programs can be read ` +
      'once compiled, so open the .mlmodel that it was made from',
  );
}
