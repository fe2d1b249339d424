import { Hierarchy } from '../../hierarchy/hierarchy';
import { pathOf } from '../../hierarchy/paths';
import { groupBy } from '../../model/group-by';
import { NONE, type Graph, type Model, type Operation } from '../../model/model';
import { followsFromNeighbour, rewiringOf } from './arguments';
import { AFTER, BEFORE, both, pairBy, type Both } from './both';
import { OperationHashes } from './hashes';
import { Matcher } from './matcher';
import { Pairing } from './pairing';
import { areRelated } from './relatedness';
import { sidesOf, type Side } from './side';

export interface Match {
  readonly pairing: Pairing;
  /** If not, no operation is paired: what any two models share by chance would only mislead. */
  readonly areRelated: boolean;
}

/**
 * Pairs by structure. Where an edit can be read in several ways, as when a Relu was put beside a
 * Relu, the names decide: they are followed if that explains the models with no more edits.
 */
export function match(models: Both<Model>): Match {
  const sides = sidesOf(models);
  const hashes = both((side) => new OperationHashes(sides[side]));
  let pairing = pair(sides, hashes, false);
  if (namesDisagree(pairing)) {
    const byNames = pair(sides, hashes, true);
    if (countEdits(byNames, hashes) <= countEdits(pairing, hashes)) pairing = byNames;
  }
  if (areRelated(pairing, hashes)) return { pairing, areRelated: true };

  const ends = new Pairing(sides);
  ends.addGraphs(both((side) => models[side].mainGraph));
  return { pairing: ends, areRelated: false };
}

function pair(sides: Both<Side>, hashes: Both<OperationHashes>, trustsNames: boolean): Pairing {
  const matcher = new Matcher(sides, hashes, trustsNames);
  matcher.matchGraphs(both((side) => sides[side].model.mainGraph));

  const hierarchies = both((side) => Hierarchy.of(sides[side].model));
  const unreached = both((side) =>
    sides[side].model.graphs.filter(
      ({ id, owner }) => owner === NONE && !matcher.pairing.graphs.has(side, id),
    ),
  );
  const { pairs } = pairBy<Graph>(unreached, ({ id }, side) =>
    JSON.stringify(pathOf(hierarchies[side], { kind: 'graph', id })),
  );
  for (const [before, after] of pairs) matcher.matchGraphs([before.id, after.id]);
  return matcher.pairing;
}

/** Whether some operation has a namesake that is not its partner. */
function namesDisagree({ sides: [before, after], operations }: Pairing): boolean {
  const renamed = before.model.operations.filter((each) => {
    const partner = after.model.operations[operations.partnerOf(BEFORE, each.id)];
    return !partner || after.nameOf(partner) !== before.nameOf(each);
  });
  const byName = groupBy(renamed, (each) => before.nameOf(each) || undefined);
  const hasNamesake = (operation: Operation): boolean =>
    !!byName
      .get(after.nameOf(operation))
      ?.some((each) => each.operator.name === operation.operator.name);
  return byName.size > 0 && after.model.operations.some(hasNamesake);
}

function countEdits(pairing: Pairing, hashes: Both<OperationHashes>): number {
  let edits = pairing.unpaired(BEFORE).length + pairing.unpaired(AFTER).length;
  for (const pair of pairing.operations.all) {
    for (const likeness of ['form', 'content'] as const) {
      const [before, after] = both((side) => hashes[side].own[likeness][pair[side]]);
      if (before !== after) edits++;
    }
    for (const argument of rewiringOf(pairing, pairing.operationsAt(pair))) {
      edits += followsFromNeighbour(pairing, argument) ? 0 : 1;
    }
  }
  return edits;
}
