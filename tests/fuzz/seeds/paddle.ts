import { PROGRAM, feed, fetch, op, pirOp, pirParameter, pirRegion } from '../../support/paddle';
import { pirText, programBytes, record, runs, typed, variable, weight } from '../../support/paddle';
import { inEachEncoding, type Seed } from './seed';

const BLOCKS = programBytes(
  {
    vars: [variable('x'), weight('w', [2, 1]), variable('t'), variable('k'), variable('y')],
    ops: [
      feed('x'),
      op('matmul_v2', { X: 'x', Y: 'w' }, { Out: 't' }, { trans_x: false, op_namescope: '/a/' }),
      op('fill_constant', {}, { Out: 'k' }, { shape: [2], value: 0.5, dtype: 5 }),
      op('while', { X: 't k', Condition: 'k' }, { Out: 'y' }, runs(1)),
      fetch('y'),
    ],
  },
  { ops: [op('scale', { X: 't' }, { Out: 'y' }, { scale: 0.5 })] },
);

const sizes = typed('intarray', [2]);
const body = pirRegion([pirOp('1.relu', [-1], [5]), pirOp('2.yield', [4, 5], [])], [-1]);
const PIR = pirText(
  pirParameter(1, 'w', [2, 1]),
  pirOp('1.data', [], [2], { name: 'x', shape: sizes }),
  pirOp('1.matmul', [2, 1], [3], { transpose_x: typed('bool', false), struct_name: '/Net/Fc/' }),
  pirOp('1.full', [], [4], {
    shape: sizes,
    value: typed('f64', 1),
    dtype: typed('dtype', 'int64'),
  }),
  pirOp('1.while', [4, 3], [6], { list: typed('array', [typed('i32', 1)]) }, { regions: [body] }),
  pirOp('0.combine', [6, 3], [7]),
  pirOp('1.fetch', [7], [8], { name: 'y' }),
);

const WEIGHTS = { 'model.pdiparams': record([1, 2], [2, 1], [[0, 2]]) };

export const PADDLE_SEEDS: Seed[] = [
  ...inEachEncoding('Paddle', PROGRAM, BLOCKS),
  { name: 'Paddle weights', files: { 'model.pdmodel': BLOCKS, ...WEIGHTS } },
  { name: 'Paddle PIR', files: { 'model.json': PIR, ...WEIGHTS } },
];
