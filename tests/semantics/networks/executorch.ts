// The file must state the sizes of all results, and names no values.
import { MethodWriter, tensor } from '../../support/executorch';

export function model() {
  const method = new MethodWriter();
  const call = (name: string, args: unknown[], ...sizes: number[]) =>
    method.call(`aten::${name}`, args, tensor(sizes))[0];

  const filters = [method.weight(8, 3, 3, 3), method.weight(8)];
  const window = [[2, 2], [1, 1], [1, 1], false, [0, 0], 1];
  const conv = call(
    'convolution',
    [method.input([1, 3, 16, 16]), ...filters, ...window],
    1,
    8,
    8,
    8,
  );
  const relu = call('relu', [conv], 1, 8, 8, 8);
  const pool = call('max_pool2d', [relu, [2, 2], [2, 2], [0, 0], [1, 1], false], 1, 8, 4, 4);
  const flat = call('view_copy', [pool, [1, -1]], 1, 128);
  const dense = call('linear', [flat, method.weight(10, 128), method.weight(10)], 1, 10);
  return method.model([call('_softmax', [dense, 1, false], 1, 10)]);
}
