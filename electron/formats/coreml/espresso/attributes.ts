import { isObject } from '../../../io/json';
import type { Attribute, AttributeValue } from '../../../model/attribute';
import type { Layer } from './espresso';
import { SECTION_FIELD } from './weights';

/** These fields become the operation's name, operator and edges. */
const STRUCTURE = ['type', 'name', 'bottom', 'top', 'weights', 'attributes'];

/** The names of the codes whose meaning is known, by layer type and field. */
const CODES: Partial<Record<string, Partial<Record<number, string>>>> = {
  'activation mode': {
    0: 'ReLU',
    1: 'tanh',
    2: 'leakyReLU',
    3: 'sigmoid',
    5: 'scaledTanh',
    6: 'linear',
    7: 'hardSigmoid',
    8: 'ELU',
    9: 'thresholdedReLU',
    10: 'softplus',
    12: 'softsign',
    19: 'GELU',
    20: 'erf',
    21: 'tanhGELU',
    22: 'sigmoidGELU',
    25: 'SiLU',
    26: 'hardSwish',
  },
  'elementwise operation': {
    0: 'add',
    1: 'multiply',
    2: 'addAlpha',
    3: 'multiplyByAlpha',
    10: 'inverse',
    11: 'sqrt',
    12: 'rsqrt',
    13: 'pow',
    22: 'min',
    23: 'max',
    24: 'abs',
    25: 'threshold',
    26: 'log',
    27: 'exp',
    33: 'subtract',
    102: 'divide',
    119: 'clip',
  },
  'pool avg_or_max': { 0: 'average', 1: 'max', 2: 'L2' },
  'upsample mode': { 0: 'nearest', 1: 'bilinear' },
};

/** A list is written as one field for each item: `pads_0`, `pads_1` and so on. */
const LIST_ITEM = /^(.+)_(0|[1-9]\d{0,2})$/;

export function attributesOf({ type, name: layerName, fields }: Layer): Attribute[] {
  const attributes: Attribute[] = [];
  for (const [name, content] of Object.entries(fields)) {
    const isRepeat = name === 'debug_info' && content === layerName;
    if (STRUCTURE.includes(name) || SECTION_FIELD.test(name) || isRepeat) continue;
    const [, list, index] = LIST_ITEM.exec(name) ?? [];
    if (list && `${list}_0` in fields) {
      if (index === '0') attributes.push({ name: list, value: itemsOf(fields, list) });
      continue;
    }
    const isNumber = typeof content === 'number';
    attributes.push({
      name,
      value: valueOf(content),
      isFloat32: isNumber && !Number.isInteger(content) && Math.fround(content) === content,
      meaning: isNumber ? CODES[`${type} ${name}`]?.[content] : undefined,
    });
  }
  // The compiler writes them in the order of a hash table.
  return attributes.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function itemsOf(fields: Layer['fields'], list: string): AttributeValue[] {
  const items: AttributeValue[] = [];
  while (`${list}_${items.length}` in fields)
    items.push(valueOf(fields[`${list}_${items.length}`]));
  return items;
}

function valueOf(content: unknown): AttributeValue {
  if (Array.isArray(content)) return content.map(valueOf);
  if (content === null || isObject(content)) return JSON.stringify(content);
  return content as number | string | boolean;
}
