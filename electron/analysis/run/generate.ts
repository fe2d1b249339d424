// Inputs that let a model run, where the user has none. They are the same each time.
import { randomInt, randomLcg, randomNormal } from 'd3';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import { NONE, type Model, type Value } from '../../model/model';
import { roundTo } from '../../model/tensor/small-floats';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import { sizesIn } from '../../model/value-type';
import { unlessUnknown } from '../../semantics/errors';
import { RESHAPES } from '../../semantics/operators';
import { usesOf, type Operand } from '../../semantics/roles';
import { SEQUENCE_LENGTH } from './sizes';

export interface Generated {
  readonly tensor: Tensor;
  /** What its elements are, in a few words. */
  readonly description: string;
}

/** What an input's elements must agree with. */
export interface InputContext {
  readonly typing: Typing;
  /** The tokens in the KV cache. */
  readonly pastLength: number;
}

type Recipe = readonly [description: string, elementAt: (offset: number) => number];

const WORDS = ['the', 'quick', 'brown', 'fox'];
const KEEP_ELEMENTS = new Set<string>([...RESHAPES, 'identity', 'cast', 'expand', 'slice']);

export function generateInput(
  model: Model,
  input: Value,
  { elementType, shape }: { elementType: ElementType; shape: readonly number[] },
  context: InputContext,
): Generated {
  const header = { name: input.name, elementType, shape, storage: 'generated' };
  if (elementType === 'string') {
    const read: Tensor['read'] = (start, length) =>
      Array.from({ length }, (_, i) => WORDS[(start + i) % WORDS.length]);
    return { tensor: { ...header, read }, description: 'words' };
  }
  const [description, elementAt] = recipeFor(model, input, header, context);
  // Numbers are made only when they are read, so that listing the inputs costs nothing.
  let numbers: Float64Array | undefined;
  const read: Tensor['read'] = (start, count) => {
    numbers ??= new Float64Array(elementCount(shape)).map((_, offset) => elementAt(offset));
    return numbers.subarray(start, start + count);
  };
  return { tensor: { ...header, read }, description };
}

function recipeFor(
  model: Model,
  input: Value,
  { elementType, shape }: { elementType: ElementType; shape: readonly number[] },
  { typing, pastLength }: InputContext,
): Recipe {
  const { name } = input;
  const { family } = ELEMENT_TYPES[elementType];
  const position = model.graphs[model.mainGraph].inputs.indexOf(input.id);
  const source = randomLcg(position + 1);
  const below = (end: number): Recipe[1] => randomInt.source(source)(0, end);
  const all = (number: number): Recipe => [`all ${number}`, () => number];

  // A merged decoder has a flag for whether its cache holds anything.
  if (family === 'bool') return all(/cache/i.test(name) ? Number(pastLength > 0) : 1);
  if (/mask/i.test(name)) return all(1);
  if (family === 'float') {
    const normal = randomNormal.source(source)();
    return ['normal noise', () => roundTo(elementType, normal())];
  }
  if (/(^|_)pos/i.test(name)) {
    const length = shape.at(-1) ?? 1;
    return [`positions from ${pastLength}`, (offset) => pastLength + (offset % length)];
  }
  const rows = rowsIndexedBy(model, input, typing);
  if (rows !== undefined) return [`ids below ${rows}`, below(rows)];
  // Noise in a mask that has no telling name would hide whole rows, which gives NaN.
  if (isReadAsFlags(model, input)) return all(1);
  if (shape.length <= 1) return all(/len(gth)?s?($|_)/i.test(name) ? SEQUENCE_LENGTH : 1);
  return elementType === 'uint8' ? ['noise from 0 to 255', below(256)] : ['0 or 1', below(2)];
}

/** The fewest rows of the tables that an input's elements are looked up in. */
function rowsIndexedBy(model: Model, input: Value, typing: Typing): number | undefined {
  const counts = usesOfElements(model, input).flatMap(({ node, operator, role }) => {
    if (operator !== 'gather' || role !== 'indices') return [];
    const table = node.value('x');
    const axis = unlessUnknown(() => node.int('axis', 0)) ?? 0;
    return (table && sizesIn(typing.typeOf(table.id))?.at(axis)) || [];
  });
  return counts.length > 0 ? Math.min(...counts) : undefined;
}

/** Whether an input is cast to bool, or inverted as in `1 - mask`. */
function isReadAsFlags(model: Model, input: Value): boolean {
  return usesOfElements(model, input).some(({ node, operator, role }) =>
    unlessUnknown(() =>
      operator === 'cast'
        ? node.elementType('type') === 'bool'
        : operator === 'sub' && role === 'b' && node.number('a') === 1,
    ),
  );
}

/** The uses of an input, and of what only rearranges or converts it. */
function usesOfElements(model: Model, input: Value): Operand[] {
  const uses: Operand[] = [];
  const reached = new Set([input.id]);
  for (const id of reached) {
    for (const use of usesOf(model, id)) {
      const [result = NONE] = use.node.operation.outputs;
      if (KEEP_ELEMENTS.has(use.operator) && result !== NONE) reached.add(result);
      uses.push(use);
    }
  }
  return uses;
}
