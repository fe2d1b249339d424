import { NONE, type OperationId } from '../../model/model';
import { componentsAmong } from '../../model/traversal';
import { isConstant } from '../operator-counts';
import { AFTER, BEFORE, both, type Both } from './both';
import type { OperationHashes } from './hashes';
import type { Pairing } from './pairing';

/** How much of a model must be in the other: some of the larger, or nearly all of the smaller. */
const MIN_SHARE = { ofLarger: 0.25, ofSmaller: 0.9 };
/** Unrelated networks share chains such as Conv, Relu, Conv, Relu, but seldom longer ones. */
const MIN_TELLING_COMPONENT = 12;

/** Whether the pairs are more than chance. */
export function areRelated(pairing: Pairing, hashes: Both<OperationHashes>): boolean {
  const { sides } = pairing;
  const sizes = both((side) => {
    const { model, hidden } = sides[side];
    return model.operations.filter((each) => !isConstant(each) && !hidden.has(each.id)).length;
  });
  const [smaller, larger] = [Math.min(...sizes), Math.max(...sizes)];
  const pairs = pairing.operations.all.filter(
    ([id]) => !isConstant(sides[BEFORE].model.operations[id]),
  );
  // In a handful of operations there is little chance, and little to be misled about.
  if (larger <= MIN_TELLING_COMPONENT || smaller === 0) return true;

  const forms = (pair: Both<OperationId>): Both<number> =>
    both((side) => hashes[side].own.form[pair[side]]);
  const alike = pairs.filter((pair) => forms(pair)[BEFORE] === forms(pair)[AFTER]);
  if (alike.length > larger / 2) return true;

  const components = componentSizes(pairing);
  const haveLikeWeights = (pair: Both<OperationId>): boolean =>
    hashes[BEFORE].largestWeights.has(pair[BEFORE]) &&
    hashes[BEFORE].own.size[pair[BEFORE]] === hashes[AFTER].own.size[pair[AFTER]];
  // A quantizer or an optimizer may rewrite all that lies between the layers.
  const layers = both((side) => hashes[side].largestWeights.size);
  const keptLayers = pairs.filter(haveLikeWeights).length;
  if (
    keptLayers > 2 &&
    keptLayers >= MIN_SHARE.ofSmaller * Math.min(...layers) &&
    keptLayers >= MIN_SHARE.ofLarger * Math.max(...layers)
  )
    return true;

  const telling = pairs.filter((pair) => {
    const [name, newName] = both((side) => sides[side].nameOf(pairing.operationsAt(pair)[side]));
    return (
      (name !== '' && name === newName) ||
      haveLikeWeights(pair) ||
      (components.get(pair[BEFORE]) ?? 0) >= Math.min(MIN_TELLING_COMPONENT, smaller)
    );
  });
  return telling.length >= Math.min(MIN_SHARE.ofLarger * larger, MIN_SHARE.ofSmaller * smaller);
}

/** The size of each paired operation's component, over the edges that stayed. */
function componentSizes({ sides, operations }: Pairing): Map<OperationId, number> {
  const stayed = (source: OperationId, reader: OperationId): boolean => {
    const [from, to] = [source, reader].map((id) => operations.partnerOf(BEFORE, id));
    return to !== NONE && sides[AFTER].sources.of(to).includes(from);
  };
  const paired = operations.all.map(([id]) => id);
  const components = componentsAmong(paired, (id) => [
    ...sides[BEFORE].sources.of(id).filter((source) => stayed(source, id)),
    ...sides[BEFORE].readers.of(id).filter((reader) => stayed(id, reader)),
  ]);
  return new Map(components.flatMap((ids) => ids.map((id) => [id, ids.length] as const)));
}
