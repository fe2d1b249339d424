import type { Model, Operation } from '../../model/model';

/** An operation works in place, or writes to a weight again, as an optimizer does. */
export function effectsOf({ values }: Model): (operation: Operation) => boolean {
  return ({ operator, inputs, outputs }) => {
    const weights = inputs.flatMap((id) =>
      values[id]?.origin === 'weight' ? values[id].name : [],
    );
    return operator.name.endsWith('_') || outputs.some((id) => weights.includes(values[id]?.name));
  };
}
