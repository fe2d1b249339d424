import families from '#resources/operators/executorch.json';
import { cached } from '../../model/memoize';
import type { Operation } from '../../model/model';
import type { Operator } from '../../model/operator';
import { writesState } from '../coreml/operators';
import { OperatorTable, plainOperator } from '../operator-table';

/** Kernels go by their names without namespace or overload. */
export const OPERATORS = new OperatorTable(families);

export const delegateOperator = cached((id: string): Operator => ({
  ...plainOperator(id),
  kind: 'control',
  trait: 'delegate',
  summary: 'A part of the model that was compiled for another runtime.',
}));

// Which of a kernel call's arguments it reads and which it writes. The file does not say.

/** An instruction in terms of slots. */
export interface Step {
  readonly operator: Operator;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
  /** One for each of `reads`. Without them the operator's own apply, if they fit. */
  readonly names?: readonly string[];
}

/** The arguments are the inputs, the tensors to write to, and then the result once more. */
export function kernelStep(
  fullName: string,
  args: readonly number[],
  itemsOf: (slot: number) => readonly number[] | undefined,
): Step {
  const operator = OPERATORS.get(fullName.replace(/^.*::/, ''));
  // This one copies into its first argument and returns nothing.
  if (operator.name === 'et_copy_index') return { operator, reads: args, writes: args.slice(0, 1) };

  const result = args.at(-1);
  if (result === undefined) return { operator, reads: [], writes: [] };
  const writes = itemsOf(result)?.filter((item) => item >= 0) ?? [result];
  const reads = args.slice(0, -1);
  const isInPlace = operator.name.endsWith('_');
  const targets = new Set(isInPlace ? [] : [result, ...writes]);
  // Each is dropped once: a kernel may also read the tensor that it writes to.
  while (targets.delete(reads.at(-1) ?? -1)) reads.pop();
  return { operator, reads, writes };
}

/** A method keeps state in buffers, which kernels write in place and which delegates may hold. */
export function hasEffect(operation: Operation): boolean {
  const { name, kind } = operation.operator;
  return kind === 'control' || /_$|cache|^et_copy_index$/.test(name) || writesState(operation);
}

/** Overloads differ in their parameters, so the table's names hold only where their number does. */
export function parameterNames({ operator, reads, names }: Step): readonly string[] {
  if (names?.length === reads.length) return names;
  const isFitting = operator.inputs.length === reads.length;
  return reads.map((_, position) =>
    isFitting ? operator.inputs[position].name : `arg${position}`,
  );
}
