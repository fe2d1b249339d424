import { FLOAT, GRAPH, call, checkpoint, constant, definition } from '../../support/tensorflow';
import { encoded, floats, func, graph, node, placeholder } from '../../support/tensorflow';
import { restoring, savedModelBytes, shaped, signature } from '../../support/tensorflow';
import { strings, texts, types, variable } from '../../support/tensorflow';
import { float32 } from '../../support/weight-files';
import { inEachEncoding, type Seed } from './seed';

const FROZEN = graph(
  [
    placeholder('x', -1, 2),
    constant('net/w', 'DT_FLOAT', [2, 2], { tensorContent: float32(1, 2, 3, 4) }),
    constant('net/fill', 'DT_INT32', [3], { intVal: [7] }),
    texts('words', ['a', 'b']),
    node('net/a = MatMul(x, net/w, ^words)', { T: FLOAT, ...shaped(-1, 2) }),
    node('parts = Split(net/fill, net/a)', { num_split: { i: 2 } }),
    node('all = ConcatV2(parts, parts:1, net/fill)', { N: { i: 2 } }),
    node('y = If(x, all)', { then_branch: func('f'), else_branch: func('f'), Tout: types(1) }),
  ],
  [definition('f(a)', [node('r = Relu(a)')], ['r:activations:0'])],
);

const DENSE = definition(
  'dense(a, &w)',
  [node('read = ReadVariableOp(w)', shaped(2, 2)), node('r = MatMul(a, read:value:0)')],
  ['r:product:0'],
);
const nodes = [placeholder('x', -1, 2), variable('w', 2, 2), call('y = dense(x, w)')];

export const SAVED_MODEL = {
  'saved_model.pb': savedModelBytes({
    graphDef: graph([...nodes, ...restoring({ w: 'kernel' })], [DENSE]),
    signatureDef: { serving_default: signature({ image: 'x:0' }, { scores: 'y:0' }) },
  }),
  ...checkpoint([{ kernel: floats([1, 2, 3, 4], [2, 2]), words: strings('a', 'b') }]),
};

export const TENSORFLOW_SEEDS: Seed[] = [
  ...inEachEncoding('TensorFlow', GRAPH, encoded('GraphDef', FROZEN)),
  { name: 'TensorFlow saved model', files: SAVED_MODEL },
];
