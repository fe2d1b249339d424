import rows from '#generated/mappings/keras.json';
import { asString } from '../../io/json';
import { cached } from '../../model/memoize';
import type { Operator } from '../../model/operator';
import { byOperator } from '../../semantics/mapping';
import { plainOperator } from '../operator-table';
import { LAYER_TABLE, OPERATION_TABLE } from './mapping';
import type { Layer } from './network';

const OF_TENSORFLOW = byOperator<string>(rows.tensorflow);

const MAPPED_LAYERS = byOperator<unknown>(rows.layers);

/** A class of the author's may have the name of one of Keras's, and mean anything. */
const customOperator = cached(plainOperator);

/** Keras 2 wraps each function of TensorFlow in a layer of one class. */
const wrapperOf = cached((className: string) =>
  cached((operation: string): Operator => ({
    ...(operation ? OPERATION_TABLE.get(operation) : plainOperator(className)),
    name: className,
    origin: 'tensorflow',
    caption: 'function',
  })),
);

export function operatorOf({ origin, className, config }: Layer): Operator {
  if (origin === 'custom') return customOperator(className);
  // In a legacy file, a few layers look like operations.
  const isOperation = origin === 'operation' && !className.includes('Dropout');
  if (isOperation) return OPERATION_TABLE.get(className);
  if (!className.endsWith('OpLambda')) return LAYER_TABLE.get(className);
  const called = asString(config.function).replace(
    /^(compat\.v\d\.)?(math|nn|linalg|__operators__)?\.?/,
    '',
  );
  return wrapperOf(className)(OF_TENSORFLOW.get(called) ?? '');
}

export function isMapped({ origin, className }: Layer): boolean {
  return origin === 'operation' || (origin === 'layer' && MAPPED_LAYERS.has(className));
}
