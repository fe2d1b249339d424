// Holds descriptions to Core ML's rules, and to their functions, layers and pipeline stages.
import type Long from 'long';
import type { Graph, Model, Value } from '../../../model/model';
import type { Violation } from '../../../model/validation';
import { formatShape, formatType, tensorIn, typesConflict } from '../../../model/value-type';
import type { TensorType, ValueType } from '../../../model/value-type';
import { allowedShapes, featureType, imageShape } from '../features';
import type { FeatureProto, FeatureTypeProto, SizeRangeProto } from '../messages';
import { entriesOf, valueOf, type Entry, type Part } from './parts';

type Mismatch = Omit<Violation, 'kind'>;
type Sizes = readonly (Long | null | undefined)[];

export function checkDescription(model: Model, part: Part): Violation[] {
  // The compiler has accepted such a program, and what describes it here may be made from it.
  if (part.isCompiled) return [];
  const mismatches = [
    ...checkVersion(model, part),
    ...checkFunctionNames(part),
    ...entriesOf(part).flatMap((entry) => [
      ...checkFeatures(model, part, entry),
      ...(part.kind === 'program' && entry.graph ? checkFunction(model, entry, entry.graph) : []),
    ]),
    ...(part.kind === 'pipeline' ? checkStages(model, part) : []),
  ];
  return mismatches.map((each) => ({
    ...each,
    kind: 'description',
    place: each.place ?? part.stage,
  }));
}

function* checkVersion(model: Model, { needs, version, graphs }: Part): Iterable<Mismatch> {
  for (const { subject, feature, isEnforced, version: needed } of needs) {
    if (!isEnforced || needed <= version || version === 0) continue;
    yield {
      place: feature && valueOf(model, graphs.at(0), feature),
      message: `The model declares specification version ${version}, but ${subject} needs ${needed}`,
    };
  }
}

function* checkFunctionNames({ kind, description, opsets }: Part): Iterable<Mismatch> {
  const described = description.functions?.map(({ name }) => name ?? '') ?? [];
  const preferred = description.defaultFunctionName ?? '';
  if ((preferred || described.length > 0) && !described.includes(preferred)) {
    yield { message: `The default function “${preferred}” is not among those that are described` };
  }
  if (kind !== 'program') return;
  for (const name of described.length > 0 ? described : ['main']) {
    if (!opsets.has(name)) yield { message: `The program lacks the function “${name}”` };
  }
}

function* checkFeatures(model: Model, part: Part, { features, graph }: Entry): Iterable<Mismatch> {
  const { predictedFeatureName, predictedProbabilitiesName } = features;
  for (const side of ['input', 'state', 'output'] as const) {
    for (const feature of features[side] ?? []) {
      for (const error of errorsOf(feature.type ?? {}, side, part)) {
        const message = `The ${side} “${feature.name ?? ''}” ${error}`;
        yield { message, place: valueOf(model, graph, feature) };
      }
    }
  }
  for (const name of [predictedFeatureName, predictedProbabilitiesName]) {
    if (!name || part.kind === 'pipeline' || features.output?.some((each) => each.name === name))
      continue;
    yield { message: `The description names “${name}” as its prediction, which is no output` };
  }
}

function* errorsOf(type: FeatureTypeProto, side: string, { isRankFive }: Part): Iterable<string> {
  if (side === 'output' && type.isOptional) yield 'is optional, which only an input may be';
  if (!allowsDefault(type)) yield `has a default shape that is not among ${allowedShapes(type)}`;

  const rank = type.multiArrayType?.shape?.length;
  if (side === 'input' && isRankFive && rank && rank !== 1 && rank !== 3)
    yield `has ${rank} axes, and a network without exact array mapping takes 1 or 3`;

  const state = type.stateType?.arrayType;
  if (!state) return;
  const elementType = tensorIn(featureType(type))?.elementType;
  if (state.shapeRange ?? state.enumeratedShapes) yield 'has a flexible shape';
  if (elementType !== 'float16' && elementType !== 'int8')
    yield `is of ${elementType ?? 'no type'}, not of float16`;
}

function allowsDefault({ multiArrayType: array, imageType: image }: FeatureTypeProto): boolean {
  const sizes: Sizes = image ? [image.width, image.height] : (array?.shape ?? []);
  if (sizes.every((size) => !size || size.isZero())) return true;

  const bounds = image?.imageSizeRange;
  const ranges = bounds ? [bounds.widthRange, bounds.heightRange] : array?.shapeRange?.sizeRanges;
  if (ranges)
    return ranges.length === sizes.length && sizes.every((size, i) => isWithin(size, ranges[i]));
  const listed: Sizes[] | undefined =
    image?.enumeratedSizes?.sizes?.map(({ width, height }) => [width, height]) ??
    array?.enumeratedShapes?.shapes?.map(({ shape }) => shape ?? []);
  return listed?.some((shape) => shape.join() === sizes.join()) ?? true;
}

function isWithin(size: Sizes[number], range: SizeRangeProto | null | undefined): boolean {
  const [own, lower, upper] = [size, range?.lowerBound, range?.upperBound].map(
    (each) => each?.toNumber() ?? 0,
  );
  return own >= lower && (upper < 0 || own <= upper);
}

function* checkFunction(model: Model, { features }: Entry, graph: Graph): Iterable<Mismatch> {
  const owner = `the function “${graph.entryName ?? ''}”`;
  const sides = [
    ['input', [...(features.input ?? []), ...(features.state ?? [])], graph.inputs],
    ['output', features.output ?? [], graph.outputs],
  ] as const;
  for (const [side, described, ids] of sides) {
    const values = ids.map((id) => model.values[id]);
    const lacking = described.filter(({ name }) => !values.some((value) => value.name === name));
    for (const place of values) {
      const feature = described.find(({ name }) => name === place.name);
      if (feature) {
        yield* checkType(feature, place, `The ${side} “${place.name}”`, owner);
        continue;
      }
      // One name too many on each side is a renaming that was left half done.
      const other = lacking.shift();
      const message = other
        ? `The description calls an ${side} “${other.name ?? ''}”, and ${owner} calls it “${place.name}”`
        : `The description lacks the ${side} “${place.name}” of ${owner}`;
      yield { place, message, isTolerated: !other && side === 'output' };
    }
    for (const { name } of lacking)
      yield { message: `The description has an ${side} “${name ?? ''}”, which ${owner} lacks` };
  }
}

function* checkType(
  { type }: FeatureProto,
  place: Value,
  subject: string,
  owner: string,
): Iterable<Mismatch> {
  const [described, own] = [featureType(type), tensorIn(place.type)];
  // A scalar is described as an array of one element.
  if (!own?.shape?.length) return;
  const array = type?.imageType ? undefined : tensorIn(described);
  const shape = type?.imageType ? imageShape(type.imageType) : array?.shape;
  const ownShape = type?.imageType ? own.shape.slice(-3) : own.shape;
  const isImageOrArray = type?.imageType ?? type?.multiArrayType ?? type?.stateType;
  if (isImageOrArray && shape && shapesConflict(shape, ownShape)) {
    const message = `${subject} is described as ${formatShape(shape)}, and is ${formatShape(own.shape)} in ${owner}`;
    yield { place, message };
  }
  // Programs have no float64, so Core ML converts that.
  const { elementType = own.elementType } = array ?? {};
  if (elementType !== own.elementType && elementType !== 'float64') {
    const message = `${subject} is described as ${elementType}, and is ${own.elementType} in ${owner}`;
    yield { place, message, isTolerated: true };
  }
}

function shapesConflict(a: TensorType['shape'], b: TensorType['shape']): boolean {
  const of = (shape: TensorType['shape']): TensorType => ({
    kind: 'tensor',
    elementType: undefined,
    shape,
  });
  return typesConflict(of(a), of(b));
}

/** A feature that nothing gives at all is an undefined value, and is reported as that. */
function* checkStages(model: Model, { description, members, graphs }: Part): Iterable<Mismatch> {
  if (members.length === 0) yield { message: 'The pipeline has no models' };
  const given = new Map<FeatureProto['name'], { feature: FeatureProto; by: string }>();
  const give = (features: FeatureProto[] | null | undefined, by: string): void =>
    features?.forEach((feature) => given.set(feature.name, { feature, by }));
  function* take(taken: FeatureProto, by: string, place: Mismatch['place']): Iterable<Mismatch> {
    const source = given.get(taken.name);
    if (!source || !featuresConflict(taken, source.feature)) return;
    const [wanted, offered] = [taken, source.feature].map(({ type }) =>
      formatType(featureType(type)),
    );
    const message = `“${taken.name ?? ''}” is ${offered} as ${source.by}, but ${wanted} as ${by}`;
    yield { place, message };
  }

  give(description.input, 'an input of the pipeline');
  for (const { description: own, stage } of members) {
    for (const input of own.input ?? []) yield* take(input, `an input of “${stage?.name}”`, stage);
    give(own.output, `an output of “${stage?.name}”`);
  }
  for (const output of description.output ?? [])
    yield* take(output, 'an output of the pipeline', valueOf(model, graphs.at(0), output));
}

/** Core ML compares the sizes of arrays only where neither is flexible. */
function featuresConflict(...features: [FeatureProto, FeatureProto]): boolean {
  const isFlexible = features.some(({ type }) => allowedShapes(type));
  const [a, b] = features.map(({ type }): ValueType | undefined => {
    const own = featureType(type);
    return own?.kind === 'tensor' && isFlexible
      ? { ...own, shape: own.shape?.map(() => null) }
      : own;
  });
  if (a?.kind === 'other' && b?.kind === 'other')
    return !isFlexible && a.description !== b.description;
  return typesConflict(a, b);
}
