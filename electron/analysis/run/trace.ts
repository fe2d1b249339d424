// The record of a run or a dump: a summary of each value, and a way to get its elements again.
import { InputError } from '../../io/input-error';
import { packedSize } from '../../model/element-type';
import { countBy } from '../../model/group-by';
import { subJob, type Job } from '../../model/job';
import type { Model, OperationId, ValueId } from '../../model/model';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { infinitiesIn, magnitudeOf, summarize, type Summary } from './summary';

/** The first values are kept up to this size, so that a small model never runs twice. */
const KEPT_BYTES = 128e6;

export interface Failure {
  /** `NONE` where no operation is to blame. */
  readonly operation: OperationId;
  /** A clause. */
  readonly reason: string;
}

export type Visit = (value: ValueId, tensor: Tensor) => Job<void>;

/** Visits values in the order in which they are computed, and the same ones each time. */
export type Execution = (visit: Visit) => Job<Failure | undefined>;

/**
 * A value in a loop or a function is computed many times. Its summary is that of one pass: the
 * first with a NaN, or else the first with the largest magnitude.
 */
export interface Observation extends Summary {
  /** When that pass was, in values visited. */
  readonly step: number;
  readonly pass: number;
  readonly passes: number;
  /** The steps at which it first held one; infinite if it never did. */
  readonly firstNan: number;
  readonly firstInfinity: number;
}

export class Trace {
  /** In the order of their first passes. */
  readonly observations = new Map<ValueId, Observation>();
  failure: Failure | undefined;

  private readonly kept = new Map<ValueId, Tensor>();

  private constructor(
    readonly model: Model,
    private readonly execute: Execution,
  ) {}

  static *record(model: Model, execute: Execution, keptBytes = KEPT_BYTES): Job<Trace> {
    const trace = new Trace(model, execute);
    const { observations, kept } = trace;
    let [step, room] = [0, keptBytes];
    trace.failure = yield* execute(function* (id, tensor) {
      const observation = merged(observations.get(id), yield* summarize(tensor), step++);
      observations.set(id, observation);
      if (observation.pass < observation.passes) return;
      const earlier = kept.get(id);
      if (earlier) room += bytesOf(earlier);
      kept.delete(id);
      if (bytesOf(tensor) > room) return;
      room -= bytesOf(tensor);
      kept.set(id, tensor);
    });
    return trace;
  }

  /** The elements of some values. Those that were not kept take one more run, up to the last of them. */
  *tensorsOf(ids: readonly ValueId[]): Job<Tensor[]> {
    const reader = this.readerOf(ids);
    try {
      const tensors: Tensor[] = [];
      for (const id of ids) tensors.push(yield* reader.take(id));
      return tensors;
    } finally {
      reader.close();
    }
  }

  /**
   * Hands out each value as often as it is listed. It runs the model only as far as it has been
   * asked, and holds only what has been computed and not yet taken.
   */
  readerOf(ids: readonly ValueId[]): { take(id: ValueId): Job<Tensor>; close(): void } {
    const { model, observations, kept } = this;
    const wanted = countBy(ids, (id) => id);
    const held = new Map<ValueId, Tensor>();
    let step = 0;
    const execution = this.execute(function* (id, tensor) {
      if (observations.get(id)?.step !== step++ || !wanted.has(id) || kept.has(id)) return;
      held.set(id, tensor);
      yield 0;
    });
    return {
      *take(id) {
        const { name } = model.values[id];
        if (!observations.has(id)) throw new InputError(`there are no values of “${name}”`);
        let tensor: Tensor | undefined;
        while (!(tensor = kept.get(id) ?? held.get(id))) {
          const next = execution.next();
          if (next.done) throw new InputError(`running the model again did not give “${name}”`);
          yield next.value;
        }
        const left = (wanted.get(id) ?? 0) - 1;
        wanted.set(id, left);
        if (left === 0) held.delete(id);
        return tensor;
      },
      close: () => void execution.return(undefined),
    };
  }
}

/** The execution that visits tensors which are at hand. */
export function listing(tensors: ReadonlyMap<ValueId, Tensor>): Execution {
  return function* (visit) {
    let done = 0;
    for (const [id, tensor] of tensors) {
      yield done / tensors.size;
      yield* subJob(visit(id, tensor), done / tensors.size, ++done / tensors.size);
    }
    return undefined;
  };
}

function bytesOf({ elementType = 'uint8', shape }: Tensor): number {
  return packedSize(elementType, elementCount(shape));
}

function merged(earlier: Observation | undefined, summary: Summary, step: number): Observation {
  const passes = (earlier?.passes ?? 0) + 1;
  const history = {
    passes,
    firstNan: Math.min(earlier?.firstNan ?? Infinity, summary.nans > 0 ? step : Infinity),
    firstInfinity: Math.min(
      earlier?.firstInfinity ?? Infinity,
      infinitiesIn(summary) > 0 ? step : Infinity,
    ),
  };
  const stays =
    earlier && (earlier.nans > 0 || (magnitudeOf(earlier) ?? -1) >= (magnitudeOf(summary) ?? -1));
  return stays ? { ...earlier, ...history } : { ...summary, step, pass: passes, ...history };
}
