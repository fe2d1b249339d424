import rows from '#generated/mappings/executorch.json';
import { tensorIn } from '../../model/value-type';
import { known } from '../../semantics/errors';
import { joinFacts } from '../../semantics/facts';
import { mappingsOf, type Dialect } from '../../semantics/mapping';
import type { Mapping, Node } from '../../semantics/node';
import { ATEN } from '../aten/dialect';
import { delegateCall, inShapeOrder } from './delegate-shapes';

/** Cortex-M's pads are for four axes, in the order in which they lie in memory. */
function logicalPads(node: Node): number[] {
  const { length } = known(node.shape(0));
  const type = tensorIn(node.value(0)?.type);
  return ['pre_pad', 'post_pad'].flatMap((name) =>
    inShapeOrder(known(node.ints(name)).slice(4 - length), type),
  );
}

export const KERNELS: Dialect = {
  rows: { ...ATEN.rows, ...rows.kernels },
  adapters: { ...ATEN.adapters, logicalPads },
  rules: {
    ...ATEN.rules,
    // A further input is what the slot keeps if a jump skips the move.
    MoveCall: (node) => node.operation.inputs.map((_, i) => node.factAt(i)).reduce(joinFacts),
  },
  statesElementTypes: true,
  none: 'None',
};

const mappingOf = mappingsOf(KERNELS);

/** A call that fits no signature is of another kernel by that name, which may do anything. */
export function kernelMappingOf(name: string): Mapping {
  const mapping = mappingOf(name);
  return {
    ...mapping,
    meaningOf: (native) => (native.has('arg0') ? undefined : mapping.meaningOf(native)),
  };
}

export const delegateMappingOf = mappingsOf({
  rows: {},
  controlRules: { XnnpackBackend: delegateCall(true), CoreMLBackend: delegateCall(false) },
});
