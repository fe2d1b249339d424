// A layer's config and the literal arguments of its call, as attributes.
import { asArray, asString, isObject, type JsonObject } from '../../io/json';
import { formatAttribute, type Attribute, type AttributeValue } from '../../model/attribute';
import type { Fact } from '../../model/properties';
import { policyOf, serialized, untupled } from './serialized';

export const NONE_TEXT = 'None';

/** The settings that only bear on how a layer was trained. */
const OF_TRAINING = /(^|_)(initializer|regularizer|constraint|init)$|^(trainable|seed)$/;
/** These hold the layers that a wrapper or a recurrent layer is made of. */
const INNER_LAYERS = ['layer', 'backward_layer', 'cell', 'cells'];
const NOT_SHOWN = ['name', 'layers', 'input_layers', 'output_layers'];
const MAX_SHOWN_ITEMS = 16;

/** An inner layer's class is an attribute, and its own settings follow it as `layer.units`. */
export function attributesOf(config: JsonObject, prefix = ''): Attribute[] {
  return Object.entries(config).flatMap(([key, json]): Attribute[] => {
    const name = prefix + key;
    if (json === null || NOT_SHOWN.includes(key) || OF_TRAINING.test(key)) return [];
    if (key === 'dtype') return [{ name, value: policyOf(config) }];
    if (config[`${key}_type`] === 'lambda') return [{ name, value: bytecodeIn(json) }];
    if (!INNER_LAYERS.includes(key)) return [{ name, value: valueOf(json) }];
    const inner = (each: unknown, own: string): Attribute[] => [
      { name: own, value: serialized(each).className },
      ...attributesOf(serialized(each).config, `${own}.`),
    ];
    if (isObject(json)) return inner(json, name);
    return asArray(json).flatMap((each, i) => inner(each, `${name}.${i}`));
  });
}

export function trainingFactsOf(config: JsonObject): Fact[] {
  return Object.entries(config)
    .filter(([key, json]) => json !== null && OF_TRAINING.test(key))
    .map(([key, json]) => [key, textOf(json)]);
}

/** What is no number, text or list of those is spelled as Python would. */
export function valueOf(stored: unknown): AttributeValue {
  const json = untupled(stored);
  if (Array.isArray(json)) return json.map(valueOf);
  if (typeof json === 'number' || typeof json === 'string' || typeof json === 'boolean')
    return json;
  if (!isObject(json)) return NONE_TEXT;
  if ('start' in json && 'stop' in json) return sliceText(json);

  const { className, config } = serialized(json);
  switch (className) {
    case '':
      return `{${entriesText(json, ': ')}}`;
    case '__numpy__':
    case '__tensor__':
      return valueOf(config.value);
    case '__slice__':
      return sliceText(config);
    case '__ellipsis__':
      return '...';
    case '__lambda__':
      return bytecodeIn(config.code ?? config.value);
    case 'function':
      return asString(json.config);
    default:
      return `${className}(${entriesText(config, '=')})`;
  }
}

/** A function's code, alone or before its defaults. Only the oldest versions did not use base64. */
function bytecodeIn(json: unknown): AttributeValue {
  const code = asString([untupled(json)].flat().at(0));
  return { kind: 'bytes', bytes: Buffer.from(code, /[^\w+/=\s]/.test(code) ? 'latin1' : 'base64') };
}

export function textOf(json: unknown): string {
  return formatAttribute({ name: '', value: valueOf(json) }, MAX_SHOWN_ITEMS);
}

function entriesText(object: JsonObject, between: string): string {
  return Object.entries(object)
    .filter(([key, json]) => json !== null && !NOT_SHOWN.includes(key))
    .map(([key, json]) => key + between + textOf(json))
    .join(', ');
}

function sliceText({ start, stop, step }: JsonObject): string {
  const bounds = [start, stop, step].map((bound) => (bound == null ? '' : textOf(bound)));
  return bounds.join(':').replace(/:$/, '');
}
