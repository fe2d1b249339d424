import { prefixOf, type ByteSource } from '../../io/byte-source';
import type { ListedFolder } from '../../io/folder';
import type { Recogniser } from '../format';
import { indexPreambleOf, partsOfSharded } from '../weights-only/shard-index';

export const pyTorchFormat: Recogniser = {
  label: 'PyTorch',
  extensions: ['pt', 'pt2'],
  // A model's exports often lie beside it, and are then the ones that a folder stands for.
  sharedExtensions: ['pt', 'pth', 'ptl', 'ckpt'],
  furtherExtensions: ['bin', 'json'],
  isNamedAsWeights: (name) => NAMED_AS_WEIGHTS.test(name),
  isSideFile: (name) => TRAINER_STATE.test(name),
  partsOf: (input) => partsOfSharded(input, USUAL_INDEX),
  matches: ({ file }) => isLegacy(file) || FIRST_SHARD.test(indexPreambleOf(file) ?? ''),
  matchesArchive: (archive) => layoutOf(archive) !== undefined,
};

export const USUAL_INDEX = 'pytorch_model.bin.index.json';

const NAMED_AS_WEIGHTS = /(pytorch|adapter)_model.*\.bin$|\.bin\.index(\.\w+)?\.json$|\.pth\.tar$/i;
/** The files that Transformers and Accelerate save beside a model's weights. */
const TRAINER_STATE = /^(optimizer|scheduler|scaler|training_args|r(ng|andom)_states?)(_\d+)?\./;
const FIRST_SHARD = /"weight_map"\s*:\s*\{\s*"[^"]*"\s*:\s*"[^"]*\.(bin|pth?)"/;

/** A pickle of one number, in binary or, before protocol 2, as text. */
const LEGACY_MAGIC =
  // eslint-disable-next-line no-control-regex -- these are bytes, not text
  /^\x80.(\x95.{8})?\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19|^L119547037146038801333356L/s;

/** The form that `torch.save` wrote before version 1.6. */
export function isLegacy(file: ByteSource): boolean {
  return LEGACY_MAGIC.test(prefixOf(file, 32).toString('latin1'));
}

export const FLAT_PROGRAM = 'serialized_exported_program.json';

export interface Layout {
  readonly kind: 'checkpoint' | 'script' | 'exported';
  /** The archive's top folder, which is named after the file that it was first saved as. */
  readonly folder: ListedFolder;
  /** Its path, with a slash at its end, or nothing. */
  readonly prefix: string;
}

/** Undefined for an archive that PyTorch did not write, such as one with a `data.pkl` of its own. */
export function layoutOf(archive: ListedFolder): Layout | undefined {
  if (archive.has(FLAT_PROGRAM)) return { kind: 'exported', folder: archive, prefix: '' };
  const marker = archive.paths.find((path) => /^[^/]+\/(data\.pkl|archive_format)$/.test(path));
  if (marker === undefined) return undefined;
  const [top] = marker.split('/');
  const [folder, prefix] = [archive.within(top), `${top}/`];
  if (folder.has('archive_format')) return { kind: 'exported', folder, prefix };
  if (folder.has('constants.pkl')) return { kind: 'script', folder, prefix };
  const isVersioned = folder.has('version') || folder.has('.data/version');
  return isVersioned ? { kind: 'checkpoint', folder, prefix } : undefined;
}
