import { isInferred } from '../analysis/types';
import type { Job } from '../contract/job';
import { subJob } from '../model/job';
import type { Model } from '../model/model';
import type { InferredTypes, Inference } from '../model/typing';
import type { ValueType } from '../model/value-type';

const VALUES_AT_ONCE = 2000;

export function* inferredTypesOf({ values }: Model, inferring: Job<Inference>): Job<InferredTypes> {
  const inference = yield* subJob(inferring, 0, 0.9);
  const inferred: (ValueType | undefined)[] = [];
  for (const { id, type } of values) {
    if (id % VALUES_AT_ONCE === 0) yield 0.9 + (0.1 * id) / values.length;
    const best = inference.typeOf(id);
    inferred.push(isInferred(type, best) ? best : undefined);
  }
  return inferred;
}
