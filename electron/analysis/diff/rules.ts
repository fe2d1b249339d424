// The evidence on which operations are paired, from the strongest to the weakest.
import { groupBy } from '../../model/group-by';
import { mix, mixText } from '../../model/hash';
import { lazily } from '../../model/memoize';
import type { Operation, OperationId } from '../../model/model';
import { isConstant } from '../operator-counts';
import { both, type Both, type SideIndex } from './both';
import { hashOfPairsBeyond } from './gaps';
import type { OperationHashes, Likeness } from './hashes';
import type { Pairing } from './pairing';
import { diagonal, pairByValues } from './samples';

/** A rule's matching key for an operation; undefined if the rule does not apply to it. */
export type KeyOf = (side: SideIndex, id: OperationId) => number | undefined;

export interface Rule {
  /** Whom it looks at: a pair's sources, all its neighbours, or all the operations of a graph. */
  readonly among: 'sources' | 'neighbours' | 'all';
  /** A rule without a key looks past the neighbours for the nearest like operations. */
  readonly keyOf?: KeyOf;
  /** Whether any operation with the key will do. Otherwise only a unique key counts. */
  readonly guesses?: boolean;
}

export function rulesFor(
  pairing: Pairing,
  hashes: Both<OperationHashes>,
  trustsNames: boolean,
): Rule[] {
  const { sides } = pairing;
  const operationAt = (side: SideIndex, id: OperationId): Operation =>
    sides[side].model.operations[id];

  const own =
    (likeness: Likeness): KeyOf =>
    (side, id) =>
      hashes[side].own[likeness][id];
  const surrounded =
    (likeness: Likeness): KeyOf =>
    (side, id) =>
      hashes[side].withNeighbours(likeness)[id];
  const fedAlike =
    (likeness: Likeness): KeyOf =>
    (side, id) =>
      sides[side].sources
        .of(id)
        .reduce(
          (hash, source) => mix(hash, pairing.operations.keyOf(side, source)),
          hashes[side].own[likeness][id],
        );
  const leadingAlike: KeyOf = (side, id) =>
    mix(hashes[side].own.operator[id], hashOfPairsBeyond(pairing, side, id, 'readers'));
  const named: KeyOf = (side, id) => {
    const name = sides[side].nameOf(operationAt(side, id));
    return name ? mixText(hashes[side].own.operator[id], name) : undefined;
  };

  const twins = lazily(() => {
    const weights = both((side) => [...new Set(hashes[side].largestWeights.values())]);
    const pairs = pairByValues(sides, weights, (weight, side) => side.sizeOf(weight), diagonal);
    return new Map(pairs.flatMap((pair, index) => pair.map((weight) => [weight, index])));
  });
  const roundedAlike: KeyOf = (side, id) => {
    const weight = hashes[side].largestWeights.get(id);
    const pair = weight && twins().get(weight);
    return pair === undefined ? undefined : mix(hashes[side].own.operator[id], pair);
  };

  const only =
    (applies: (side: SideIndex, id: OperationId) => boolean, keyOf: KeyOf): KeyOf =>
    (side, id) =>
      applies(side, id) ? keyOf(side, id) : undefined;
  const hasWeights = (side: SideIndex, id: OperationId): boolean =>
    hashes[side].largestWeights.has(id);
  const isAlone = (side: SideIndex, id: OperationId): boolean =>
    sides[side].sources.of(id).length === 0 &&
    sides[side].readers.of(id).length === 0 &&
    standsForItself(side, id);
  /** A constant that is read belongs to its reader, and is paired only from there. */
  function standsForItself(side: SideIndex, id: OperationId): boolean {
    const operation = operationAt(side, id);
    const { values } = sides[side].model;
    return !isConstant(operation) || !values[operation.outputs[0]]?.users.length;
  }

  const alike = both((side) =>
    lazily(() => groupBy(hashes[side].withNeighbours('content'), (label) => label)),
  );
  /** Being the last of many like operations is no evidence. */
  const isLandmark = (side: SideIndex, id: OperationId): boolean =>
    standsForItself(side, id) &&
    alike[side]().get(hashes[side].withNeighbours('content')[id])?.length === 1;

  const all = (keyOf: KeyOf): Rule => ({ among: 'all', keyOf });
  const neighbours = (keyOf: KeyOf): Rule => ({ among: 'neighbours', keyOf });
  const sources = (keyOf: KeyOf): Rule => ({ among: 'sources', keyOf });
  const guessing = (rule: Rule): Rule => ({ ...rule, guesses: true });
  return [
    // Without any wiring, a name is all that there is to go by.
    all(trustsNames ? named : only(isAlone, named)),
    all(only(hasWeights, own('content'))),
    all(only(hasWeights, own('weights'))),
    all(roundedAlike),
    neighbours(surrounded('content')),
    // An argument has one source, while a result may have several readers that are alike.
    sources(own('content')),
    neighbours(surrounded('form')),
    sources(own('form')),
    ...(['content', 'form'] as const).flatMap((likeness) => [
      neighbours(fedAlike(likeness)),
      neighbours(own(likeness)),
    ]),
    neighbours(surrounded('size')),
    neighbours(only(hasWeights, own('size'))),
    neighbours(surrounded('operator')),
    all(only(isLandmark, surrounded('content'))),
    neighbours(fedAlike('operator')),
    neighbours(own('operator')),
    neighbours(leadingAlike),
    { among: 'sources' },
    guessing(neighbours(surrounded('content'))),
    guessing(neighbours(own('content'))),
    guessing(neighbours(own('form'))),
    guessing(neighbours(own('size'))),
    guessing(neighbours(own('operator'))),
    { among: 'neighbours' },
    guessing(all(only(standsForItself, surrounded('content')))),
  ];
}
