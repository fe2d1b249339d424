import { paddle } from '#generated/paddle.js';
import { counted, formatCount } from '../../contract/wording';
import { sliceSource, type ByteSource } from '../../io/byte-source';
import { explainImpostor } from '../../io/impostors';
import { InputError, type DataErrorKind } from '../../io/input-error';
import { WireCursor } from '../../io/protobuf/wire';
import type { ModelBuilder } from '../../model/builder';
import { packedSize, type ElementType } from '../../model/element-type';
import type { MutableValue } from '../../model/rows';
import { elementCount, packedTensor, unavailableTensor } from '../../model/tensor/tensor';
import type { Tensor } from '../../model/tensor/tensor';
import { formatShape } from '../../model/value-type';
import type { ModelInput } from '../format';
import { elementTypeOf } from './element-types';
import { combinedWeightsOf } from './format';

interface StoredWeight extends Tensor {
  readonly bytes?: ByteSource;
}

/** A weight's elements as they lie in its file, for copying them without decoding. */
export function storedBytesOf(tensor: StoredWeight): ByteSource | undefined {
  return tensor.bytes;
}

/** Gives a program's weights their data, from one file for all or from a file for each. */
export function attachWeights(
  builder: ModelBuilder,
  weights: readonly MutableValue[],
  { name, folder }: ModelInput,
): void {
  if (weights.length === 0) return;
  const candidates = combinedWeightsOf(name);
  const combined = candidates.find((candidate) => folder.has(candidate));
  const areSeparate = !combined && weights.some((weight) => folder.has(weight.name));

  // Blocks may declare one weight again, and the file holds it once.
  const distinct = [...new Map(weights.map((weight) => [weight.name, weight])).values()];
  const tensors = areSeparate
    ? distinct.flatMap((weight) => tensorsIn(folder, weight.name, [weight]))
    : tensorsIn(folder, combined ?? candidates[0], inOrderOfRecords(distinct));
  const byName = new Map(tensors.map((tensor) => [tensor.name, tensor]));
  for (const weight of weights) {
    const tensor = byName.get(weight.name);
    if (!tensor) continue;
    const declared = weight.type;
    builder.setTensor(weight, tensor);
    if (tensor.error) weight.type = declared;
  }
}

/** Paddle sorts by code point, which is the order of UTF-8 but not of JavaScript's strings. */
function inOrderOfRecords(weights: readonly MutableValue[]): MutableValue[] {
  return weights
    .map((weight) => ({ weight, key: Buffer.from(weight.name).toString('latin1') }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ weight }) => weight);
}

function tensorsIn(folder: ModelInput['folder'], name: string, weights: MutableValue[]): Tensor[] {
  try {
    return readRecords(folder.open(name), name, weights);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // A program names no file of weights, and is often passed on without one.
    const kind = folder.has(name) ? error.kind : 'left-out';
    return weights.map((weight) => lacking(weight, name, error.message, kind));
  }
}

/**
 * Only the shapes and the file's end can tell that the file is another model's. Then none of it is
 * trusted, whereas a file that is cut off is good as far as it goes.
 */
function readRecords(file: ByteSource, name: string, weights: readonly MutableValue[]): Tensor[] {
  const subject = `the file “${name}”`;
  const impostor = explainImpostor(file);
  if (impostor) throw new InputError(`${subject} holds no weights, since ${impostor}`);
  const mismatch = (clause: string): InputError =>
    new InputError(`${subject} does not fit this model, since it ${clause}`);

  const cursor = new WireCursor(file);
  const tensors: Tensor[] = [];
  let offset = 0;
  for (const weight of weights) {
    if (offset === file.size) {
      throw mismatch(`holds ${counted(tensors.length, 'tensor')}, not ${weights.length}`);
    }
    const record = recordFor(weight, cursor, offset, mismatch);
    if (!record || record.end > file.size) {
      const error = `${subject} ends early, after ${counted(file.size, 'byte')}`;
      const rest = weights.slice(tensors.length);
      return tensors.concat(rest.map((each) => lacking(each, name, error, 'short-file')));
    }
    const { elementType, shape, start, end } = record;
    const storage = `in ${name}, from byte ${formatCount(start)}`;
    const header = { name: weight.name, elementType, shape, storage };
    const bytes = sliceSource(file, start, end - start);
    const tensor: StoredWeight = { ...packedTensor(header, bytes), bytes };
    tensors.push(tensor);
    offset = end;
  }
  if (offset === file.size) return tensors;
  throw mismatch(`goes on for ${counted(file.size - offset, 'byte')} after the last weight`);
}

function recordFor(
  weight: MutableValue,
  cursor: WireCursor,
  offset: number,
  mismatch: (clause: string) => InputError,
): WeightRecord | undefined {
  const record = recordAt(cursor, offset, mismatch);
  const declared = weight.type?.kind === 'tensor' ? weight.type.shape : undefined;
  if (!record || !declared) return record;
  const { shape } = record;
  const isSame =
    declared.length === shape.length &&
    declared.every((size, i) => (size ?? shape[i]) === shape[i]);
  // Releases disagree on whether a single number has an axis.
  if (isSame || (elementCount(shape) === 1 && declared.every((size) => size === 1))) return record;
  throw mismatch(
    `has ${formatShape(shape)} for “${weight.name}”, which is ${formatShape(declared)}`,
  );
}

/** The error is the file's, and so is reported once for all the weights that share it. */
function lacking(
  { name, type }: MutableValue,
  fileName: string,
  error: string,
  kind?: DataErrorKind,
): Tensor {
  const { elementType, shape = [] } = type?.kind === 'tensor' ? type : {};
  const sizes = shape.map((size) => (typeof size === 'number' ? size : 0));
  const header = { name, elementType, shape: sizes, storage: `in ${fileName}` };
  return unavailableTensor(header, error, kind);
}

// A weights file is a run of records, each a header and then the elements. They have no names.

interface WeightRecord {
  readonly elementType: ElementType;
  readonly shape: readonly number[];
  /** The byte range of the elements. The end is as declared, and may lie beyond the file. */
  readonly start: number;
  readonly end: number;
}

/** These limits are far above real use, and keep another kind of file from being read at length. */
const MAX_LEVELS = 16;
const MAX_DESCRIPTION_LENGTH = 1024;

/** Reads a record; undefined if the file ends in its header. Throws if no record lies there. */
function recordAt(
  cursor: WireCursor,
  start: number,
  error: (clause: string) => InputError,
): WeightRecord | undefined {
  const { size } = cursor.source;
  const noRecord = (): InputError => error(`has no tensor at byte ${formatCount(start)}`);
  let offset = start;
  /** Beyond the end there are zeros, so that one check of the offset serves for all reads. */
  const next = (width: 4 | 8): number => {
    offset += width;
    if (offset > size) return 0;
    const reader = cursor.readerAt(offset - width);
    return width === 4 ? reader.fixed32() : reader.fixed32() + reader.fixed32() * 2 ** 32;
  };

  if (next(4) !== 0) throw noRecord();
  const levels = next(8);
  if (levels > MAX_LEVELS) throw noRecord();
  for (let level = 0; level < levels; level++) {
    const length = next(8);
    offset += length;
  }
  if (next(4) !== 0) throw noRecord();
  const length = next(4);
  if (length > MAX_DESCRIPTION_LENGTH) throw noRecord();
  const elements = offset + length;
  if (elements > size) return undefined;

  const description = decodeDescription(cursor.bytes(offset, elements));
  const elementType = elementTypeOf(description?.dataType);
  const shape = description?.dims.map((each) => each.toNumber()) ?? [];
  if (!elementType || elementType === 'string' || shape.some((each) => each < 0)) throw noRecord();
  const end = elements + packedSize(elementType, elementCount(shape));
  return { elementType, shape, start: elements, end };
}

function decodeDescription(bytes: Buffer): paddle.VarType.TensorDesc | undefined {
  try {
    return paddle.VarType.TensorDesc.decode(bytes);
  } catch {
    return undefined;
  }
}
