import type { Job } from '../../contract/job';
import type { Extremes } from '../../contract/weights-api';
import type { Tensor } from '../../model/tensor/tensor';
import { channelRangesOf } from './channel-ranges';

/** Reads a tensor once. Null if it has no finite value. Throws an `InputError` if reading fails. */
export function* extremesOf(tensor: Tensor, channelAxis: number): Job<Extremes | null> {
  const hasChannels = tensor.shape.filter((size) => size > 1).length > 1;
  const ranges = yield* channelRangesOf(tensor, channelAxis, hasChannels ? Infinity : 1);
  let [min, max, narrowest] = [Infinity, -Infinity, Infinity];
  ranges.min.forEach((low, channel) => {
    if (Number.isNaN(low)) return;
    const high = ranges.max[channel];
    [min, max] = [Math.min(min, low), Math.max(max, high)];
    // A channel of zeros is exact at any scale.
    narrowest = Math.min(narrowest, Math.max(-low, high) || Infinity);
  });
  if (min > max) return null;
  const hasSpread = hasChannels && Number.isFinite(narrowest);
  return { min, max, spread: hasSpread ? Math.max(-min, max) / narrowest : null };
}
