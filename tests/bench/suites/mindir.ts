import fs from 'node:fs';
import { formatCount } from '../../../electron/contract/wording';
import { constant, graph, integers, mindIrBytes, node } from '../../support/mindir';
import { parameter, primitive, shaped } from '../../support/mindir';
import { besideProtobufjs } from '../beside-protobufjs';
import { generated } from '../models';

const GRAPH = '101_1_construct_wrapper.11';
const WIDTH = 96;
const OPERATORS = ['Load', 'MatMul', 'Reshape', 'ReLU'];
const NODES_A_LAYER = OPERATORS.length + 1;

const resultOf = (layer: number, operator: string) => `${GRAPH}:CNode_${layer}:${operator}`;
const weightOf = (layer: number) => `${GRAPH}:layers.${layer}.weight`;

function layerNodes(layer: number) {
  const step = (operator: string, inputs: string[], dims = [1, WIDTH]) =>
    node(resultOf(layer, operator), `REF::${operator}:1`, inputs, {
      attribute: [shaped(dims)],
      domain: `Default/layers-CellList/${layer}-Block/${operator}-op${layer}`,
      nodeAttr: [{ name: 'checkpoint', type: 'BOOL', i: 1 }],
    });
  return [
    step('Load', [weightOf(layer), 'monad'], [WIDTH, WIDTH]),
    step('MatMul', [resultOf(layer - 1, 'ReLU'), resultOf(layer, 'Load')]),
    constant(`ValueNode_${layer}`, integers(1, -1)),
    step('Reshape', [resultOf(layer, 'MatMul'), `ValueNode_${layer}`]),
    step('ReLU', [resultOf(layer, 'Reshape')]),
  ];
}

function modelBytes(operations: number) {
  const layers = Array.from({ length: operations / NODES_A_LAYER }, (_, i) => i + 1);
  const weight = parameter('', new Float32Array(WIDTH * WIDTH), [WIDTH, WIDTH]);
  const nodes = [constant('monad', { type: 'UMONAD' }), ...layers.flatMap(layerNodes)];
  const main = graph(GRAPH, [resultOf(0, 'ReLU')], nodes, resultOf(layers.length, 'ReLU'), {
    parameter: layers.map((layer) => ({ ...weight, name: weightOf(layer) })),
  });
  return mindIrBytes(main, { primitives: OPERATORS.map((name) => primitive(`${name}:1`)) });
}

const subject = (operations: number) =>
  generated(
    `${formatCount(operations)} operations`,
    (file) => fs.writeFileSync(file, modelBytes(operations)),
    'mindir',
  );

export default besideProtobufjs({
  title: 'Reading MindIR',
  subjects: () => [subject(5000), subject(50_000)],
  loadReader: () => import('../../../electron/formats/mindir/read'),
  async loadDecoder() {
    const { mindir } = await import('#generated/mindir.js');
    return (bytes) => mindir.ModelProto.decode(bytes);
  },
});
