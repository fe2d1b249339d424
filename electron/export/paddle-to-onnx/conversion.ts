import type { ModelFiles } from '../../io/write';
import { groupBy } from '../../model/group-by';
import type { Model, OperationId, ValueId } from '../../model/model';

/** The outcome of converting one operation to ONNX. */
export type ConversionStatus =
  | { readonly kind: 'dropped' }
  /** `counterpart` lists the ONNX operators in order, such as `Sigmoid, Mul`. */
  | { readonly kind: 'converted'; readonly counterpart: string }
  /** The reason is a clause, such as “its axis is computed at run time”. */
  | { readonly kind: 'unconvertible'; readonly reason: string };

/** A model as ONNX of one opset. Its weights are read only while its files are written. */
export interface Conversion {
  /** Each operation's status, by its id. */
  readonly statuses: readonly ConversionStatus[];
  /** Throws an `InputError` that lists what cannot be converted, or says which weights are missing. */
  readonly files: (dataName: string) => ModelFiles;
  /** The name in those files of each value that has a counterpart there. */
  readonly valueNames: () => ReadonlyMap<ValueId, string>;
}

/** Operations of one type that cannot be converted, for one reason. */
export interface UnsupportedOperator {
  readonly type: string;
  readonly reason: string;
  readonly first: OperationId;
  readonly count: number;
}

export function unsupportedOperatorsOf(
  { operations }: Model,
  statuses: readonly ConversionStatus[],
): UnsupportedOperator[] {
  const refused = statuses.flatMap((status, id) =>
    status.kind === 'unconvertible'
      ? { type: operations[id].operator.name, reason: status.reason, first: id }
      : [],
  );
  const groups = groupBy(refused, ({ type, reason }) => `${type}\n${reason}`);
  return [...groups.values()].map((group) => ({ ...group[0], count: group.length }));
}
