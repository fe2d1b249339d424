// A network's layers see an image as a tensor, and by default any feature with five axes:
// sequence, batch, channels, height and width.
import type { TypeRules } from '../../../model/model';
import { shapeIn, type ValueType } from '../../../model/value-type';
import { featureType, imageShape, withDefaultShape } from '../features';
import { ArrayMapping, ImageMapping, type FeatureProto, type NetworkProto } from '../messages';

const FULL_RANK = 5;

/** A shape with ones for the axes that it lacks. With five, the last of one or two is the channels. */
export function raised<Size>(shape: readonly Size[], rank: number): readonly (Size | 1)[] {
  if (shape.length >= rank) return shape;
  const last = rank === FULL_RANK && shape.length < 3 ? [...shape, 1, 1] : shape;
  return [...Array<1>(rank - last.length).fill(1), ...last] as (Size | 1)[];
}

export function inputType({ type }: FeatureProto, network: NetworkProto): ValueType | undefined {
  if (type?.imageType) {
    const rank =
      network.imageInputShapeMapping === ImageMapping.RANK4_IMAGE_MAPPING ? 4 : FULL_RANK;
    return {
      kind: 'tensor',
      elementType: 'float32',
      shape: raised(imageShape(type.imageType), rank),
    };
  }
  const declared = withDefaultShape(featureType(type), type);
  if (declared?.kind !== 'tensor' || isExact(network)) return declared;
  const { shape, defaultShape } = declared;
  return {
    ...declared,
    shape: shape && raised(shape, FULL_RANK),
    ...(defaultShape && { defaultShape: raised(defaultShape, FULL_RANK) }),
  };
}

const isExact = ({ arrayInputShapeMapping }: NetworkProto): boolean =>
  arrayInputShapeMapping === ArrayMapping.EXACT_ARRAY_MAPPING;

/** Core ML returns the blob that it computes, whatever shape the description gives it. */
export function outputType(feature: FeatureProto, network: NetworkProto): ValueType | undefined {
  const { type } = feature;
  return asHint(type?.imageType ? inputType(feature, network) : featureType(type));
}

export function asHint(type: ValueType | undefined): ValueType | undefined {
  return type?.kind === 'tensor' ? { ...type, isHint: true } : type;
}

/** The user may set an input as the description has it, without the axes that Core ML adds. */
export const completeShape: TypeRules['completeShape'] = ({ inputs }, { name, type }, given) => {
  const rank = shapeIn(type)?.length ?? 0;
  const declared = inputs.find((each) => each.name === name);
  return shapeIn(declared?.type)?.length === rank ? given : raised(given, rank);
};
