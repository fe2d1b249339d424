import { airBytes, constant, data, desc, modelOf, netOutput } from '../../support/geir';
import { omBytes, onnxDumpText, op, protoText } from '../../support/geir';
import { float32 } from '../../support/weight-files';
import type { Seed } from './seed';

function network(filter = constant('w', desc([2, 1, 1, 1]), [1, 2])) {
  const model = modelOf(
    data('x', [-1, 1, 8, 8], { index: 0 }),
    filter,
    op('net/conv = Conv2D', ['x:0', 'w:0', '', 'x:-1'], { strides: [1, 2], mode: 'a', by: 0.5 }),
    op('if = If', ['x:0', 'net/conv:0'], {}, { subgraphName: ['then'] }),
    netOutput('if:0'),
  );
  const inner = [data('a', [2], { _parent_node_index: 1 }), netOutput('a:0')];
  return { graph: [...model.graph, { name: 'then', op: inner }] };
}

const compiled = airBytes(network(constant('w', desc([2], { dataOffset: 4, weightSize: 8 }))));

const inContainer = (width: 4 | 8): Seed => ({
  name: `GE IR container of ${width}-byte fields`,
  files: { graph: compiled, weights: float32(9, 1, 2) },
  pack: ({ graph, weights }) => ({
    model: omBytes(
      [
        [0, graph],
        [1, weights],
      ],
      width,
    ),
  }),
});

export const GE_IR_SEEDS: Seed[] = [
  { name: 'GE IR', files: { model: airBytes(network()) } },
  { name: 'GE IR text', files: { model: protoText(network()) } },
  { name: 'GE IR ONNX dump', files: { model: onnxDumpText(network()) } },
  inContainer(4),
  inContainer(8),
];
