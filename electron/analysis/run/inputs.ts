// The inputs of a run: those that are given, held to what the model declares, and the rest generated.
import type { Assumptions } from '../../contract/assumptions';
import { listFirst } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import { LIMITS, LimitError } from '../../io/limits';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import type { Job } from '../../model/job';
import type { Model, Value, ValueId } from '../../model/model';
import { Bindings } from '../../model/sizes/bindings';
import { realsOf } from '../../model/tensor/chunks';
import { roundTo } from '../../model/tensor/small-floats';
import { elementCount, typeOfTensor, type Tensor } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import { formatShape, formatType, sizesIn, tensorIn } from '../../model/value-type';
import { cacheOf } from '../cost/cache';
import { pairBy, zip, type Both } from '../diff/both';
import { contentOf } from './containers';
import { generateInput } from './generate';
import { typesOfRun } from './sizes';

const MAX_NAMES = 12;
/** The tensors in a sequence that is generated. */
const SEQUENCE_ELEMENTS = 2;

export interface RunInput {
  readonly tensor: Tensor;
  /** The name of its file, or what was generated. */
  readonly source: string;
  readonly isGenerated: boolean;
}

export type RunInputs = ReadonlyMap<ValueId, RunInput>;

export function inputsOf({ graphs, mainGraph, values }: Model): Value[] {
  return graphs[mainGraph].inputs.map((id) => values[id]);
}

/** A weight that callers may override counts as an input. */
export function findInput(model: Model, name: string): Value | undefined {
  const { inputs, weights } = model.graphs[model.mainGraph];
  return [...inputs, ...weights.filter((id) => model.values[id].isOverridable)]
    .map((id) => model.values[id])
    .find((input) => input.name === name);
}

export function noSuchInput(model: Model, name: string, file: string): InputError {
  const expected = inputsOf(model).map(({ name, type }) => `“${name}” (${formatType(type)})`);
  const takes = expected.length > 0 ? listFirst(expected, MAX_NAMES) : 'none';
  return new InputError(`${file} has “${name}”, which is no input of the model; it takes ${takes}`);
}

/** The inputs or outputs of two models that stand for each other: by name, or else by position. */
export function pairEnds(first: Model, second: Model, ends: 'inputs' | 'outputs'): Both<Value>[] {
  const endsOf = ({ graphs, mainGraph, values }: Model): Value[] =>
    graphs[mainGraph][ends].map((id) => values[id]);
  const { pairs, rest } = pairBy([endsOf(first), endsOf(second)], ({ name }) => name);
  return rest[0].length === rest[1].length ? [...pairs, ...zip(rest)] : pairs;
}

/** By name. That of a sequence is the shape of one element. */
export function shapesOf({ values }: Model, inputs: RunInputs): Assumptions['inputs'] {
  return Object.fromEntries(
    [...inputs].map(([id, { tensor }]) => [values[id].name, elementShape(values[id], tensor)]),
  );
}

function elementShape({ type }: Value, { shape }: Tensor): readonly number[] {
  return contentOf(type).isSequence ? shape.slice(1) : shape;
}

/** The tensor in an input's element type, if that is only another width of the same kind. */
export function convertedFor({ type }: Value, tensor: Tensor): Tensor {
  const [from, to] = [tensor.elementType, tensorIn(contentOf(type).element)?.elementType];
  if (!from || !to || from === to || ELEMENT_TYPES[from].family !== ELEMENT_TYPES[to].family)
    return tensor;
  const read: Tensor['read'] = (start, count) =>
    realsOf(tensor, tensor.read(start, count)).map((number) => roundTo(to, number));
  return { ...tensor, elementType: to, read };
}

/** Every input, and the types that follow. Throws an `InputError` that says what is expected. */
export function* completeInputs(
  model: Model,
  given: RunInputs,
  sizes: Assumptions,
): Job<{ inputs: RunInputs; typing: Typing }> {
  const givenShapes = shapesOf(model, given);
  // The sizes that are set give way to those of the files.
  const bindings = new Bindings(inputsOf(model), { inputs: givenShapes, symbols: {} });
  const symbols = Object.entries(sizes.symbols).filter(([is]) => bindings.sizeOf(is) === undefined);
  const inputs = new Map([...given].map(([id, input]) => [id, checked(model.values[id], input)]));
  const typing = yield* typesOfRun(model, {
    inputs: { ...sizes.inputs, ...givenShapes },
    symbols: Object.fromEntries(symbols),
  });

  const past = cacheOf(model).lengthAxes.find(({ length }) => length === 'past');
  const pastLength = (past && sizesIn(typing.typeOf(past.input))?.[past.axis]) ?? 0;
  const context = { typing, pastLength };
  for (const input of inputsOf(model).filter(({ id }) => !given.has(id))) {
    const layout = layoutOf(input, typing);
    const { tensor, description } = generateInput(model, input, layout, context);
    inputs.set(input.id, { tensor, source: description, isGenerated: true });
  }
  for (const [id, { tensor }] of inputs) {
    if (elementCount(tensor.shape) <= LIMITS.runInputElements.max) continue;
    const input = `“${model.values[id].name}” is ${formatShape(tensor.shape)}`;
    throw new InputError(`${input}: ${new LimitError('runInputElements').message}`);
  }
  return { inputs: new Map([...inputs].sort(([a], [b]) => a - b)), typing };
}

function checked(input: Value, given: RunInput): RunInput {
  const { name, type } = input;
  const { source } = given;
  if (given.tensor.error)
    throw new InputError(`“${name}” in ${source} cannot be read: ${given.tensor.error}`);
  const { element, isSequence } = contentOf(type);
  const declared = element?.kind === 'tensor' ? element : undefined;
  // NumPy has no type for the other small floats.
  const isNumpyType = !/^(bfloat|float[48]_)/.test(declared?.elementType ?? '');
  const tensor = isNumpyType ? given.tensor : convertedFor(input, given.tensor);
  const bindings = new Bindings([], {
    inputs: { [name]: elementShape(input, tensor) },
    symbols: {},
  });
  const fits =
    (!element || declared) &&
    (declared?.elementType ?? tensor.elementType) === tensor.elementType &&
    !bindings.overrules({ name, type: declared });
  if (fits) return { ...given, tensor };
  const found = formatType(typeOfTensor(given.tensor));
  const expected = `${formatType(type)}${isSequence ? ', stacked along a first axis' : ''}`;
  throw new InputError(`the input “${name}” must be ${expected}, but ${source} has ${found}`);
}

function layoutOf(
  { id, name, type: declared }: Value,
  typing: Typing,
): { elementType: ElementType; shape: readonly number[] } {
  const { element: type, isSequence, isOptional } = contentOf(typing.typeOf(id));
  if (type && (type.kind !== 'tensor' || type.elementType?.startsWith('complex')))
    throw new InputError(`the input “${name}” is ${formatType(declared)}, which cannot be fed`);
  // Only a plain tensor's shape can be set, so the unnamed sizes of any other are taken as 1.
  const isPlain = !isSequence && !isOptional;
  const sizes = sizesIn(type && { ...type, shape: type.shape?.map((size) => size ?? 1) });
  const elementType = type?.elementType;
  if (elementType && sizes)
    return { elementType, shape: isSequence ? [SEQUENCE_ELEMENTS, ...sizes] : sizes };
  const remedy =
    elementType && isPlain ? 'set its shape, or give it in a file' : 'give it in a file';
  throw new InputError(`the input “${name}” is declared as ${formatType(declared)}; ${remedy}`);
}
