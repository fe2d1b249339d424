import type { Assumptions } from '../../../contract/assumptions';
import type { Job } from '../../../model/job';
import type { Model } from '../../../model/model';
import type { Inference } from '../../../model/typing';

/** The types of an ONNX model's values. */
export function* inferTypes(model: Model, _assumptions: Assumptions): Job<Inference> {
  yield 0;
  const stored: Inference = {
    typeOf: (value) => model.values[value].type,
    inside: () => stored,
    conflicts: [],
  };
  return stored;
}
