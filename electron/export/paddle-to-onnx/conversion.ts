import type { ModelFiles } from '../../io/write';
import type { Model, OperationId } from '../../model/model';

/** What becomes of an operation in ONNX. */
export type Verdict =
  | { readonly kind: 'dropped' }
  /** Its operators in order, such as `Sigmoid, Mul`. */
  | { readonly kind: 'converted'; readonly counterpart: string }
  /** The reason is a clause, such as “its axis is computed at run time”. */
  | { readonly kind: 'unconvertible'; readonly reason: string };

/** A model as ONNX of one opset. Its weights are read only while its files are written. */
export interface Conversion {
  /** By the operations' ids. */
  readonly verdicts: readonly Verdict[];
  /** Throws an `InputError` that lists what cannot be converted, or says which weights are missing. */
  readonly files: (dataName: string) => ModelFiles;
}

/** Operations of one type that cannot be converted, for one reason. */
export interface Obstacle {
  readonly type: string;
  readonly reason: string;
  readonly first: OperationId;
  count: number;
}

export function obstaclesOf({ operations }: Model, verdicts: readonly Verdict[]): Obstacle[] {
  const obstacles = new Map<string, Obstacle>();
  verdicts.forEach((verdict, id) => {
    if (verdict.kind !== 'unconvertible') return;
    const type = operations[id].operator.name;
    const key = `${type}\n${verdict.reason}`;
    const obstacle = obstacles.get(key) ?? { type, reason: verdict.reason, first: id, count: 0 };
    obstacle.count++;
    obstacles.set(key, obstacle);
  });
  return [...obstacles.values()];
}
