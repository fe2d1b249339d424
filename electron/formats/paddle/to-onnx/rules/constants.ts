import { elementCount } from '../../../../model/tensor/tensor';
import { statedElement } from '../../constants';
import type { Wire } from '../nodes';
import { refuse } from '../row';
import type { Step } from '../step';
import { canStore } from '../tensors';

/** A larger constant of one value is made at run time, to keep the file small. */
const LARGEST_STORED = 1024;

export function fill(step: Step): Wire {
  const [result] = step.results;
  const isSmall = result?.tensor && elementCount(result.tensor.shape) <= LARGEST_STORED;
  if (isSmall && canStore(step.resultType)) return result;
  return step.add('Expand', [fillValue(step), step.vector('shape')]);
}

export function fillLike(step: Step): Wire {
  return step.add('Expand', [fillValue(step), step.sizes(step.input())]);
}

/** The reader has made a tensor of the attributes. PIR's operand only gives it a place. */
export function listedConstant(step: Step): Wire {
  step.optional('X');
  const [result] = step.results;
  if (result?.tensor && canStore(step.resultType)) return result;
  const values = ['values', 'fp32_values', 'int32_values', 'int64_values', 'bool_values'].flatMap(
    (name) => step.numbers(name),
  );
  const shape = step.numbers('shape');
  if (values.length !== elementCount(shape)) refuse('its values do not fill its shape');
  return step.reshape(step.constant(values, step.resultType), shape);
}

export function sequence(step: Step): Wire {
  return step.add(
    'Range',
    ['Start', 'End', 'Step'].map((name) => step.scalar(name, step.resultType)),
  );
}

export function eye(step: Step): Wire {
  const [rows, columns] = [step.number('num_rows'), step.number('num_columns', -1)];
  const sizes = step.constant([rows, columns < 0 ? rows : columns]);
  const zeros = step.add('ConstantOfShape', [sizes], {}, 'float32');
  return step.cast(step.add('EyeLike', [zeros]), step.resultType);
}

function fillValue(step: Step): Wire {
  const given = step.optional('value');
  if (given) return step.reshape(step.cast(given, step.resultType), []);
  const isStated = step.attribute('value') !== undefined || step.flag('str_value');
  const value = isStated ? statedElement(step.operation.attributes, step.resultType) : 0;
  if (value === undefined) refuse('its value does not fit its type');
  return step.constant(typeof value === 'boolean' ? Number(value) : value, step.resultType);
}
