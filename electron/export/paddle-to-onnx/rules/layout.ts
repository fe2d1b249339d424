import type { Operation } from '../../../model/model';
import { sharedNodeOf } from '../../../semantics/roles';
import { axisOf, range, rankOf, refuse, repeat, shapeOf, type OpenRank, type Wire } from '../nodes';
import type { Step } from '../step';
import { withChannelsFirst } from './windows';

/** An identity. It also packs and unpacks PIR's lists, which exist only during conversion. */
export function identity(step: Step): readonly Wire[] {
  return step.list('X');
}

export function shape(step: Step): Wire {
  return step.cast(step.sizes(step.input('Input')), step.resultType);
}

export function reshape(step: Step): Wire {
  return step.add('Reshape', [step.input(), step.vector('shape')]);
}

export function flatten(step: Step): Wire {
  const x = step.input();
  const first = step.number('start_axis', 1);
  if (x.shape?.length && first >= 0 && step.number('stop_axis', 1) === -1)
    return flattenFrom(step, x, axisOf(x, first));
  const rank = rankOf(x);
  if (rank === 0) {
    step.ignore('start_axis', 'stop_axis');
    return step.reshape(x, [1]);
  }
  const [start, stop] = ['start_axis', 'stop_axis'].map((name) => axisOf(x, step.number(name, 1)));
  if (stop === rank - 1) return flattenFrom(step, x, start);
  const front = step.constant([...repeat(0, start), -1]);
  return step.add('Reshape', [x, step.concat([front, step.sizes(x, [stop + 1, rank])])]);
}

/** A 0 in a shape copies the size at its place. */
function flattenFrom(step: Step, x: Wire, start: number): Wire {
  return start === 1 ? step.add('Flatten', [x]) : step.reshape(x, [...repeat(0, start), -1]);
}

/** A size of -1 keeps the input's, as 1 does in ONNX. */
export function expand(step: Step): Wire {
  const sizes = step.isComputed('shape')
    ? step.add('Abs', [step.vector('shape')])
    : step.constant(step.numbers('shape').map(Math.abs));
  return step.add('Expand', [step.input(), sizes]);
}

export function expandAs(step: Step): Wire {
  const [like, stated] = [step.optional('Y'), step.vector('target_shape')];
  return step.add('Expand', [step.input(), like ? step.sizes(like) : stated]);
}

/** The shorter of the shape and the repeats gets ones in front. */
export function tile(step: Step): Wire {
  const x = step.input();
  const count = step.isComputed('repeat_times')
    ? step.list('repeat_times').reduce((sum, wire) => sum + lengthOf(wire), 0)
    : step.numbers('repeat_times').length;
  const missing = rankOf(x) - count;
  const ones = missing > 0 ? [step.constant(repeat(1, missing))] : [];
  const repeats = step.concat([...ones, step.vector('repeat_times')]);
  return step.add('Tile', [step.unsqueeze(x, range(0, -missing)), repeats]);
}

export function pixelShuffle(step: Step): Wire {
  const settings = { blocksize: step.number('upscale_factor'), mode: 'CRD' };
  return withChannelsFirst(step, step.input(), (x) => step.add('DepthToSpace', [x], settings));
}

export function channelShuffle(step: Step): Wire {
  return withChannelsFirst(step, step.input(), (x) => {
    const front = step.constant([0, step.number('groups'), -1]);
    const grouped = step.add('Reshape', [x, step.concat([front, step.sizes(x, [2, 4])])]);
    return step.add('Reshape', [step.transpose(grouped, [0, 2, 1, 3, 4]), step.sizes(x)]);
  });
}

function lengthOf(wire: Wire): number {
  const [length = 1] = shapeOf(wire);
  return length ?? refuse('its number of repeats is not fixed');
}

const OPEN_AXIS = 'the size of an axis that it may remove is not fixed';

/** Paddle passes over an axis whose size is not 1, where ONNX fails. */
export function squeeze(step: Step): Wire {
  const x = step.input();
  const rank = (): OpenRank => step.program.openRankOf(step.operation);
  const hasOpenRank = x.openRanks?.some(({ isReliedOn }) => !isReliedOn);
  if (hasOpenRank && !rank().isReliedOn) return squeezeAtRunTime(step, x, rank());

  const listed = new Set(step.numbers('axes').map((axis) => axisOf(x, axis)));
  const sizes = knownSizes(step, x, listed);
  const candidates = range(0, sizes.length).filter((axis) => listed.size === 0 || listed.has(axis));
  const certain = candidates.filter((axis) => sizes[axis] === 1);
  const possible = candidates.filter((axis) => (sizes[axis] ?? 1) === 1);
  const without = (axes: number[]): Wire =>
    step.asDeclared(step.squeeze(x, axes), sizes.length - axes.length);
  if (certain.length === possible.length) return without(certain);
  if (!rank().isReliedOn) return squeezeAtRunTime(step, x, rank());

  const { neededBy } = rank();
  if (neededBy && !takesOneRank(step, neededBy)) {
    refuse(`${OPEN_AXIS}, and ${neededBy.operator.name} needs the rank of its result`);
  }
  const fits = (axes: number[]): boolean => sizes.length - axes.length === rankOf(step.results[0]);
  const axes = [possible, certain].find(fits);
  return without(axes ?? refuse(OPEN_AXIS));
}

/** Inference is asked only if the program leaves open an axis that matters. */
function knownSizes({ program, operation }: Step, x: Wire, axes: Set<number>): (number | null)[] {
  const declared = [...shapeOf(x)];
  const isOpen = declared.some(
    (size, axis) => size === null && (axes.size === 0 || axes.has(axis)),
  );
  const inferred = isOpen ? program.inferredShapeOf(operation.inputs[0]) : undefined;
  if (inferred?.length !== declared.length) return declared;
  return declared.map((size, axis) => size ?? inferred[axis]);
}

/** Whether Paddle too would fail on any rank but the declared one. */
function takesOneRank({ program }: Step, operation: Operation): boolean {
  const operator = sharedNodeOf(program.model, operation)?.meaning?.operator ?? '';
  return /^(conv|convTranspose|transpose|\w+Pool|resize)$/.test(operator);
}

function squeezeAtRunTime(step: Step, x: Wire, rank: OpenRank): Wire {
  const [sizes, axes] = [step.sizes(x), step.numbers('axes')];
  const candidates = axes.length > 0 ? onlyAt(step, sizes, step.constant(axes)) : sizes;
  const isKept = step.add('Not', [step.add('Equal', [candidates, 1])]);
  let kept = step.add('Compress', [sizes, isKept], { axis: 0 });
  // Before Paddle 2.5 the last axis stayed, which the declared rank shows.
  if (x.shape?.length === axes.length && step.results[0].shape?.length === 1) {
    const length = step.add('Max', [step.sizes(kept), 1]);
    kept = step.add('Slice', [step.concat([kept, step.constant([1])]), step.constant([0]), length]);
  }
  const result = step.add('Reshape', [x, kept], { allowzero: step.opset >= 14 || undefined });
  return Object.assign(result, { openRanks: [...(x.openRanks ?? []), rank] });
}

/** A vector with zeros in all but these places. */
function onlyAt(step: Step, vector: Wire, places: Wire): Wire {
  const zeros = step.add('Mul', [vector, 0]);
  return step.add('ScatterElements', [zeros, places, step.add('Gather', [vector, places])]);
}

/** Paddle inserts the axes one after another, and ONNX all at once. */
export function unsqueeze(step: Step): Wire {
  const axes = step.numbers('axes');
  const isAscending = axes.every((axis, i) => axis > (axes[i - 1] ?? -1));
  if (isAscending) return step.unsqueeze(step.input(), axes);
  return axes.reduce((x, axis) => step.unsqueeze(x, [axis]), step.input());
}
