// The evidence on which operations are paired, from the strongest to the weakest.
import { mix, mixText } from '../../model/hash';
import type { Operation, OperationId } from '../../model/model';
import { isConstant } from '../census';
import type { Both, SideIndex } from './both';
import type { Labels, Likeness } from './labels';
import type { Pairing } from './pairing';

/** Undefined for an operation that the rule is not about. */
export type KeyOf = (side: SideIndex, id: OperationId) => number | undefined;

export interface Rule {
  /** Whom it looks at: the neighbours of a pair, or all the operations of a graph. */
  readonly among: 'neighbours' | 'all';
  readonly keyOf: KeyOf;
  /** Of several with one key, any will do. Otherwise a key counts only where it is unique. */
  readonly guesses?: boolean;
}

export function rulesFor(pairing: Pairing, labels: Both<Labels>, trustsNames: boolean): Rule[] {
  const { sides } = pairing;
  const operationAt = (side: SideIndex, id: OperationId): Operation =>
    sides[side].model.operations[id];

  const own =
    (likeness: Likeness): KeyOf =>
    (side, id) =>
      labels[side].own[likeness][id];
  const surrounded =
    (likeness: Likeness): KeyOf =>
    (side, id) =>
      labels[side].withSurroundings(likeness)[id];
  const fedAlike =
    (likeness: Likeness): KeyOf =>
    (side, id) =>
      sides[side].sources[id].reduce(
        (hash, source) => mix(hash, pairing.operations.keyOf(side, source)),
        labels[side].own[likeness][id],
      );
  const named: KeyOf = (side, id) => {
    const name = sides[side].nameOf(operationAt(side, id));
    return name ? mixText(labels[side].own.operator[id], name) : undefined;
  };

  const only =
    (applies: (side: SideIndex, id: OperationId) => boolean, keyOf: KeyOf): KeyOf =>
    (side, id) =>
      applies(side, id) ? keyOf(side, id) : undefined;
  const hasWeights = (side: SideIndex, id: OperationId): boolean => labels[side].hasWeights[id] > 0;
  const isAlone = (side: SideIndex, id: OperationId): boolean =>
    sides[side].sources[id].length === 0 &&
    sides[side].readers[id].length === 0 &&
    standsForItself(side, id);
  /** A constant that is read belongs to its reader, and is paired only from there. */
  function standsForItself(side: SideIndex, id: OperationId): boolean {
    const operation = operationAt(side, id);
    const { values } = sides[side].model;
    return !isConstant(operation) || !values[operation.outputs[0]]?.users.length;
  }

  const all = (keyOf: KeyOf): Rule => ({ among: 'all', keyOf });
  const neighbours = (keyOf: KeyOf): Rule => ({ among: 'neighbours', keyOf });
  const guessing = (rule: Rule): Rule => ({ ...rule, guesses: true });
  return [
    // Without any wiring, a name is all that there is to go by.
    all(trustsNames ? named : only(isAlone, named)),
    all(only(hasWeights, own('content'))),
    ...(['content', 'form'] as const).flatMap((likeness) => [
      neighbours(surrounded(likeness)),
      neighbours(fedAlike(likeness)),
      neighbours(own(likeness)),
    ]),
    neighbours(surrounded('operator')),
    all(only(standsForItself, surrounded('content'))),
    neighbours(fedAlike('operator')),
    neighbours(own('operator')),
    guessing(neighbours(surrounded('content'))),
    guessing(neighbours(own('content'))),
    guessing(neighbours(own('form'))),
    guessing(neighbours(own('operator'))),
    guessing(all(only(standsForItself, surrounded('content')))),
  ];
}
