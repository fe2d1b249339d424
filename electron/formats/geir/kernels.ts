// Ascend's fused kernels, which MindSpore offers under the same names.
import { multiply, product } from '../../model/sizes/arithmetic';
import { floorDivide } from '../../model/sizes/division';
import type { Size } from '../../model/sizes/expression';
import { UNKNOWN_ARGUMENT, known } from '../../semantics/errors';
import { tensor, type Fact, type Shape } from '../../semantics/facts';
import { attentionMacs } from '../../semantics/macs';
import type { Node } from '../../semantics/node';
import { sharedResults } from '../../semantics/shapes/apply';
import { axisOf, evenly, reshaping } from '../../semantics/shapes/axes';

/** The axis of the keys' length. In the other layouts, sequences of several lengths are packed. */
export function keyAxisIn(layout: string | undefined): number {
  if (!layout || !/^(BSH|SBH|BSND|BNSD)$/.test(layout)) throw UNKNOWN_ARGUMENT;
  return layout.indexOf('S');
}

/** The last axis may have all heads, of which the keys and values may have fewer. */
function resultShape(node: Node): Shape {
  const [query, key, value] = ['query', 'key', 'value'].map((role) => known(node.shape(role)));
  const [asked, matched, given] = [query, key, value].map((shape) => known(shape.at(-1)));
  return query.with(-1, floorDivide(multiply(asked, given), matched));
}

export function attentionResult(native: Node): Fact {
  const node = known(native.shared);
  // It throws for a layout that is not known.
  node.int('keyAxis');
  return tensor(node.type('query'), resultShape(node));
}

/** The statistics of the softmax come first. */
export function attentionScores(native: Node): Fact[] {
  return [undefined, undefined, undefined, attentionResult(native)];
}

export function fusedAttentionMacs(native: Node): Size {
  const node = known(native.shared);
  const [results, keys] = [product(resultShape(node)), node.shape('key')?.[node.int('keyAxis')]];
  return typeof results === 'number'
    ? attentionMacs(node.count('query'), results, keys ?? null)
    : null;
}

/** Half of an axis is the gate for the other half. */
export const gated = reshaping((shape, node) => {
  const slot = ['dim', 'axis'].find((name) => node.has(name)) ?? 1;
  const axis = axisOf(node.int(slot, -1), shape.length);
  return shape.with(axis, evenly(shape[axis], 2, shape));
});

/** Narrower codes are packed along an axis, which the weight's shape then understates. */
export function quantizedProduct(native: Node): Fact[] {
  return native.type(1) === 'int8' ? sharedResults(native) : [];
}
