import { explainCodes } from '../../analysis/weights/codes';
import { statisticsOf } from '../../analysis/weights/statistics';
import { formsOf, hasData } from '../../analysis/weights/stored';
import type { TensorFacts, TensorForm, TensorRef } from '../../contract/weights-api';
import { InputError } from '../../io/input-error';
import { cached, memoizeJob } from '../../model/memoize';
import type { Model, ValueId } from '../../model/model';
import { isComplex } from '../../model/tensor/chunks';
import { typeOfTensor, type Tensor } from '../../model/tensor/tensor';
import { formatType } from '../../model/value-type';

const MAX_STATISTICS = 1000;

/** A model's tensors as the window refers to them, and what has been measured of each. */
export class Tensors {
  private readonly formsOf = cached((id: ValueId) => {
    const value = this.model.values[id];
    return hasData(value) ? formsOf(this.model, value) : undefined;
  });
  readonly statistics = memoizeJob(
    (value: ValueId, form: TensorForm) => statisticsOf(this.get({ value, form })),
    MAX_STATISTICS,
  );

  constructor(private readonly model: Model) {}

  get({ value, form }: TensorRef): Tensor {
    const tensor = this.formsOf(value)?.[form];
    if (!tensor) throw new InputError(`it has no ${form} data`);
    return tensor;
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
    const scaledAxis = forms.dequantized?.channelAxis;
    return order.flatMap((form) => {
      const tensor = forms[form];
      if (!tensor) return [];
      const { shape, elementType } = tensor;
      const type = formatType(typeOfTensor(tensor), 'short');
      const content = elementType === 'string' ? 'text' : isComplex(tensor) ? 'complex' : 'real';
      const firstLongAxis = shape.findIndex((size) => size > 1);
      const channelAxis = scaledAxis ?? Math.max(firstLongAxis, 0);
      const label = form === 'stored' ? 'Stored' : isTiled ? 'Untiled' : 'Dequantized';
      return { value, form, label, caution, name, type, shape, content, channelAxis };
    });
  }
}
