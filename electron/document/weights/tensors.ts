import { explainCodes } from '../../analysis/weights/codes';
import { statisticsOf } from '../../analysis/weights/statistics';
import { formsOf, hasData } from '../../analysis/weights/stored';
import type { Job } from '../../contract/job';
import type { Statistics, TensorFacts, TensorForm, TensorRef } from '../../contract/weights-api';
import { InputError } from '../../io/input-error';
import { cached, memoizeJob } from '../../model/memoize';
import type { Model, ValueId } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';
import { outputChannelAxis } from '../../semantics/dequantize';
import type { RunView } from '../run/view';
import { factsOfLayout } from './facts';

const MAX_STATISTICS = 1000;

/** A model's tensors as the window refers to them, and what has been measured of each. */
export class Tensors {
  private readonly formsOf = cached((id: ValueId) => {
    const value = this.model.values[id];
    return hasData(value) ? formsOf(this.model, value) : undefined;
  });
  private readonly storedStatistics = memoizeJob(
    (value: ValueId, form: TensorForm) => this.read({ value, form }, undefined, statisticsOf),
    MAX_STATISTICS,
  );

  constructor(private readonly model: Model) {}

  /** Gives a weight to a job, or a value of `run`, which may have to be computed again first. */
  *read<Result>(
    { value, form }: TensorRef,
    run: RunView | undefined,
    use: (tensor: Tensor) => Job<Result>,
  ): Job<Result> {
    const tensor = isStored(form)
      ? this.formsOf(value)?.[form]
      : run && (yield* run.tensor(value, form));
    if (!tensor) throw new InputError(`it has no ${form} data`);
    return yield* use(tensor);
  }

  statistics(ref: TensorRef, run: RunView | undefined): Job<Statistics> {
    const { value, form } = ref;
    return isStored(form) ? this.storedStatistics(value, form) : this.read(ref, run, statisticsOf);
  }

  /** The value's own form, and then the other if there is one. None if it cannot be read. */
  factsOf(value: ValueId): TensorFacts[] {
    const forms = this.formsOf(value);
    const owner = this.model.values[value];
    if (!forms || !hasData(owner) || owner.tensor.error) return [];
    const { name, tensor: own } = owner;
    const isTiled = owner.type?.kind === 'tensor' && owner.type.layout !== undefined;
    const caution = explainCodes(this.model, owner);
    const order: TensorForm[] =
      own === forms.stored ? ['stored', 'dequantized'] : ['dequantized', 'stored'];
    const scaledAxis = forms.dequantized?.channelAxis ?? outputChannelAxis(this.model, owner);
    return order.flatMap((form) => {
      const tensor = forms[form];
      if (!tensor) return [];
      const label = form === 'stored' ? 'Stored' : isTiled ? 'Untiled' : 'Dequantized';
      const layout = { ...tensor, name, channelAxis: scaledAxis };
      return { ...factsOfLayout({ value, form }, label, layout), caution };
    });
  }
}

function isStored(form: TensorRef['form']): form is TensorForm {
  return form === 'stored' || form === 'dequantized';
}
