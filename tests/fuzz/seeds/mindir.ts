import { MODEL, constant, graph, integers, mindIrBytes, node } from '../../support/mindir';
import { parameter, primitive, shaped, texts } from '../../support/mindir';
import { float32 } from '../../support/weight-files';
import { inEachEncoding, type Seed } from './seed';

const old = {
  name: 'a',
  type: 'INT64',
  ints: [1, 2],
  refAttrName: 'scalar:Tuple[value1,value2,],',
};
const nodes = [
  constant('k', integers(1, 2)),
  node('h', 'REF::MatMul:1', ['x', 'w'], { attribute: [shaped([-1, 2])], domain: 'Default/fc/Op' }),
  node('chosen', 'Switch', ['k', 'then', 'else'], { attribute: [old] }),
  node('y', 'REF::chosen', ['x']),
];
const functions = [
  graph('then', [], [node('t', 'Neg', ['h']), node('again', 'REF::then')], 'again'),
  graph('else', [], [], 'x'),
];
const primitives = [primitive('MatMul:1', { input_names: texts('a', 'b') })];
const main = graph('main', ['x'], nodes, 'y', { parameter: [parameter('w', [1, 2], [2, 1])] });

const externalData = { location: 'net_variables/data_0', offset: 64, length: 8 };
const outside = { name: 'w', dataType: 1, dims: [2], externalData };

export const SPLIT = {
  'net_graph.mindir': mindIrBytes(graph('main', [], [], 'w', { parameter: [outside] })),
  'net_variables/data_0': Buffer.concat([Buffer.alloc(64, 1), float32(1, 2)]),
};

export const MINDIR_SEEDS: Seed[] = [
  ...inEachEncoding('MindIR', MODEL, mindIrBytes(main, { functions, primitives })),
  { name: 'MindIR split', files: SPLIT },
];
