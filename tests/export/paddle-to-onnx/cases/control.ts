import { bool, f32 } from '../../../support/arrays';
import { feed, fetch, op, programBytes, runs, variable } from '../../../support/paddle';
import { pirOp, pirText, pirType } from '../../../support/paddle';
import { pirAttributes } from '../../../support/paddle-conversion';

const number = (name) => variable(name, [1]);
const truth = (name) => variable(name, [1], 'BOOL');
const times = (scale, X, Out) => op('scale', { X }, { Out }, { scale });
const when = (Cond, Out, block) =>
  op(
    'conditional_block',
    { Cond, Input: 'x' },
    { Out },
    { is_scalar_condition: true, ...runs(block) },
  );

/** y = flag ? 2x : 3x, and z = flag ? 5x : x. */
const BRANCHES = programBytes(
  {
    vars: [
      ...['x', 'a', 'b', 'y', 'z'].map(number),
      ...['flag', 'not'].map(truth),
      variable('mask', [1], 'INT32'),
    ],
    ops: [
      feed('x'),
      feed('flag', 1),
      op('assign', { X: 'x' }, { Out: 'z' }),
      when('flag', 'a z', 1),
      op('logical_not', { X: 'flag' }, { Out: 'not' }),
      when('not', 'b', 2),
      op('cast', { X: 'flag' }, { Out: 'mask' }),
      op('select_input', { X: 'b a', Mask: 'mask' }, { Out: 'y' }),
      fetch('y'),
      fetch('z', 1),
    ],
  },
  { ops: [times(2, 'x', 'a'), times(5, 'x', 'z')] },
  { ops: [times(3, 'x', 'b')] },
);

/** y = x; while (y < limit) y *= 2. */
const compare = op('less_than', { X: 'y', Y: 'limit' }, { Out: 'more' });
const LOOP = programBytes(
  {
    vars: [...['x', 'limit', 'y'].map(number), truth('more')],
    ops: [
      feed('x'),
      feed('limit', 1),
      op('assign', { X: 'x' }, { Out: 'y' }),
      compare,
      op('while', { Condition: 'more', X: 'y limit' }, { Out: 'y more' }, runs(1)),
      fetch('y'),
    ],
  },
  { ops: [times(2, 'y', 'y'), compare] },
);

const [NUMBER, TRUTH] = [pirType([1]), pirType([1], 'bool')];
const data = (id, name, type = NUMBER) => pirOp('1.data', [], [[id, type]], { name });
const product = (id, factor, result) =>
  pirOp('1.scale', [id], [[result, NUMBER]], pirAttributes({ scale: factor }));
const region = (ops, yielded, args = []) => ({
  blocks: [{ args, ops: [...ops, pirOp('2.yield', yielded, [])] }],
});

/** y = flag ? 2x : x. */
const PIR_BRANCHES = pirText(
  data(1, 'x'),
  data(2, 'flag', TRUTH),
  pirOp(
    '1.if',
    [2],
    [[4, NUMBER]],
    {},
    { regions: [region([product(1, 2, 3)], [3]), region([], [1])] },
  ),
  pirOp('1.fetch', [4], [], { name: 'y' }),
);

const isBelowLimit = (id, result) => pirOp('1.less_than', [id, 2], [[result, TRUTH]]);
const ROUND = region([product(-1, 2, 4), isBelowLimit(4, 5)], [5, 4], [{ '#': -1, TT: NUMBER }]);
const PIR_LOOP = pirText(
  data(1, 'x'),
  data(2, 'limit'),
  isBelowLimit(1, 3),
  pirOp('1.while', [3, 1], [[6, NUMBER]], {}, { regions: [ROUND] }),
  pirOp('1.fetch', [6], [], { name: 'y' }),
);

const x = f32([3]);
const inPaddle = (operators, program) => ({
  form: 'paddle',
  operators,
  files: { __model__: program },
});
const inPir = (operators, program) => ({ form: 'pir', operators, files: { 'm.json': program } });

export default [
  [true, false].map((isSet) => {
    const inputs = { x, flag: bool([isSet]) };
    const outputs = { y: f32([isSet ? 6 : 9]), z: f32([isSet ? 15 : 3]) };
    return [
      { ...inPaddle(['conditional_block', 'select_input'], BRANCHES), inputs, outputs },
      { ...inPir(['if'], PIR_BRANCHES), inputs, outputs: { y: f32([isSet ? 6 : 3]) } },
    ];
  }),
  [
    [20, 24],
    [1, 3],
  ].map(([limit, y]) => {
    const run = { inputs: { x, limit: f32([limit]) }, outputs: { y: f32([y]) } };
    return [
      { ...inPaddle(['while'], LOOP), ...run },
      { ...inPir(['while'], PIR_LOOP), ...run },
    ];
  }),
].flat(Infinity);
