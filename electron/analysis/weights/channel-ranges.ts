import type { Job } from '../../contract/job';
import type { ChannelRanges } from '../../contract/weights-api';
import { eachChunk, realsOf } from '../../model/tensor/chunks';
import { elementCount, type Tensor } from '../../model/tensor/tensor';

/** A chart has no more columns than this; further channels share them. */
const MAX_BANDS = 1024;

export function* channelRangesOf(
  tensor: Tensor,
  axis: number,
  maxBands = MAX_BANDS,
): Job<ChannelRanges> {
  const channels = tensor.shape[axis] ?? 1;
  const inner = elementCount(tensor.shape.slice(axis + 1));
  const channelsInBand = Math.ceil(channels / maxBands) || 1;
  const min = new Float64Array(Math.ceil(channels / channelsInBand)).fill(Infinity);
  const max = new Float64Array(min.length).fill(-Infinity);

  let channel = 0;
  let placeInChannel = 0;
  yield* eachChunk(tensor, (elements) => {
    const numbers = realsOf(tensor, elements);
    for (let i = 0; i < numbers.length; i++) {
      const band = (channel / channelsInBand) | 0;
      const number = numbers[i];
      if (number < min[band] && number > -Infinity) min[band] = number;
      if (number > max[band] && number < Infinity) max[band] = number;
      if (++placeInChannel < inner) continue;
      placeInChannel = 0;
      if (++channel === channels) channel = 0;
    }
  });

  const unlessEmpty = (extreme: number): number => (Number.isFinite(extreme) ? extreme : NaN);
  return { channelsInBand, min: min.map(unlessEmpty), max: max.map(unlessEmpty) };
}
