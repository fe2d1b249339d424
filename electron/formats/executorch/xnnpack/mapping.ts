import rows from '#generated/mappings/executorch.json';
import { ELEMENT_TYPES } from '../../../model/element-type';
import { known } from '../../../semantics/errors';
import { mappingsOf, type Adapter, type Dialect } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { clippingTo } from '../../aten/adapters';

const TRANSPOSE_WEIGHTS = 1;

/** An activation is fused as the bounds of the result. */
function activation(node: Node): string | undefined {
  const [min, max] = [node.number('output_min', -Infinity), node.number('output_max', Infinity)];
  return min === -Infinity && max === Infinity ? undefined : clippingTo(min, max);
}

function conversion(node: Node): string {
  const [from, to] = [node.type(0), node.resultType()].map(
    (type) => ELEMENT_TYPES[known(type)].family === 'float',
  );
  return from === to ? 'cast' : from ? 'quantize' : 'dequantize';
}

/** XNNPACK writes 0 for a size that is to be worked out. */
function sizesIn(name: string): Adapter {
  return (node) => node.ints(name)?.map((size) => size || -1);
}

export const XNNPACK: Dialect = {
  rows: rows.xnnpack,
  adapters: {
    activation,
    conversion,
    isTransposed: (node) => (node.int('flags', 0) & TRANSPOSE_WEIGHTS) !== 0,
    newShape: sizesIn('new_shape'),
    sliceSizes: sizesIn('sizes'),
  },
  statesElementTypes: true,
};

export const mappingOf = mappingsOf(XNNPACK);
