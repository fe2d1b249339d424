// What may keep operations off the Neural Engine. Apple documents little, and it varies by device.
import { formatBytes } from '../../../contract/wording';
import type { Suspect, Suspicion } from '../../../model/deployment';
import { graphsRunFrom } from '../../../model/entry-points';
import { mapping, type Job } from '../../../model/job';
import type { Graph, Model, Operation, Value } from '../../../model/model';
import { storedSize } from '../../../model/tensor/derived';
import { shapeIn, tensorIn } from '../../../model/value-type';
import { isEnumerated, isRanged } from './needs';
import { passedTo } from './operations';
import { entriesOf, valueOf, type Entry, type Part } from './parts';

const MAX_BYTES = 1e9;
const STATE_ALIGNMENT = 32;
/** The converter scales an image in float32 at any precision, so nothing can be done about it. */
const IMAGE_SCALING = /__(scaled|biased)__$/;

const SUSPICIONS = {
  float32: {
    reason: 'the Neural Engine computes in float16, and Core ML never lowers a program’s float32',
    source: 'apple',
    advice: 'Convert with compute_precision=FLOAT16, if the model is safe in float16.',
  },
  dynamicReshape: {
    reason: 'the Neural Engine does not run a reshape to a shape that is computed',
    source: 'apple',
    advice: 'Give the reshape a constant shape, with -1 for the size that varies.',
  },
  range: {
    reason: 'an input with a range of shapes may leave the Neural Engine, where a list does not',
    source: 'apple',
    advice: 'Use EnumeratedShapes or, from iOS 17.4, set the hint reshapeFrequency to infrequent.',
  },
  blockScales: {
    reason: 'scales by block suit the GPU, and the Neural Engine wants one for each channel',
    source: 'apple',
    advice: 'Quantize with granularity="per_channel", or palettize the weights.',
  },
  recurrent: {
    reason: 'recurrent layers do not run on the Neural Engine',
    source: 'apple',
    advice: 'Unroll the steps into linear layers, or keep the layer at an end of the model.',
  },
  int32: {
    reason: 'operations on int32 data fall back to the CPU',
    source: 'others',
    advice: 'Keep them at the start of the model, or compute their results in the app.',
  },
  logicalAnd: {
    reason: 'a logical and falls back to the CPU',
    source: 'others',
    advice: 'Multiply float16 masks instead, or pass the finished mask as an input.',
  },
  loneUpdate: {
    reason: 'a slice_update that writes no state falls back to the CPU',
    source: 'others',
    advice: 'Concatenate the parts, or blend them with a mask.',
  },
  enumeratedNorm: {
    reason: 'layer_norm falls back to the CPU in a model with enumerated shapes',
    source: 'others',
    advice: 'Write the norm with reduce_mean and rsqrt, or make a function for each shape.',
  },
  stateWidth: {
    reason: `a state whose last axis is no multiple of ${STATE_ALIGNMENT} fails on the Neural Engine`,
    source: 'others',
    advice: `Pad the last axis to a multiple of ${STATE_ALIGNMENT}.`,
  },
  custom: {
    reason: 'a custom layer has code only for the CPU or the GPU',
    source: 'others',
    advice: 'Write it with built-in operators.',
  },
} satisfies Record<string, Suspicion>;

/** The operators of programs and the layers of networks that are suspect in any use. */
const BY_OPERATOR = new Map<string, Suspicion>([
  ...['rnn', 'lstm', 'gru', 'simpleRecurrent', 'uniDirectionalLSTM', 'biDirectionalLSTM'].map(
    (name) => [name, SUSPICIONS.recurrent] as const,
  ),
  ['rnn_arch', SUSPICIONS.recurrent],
  ['reshapeDynamic', SUSPICIONS.dynamicReshape],
  ['logical_and', SUSPICIONS.logicalAnd],
  ['logicalAnd', SUSPICIONS.logicalAnd],
  ['custom_layer', SUSPICIONS.custom],
  ['custom', SUSPICIONS.custom],
]);

export function* findSuspects(model: Model, part: Part): Job<Suspect[]> {
  if (part.kind !== 'program' && part.kind !== 'network') return [];
  const found: Suspect[][] = [];
  for (const entry of entriesOf(part)) {
    if (!entry.graph) continue;
    const graphs = graphsRunFrom(model, entry.graph.id);
    const operations = graphs.flatMap((graph) =>
      graph.operations.map((id) => model.operations[id]),
    );
    const hasEnumerated = entry.features.input?.some(({ type }) => isEnumerated(type)) ?? false;
    const ofOperations = yield* mapping(operations, (operation): Suspect[] => {
      const suspicion =
        BY_OPERATOR.get(operation.operator.name) ??
        (part.kind === 'program' ? suspicionOf(model, operation, hasEnumerated) : undefined);
      if (!suspicion) return [];
      // A compressed weight is not drawn, so the layers that read it are suspects too.
      const readers = suspicion === SUSPICIONS.blockScales ? readersOf(model, operation) : [];
      return [...readers, operation].map((place) => ({ suspicion, place }));
    });
    found.push(
      ofOperations.flat(),
      [...inInterface(model, entry)],
      ifTooLarge(model, graphs, part),
    );
  }
  return found.flat();
}

function suspicionOf(
  model: Model,
  operation: Operation,
  hasEnumerated: boolean,
): Suspicion | undefined {
  const { name, trait } = operation.operator;
  const argument = (parameter: string): Value | undefined =>
    passedTo(model, operation).get(parameter)?.[0];
  if (name.endsWith('blockwise_shift_scale')) {
    const varying = shapeIn(argument('scale')?.type)?.filter((size) => size !== 1) ?? [];
    return varying.length > 1 ? SUSPICIONS.blockScales : undefined;
  }
  if (trait === 'constant' || name.startsWith('constexpr_') || name === 'classify')
    return undefined;
  if (IMAGE_SCALING.test(operation.name)) return undefined;
  if (name === 'reshape' && isComputed(argument('shape'))) return SUSPICIONS.dynamicReshape;
  if (name === 'layer_norm' && hasEnumerated) return SUSPICIONS.enumeratedNorm;
  if (name === 'slice_update')
    return readersOf(model, operation).some(writesState) ? undefined : SUSPICIONS.loneUpdate;

  const { values } = model;
  const data = [...operation.inputs, ...operation.outputs]
    .map((id) => values[id])
    .filter(isComputed);
  const types = data.map(({ type }) => tensorIn(type)?.elementType);
  // Casts at the ends of a float16 program are how it takes and gives float32.
  if (types.includes('float32') && trait !== 'converts') return SUSPICIONS.float32;
  return types.includes('int32') ? SUSPICIONS.int32 : undefined;
}

function isComputed(value: Value | undefined): boolean {
  return value !== undefined && value.layout === undefined;
}

function writesState({ operator }: Operation): boolean {
  return operator.name === 'write_state' || operator.name === 'coreml_update_state';
}

function readersOf({ operations, values }: Model, { outputs }: Operation): Operation[] {
  return outputs.flatMap((id) => values[id].users).map((id) => operations[id]);
}

function* inInterface(model: Model, { features, graph }: Entry): Iterable<Suspect> {
  for (const feature of features.input ?? []) {
    if (isRanged(feature.type))
      yield { suspicion: SUSPICIONS.range, place: valueOf(model, graph, feature) };
  }
  for (const feature of features.state ?? []) {
    const width = feature.type?.stateType?.arrayType?.shape?.at(-1)?.toNumber() ?? 0;
    if (width % STATE_ALIGNMENT !== 0)
      yield { suspicion: SUSPICIONS.stateWidth, place: valueOf(model, graph, feature) };
  }
}

function ifTooLarge(
  { operations, values }: Model,
  graphs: readonly Graph[],
  { stage }: Part,
): Suspect[] {
  const held = graphs.flatMap((graph) => [
    ...graph.weights,
    ...graph.operations.flatMap((id) => operations[id].outputs),
  ]);
  // An expanded weight takes no room beside its parts, and weights may share their bytes.
  const stored = held
    .map((id) => values[id])
    .filter(({ producer }) => !operations[producer]?.operator.name.startsWith('constexpr_'))
    .flatMap(({ tensor }) => tensor ?? []);
  const bytes = storedSize(new Map(stored.map((each) => [each.place ?? each, each])).values());
  if (bytes <= MAX_BYTES) return [];
  const suspicion: Suspicion = {
    reason: `the weights take ${formatBytes(bytes)}, and an iPhone’s Neural Engine takes no model over 1 GB`,
    source: 'apple',
    advice: 'Compress the weights, or split the model with ct.models.utils.bisect_model.',
  };
  return [{ suspicion, place: stage }];
}
