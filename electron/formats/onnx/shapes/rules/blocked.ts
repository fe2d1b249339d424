// onnxruntime's layout for x86, whose channels are padded to a block size that is not stated.
import { multiply } from '../../../../model/sizes/arithmetic';
import { modulo } from '../../../../model/sizes/division';
import { reshaping } from '../axes';
import { each, type Rules } from '../node';
import { channelsSecond, sliding } from '../windows';
import { convolved } from './convolution';
import { pooled, pooledWhole } from './pooling';

const LARGEST_BLOCK = 16;

export const BLOCKED: Rules = {
  Conv: sliding(convolved),
  ...each('AveragePool MaxPool', sliding(pooled)),
  ...each('GlobalAveragePool GlobalMaxPool', sliding(pooledWhole)),
  ReorderInput: reshaping((shape, node) => {
    const [batch, channels, ...spatial] = node.flag('channels_last')
      ? channelsSecond(shape)
      : shape;
    return [batch, modulo(channels, LARGEST_BLOCK) === 0 ? channels : null, ...spatial];
  }),
  ReorderOutput: reshaping(([batch, , ...spatial], node) => {
    const channels = node.positive('channels');
    return node.flag('channels_last')
      ? [batch, ...spatial, channels]
      : [batch, channels, ...spatial];
  }),
  Upsample: reshaping((shape, node) =>
    shape.map((size, axis) => multiply(size, node.ints('scales')?.[axis] ?? null)),
  ),
};
