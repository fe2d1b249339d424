import { statedElement } from '../../../formats/paddle/constants';
import type { ElementType } from '../../../model/element-type';
import { elementCount } from '../../../model/tensor/tensor';
import { axisOf, canStore, refuse, type Wire } from '../nodes';
import type { Step } from '../step';

/** A larger constant of one value is made at run time, to keep the file small. */
const MAX_STORED_ELEMENTS = 1024;
const VALUE_LISTS = [
  'values',
  'fp32_values',
  'fp64_values',
  'int32_values',
  'int64_values',
  'bool_values',
];

export function fill(step: Step): Wire {
  const stored = storedResult(step);
  if (stored?.tensor && elementCount(stored.tensor.shape) <= MAX_STORED_ELEMENTS) {
    step.ignore('shape', 'value', 'str_value');
    return stored;
  }
  return step.add('Expand', [fillValue(step), step.vector('shape')]);
}

export function fillLike(step: Step): Wire {
  return step.add('Expand', [fillValue(step), step.sizes(step.input())]);
}

/** One of the sizes is taken from the input. */
export function fillForBatch(step: Step): Wire {
  const like = step.input('Input');
  const from = axisOf(like, step.number('input_dim_idx', 0));
  const to = step.number('output_dim_idx', 0);
  const sizes = step
    .numbers('shape')
    .map((size, axis) =>
      axis === to ? step.sizes(like, [from, from + 1]) : step.constant([size]),
    );
  return step.add('Expand', [fillValue(step), step.concat(sizes)]);
}

export function listedConstant(step: Step): Wire {
  const stored = storedResult(step);
  if (!stored) return listedValues(step, step.resultType);
  step.ignore('shape', ...VALUE_LISTS);
  return stored;
}

/** The tensor that an operation's attributes spell out. */
export function listedValues(step: Step, type: ElementType): Wire {
  const values = VALUE_LISTS.flatMap((name) => step.numbers(name));
  const shape = step.numbers('shape');
  if (values.length !== elementCount(shape)) refuse('its values do not fill its shape');
  return step.reshape(step.constant(values, type), shape);
}

export function sequence(step: Step): Wire {
  const limits = ['Start', 'End', 'Step'].map((name) => step.scalar(name, step.resultType));
  return step.add('Range', limits);
}

export function eye(step: Step): Wire {
  const [rows, columns] = [step.number('num_rows'), step.number('num_columns', -1)];
  const sizes = step.constant([rows, columns < 0 ? rows : columns]);
  const zeros = step.add('ConstantOfShape', [sizes]);
  return step.cast(step.add('EyeLike', [zeros]), step.resultType);
}

/** The reader has made a tensor of the attributes, where they settle every element. */
function storedResult({ results: [result], resultType }: Step): Wire | undefined {
  return result.tensor && canStore(resultType) ? result : undefined;
}

function fillValue(step: Step): Wire {
  step.ignore('str_value');
  const given = step.optional('value');
  if (given) return step.reshape(step.cast(given, step.resultType), []);
  const isStated = step.attribute('value') !== undefined || step.flag('str_value');
  const value = isStated ? statedElement(step.operation.attributes, step.resultType) : 0;
  if (value === undefined) refuse('its value does not fit its type');
  return step.constant(typeof value === 'boolean' ? Number(value) : value, step.resultType);
}
