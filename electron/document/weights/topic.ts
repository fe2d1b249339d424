import { channelRangesOf } from '../../analysis/weights/channel-ranges';
import { cellsOf, heatMapOf } from '../../analysis/weights/slices';
import type { WeightsApi } from '../../contract/weights-api';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { lazily } from '../../model/lazily';
import type { Tensors } from './tensors';
import { WeightList } from './weight-list';

export function weightsTopic(
  tensors: Tensors,
  hierarchy: Hierarchy,
  modelName: string,
): WeightsApi {
  const list = lazily(() => new WeightList(hierarchy, modelName));
  return {
    rows: (query, range) => list().rows(query, range),
    byteMap: (element) => list().mapOf(element),
    statistics: (tensor) => tensors.statistics(tensor),
    channelRanges: (tensor, axis) => channelRangesOf(tensors.get(tensor), axis),
    heatMap: (tensor, slice) => heatMapOf(tensors.get(tensor), slice),
    cells: (tensor, slice, rows, columns) => cellsOf(tensors.get(tensor), slice, rows, columns),
  };
}
