import { joinFacts, tensor } from '../../facts';
import type { Node } from '../../node';

export const ROUTING = {
  switch: (node: Node) => [node.input('x'), node.input('x')],
  merge: (node: Node) => [node.inputs('values').reduce(joinFacts), tensor('int32', [])],
  function: () => undefined,
};
