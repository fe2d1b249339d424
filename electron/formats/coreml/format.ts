import { prefixOf, type ByteSource } from '../../io/byte-source';
import { leadsOutside, normalised, type Folder } from '../../io/folder';
import { explainImpostor, isLfsPointer } from '../../io/impostors';
import { InputError } from '../../io/input-error';
import { asObject, asString, readJson } from '../../io/json';
import { peekText, type TextPeek } from '../../io/protobuf/peek-text';
import { WireCursor, WireType, peekFields } from '../../io/protobuf/wire';
import type { ModelInput, Packaging, Recogniser } from '../format';

const MANIFEST = 'Manifest.json';
const USUAL_MODEL = 'Data/com.apple.CoreML/model.mlmodel';
export const PROGRAM_TEXT = 'model.mil';
export const NETWORK_FILE = 'model.espresso.net';
export const COMPILED_DATA = 'coremldata.bin';
/** Where the length of the label is in a model's `coremldata.bin`. The label follows it. */
export const ARCHIVE_LABEL_OFFSET = 28;

const COMPILED_FILES = [PROGRAM_TEXT, NETWORK_FILE, COMPILED_DATA];
/** Apple's own frameworks keep networks outside packages too, under any name. */
const ESPRESSO_PART = /\.espresso\.(net|shape|weights)$/;

export const packaging: Packaging = {
  extensions: ['mlpackage', 'mlmodelc'],
  markers: [MANIFEST, ...COMPILED_FILES],
  modelFileIn(folder) {
    const compiled = compiledFileIn(folder);
    if (compiled) return compiled;
    const listed = hasManifest(folder) ? modelInManifest(folder) : undefined;
    return listed ?? (folder.has(USUAL_MODEL) ? USUAL_MODEL : undefined);
  },
};

/** Many tools write a file of this name, so a damaged one is Core ML's only beside a model. */
function hasManifest(folder: Folder): boolean {
  // The model is in its usual place, and the checks report the pointer.
  if (!folder.has(MANIFEST) || isLfsPointer(folder.open(MANIFEST))) return false;
  return (
    folder.has(USUAL_MODEL) || prefixOf(folder.open(MANIFEST), 4096).includes('"itemInfoEntries"')
  );
}

/** The model that a package's manifest names; undefined if the manifest is not Core ML's. */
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

function compiledFileIn(folder: Folder): string | undefined {
  const found = COMPILED_FILES.find((name) => folder.has(name));
  if (found !== COMPILED_DATA) return found;
  // Folders such as `analytics` have a file of this name too, with other content.
  const file = folder.open(found);
  const label = prefixOf(file, 64).toString('latin1', ARCHIVE_LABEL_OFFSET + 1);
  const isPipeline = COMPILED_FILES.some((name) => folder.has(`model0/${name}`));
  const isModel = /^.\0{6}(generic|spec|notreesyet)/s.test(label);
  return isModel || isPipeline || explainImpostor(file) ? found : undefined;
}

export const coreMlFormat: Recogniser = {
  label: 'Core ML',
  extensions: ['mlmodel'],
  packaging,
  mayBeNamed: isNetworkName,
  modelsOfWeights: ({ name }) =>
    ESPRESSO_PART.test(name) ? [name.replace(ESPRESSO_PART, '.espresso.net')] : [],
  matches: ({ name, file }) => isModelMessage(file) || isProgramText(file) || isNetworkName(name),
};

function isNetworkName(name: string): boolean {
  return ESPRESSO_PART.exec(name)?.[1] === 'net';
}

export function isCompiled({ name, file, pathInPackage }: ModelInput): boolean {
  if (pathInPackage && COMPILED_FILES.includes(pathInPackage)) return true;
  return isProgramText(file) || (!pathInPackage && isNetworkName(name));
}

const MODEL = { version: 1, description: 2, isUpdatable: 10, firstType: 200 };
const DESCRIPTION_FIELDS = [1, 10, 11, 12, 13, 20, 21, 50, 100];

/**
 * There is no magic number: a model is a version, a description and one field that gives its type.
 * One that is cut off still counts, so that reading names the error.
 */
export function isModelMessage(file: ByteSource): boolean {
  const peek = peekText(file);
  if (peek) return isModelText(peek);
  const cursor = new WireCursor(file);
  for (const { number, wireType, payload, end } of peekFields(cursor, 0, file.size)) {
    const isNumber = number === MODEL.version || number === MODEL.isUpdatable;
    if (wireType !== (isNumber ? WireType.varint : WireType.delimited)) return false;
    if (number >= MODEL.firstType) return cursor.fieldAt(0).number <= MODEL.description;
    if (isNumber) continue;
    if (number !== MODEL.description) return false;

    const [first] = peekFields(cursor, payload, end);
    const isSound =
      first?.wireType === WireType.delimited && DESCRIPTION_FIELDS.includes(first.number);
    if (first && (!isSound || first.end > end)) return false;
    if (end >= file.size) return isSound && cursor.fieldAt(0).number === MODEL.version;
  }
  return false;
}

/** In JSON with sorted keys, the version comes after the weights. */
function isModelText(peek: TextPeek): boolean {
  const hasVersion = peek.has('specificationVersion');
  const isDescribed = peek.has('description') && peek.value('description') === undefined;
  return (
    (hasVersion && (isDescribed || peek.encoding === 'text')) ||
    peek.has('description', 'input', 'type')
  );
}

/** The `model.mil` of a compiled model. */
export function isProgramText(file: ByteSource): boolean {
  return /^\s*program\(\d/.test(prefixOf(file, 64).toString());
}
