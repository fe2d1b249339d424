// A setting's value in one spelling, so that those of two operations can be compared.
import { isDeepStrictEqual } from 'node:util';
import type { AttributeValue } from '../model/attribute';
import type { Node } from './node';
import { kernelAxesOf } from './shapes/rules/convolution';

type Test = (items: readonly AttributeValue[], node: Node) => boolean;

const all =
  (usual: number): Test =>
  (items) =>
    items.every((item) => item === usual);

const hasNoPads = (node: Node): boolean =>
  ['pads', 'padPairs'].every((role) => plainSetting(node, role) === null);

/** Whether a setting only writes out what holds without it. */
const IS_IMPLIED: Partial<Record<string, Test>> = {
  strides: all(1),
  dilations: all(1),
  steps: all(1),
  pads: all(0),
  padPairs: all(0),
  outputPadding: all(0),
  ceil: all(0),
  transposeA: all(0),
  transposeB: all(0),
  alpha: (items, node) => node.meaning?.operator === 'matmul' && all(1)(items, node),
  kernel: (items, node) => node.has('weight') && isDeepStrictEqual(items, kernelAxesOf(node)),
  padding: ([word], node) =>
    typeof word === 'string' &&
    /^(valid|notset)$/i.test(word) &&
    hasNoPads(node) &&
    !node.flag('ceil'),
  axes: (items, node) =>
    node.meaning?.operator === 'slice' && items.every((axis, at) => axis === at),
};

/** Null if the setting is left out or implied. Throws `UNKNOWN_ARGUMENT` if it is not known. */
export function plainSetting(node: Node, role: string): AttributeValue | null {
  const stated = node.attribute(role);
  if (stated === undefined) return null;
  const value = asNumbers(stated);
  return IS_IMPLIED[role]?.([value].flat(), node) ? null : value;
}

function asNumbers(value: AttributeValue): AttributeValue {
  if (Array.isArray(value)) return value.map(asNumbers);
  return typeof value === 'boolean' || typeof value === 'bigint' ? Number(value) : value;
}
