// MIL's stored values: tensors inline or in a blob file, and lists, tuples and dictionaries of them.
import type Long from 'long';
import { bufferSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import type { DecodingNotes } from '../../../io/protobuf/decode';
import { exactInteger, fixedWidthVarints } from '../../../io/protobuf/numbers';
import { formatAttribute, type AttributeValue } from '../../../model/attribute';
import { packedSize, type ElementType } from '../../../model/element-type';
import { listedTensor } from '../../../model/tensor/listed';
import { elementCount, packedTensor, tensorOrError } from '../../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../../model/tensor/tensor';
import type { Context } from '../context';
import { operationsOf, type AttributeProto, type OperationProto } from '../messages';
import type { ProgramProto, TensorValueProto, ValueProto } from '../messages';
import { readType } from './types';

const STORAGE = 'in the model file';
const MAX_ITEMS_IN_TEXT = 64;

/** Reads a value's tensor; undefined if it is none. An error stays with its tensor. */
export function readTensor(
  { notes, blobs }: Context,
  name: string,
  value: ValueProto,
): Tensor | undefined {
  const { immediateValue, blobFileValue } = value;
  const damage = notes.damage(value);
  if (!blobFileValue && !immediateValue?.tensor && !damage) return undefined;

  // Class labels are a tensor of strings whose type says that it is a list.
  const type = readType(value.type);
  const own = type?.kind === 'sequence' ? type.element : type;
  const { elementType, shape } =
    own?.kind === 'tensor' ? own : { elementType: undefined, shape: [] };
  const hasSizes = type?.kind === 'tensor' && shape?.every((size) => size !== null);
  const sizes = hasSizes ? shape?.map(Number) : undefined;
  const header = {
    name,
    elementType,
    shape: sizes ?? [inlineItems(value).length],
    storage: STORAGE,
  };

  return tensorOrError(header, () => {
    if (damage) throw new InputError(damage);
    if (!elementType) throw new InputError('its element type is unknown');
    if (!blobFileValue)
      return inlineTensor(header, elementType, immediateValue?.tensor ?? {}, notes);
    const { fileName, offset } = blobFileValue;
    return blobs.tensor(header, elementType, fileName ?? '', offset?.toNumber() ?? 0);
  });
}

function inlineTensor(
  header: TensorHeader,
  type: ElementType,
  proto: TensorValueProto,
  notes: DecodingNotes,
): Tensor {
  const { bytes, floats, doubles, ints, longInts, bools } = proto;
  const list: { values?: unknown } = bytes ?? floats ?? doubles ?? ints ?? longInts ?? bools ?? {};
  const skipped = notes.skipped(list, 'values');
  const stored = skipped && !skipped.payload ? skipped.decode() : list;
  if (bytes) {
    const inline = (stored.values as Uint8Array | null) ?? new Uint8Array();
    return packedTensor(header, skipped?.payload ?? bufferSource(inline));
  }
  if (!skipped?.payload) {
    const items = proto.strings?.values ?? (stored.values as Item[] | null) ?? [];
    if ((floats || doubles) && type.includes('int64')) throw mismatch(type);
    if (Boolean(proto.strings) !== (type === 'string') && items.length > 0) throw mismatch(type);
    return listedTensor(header, items.map(plainItem));
  }
  const isFixedWidth = (floats && type === 'float32') || (doubles && type === 'float64');
  if (isFixedWidth) return packedTensor(header, skipped.payload);
  if (floats || doubles) throw mismatch(type);
  const count = elementCount(header.shape);
  return packedTensor(header, fixedWidthVarints(skipped.payload, count, packedSize(type, 1)));
}

function mismatch(type: ElementType): InputError {
  return new InputError(`its data does not fit the type ${type}`);
}

type Item = number | boolean | string | Long;

function plainItem(item: Item): number | bigint | boolean | string {
  return typeof item === 'object' ? exactInteger(item) : item;
}

/** The elements that a value lists one by one, as strings and small tensors of most types do. */
export function inlineItems({ immediateValue }: ValueProto): Item[] {
  const { strings, ints, longInts, floats, doubles, bools } = immediateValue?.tensor ?? {};
  const members = immediateValue?.list?.values;
  return (
    members?.flatMap(inlineItems) ??
    (strings ?? ints ?? longInts ?? floats ?? doubles ?? bools)?.values ??
    []
  );
}

/** A value that needs no file but the model's, as plain data. */
export function plainValue(value: ValueProto): AttributeValue {
  const { list, tuple, dictionary } = value.immediateValue ?? {};
  const members = list ?? tuple;
  if (members) return (members.values ?? []).map(plainValue);
  if (dictionary) return dictionaryEntries(value).map(([key, text]) => `${key}: ${text}`);

  const items = inlineItems(value).map(plainItem);
  const type = readType(value.type);
  const isScalar = items.length === 1 && type?.kind === 'tensor' && type.shape?.length === 0;
  return isScalar ? items[0] : items;
}

export function plainText(value: ValueProto): string {
  return formatAttribute({ name: '', value: plainValue(value) }, MAX_ITEMS_IN_TEXT);
}

function dictionaryEntries({ immediateValue }: ValueProto): [string, string][] {
  const pairs = immediateValue?.dictionary?.values ?? [];
  return pairs.map(({ key, value }) => [plainText(key ?? {}), plainText(value ?? {})]);
}

// The inspector's properties of programs, functions and blocks.

/** A dictionary, such as `buildInfo`, gives a fact for each entry. */
export function attributeFacts(
  attributes: AttributeProto[] | null | undefined,
): [string, string][] {
  return (attributes ?? []).flatMap(({ key, value }): [string, string][] =>
    value?.immediateValue?.dictionary
      ? dictionaryEntries(value)
      : [[key ?? '', plainText(value ?? {})]],
  );
}

/** A classifier lists its labels as an argument of its `classify` operation. */
export function classLabelsOf({ functions }: ProgramProto, notes: DecodingNotes): string[] {
  const operations = (functions ?? [])
    .flatMap(({ value }) => value?.blockSpecializations ?? [])
    .flatMap(({ value }) => [...operationsOf(value ?? {}, notes)]);
  const classify = operations.find(({ type }) => type === 'classify');
  const binding = classify?.inputs?.find(({ key }) => key === 'classes')?.value?.arguments?.[0];
  if (!binding) return [];

  const isSource = ({ outputs }: OperationProto): boolean => outputs?.[0]?.name === binding.name;
  const labels =
    binding.value ?? operations.find(isSource)?.attributes?.find(({ key }) => key === 'val')?.value;
  return inlineItems(labels ?? {}).map(String);
}
