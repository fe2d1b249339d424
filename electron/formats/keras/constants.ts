// Arrays and numbers that a call passes as operands.
import { asString } from '../../io/json';
import { listedTensor } from '../../model/tensor/listed';
import type { Tensor } from '../../model/tensor/tensor';
import { elementTypeNamed, referencesIn } from './calls';
import { serialized } from './serialized';

/** The parameters for which Keras 2 writes an array as bare lists. */
const OPERAND = /^(x[12]?|y|b)$/;

const isArrayObject = (json: unknown): boolean =>
  /^__(numpy|tensor)__$/.test(serialized(json).className);

/** Whether an argument gives its operation inputs. Any other is an attribute. */
export function isTensorArgument(parameter: string, argument: unknown): boolean {
  if (referencesIn(argument).length > 0 || isArrayObject(argument)) return true;
  return OPERAND.test(parameter) && Array.isArray(argument);
}

/** Undefined for what is neither a number nor an array of numbers. */
export function constantOf(name: string, json: unknown): Tensor | undefined {
  const { config } = serialized(json);
  const value = isArrayObject(json) ? config.value : json;
  const shape: number[] = [];
  for (let list = value; Array.isArray(list); list = list[0] as unknown) shape.push(list.length);
  const items: unknown[] = [value].flat(shape.length);
  if (!items.every((item) => typeof item === 'number' || typeof item === 'boolean'))
    return undefined;

  const areWhole = items.every((item) => Number.isInteger(Number(item)));
  const stated = elementTypeNamed(asString(config.dtype));
  // Without a type, a lone whole number is a size among tensors, as in a shape.
  const implied = shape.length === 0 && areWhole ? 'int32' : 'float32';
  const elementType = stated && (areWhole || !stated.includes('int')) ? stated : implied;
  return listedTensor({ name, elementType, shape, storage: "in the model's config" }, items);
}
