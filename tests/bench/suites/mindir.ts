import { formatCount } from '../../../electron/contract/wording';
import { writeSparse } from '../../support/heavy-onnx';
import { constant, graph, integers, mindIrBytes, node } from '../../support/mindir';
import { encoded, primitive, shaped } from '../../support/mindir';
import { fieldHeader } from '../../support/protobuf';
import { besideProtobufjs } from '../beside-protobufjs';
import { generated } from '../models';

const [MAIN_GRAPH, PARAMETER, RAW_DATA] = [7, 3, 9];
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

/** The weights are written one by one, since a run's memory is counted from this process's peak. */
function writeModel(file: string, operations: number) {
  const layers = Array.from({ length: operations / NODES_A_LAYER }, (_, i) => i + 1);
  const nodes = [constant('monad', { type: 'UMONAD' }), ...layers.flatMap(layerNodes)];
  const main = graph(GRAPH, [resultOf(0, 'ReLU')], nodes, resultOf(layers.length, 'ReLU'));
  const data = Buffer.alloc(WIDTH * WIDTH * 4);
  const weights = layers.flatMap((layer) => {
    const tensor = { name: weightOf(layer), dataType: 1, dims: [WIDTH, WIDTH] };
    const head = Buffer.concat([
      encoded('TensorProto', tensor),
      fieldHeader(RAW_DATA, data.length),
    ]);
    return [fieldHeader(PARAMETER, head.length + data.length), head, data];
  });
  const parts = [encoded('GraphProto', main), ...weights];
  const size = parts.reduce((sum, part) => sum + part.length, 0);
  const primitives = OPERATORS.map((name) => primitive(`${name}:1`));
  writeSparse(file, [
    mindIrBytes(undefined),
    fieldHeader(MAIN_GRAPH, size),
    ...parts,
    encoded('ModelProto', { primitives }),
  ]);
}

const subject = (operations: number) =>
  generated(
    `${formatCount(operations)} operations`,
    (file) => writeModel(file, operations),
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
