import atenFamilies from '#resources/operators/aten.json';
import families from '#resources/operators/executorch.json';
import signatures from '#resources/operators/executorch-signatures.json';
import { cached } from '../../model/memoize';
import type { Operation } from '../../model/model';
import type { Operator } from '../../model/operator';
import { byOperator } from '../../semantics/mapping';
import type { MappedOperator } from '../../semantics/node';
import { writesState } from '../coreml/operators';
import { OperatorTable, plainOperator } from '../operator-table';
import { delegateMappingOf, kernelMappingOf } from './mapping';

/** Kernels go by their names without namespace or overload. */
export const OPERATORS = new OperatorTable([atenFamilies, families], {
  mappingOf: kernelMappingOf,
});

const SIGNATURES = byOperator(signatures);

export const delegateOperator = cached((id: string): MappedOperator => ({
  ...plainOperator(id),
  kind: 'control',
  trait: 'delegate',
  summary: 'A part of the model that was compiled for another runtime.',
  mapping: delegateMappingOf(id),
}));

// Which of a kernel call's arguments it reads and which it writes. The file does not say.

/** An instruction in terms of slots. */
export interface Step {
  readonly operator: Operator;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
  /** One for each of `reads`. Without them those of a signature apply, if one fits. */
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

/** Overloads differ in their parameters, so a signature's names hold only where their number does. */
export function parameterNames({ operator, reads, names }: Step): readonly string[] {
  if (names?.length === reads.length) return names;
  const fitting = SIGNATURES.get(operator.name)
    ?.map((signature) => signature.split(' '))
    .find((parameters) => fits(parameters, reads.length));
  const known = fitting?.filter((name) => name !== '...').map((name) => name.replace('?', ''));
  return reads.map((_, position) => known?.[position] ?? `arg${position}`);
}

/** A last parameter with `?` may be missing, and `...` stands for those that change with releases. */
function fits(parameters: readonly string[], count: number): boolean {
  const [last, others] = [parameters.at(-1), parameters.length - 1];
  if (last === '...') return count >= others;
  return count === parameters.length || (count === others && !!last?.endsWith('?'));
}
