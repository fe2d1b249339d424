import { multiply } from '../../../model/sizes/arithmetic';
import type { Size } from '../../../model/sizes/expression';
import { known, showShape } from '../../errors';
import { tensor, type TensorFact } from '../../facts';
import type { Node } from '../../node';
import { agreed } from '../axes';

function recurrent(node: Node): TensorFact[] {
  const layout = node.text('layout', 'TNC');
  const input = node.ranked('x', layout.length);
  const [hidden, directions] = [node.scalar('hidden'), node.positive('directions', 1)];
  const sizes: Partial<Record<string, Size>> = {
    ...Object.fromEntries([...layout].map((letter, axis) => [letter, input[axis]])),
    H: hidden,
    D: directions,
    W: multiply(directions, hidden),
    S: directions * node.positive('layers', 1),
    1: 1,
  };
  if (node.has('features')) {
    const subject = (): string => `the features of ${showShape(input)} do not fit the weight`;
    agreed(known(sizes.C), node.scalar('features'), subject);
  }
  const shapeOf = (axes: string): Size[] => [...axes].map((letter) => known(sizes[letter]));
  const results = node.text('results').split(' ');
  return results.map((axes) => tensor(node.type('x'), shapeOf(axes)));
}

export const RECURRENT = { recurrent };
