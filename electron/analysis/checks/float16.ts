// What would overflow or vanish in float16, as far as constants and operators show it.
import { formatMeasure } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import type { Suspect, Suspicion } from '../../model/deployment';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import { isPause, subJob, type Job } from '../../model/job';
import { NONE, type Model, type Operation, type Value } from '../../model/model';
import { eachChunk, realsOf } from '../../model/tensor/chunks';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import { tensorIn } from '../../model/value-type';
import { unlessUnknown } from '../../semantics/errors';
import { factOfType } from '../../semantics/facts';
import { Node } from '../../semantics/node';
import type { SharedOperator } from '../../semantics/operators';
import { hasData } from '../weights/stored';

const MAX_FLOAT16 = 65504;
/** Numbers from here on round to infinity, and those up to the other one to 0. */
const OVERFLOW = 65520;
const UNDERFLOW = 2 ** -25;

/** Larger tensors are read only with the other rules that read all weights. */
const MAX_CONSTANT_ELEMENTS = 4096;
/** How many operations a mask is followed through on its way to a softmax. */
const MAX_MASK_STEPS = 12;

/** The settings that enter the arithmetic. Others, such as sizes and axes, stay integers. */
const NUMERIC_SETTINGS = ['epsilon', 'value', 'factor', 'offset', 'alpha', 'beta', 'min', 'max'];
/** Scales of quantized operands, which runtimes fold into integer arithmetic. */
const QUANTIZATION_ROLE = /.(Scale|ZeroPoint)$/;

/** To these, an infinite bound is as good as a huge one. */
const BOUNDING: readonly SharedOperator[] = ['clip', 'min', 'max'];
const COMPARING: readonly SharedOperator[] = [
  'equal',
  'notEqual',
  'less',
  'lessOrEqual',
  'greater',
  'greaterOrEqual',
];
const MASKED: readonly SharedOperator[] = ['softmax', 'logSoftmax', 'attention'];

const MASK: Suspicion = {
  reason: 'a mask is -inf in float16, and a softmax over a row that is all masked gives NaN',
  source: 'others',
  advice: 'Mask with a number that float16 holds, such as -10000.',
};

const LOG_OF_SOFTMAX: Suspicion = {
  reason: 'a softmax rounds small probabilities to 0 in float16, and their logarithm is -inf',
  source: 'others',
  advice: 'Subtract the maximum and the logarithm of the sum instead, or keep both in float32.',
};

const LOG_SUM_EXP: Suspicion = {
  reason: 'the exponentials in a log-sum-exp overflow float16 for inputs above 11',
  source: 'others',
  advice: 'Subtract the maximum first and add it again afterwards.',
};

/** What matters of a tensor's values. */
interface Extremes {
  /** The finite element that is farthest from 0. */
  readonly peak: number;
  readonly hasMinusInfinity: boolean;
}

export function* findFloat16Hazards(
  model: Model,
  typing: Typing,
  readsWeights: boolean,
): Job<Suspect[]> {
  return yield* new HazardFinder(model, typing, readsWeights).findAll();
}

class HazardFinder {
  private readonly extremes = new Map<Tensor | string, Extremes | undefined>();

  constructor(
    private readonly model: Model,
    private readonly typing: Typing,
    private readonly readsWeights: boolean,
  ) {}

  *findAll(): Job<Suspect[]> {
    const { operations, values, isWeightsOnly } = this.model;
    const found: Suspect[] = [];
    for (const place of isWeightsOnly ? values.filter(hasData) : []) {
      const done = place.id / values.length;
      const extremes = yield* subJob(this.extremesOf(place.tensor), done, done);
      if (extremes && Math.abs(extremes.peak) >= OVERFLOW)
        found.push({ place, suspicion: overflow(place.tensor, extremes) });
      if (isPause(place.id)) yield done;
    }
    for (const place of operations) {
      const done = place.id / operations.length;
      if (isPause(place.id)) yield done;
      if (place.operator.trait === 'constant') continue;
      for (const suspicion of yield* subJob(this.hazardsOf(place), done, done))
        found.push({ place, suspicion });
    }
    return found;
  }

  private *hazardsOf(operation: Operation): Job<Suspicion[]> {
    const node = this.sharedNodeOf(operation);
    const operator = node?.meaning?.operator;
    if (operator && COMPARING.includes(operator)) return [];
    const hazards: Suspicion[] = [];
    if (operator === 'reduceLogSumExp') hazards.push(LOG_SUM_EXP);
    if (operator === 'log' && this.sourceOf(unlessUnknown(() => node?.value('x'))) === 'softmax')
      hazards.push(LOG_OF_SOFTMAX);

    for (const [role, tensor] of this.constantsOf(operation, node)) {
      const extremes = yield* this.extremesOf(tensor);
      if (!extremes) continue;
      const size = Math.abs(extremes.peak);
      const isBound = operator !== undefined && BOUNDING.includes(operator);
      const isHuge = size >= OVERFLOW && !isBound;
      // An infinite mask in float32 is as the author wrote it. In float16, it may have overflowed.
      const mayMask =
        (isHuge && extremes.peak < 0) ||
        (extremes.hasMinusInfinity && !isBound && tensor.elementType === 'float16');
      if (mayMask && this.leadsToSoftmax(operation)) hazards.push(MASK);
      else if (isHuge) hazards.push(overflow(tensor, extremes));
      else if (size > 0 && size <= UNDERFLOW && mayVanish(role, tensor))
        hazards.push(underflow(size));
    }
    return hazards;
  }

  private sharedNodeOf(operation: Operation): Node | undefined {
    const native = Node.of(this.model, operation, (id) => factOfType(this.typing.typeOf(id)));
    return unlessUnknown(() => native.shared);
  }

  /** The stored numbers that an operation computes with, each with its role if that is known. */
  private constantsOf(
    operation: Operation,
    node: Node | undefined,
  ): [string | undefined, Tensor][] {
    const { values } = this.model;
    if (!node?.meaning) {
      const stored = operation.inputs.flatMap((id) =>
        id === NONE ? [] : (values[id].tensor ?? []),
      );
      return stored.map((tensor) => [undefined, tensor]);
    }
    const [result = NONE] = operation.outputs;
    const resultType =
      result === NONE ? undefined : tensorIn(this.typing.typeOf(result))?.elementType;
    const takesLiterals = resultType === undefined || isFloat(resultType);
    return [...node.meaning.roles.keys()].flatMap((role) => {
      if (QUANTIZATION_ROLE.test(role) || role === 'type') return [];
      const given = unlessUnknown(() => node.find(role)) ?? [];
      return given.flatMap((argument, index): [string, Tensor][] => {
        const counts =
          typeof argument === 'number' || (takesLiterals && NUMERIC_SETTINGS.includes(role));
        const tensor = counts ? unlessUnknown(() => node.stored(role, index)) : undefined;
        return tensor ? [[role, tensor]] : [];
      });
    });
  }

  /** Undefined for a tensor that is not read. Other rules report one that cannot be. */
  private *extremesOf(tensor: Tensor): Job<Extremes | undefined> {
    const { elementType, shape, error, place } = tensor;
    const isRead = this.readsWeights || elementCount(shape) <= MAX_CONSTANT_ELEMENTS;
    if (!isRead || error || !elementType || !isFloat(elementType)) return undefined;
    const key = place ?? tensor;
    if (!this.extremes.has(key)) this.extremes.set(key, yield* scan(tensor));
    return this.extremes.get(key);
  }

  /** The shared operator that a value comes from, past any casts. */
  private sourceOf(start: Value | undefined): SharedOperator | undefined {
    const { operations, values } = this.model;
    const passed = new Set<Operation>();
    let producer = operations[start?.producer ?? NONE] as Operation | undefined;
    while (producer?.operator.trait === 'converts' && !passed.has(producer)) {
      passed.add(producer);
      producer = operations[(values[producer.inputs[0]] as Value | undefined)?.producer ?? NONE];
    }
    return producer && this.sharedNodeOf(producer)?.meaning?.operator;
  }

  /** Whether an operation's result gets to a softmax without passing through a layer. */
  private leadsToSoftmax(start: Operation): boolean {
    const { operations, values } = this.model;
    const steps = new Map([[start, 0]]);
    // The map grows while it is gone through.
    for (const [operation, step] of steps) {
      const operator = this.sharedNodeOf(operation)?.meaning?.operator;
      if (operator && MASKED.includes(operator)) return true;
      if (step === MAX_MASK_STEPS || operation.operator.kind === 'layer') continue;
      const users = operation.outputs.flatMap((id) => (id === NONE ? [] : values[id].users));
      for (const id of users) if (!steps.has(operations[id])) steps.set(operations[id], step + 1);
    }
    return false;
  }
}

function isFloat(type: ElementType): boolean {
  return ELEMENT_TYPES[type].family === 'float';
}

function* scan(tensor: Tensor): Job<Extremes | undefined> {
  let [peak, hasMinusInfinity] = [0, false];
  try {
    yield* eachChunk(tensor, (elements) => {
      for (const number of realsOf(tensor, elements)) {
        if (number === -Infinity) hasMinusInfinity = true;
        else if (Math.abs(number) > Math.abs(peak) && number !== Infinity) peak = number;
      }
    });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
  return { peak, hasMinusInfinity };
}

/** Tiny weights are common and harmless. A single number with a known role is there for a reason. */
function mayVanish(role: string | undefined, { shape }: Tensor): boolean {
  return role !== undefined && !/bias|mean/i.test(role) && elementCount(shape) === 1;
}

function overflow({ shape }: Tensor, { peak }: Extremes): Suspicion {
  const subject =
    elementCount(shape) === 1 ? `the constant ${formatMeasure(peak)} lies` : 'stored values lie';
  return {
    reason: `${subject} beyond ±${MAX_FLOAT16}, where float16 ends`,
    source: 'apple',
    advice: 'Scale the values down, or keep the operation in float32.',
  };
}

function underflow(size: number): Suspicion {
  return {
    reason: `the constant ${formatMeasure(size)} rounds to 0 in float16, whose smallest number is 6e-8`,
    source: 'apple',
    advice: 'Raise it to 1e-4 or so if it guards a division, a root or a logarithm.',
  };
}
