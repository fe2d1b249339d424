import { describe, expect, test } from 'vitest';
import { formatShape } from '../../../electron/model/value-type';
import { model as network } from '../../semantics/networks/paddle';
import { totalText } from '../../support/cost';
import { feed, fetch, op, programBytes, runs, variable } from '../../support/paddle';
import { modelOf } from '../../support/paddle-conversion';
import { inferred } from '../../support/shapes';

/** A program from `x` to `y`. Variables that are not listed are declared as matrices. */
async function infer(declared: object, ops: object[], inputs = {}, ...blocks: object[][]) {
  const vars = Object.entries({ x: [-1, 2], y: [-1, -1], t: [-1, -1], ...declared }).map(
    ([name, dims]) => variable(name, dims),
  );
  const array = { name: 'array', type: { type: 'DENSE_TENSOR_ARRAY' } };
  const main = { vars: [...vars, array], ops: [feed('x'), ...ops, fetch('y')] };
  const bytes = programBytes(main, ...blocks.map((each) => ({ ops: each })));
  const model = await modelOf({ __model__: bytes });
  const { typeOf, conflicts } = inferred(model, { inputs });
  const shapesOf = (name: string) =>
    model.values
      .filter((value) => value.name === name)
      .map(({ id }) => formatShape(typeOf(id).shape));
  return { shapesOf, conflicts: conflicts.map(({ message }) => message) };
}

const twice = (from: string, to: string) =>
  op('concat', { X: `${from} ${from}` }, { Out: to }, { axis: 1 });
const BATCH = { x: [5, 2] };

test('a batch that is set goes through a network', async () => {
  const model = await network();
  const { typeOf } = inferred(model, { inputs: { x: [4, 3, 16, 16] } });
  expect(typeOf(model.graphs[0].outputs[0]).shape).toEqual([4, 10]);
  expect([totalText(model, 'macs'), totalText(model, 'parameters')]).toEqual(['15104', '1514']);
});

describe('a declared shape', () => {
  test('is no conflict where a variable is used again', async () => {
    const ops = [twice('x', 't'), twice('t', 't'), twice('t', 'y')];
    const { shapesOf, conflicts } = await infer({ t: [7, 4] }, ops);
    expect(conflicts).toEqual([]);
    expect([shapesOf('t')[1], ...shapesOf('y')]).toEqual(['?×8', '?×16']);
  });

  test('is shown after an unknown operator, but nothing is built on it', async () => {
    const ops = [
      op('custom', { X: 'x' }, { Out: 't' }),
      op('elementwise_add', { X: 'x', Y: 't' }, { Out: 'y' }),
    ];
    const { shapesOf, conflicts } = await infer({ t: [7, 3] }, ops);
    expect([shapesOf('t'), conflicts]).toEqual([['7×3'], []]);
  });

  test('of an input gives way to the one that is set', async () => {
    const { shapesOf } = await infer({ x: [1, 2], y: [1, 4] }, [twice('x', 'y')], { x: [3, 5] });
    expect(shapesOf('y')).toEqual(['3×10']);
  });

  test.each([[[]], [[1]]])('tells whether a single number is %j', async (y) => {
    const ops = [op('reduce_sum', { X: 'x' }, { Out: 'y' }, { reduce_all: true })];
    expect((await infer({ y }, ops)).shapesOf('y')).toEqual([formatShape(y)]);
  });
});

test('a size passes through a list of tensors', async () => {
  const last = { axes: [0], starts: [-1], ends: [0], decrease_axis: [0] };
  const ops = [
    op('shape', { Input: 'x' }, { Out: 'sizes' }),
    op('slice', { Input: 'sizes' }, { Out: 'n' }, last),
    op('scale', { X: 'n' }, { Out: 'm' }, { scale: 2, bias: 1, bias_after_scale: false }),
    op('fill_constant', { ShapeTensorList: 'm n' }, { Out: 'y' }, { shape: [-1, -1], value: 0 }),
  ];
  const { shapesOf } = await infer({ sizes: [2], n: [1], m: [1] }, ops, BATCH);
  expect(shapesOf('y')).toEqual(['6×2']);
});

test('an array keeps what its items share', async () => {
  const ops = [
    op('write_to_array', { X: 'x', I: 'x' }, { Out: 'array' }),
    twice('x', 't'),
    op('write_to_array', { X: 't', I: 'x' }, { Out: 'array' }),
    op('read_from_array', { X: 'array', I: 'x' }, { Out: 'y' }),
  ];
  expect((await infer({}, ops, BATCH)).shapesOf('y')).toEqual(['5×?']);
});

describe('control flow', () => {
  const given = feed('c', 1);

  test('a loop keeps the sizes that its body does not change', async () => {
    const loop = op('while', { Condition: 'c', X: 'x' }, { Out: 'x y' }, runs(1));
    const body = [twice('x', 'x'), op('relu', { X: 'x' }, { Out: 'y' })];
    const { shapesOf } = await infer({ c: [1] }, [given, loop], BATCH, body);
    expect(shapesOf('y')).toEqual(['5×?', '5×?']);
  });

  test('a block that may be skipped gives what holds either way', async () => {
    const ops = [
      given,
      op('relu', { X: 'x' }, { Out: 'y' }),
      op('conditional_block', { Cond: 'c' }, { Out: 'y' }, runs(1)),
    ];
    const { shapesOf } = await infer({ c: [1] }, ops, BATCH, [twice('x', 'y')]);
    expect(shapesOf('y')).toEqual(['5×2', '5×?', '5×4']);
  });

  test('a block that need not run need not fit', async () => {
    const ops = [given, op('conditional_block', { Cond: 'c' }, { Out: 'y' }, runs(1))];
    const body = [op('reshape2', { X: 'x' }, { Out: 'y' }, { shape: [3, 3] })];
    expect((await infer({ c: [1] }, ops, BATCH, body)).conflicts).toEqual([]);
  });
});
