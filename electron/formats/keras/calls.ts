// The calls of a layer, as Keras 2 and Keras 3 write them.
import { asArray, asObject, asString, isObject, type JsonObject } from '../../io/json';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import type { TensorType } from '../../model/value-type';
import { serialized, untupled } from './serialized';

/** One result of one call of a layer. */
export class Reference {
  constructor(
    readonly layer: string,
    readonly call: number,
    readonly result: number,
    readonly type?: TensorType,
  ) {}
}

/** The arguments are JSON, with a `Reference` for each tensor at any depth. */
export interface Call {
  readonly positional: readonly unknown[];
  readonly keywords: JsonObject;
}

const LITERAL = '_CONSTANT_VALUE';

export function tensorType(dtype: unknown, sizes: unknown): TensorType {
  const list = untupled(sizes);
  const isSize = (size: unknown): size is number => Number.isSafeInteger(size) && Number(size) >= 0;
  const shape = Array.isArray(list) ? list.map((size) => (isSize(size) ? size : null)) : undefined;
  return { kind: 'tensor', elementType: elementTypeNamed(dtype), shape };
}

export function elementTypeNamed(name: unknown): ElementType | undefined {
  return Object.hasOwn(ELEMENT_TYPES, asString(name)) ? (name as ElementType) : undefined;
}

/** `isLayer` tells a reference in Keras 2's keywords from a list that only looks like one. */
export function readCall(node: unknown, isLayer: (name: string) => boolean): Call {
  if (isObject(node) && Array.isArray(untupled(node.args))) {
    const { args, kwargs } = asObject(revive(node, tensorOfKeras3));
    return { positional: asArray(args), keywords: asObject(kwargs) };
  }
  // Each tensor of the first argument repeats the call's keywords.
  let keywords: unknown;
  const first = revive(node, (item) => {
    if (!Array.isArray(item) || typeof item[0] !== 'string') return undefined;
    keywords ??= item[3];
    return item[0] === LITERAL ? (item[2] as unknown) : referenceOf(item);
  });
  const inKeywords = (item: unknown): Reference | undefined => {
    const reference = asArray(item).length === 3 ? referenceOf(item) : undefined;
    return reference && isLayer(reference.layer) ? reference : undefined;
  };
  return {
    positional: [Array.isArray(first) && first.length === 1 ? first[0] : first],
    keywords: asObject(revive(keywords, inKeywords)),
  };
}

/** A model's inputs or outputs, which are one reference, or a list or a dictionary of them. */
export function readReferences(json: unknown): Reference[] {
  return referencesIn(revive(json, referenceOf));
}

function referenceOf(item: unknown, type?: TensorType): Reference | undefined {
  const [layer, call, result] = asArray(untupled(item));
  const isValid = typeof layer === 'string' && Number.isInteger(call) && Number.isInteger(result);
  return isValid ? new Reference(layer, Number(call), Number(result), type) : undefined;
}

function tensorOfKeras3(item: unknown): Reference | undefined {
  const { className, config } = serialized(item);
  if (className !== '__keras_tensor__') return undefined;
  return referenceOf(config.keras_history, tensorType(config.dtype, config.shape));
}

function revive(json: unknown, replace: (item: unknown) => unknown): unknown {
  const item = untupled(json);
  const replaced = replace(item);
  if (replaced !== undefined) return replaced;
  if (Array.isArray(item)) return item.map((each) => revive(each, replace));
  if (!isObject(item)) return item;
  return Object.fromEntries(
    Object.entries(item).map(([key, each]) => [key, revive(each, replace)]),
  );
}

/** In Keras's order, in which a dictionary goes by its sorted keys. */
export function leavesOf(argument: unknown): unknown[] {
  if (Array.isArray(argument)) return argument.flatMap(leavesOf);
  if (!isObject(argument) || argument instanceof Reference) return [argument];
  if (/^__(numpy|tensor)__$/.test(asString(argument.class_name))) return [argument];
  return Object.keys(argument)
    .sort()
    .flatMap((key) => leavesOf(argument[key]));
}

export function referencesIn(argument: unknown): Reference[] {
  return leavesOf(argument).filter((leaf) => leaf instanceof Reference);
}

export function referencesOf({ positional, keywords }: Call): Reference[] {
  return referencesIn([positional, keywords]);
}
