// What differs between the operations of two paired models, and which of it is without effect.
import type { Operation } from '../../model/model';
import { isListed } from '../operator-counts';
import { argumentsOf } from './arguments';
import { hasUnreadableAttribute } from './attributes';
import { both, type Both } from './both';
import { editBetween, isEmpty, type Differences, type Edit } from './edits';
import { findInert } from './inert';
import type { Pairing } from './pairing';
import { weightsOf, type WeightPair } from './weights';

/** Differences that certainly have no effect on what the models compute. */
export interface SetApart {
  /** Constants and shape arithmetic that only one model has, or has in this form. */
  readonly operations: Both<readonly Operation[]>;
  readonly edits: readonly Differences[];
}

export interface Structure {
  readonly unpaired: Both<readonly Operation[]>;
  readonly edits: readonly Edit[];
  readonly setApart: SetApart;
  /** The weights that paired operations read, each as often as it is read. */
  readonly weights: readonly WeightPair[];
  /** How many pairs of operations have an attribute that cannot be read. */
  readonly unreadAttributes: number;
}

export function compareStructure(pairing: Pairing): Structure {
  const found: Edit[] = [];
  const weights: WeightPair[] = [];
  let unreadAttributes = 0;
  for (const operations of pairing.inOrder()) {
    const args = argumentsOf(pairing, operations);
    const edit = editBetween(pairing, operations, args);
    if (edit) found.push(edit);
    for (const pair of weightsOf(pairing, operations, args)) weights.push(pair);
    if (operations.some(hasUnreadableAttribute)) unreadAttributes++;
  }

  const unpaired = both((side) => pairing.unpaired(side).filter(isListed));
  const edits = found.filter((edit) => !isEmpty(edit));
  const differing = both((side) => [
    ...unpaired[side],
    ...edits.map(({ operations }) => operations[side]),
  ]);
  const inert = both((side) => findInert(pairing, side, differing[side]));
  const matter = (operations: Both<Operation | undefined>): boolean =>
    operations.some((operation, side) => !operation || !inert[side].has(operation.id));
  const idle = edits.filter(({ operations }) => !matter(operations));
  return {
    unpaired: both((side) => unpaired[side].filter(({ id }) => !inert[side].has(id))),
    edits: edits.filter(({ operations }) => matter(operations)),
    setApart: {
      operations: both((side) => [
        ...unpaired[side].filter(({ id }) => inert[side].has(id)),
        ...idle.map(({ operations }) => operations[side]),
      ]),
      edits: found.flatMap(({ operations, setApart }) =>
        isEmpty(setApart) || !matter(operations) ? [] : setApart,
      ),
    },
    weights: weights.filter(({ readers }) => matter(readers)),
    unreadAttributes,
  };
}
