// Blocks whose branches start from one value and end in a concatenation.
import type { ValueId } from '../../model/model';
import { widths, type BlockRule, type Findings } from './block';
import { CONVERSIONS, PARTS, anyOf, type Vertex } from './dataflow';
import { isPointwise, layerAt, layerBefore, type Layer } from './layers';

const POOLS = anyOf('maxPool', 'avgPool');
const CONCAT = anyOf('concat');
const MAX_BRANCH = 32;

/** One step of a branch. */
interface Link {
  readonly input: ValueId;
  readonly layer?: Layer;
  readonly pool?: Vertex;
}

/** The convolutions, poolings and residual blocks before a value, last first. */
function branchBefore(value: ValueId, found: Findings): Link[] {
  const { flow } = found;
  const links: Link[] = [];
  for (let end = value; links.length < MAX_BRANCH; end = links[links.length - 1].input) {
    const last = flow.source(end, anyOf(CONVERSIONS, 'pad'));
    const block = found.blockEndingAt(last, 'residual', 'bottleneck', 'inverted-residual');
    const layer = block ? undefined : layerBefore(last?.result, found);
    if (block) links.push({ input: block.inputs[0] });
    else if (layer?.product.operator === 'conv')
      links.push({ input: flow.origin(layer.input), layer });
    else if (last && POOLS.has(last.operator))
      links.push({ input: flow.origin(last.inputs[0]), pool: last });
    else break;
  }
  return links;
}

/** The nearest value from which all of a concatenation's inputs come, with the branches from it. */
function forkBefore(
  concat: Vertex,
  found: Findings,
): { x: ValueId; branches: Link[][] } | undefined {
  const starts = concat.inputs.map((input) => found.flow.origin(input));
  const whole = starts.map((start) => branchBefore(start, found));
  const valuesOn = whole.map((links, i) => [starts[i], ...links.map(({ input }) => input)]);
  const x = valuesOn.at(0)?.find((value) => valuesOn.every((values) => values.includes(value)));
  return x === undefined
    ? undefined
    : { x, branches: whole.map((links, i) => links.slice(0, valuesOn[i].indexOf(x))) };
}

/** Three branches or more, of which two have convolutions, one of them with a window. */
export const inception: BlockRule = {
  anchors: CONCAT,
  match(anchor, found) {
    const fork = anchor.inputs.length >= 3 ? forkBefore(anchor, found) : undefined;
    if (!fork || fork.branches.some(({ length }) => length === 0)) return undefined;
    const layers = fork.branches.map((links) => links.flatMap(({ layer }) => layer ?? []));
    const firsts = new Set(
      fork.branches.map((links) => links.at(-1)?.layer?.product ?? links.at(-1)?.pool),
    );
    // Atrous pyramids have such branches too, but no pooling with a window among them.
    const hasPool = fork.branches.some((links) => links.some(({ pool }) => pool));
    if (!hasPool || firsts.size < 3 || layers.flat().every(isPointwise)) return undefined;
    const detail = `${fork.branches.length} branches`;
    return {
      kind: 'inception',
      inputs: [fork.x],
      last: anchor,
      describe: () => ({ detail }),
    };
  },
};

/** A value and its maxima over growing windows. */
export const pyramidPooling: BlockRule = {
  anchors: CONCAT,
  match(anchor, found) {
    const fork = anchor.inputs.length >= 3 ? forkBefore(anchor, found) : undefined;
    const isPooled = fork?.branches.flat().every(({ pool }) => pool?.operator === 'maxPool');
    if (!fork || !isPooled || fork.branches.filter(({ length }) => length === 0).length !== 1)
      return undefined;
    const [before, after] = [layerBefore(fork.x, found), layerAt(found.flow.next(anchor), found)];
    const isWrapped = before && after && isPointwise(before) && isPointwise(after);
    return {
      kind: 'pyramid-pooling',
      inputs: [isWrapped ? found.flow.origin(before.input) : fork.x],
      last: isWrapped ? after.last : anchor,
    };
  },
};

/** The pointwise layer whose halves are the start of each of a concatenation's inputs. */
function splitLayerBefore(concat: Vertex, found: Findings): Layer | undefined {
  const { flow } = found;
  const branches = concat.inputs.map((input) => branchBefore(input, found));
  const halves = branches.map((links, i) => flow.source(links.at(-1)?.input ?? concat.inputs[i]));
  const wholes = halves.map((half) =>
    half && PARTS.has(half.operator) ? half.inputs[0] : undefined,
  );
  const isPartial =
    branches.some(({ length }) => length === 0) && branches.some(({ length }) => length > 0);
  return isPartial && wholes.every((whole) => flow.isSame(whole, wholes[0]))
    ? layerBefore(wholes[0], found)
    : undefined;
}

/** The pointwise layer that starts the longer of two branches, of which the other is only such a layer. */
function twinLayerBefore(concat: Vertex, found: Findings): Layer | undefined {
  const fork = concat.inputs.length === 2 ? forkBefore(concat, found) : undefined;
  const [short, long] = fork?.branches.toSorted((a, b) => a.length - b.length) ?? [];
  const [bypass, first] = [short?.at(-1)?.layer, long?.at(-1)?.layer];
  return short?.length === 1 && long.length > 1 && bypass && isPointwise(bypass)
    ? first
    : undefined;
}

/** Half of the channels pass by some layers, and a pointwise one mixes all again: YOLO's C2f and C3. */
export const crossStagePartial: BlockRule = {
  anchors: CONCAT,
  match(anchor, found) {
    const last = layerAt(found.flow.next(anchor), found);
    if (last?.product.operator !== 'conv' || !isPointwise(last)) return undefined;
    const first = splitLayerBefore(anchor, found) ?? twinLayerBefore(anchor, found);
    if (!first || !isPointwise(first)) return undefined;
    return {
      kind: 'cross-stage-partial',
      inputs: [found.flow.origin(first.input)],
      last: last.last,
      describe: () => ({ detail: widths(first.inputs, last.outputs), width: first.inputs }),
    };
  },
};
