// Features are a model's inputs, outputs and states as an app sees them.
import type Long from 'long';
import { exactInteger } from '../../io/protobuf/numbers';
import type { ElementType } from '../../model/element-type';
import type { Declaration } from '../../model/model';
import { binding, propertyGroup } from '../../model/properties';
import type { MutableValue } from '../../model/rows';
import {
  formatShape,
  formatType,
  isFullyKnown,
  shapeIn,
  type Dimension,
  type ValueType,
} from '../../model/value-type';
import { ArrayDataType, ColorSpace } from './messages';
import type { ArrayTypeProto, DescriptionProto, FeatureProto, FeatureTypeProto } from './messages';
import type { ImageTypeProto, ModelProto, SizeRangeProto } from './messages';

export type Interface = Pick<
  DescriptionProto,
  'input' | 'output' | 'state' | 'predictedFeatureName' | 'predictedProbabilitiesName'
>;

const ARRAY_TYPES: Partial<Record<number, ElementType>> = {
  [ArrayDataType.FLOAT16]: 'float16',
  [ArrayDataType.FLOAT32]: 'float32',
  [ArrayDataType.DOUBLE]: 'float64',
  [ArrayDataType.INT8]: 'int8',
  [ArrayDataType.INT32]: 'int32',
};

const COLOUR_SPACES: Partial<Record<number, string>> = {
  [ColorSpace.GRAYSCALE]: 'grayscale',
  [ColorSpace.GRAYSCALE_FLOAT16]: 'float16 grayscale',
  [ColorSpace.RGB]: 'RGB',
  [ColorSpace.BGR]: 'BGR',
};

/** The features of one function, by default the default one. Most models have only the one list. */
export function interfaceOf({ description }: ModelProto, functionName?: string): Interface {
  const functions = description?.functions ?? [];
  if (functions.length === 0) return description ?? {};
  const wanted = functionName ?? (description?.defaultFunctionName || functions[0].name);
  return functions.find(({ name }) => name === wanted) ?? {};
}

/** Adds what a description says to a value. A type that the value has already is more exact. */
export function describeFeature(
  value: MutableValue,
  { type, shortDescription }: FeatureProto,
): void {
  const declared = featureType(type);
  value.type ??= declared;
  if (value.origin === 'input') value.type = withDefaultShape(value.type, type);
  const isDifferent =
    declared && (declared.kind !== value.type?.kind || gainsAxes(declared, value.type));
  const array = type?.multiArrayType;
  const facts = propertyGroup('Feature', [
    ['Description', shortDescription],
    ['Declared as', isDifferent ? formatType(declared) : undefined],
    ['Allowed shapes', allowedShapes(type)],
    ['Default shape', allowedShapes(type) && defaultShape(type)],
    ['Optional', type?.isOptional ? 'yes' : undefined],
    [
      'Default value',
      array?.intDefaultValue ?? array?.floatDefaultValue ?? array?.doubleDefaultValue,
    ],
  ]);
  value.properties = [...binding(facts, (name) => name !== 'Description'), ...value.properties];
}

function gainsAxes(declared: ValueType, own: ValueType): boolean {
  return (shapeIn(declared)?.length ?? Infinity) < (shapeIn(own)?.length ?? 0);
}

/** An image's height and width are the last axes of the tensor that holds it. */
export function withDefaultShape(
  own: ValueType | undefined,
  feature: FeatureTypeProto | null | undefined,
): ValueType | undefined {
  if (own?.kind !== 'tensor' || own.defaultShape || isFullyKnown(own)) return own;
  const sizes = defaultSizes(feature);
  const leading = feature?.imageType ? own.shape?.slice(0, -2) : [];
  const defaultShape = [...(leading ?? [null]), ...sizes].map(Number);
  const fits = (size: Dimension, axis: number): boolean =>
    size === null || size === defaultShape[axis];
  const { shape = defaultShape } = own;
  const isUsable = sizes.length > 0 && defaultShape.every((size) => size > 0);
  return isUsable && shape.length === defaultShape.length && shape.every(fits)
    ? { ...own, defaultShape }
    : own;
}

/** An array's default shape, or an image's default height and width. */
function defaultSizes(type: FeatureTypeProto | null | undefined): (number | bigint)[] {
  const { imageType, multiArrayType } = type ?? {};
  return imageType
    ? [imageType.height, imageType.width].map(sizeOf)
    : sizesOf(multiArrayType?.shape);
}

export function featureType(type: FeatureTypeProto | null | undefined): ValueType | undefined {
  if (type?.multiArrayType) return arrayType(type.multiArrayType);
  if (type?.int64Type) return scalar('int64');
  if (type?.doubleType) return scalar('float64');
  if (type?.stringType) return scalar('string');
  if (type?.imageType) return { kind: 'other', description: describeImage(type.imageType) };
  if (type?.stateType) return { kind: 'state', element: arrayType(type.stateType.arrayType ?? {}) };
  if (type?.sequenceType) return { kind: 'sequence', element: featureType(type.sequenceType) };
  if (!type?.dictionaryType) return undefined;
  const { int64KeyType, stringKeyType } = type.dictionaryType;
  const key = int64KeyType ? 'int64' : stringKeyType ? 'string' : undefined;
  return { kind: 'map', key, value: scalar('float64') };
}

/** `1×(1…512)`, or `1×4, 2×4`; undefined if there is only the one shape. */
export function allowedShapes(type: FeatureTypeProto | null | undefined): string | undefined {
  const { shapeRange, enumeratedShapes } = type?.multiArrayType ?? {};
  const { imageSizeRange, enumeratedSizes } = type?.imageType ?? {};
  if (shapeRange) return shapeRange.sizeRanges?.map(formatRange).join('×');
  if (imageSizeRange) {
    return [imageSizeRange.widthRange, imageSizeRange.heightRange].map(formatRange).join('×');
  }
  const shapes = enumeratedShapes?.shapes?.map(({ shape }) => formatShape(sizesOf(shape)));
  return (shapes ?? enumeratedSizes?.sizes?.map(formatImageSize))?.join(', ');
}

export function flexibilityOf(
  type: FeatureTypeProto | null | undefined,
): Pick<Declaration, 'flexibleShapes'> {
  const allowed = allowedShapes(type);
  return allowed ? { flexibleShapes: { allowed, default: defaultShape(type) } } : {};
}

function defaultShape(type: FeatureTypeProto | null | undefined): string | undefined {
  if (type?.imageType) return formatImageSize(type.imageType);
  const shape = type?.multiArrayType?.shape;
  return shape?.length ? formatShape(sizesOf(shape)) : undefined;
}

export function describeImage(image: ImageTypeProto): string {
  const isFlexible = image.imageSizeRange ?? image.enumeratedSizes;
  const size = isFlexible ? 'of flexible size' : formatImageSize(image);
  return [COLOUR_SPACES[image.colorSpace ?? 0], 'image', size].filter(Boolean).join(' ');
}

/** Channels, height and width. */
export function imageShape(image: ImageTypeProto): Dimension[] {
  const { colorSpace, imageSizeRange, enumeratedSizes, height, width } = image;
  const channels = colorSpace === ColorSpace.RGB || colorSpace === ColorSpace.BGR ? 3 : 1;
  const isFlexible = imageSizeRange ?? enumeratedSizes;
  return [channels, ...[height, width].map((size) => (isFlexible ? null : sizeOf(size) || null))];
}

function arrayType(array: ArrayTypeProto): ValueType {
  return { kind: 'tensor', elementType: ARRAY_TYPES[array.dataType ?? 0], shape: shapeOf(array) };
}

/** Where shapes are flexible the stored one is only a default, and the sizes that vary are unknown. */
function shapeOf({ shape, shapeRange, enumeratedShapes }: ArrayTypeProto): Dimension[] | undefined {
  if (shapeRange?.sizeRanges?.length) return shapeRange.sizeRanges.map(fixedSize);
  const listed = enumeratedShapes?.shapes?.map((each) => sizesOf(each.shape)) ?? [];
  const [first, ...others] = listed.length > 0 ? listed : [sizesOf(shape)];
  if (first.length === 0 || others.some(({ length }) => length !== first.length)) return undefined;
  return first.map((size, axis) => (others.every((other) => other[axis] === size) ? size : null));
}

function fixedSize({ lowerBound, upperBound }: SizeRangeProto): Dimension {
  return sizeOf(lowerBound) === sizeOf(upperBound) ? sizeOf(lowerBound) : null;
}

function formatRange(range: SizeRangeProto | null | undefined): string {
  const [lower, upper] = [sizeOf(range?.lowerBound), sizeOf(range?.upperBound)];
  return lower === upper ? String(lower) : `(${lower}…${upper < 0 ? '∞' : upper})`;
}

function formatImageSize({ width, height }: Pick<ImageTypeProto, 'width' | 'height'>): string {
  return `${sizeOf(width)}×${sizeOf(height)}`;
}

function sizesOf(sizes: Long[] | null | undefined): (number | bigint)[] {
  return (sizes ?? []).map(sizeOf);
}

function sizeOf(size: Long | null | undefined): number | bigint {
  return size ? exactInteger(size) : 0;
}

function scalar(elementType: ElementType): ValueType {
  return { kind: 'tensor', elementType, shape: [] };
}
