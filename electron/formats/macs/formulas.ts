// The multiply-accumulates of each family of operators. Biases count nothing.
import { innerGraphs, type CountMacs, type Operation } from '../../model/model';
import type { Operator } from '../../model/operator';
import { elementCount } from '../../model/tensor/tensor';
import { byOperator } from '../../semantics/mapping';
import { Operands, known, unlessUnknown, type Sizes, type Slot } from './operands';

export type Formula = (operands: Operands) => number;

/** Each key lists operators, with spaces between them. */
export type Formulas = Readonly<Record<string, Formula>>;

/** The formula of a layer that only looks up or compares. */
export const noMacs: Formula = () => 0;

/** The formula of an operator that does work of which the file says too little. */
export const opaque: Formula = () => known<number>(undefined);

/** Each of these elements meets one slice of the weight, taken along `axis`. */
export function bySlice(data: Sizes, weight: Sizes, axis: number): number {
  known(weight.at(axis));
  return elementCount(data) * elementCount(weight.toSpliced(axis, 1));
}

/** A convolution or a dense layer, whose weight has its output channels on `axis`. */
export function convolution(weight: Slot, axis = 0): Formula {
  return (operands) => bySlice(operands.output(), operands.input(weight), axis);
}

/** `axis` is the one on which the weight has its input channels. */
export function transposedConvolution(input: Slot, weight: Slot, axis = 0): Formula {
  return (operands) => bySlice(operands.input(input), operands.input(weight), axis);
}

/** A product with a weight that may be packed: the input's last axis is the contracted one. */
export function projection(input: Slot): Formula {
  return (operands) => elementCount(operands.output()) * known(operands.input(input).at(-1));
}

/** A dense layer that flattens its input to rows: the rest of that is the contracted size. */
export function flatteningProjection(input: Slot): Formula {
  return (operands) => operands.count(input) * known(operands.output().at(-1));
}

/** A product as NumPy's matmul. The result tells the rows, so either matrix may be transposed. */
export function matrixProduct(left: Slot, right: Slot): Formula {
  return (operands) => {
    const [a, b, result] = [operands.input(left), operands.input(right), operands.output()];
    const elements = elementCount(result);
    const vector = [a, b].find(({ length }) => length === 1);
    if (vector) return elements * vector[0];
    return elements === 0 ? 0 : (elements / known(result.at(-2))) * elementCount(a.slice(-2));
  };
}

/** One for each combination of the indices. With more operands, the order of products decides. */
export function einsum(equation: string, operands: readonly Sizes[]): number {
  if (operands.length === 1) return 0;
  const terms = equation.replaceAll(' ', '').replaceAll('...', '.').split('->')[0].split(',');
  if (operands.length !== 2 || terms.length !== 2) return known<number>(undefined);

  const sizes = new Map<string | number, number>();
  terms.forEach((term, i) => {
    const shape = operands[i];
    // The axes that dots stand for are aligned at their ends, so they are numbered from there.
    const dotted = Array.from({ length: shape.length - term.length + 1 }, (_, axis) => axis);
    const labels = [...term].flatMap<string | number>((letter) =>
      letter === '.' ? dotted.toReversed() : letter,
    );
    labels.forEach((label, axis) => {
      if ((sizes.get(label) ?? 1) === 1) sizes.set(label, known(shape.at(axis)));
    });
  });
  return elementCount([...sizes.values()]);
}

/** An einsum of all the operation's inputs but its settings. */
export function einsumOf(equation: string): Formula {
  return (operands) => {
    const { inputs, firstConstantOperand } = operands.operation;
    const shapes = inputs
      .slice(0, firstConstantOperand)
      .map((_, position) => operands.input(position));
    return einsum(operands.text(equation), shapes);
  };
}

/** Queries times keys, and scores times values. A mask saves nothing. */
export function attention(queryElements: number, outputElements: number, keys: number): number {
  return (queryElements + outputElements) * keys;
}

/** Attention over separate tensors, whose keys have their length on `axis`. */
export function dotProductAttention(query: Slot, key: Slot, axis = -2): Formula {
  return (operands) => {
    const keys = known(operands.input(key).at(axis));
    return attention(operands.count(query), elementCount(operands.output()), keys);
  };
}

/** Every step of every sequence meets each of the weights once. Those not given are left out. */
export function recurrence(input: Slot, weights: readonly Slot[]): Formula {
  return (operands) => {
    const given = weights.filter((slot) => operands.has(slot));
    known(given.at(0));
    const steps = elementCount(operands.input(input).slice(0, -1));
    return steps * given.reduce<number>((sum, slot) => sum + operands.count(slot), 0);
  };
}

/** Counts by a table of formulas. `keyOf` gives an operator's name in that table. */
export function macCounter(
  formulas: Formulas,
  keyOf = (operator: Operator): string => operator.name,
): CountMacs {
  const table = byOperator(formulas);
  return (model, operation, sizesOf) => {
    if (innerGraphs(operation).length > 0) return 0;
    const formula = table.get(keyOf(operation.operator));
    if (!formula) return mayMultiply(operation) ? undefined : 0;
    const macs = unlessUnknown(() => formula(new Operands(model, operation, sizesOf))) ?? NaN;
    return Number.isInteger(macs) && macs >= 0 ? macs : undefined;
  };
}

/** A layer, a delegate that cannot be looked into, or an operator of which nothing is known. */
function mayMultiply({ operator: { kind, trait, summary, inputs } }: Operation): boolean {
  if (kind === 'layer' || kind === 'attention' || trait === 'delegate') return true;
  return kind === 'other' && !trait && !summary && inputs.length === 0;
}
