import { formatCount } from '../../contract/wording';
import { placeOf, sliceSource, type ByteSource } from '../../io/byte-source';
import { InputError, endsEarly } from '../../io/input-error';
import { asObject, asString, readJson, type JsonObject } from '../../io/json';
import { checkLimit } from '../../io/limits';
import { packedSize, type ElementType } from '../../model/element-type';
import {
  elementCount,
  packedTensor,
  unavailableTensor,
  type Tensor,
} from '../../model/tensor/tensor';
import { formatShape } from '../../model/value-type';
import { LENGTH_BYTES, isTensorFile } from './format';

export interface Header {
  readonly name: string;
  readonly metadata: JsonObject;
  readonly tensors: readonly Tensor[];
  readonly warnings: readonly string[];
}

interface Entry {
  readonly name: string;
  readonly dtype: string;
  readonly shape: readonly number[];
  /** The byte range, from the start of the data. */
  readonly begin: number;
  readonly end: number;
}

const ELEMENT_TYPES = new Map<string, ElementType>([
  ['F64', 'float64'],
  ['F32', 'float32'],
  ['F16', 'float16'],
  ['BF16', 'bfloat16'],
  ['F8_E4M3', 'float8_e4m3fn'],
  ['F8_E4M3FNUZ', 'float8_e4m3fnuz'],
  ['F8_E5M2', 'float8_e5m2'],
  ['F8_E5M2FNUZ', 'float8_e5m2fnuz'],
  ['F8_E8M0', 'float8_e8m0fnu'],
  ['F4', 'float4_e2m1fn'],
  ['I64', 'int64'],
  ['I32', 'int32'],
  ['I16', 'int16'],
  ['I8', 'int8'],
  ['U64', 'uint64'],
  ['U32', 'uint32'],
  ['U16', 'uint16'],
  ['U8', 'uint8'],
  ['BOOL', 'bool'],
  ['C64', 'complex64'],
]);

/** Throws if the header contradicts itself or the file's size: then no offset can be trusted. */
export function readHeader(file: ByteSource, fileName: string): Header {
  if (!isTensorFile(file)) throw new InputError('it does not start as a safetensors file does');
  const length = file.read(0, LENGTH_BYTES).readUInt32LE();
  checkLimit('safetensorsHeaderBytes', length);
  const start = LENGTH_BYTES + length;
  if (start > file.size) throw endsEarly(file.size, start);
  const json = asObject(readJson(sliceSource(file, LENGTH_BYTES, length), 'its header'));
  const entries = Object.keys(json)
    .filter((name) => name !== '__metadata__')
    .map((name) => entryOf(name, asObject(json[name])))
    .sort((a, b) => a.begin - b.begin || a.end - b.end);

  const needed = start + entries.reduce((max, { end }) => Math.max(max, end), 0);
  if (needed > file.size) throw endsEarly(file.size, needed);
  const tensors = entries.map((entry) => tensorOf(entry, file, start, fileName));
  const error = layoutError(entries, file.size - start);
  const warnings = error ? [`The safetensors library will refuse “${fileName}”: ${error}.`] : [];
  return { name: fileName, metadata: asObject(json.__metadata__), tensors, warnings };
}

function entryOf(name: string, { dtype, shape, data_offsets: range }: JsonObject): Entry {
  if (!areSizes(shape) || !Number.isSafeInteger(elementCount(shape))) {
    throw new InputError(`the tensor “${name}” has no valid shape`);
  }
  if (!areSizes(range) || range.length !== 2 || range[0] > range[1]) {
    throw new InputError(`the tensor “${name}” has no valid range of bytes`);
  }
  return { name, dtype: asString(dtype), shape, begin: range[0], end: range[1] };
}

function areSizes(list: unknown): list is number[] {
  return Array.isArray(list) && list.every((size) => Number.isSafeInteger(size) && size >= 0);
}

function tensorOf(entry: Entry, file: ByteSource, start: number, fileName: string): Tensor {
  const { name, dtype, shape, begin, end } = entry;
  const elementType = ELEMENT_TYPES.get(dtype);
  const storage = `in ${fileName}, from byte ${formatCount(start + begin)}`;
  const header = { name, elementType, shape, storage };
  if (!elementType) {
    return unavailableTensor(header, `the type “${dtype}” is unknown`, 'element-type');
  }
  const needed = packedSize(elementType, elementCount(shape));
  if (needed !== end - begin) {
    throw new InputError(
      `the tensor “${name}” has ${end - begin} bytes, and its type and shape (${dtype} ${formatShape(shape)}) need ${needed}`,
    );
  }
  const bytes = sliceSource(file, start + begin, needed);
  return packedTensor({ ...header, place: placeOf(bytes) }, bytes);
}

/** The tensors must fill the data exactly, so that nothing else can hide in the file. */
function layoutError(inOrder: readonly Entry[], size: number): string | undefined {
  let covered = 0;
  for (const { name, begin, end } of inOrder) {
    if (begin < covered) return `“${name}” overlaps the tensor before it`;
    if (begin > covered) return `the bytes before “${name}” belong to no tensor`;
    covered = end;
  }
  return covered < size ? 'the bytes at its end belong to no tensor' : undefined;
}
