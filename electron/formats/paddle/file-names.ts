// Nothing in a program names its weights. The two find each other by the names that Paddle gives.
import { prefixOf, type ByteSource } from '../../io/byte-source';
import type { WeightsFile } from '../format';

const OLD_PROGRAMS = ['__model__', 'model'];
const OLD_WEIGHTS = ['__params__', 'params'];

export function mayNameProgram(fileName: string): boolean {
  return OLD_PROGRAMS.includes(fileName) || /\.json$/i.test(fileName);
}

export function programsOfWeights({ name, file }: WeightsFile): string[] {
  const [, stem, info] = /^(.+)\.pdiparams(\.info)?$/i.exec(name) ?? [];
  // By content too, so that a failed download is named as such.
  if (!info && !startsWithRecord(file)) return [];
  return stem ? [`${stem}.pdmodel`, `${stem}.json`] : OLD_PROGRAMS;
}

/** The files that may hold all of a program's weights. The first is the one to miss. */
export function combinedWeightsOf(programName: string): string[] {
  const stem = programName.replace(/(\.pdmodel)?(\.(json|pbtxt|prototxt|textproto|txt))?$/i, '');
  const own = [`${stem}.pdiparams`, `${stem}.PDIPARAMS`];
  const isOld = OLD_PROGRAMS.includes(stem) && !/\.pdmodel|^model\.json$/i.test(programName);
  return isOld ? [...OLD_WEIGHTS, ...own] : [...own, ...OLD_WEIGHTS];
}

/** Two versions of 0 around no sequence offsets, and then a short description that has a type. */
function startsWithRecord(file: ByteSource): boolean {
  const start = prefixOf(file, 21);
  if (start.length < 21 || start.subarray(0, 16).some((byte) => byte !== 0)) return false;
  return start.readUInt32LE(16) < 256 && start[20] === 0x08;
}
