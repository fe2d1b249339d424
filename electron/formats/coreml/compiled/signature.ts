// MIL text has no description, so one is made from each function's own inputs and outputs.
import Long from 'long';
import type { Interface } from '../features';
import { ArrayDataType, DataType } from '../messages';
import type {
  ArrayTypeProto,
  FeatureProto,
  FeatureTypeProto,
  FunctionProto,
  TypeProto,
  ValueProto,
} from '../messages';
import { inlineItems, plainText } from '../program/values';

const ARRAY_TYPES: Partial<Record<number, number>> = {
  [DataType.FLOAT16]: ArrayDataType.FLOAT16,
  [DataType.FLOAT32]: ArrayDataType.FLOAT32,
  [DataType.FLOAT64]: ArrayDataType.DOUBLE,
  [DataType.INT8]: ArrayDataType.INT8,
  [DataType.INT32]: ArrayDataType.INT32,
};

export function describeFunction({
  inputs,
  attributes,
  blockSpecializations,
}: FunctionProto): Interface {
  const { operations, outputs } = blockSpecializations?.[0]?.value ?? {};
  const flexibility = attributes?.find(({ key }) => key === 'FlexibleShapeInformation')?.value;
  const values = [...(inputs ?? []), ...(operations ?? []).flatMap((each) => each.outputs ?? [])];
  const types = new Map(values.map(({ name, type }) => [name, type]));

  const feature = (name: string): FeatureProto => ({
    name,
    type: featureTypeOf(types.get(name) ?? {}, flexibleShapes(flexibility ?? {}, name)),
  });
  const given = (inputs ?? []).map(({ name }) => feature(name ?? ''));
  return {
    input: given.filter(({ type }) => !type?.stateType),
    state: given.filter(({ type }) => type?.stateType),
    predictedFeatureName: operations?.find(({ type }) => type === 'classify')?.outputs?.[0]?.name,
    output: (outputs ?? []).map(feature),
  };
}

function featureTypeOf(type: TypeProto, flexible: ArrayTypeProto): FeatureTypeProto {
  const { stateType, dictionaryType, tensorType } = type;
  if (stateType) return { stateType: { arrayType: arrayOf(stateType.wrappedType ?? {}) } };
  if (dictionaryType) {
    const isText = dictionaryType.keyType?.tensorType?.dataType === DataType.STRING;
    return { dictionaryType: isText ? { stringKeyType: {} } : { int64KeyType: {} } };
  }
  if (tensorType?.dataType === DataType.STRING) return { stringType: {} };
  if (tensorType?.dataType === DataType.INT64 && !tensorType.dimensions?.length)
    return { int64Type: {} };
  const dataType = ARRAY_TYPES[tensorType?.dataType ?? 0];
  return { multiArrayType: flexible.shape ? { dataType, ...flexible } : arrayOf(type) };
}

/** A tensor's array type; undefined if a size is unknown, since a description needs bounds. */
function arrayOf({ tensorType }: TypeProto): ArrayTypeProto | undefined {
  const shape = (tensorType?.dimensions ?? []).map(({ constant }) => constant?.size ?? undefined);
  const dataType = ARRAY_TYPES[tensorType?.dataType ?? 0];
  return shape.every((size) => size !== undefined) ? { dataType, shape } : undefined;
}

/** The attribute is a tuple of named sections, each a dictionary by input or of such dictionaries. */
function flexibleShapes(attribute: ValueProto, input: string): ArrayTypeProto {
  const members = (value: ValueProto): ValueProto[] => value.immediateValue?.tuple?.values ?? [];
  const entriesFor = (value: ValueProto): ValueProto[] =>
    (value.immediateValue?.dictionary?.values ?? []).flatMap(({ key, value: entry }) => {
      if (entry?.immediateValue?.dictionary) return entriesFor(entry);
      return entry && plainText(key ?? {}) === input ? [entry] : [];
    });
  const section = (title: string): Long[][] => {
    const found = members(attribute)
      .map(members)
      .find(([name]) => name && plainText(name) === title);
    return entriesFor(found?.[1] ?? {}).map((entry) =>
      inlineItems(entry).map((size) => Long.fromNumber(Number(size))),
    );
  };

  const [[shape], [bounds], shapes] = ['DefaultShapes', 'RangeDims', 'EnumeratedShapes'].map(
    section,
  );
  if (!bounds) {
    return shapes.length > 0
      ? { shape, enumeratedShapes: { shapes: shapes.map((each) => ({ shape: each })) } }
      : {};
  }
  const sizeRanges = Array.from({ length: bounds.length >> 1 }, (_, axis) => ({
    lowerBound: bounds[2 * axis],
    upperBound: bounds[2 * axis + 1],
  }));
  return { shape, shapeRange: { sizeRanges } };
}
