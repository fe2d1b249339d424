// The inputs that a run gave a part, with which the part reproduces that run's values.
import { shapesOf } from '../../analysis/run/inputs';
import type { Assumptions } from '../../contract/assumptions';
import { formatCount } from '../../contract/wording';
import { writeNpz } from '../../export/npz';
import type { Subgraph } from '../../export/subgraph/subgraph';
import { InputError } from '../../io/input-error';
import type { Fill } from '../../io/write';
import { subJob } from '../../model/job';
import type { Run } from '../run/perform';

/** A file of inputs overrules the sizes that are set, so a part that is to take them has the run's. */
export function sizesOfRun({ inputs, subject }: Run, set: Assumptions): Assumptions {
  return inputs.size > 0 ? { inputs: shapesOf(subject.model, inputs), symbols: {} } : set;
}

/** The writer of their .npz file. Throws an `InputError` if the run has no one value for an input. */
export function inputsWriter({ inputs }: Subgraph, { trace }: Run): Fill {
  const values = inputs.map(({ value }) => value);
  for (const { id, name } of values) {
    const passes = trace.observations.get(id)?.passes ?? 0;
    if (passes === 1) continue;
    const reason =
      passes > 1
        ? `computes “${name}” ${formatCount(passes)} times; cut out the whole loop or call`
        : `has no values of “${name}”${trace.failure ? ', since it failed before that' : ''}`;
    throw new InputError(`the run ${reason}`);
  }
  return function* (write) {
    const tensors = yield* subJob(trace.tensorsOf(values.map(({ id }) => id)), 0, 0.8);
    const arrays = new Map(values.map(({ name }, index) => [name, tensors[index]]));
    yield* subJob(writeNpz(arrays, write), 0.8, 1);
  };
}
