import { describe, expect, test } from 'vitest';
import { countOperators } from '../../../electron/analysis/operator-counts';
import { withAllFolds } from '../../../electron/contract/picture/view';
import { drawPicture } from '../../support/documents';
import { listing, warningsOf } from '../../support/inspect';
import { firstPicture, outlineOf } from '../../support/pictures';
import { call, constant, definition, func, node } from '../../support/tensorflow';
import { openGraph, placeholder, types } from '../../support/tensorflow';

const x = placeholder('x', 4);
const weight = (name: string) => constant(name, 'DT_FLOAT', [4]);
const applying = (name: string, operator: string) =>
  definition(`${name}(a)`, [node(`r = ${operator}(a)`)], ['r:y:0']);
const choice = (name: string, yes: string, no: string) =>
  node(`${name} = If(x, x)`, { else_branch: func(no), then_branch: func(yes), Tout: types(1) });

const listingOf = (document, name: string) =>
  listing(document, document.model.graphs.find((graph) => graph.name === name).id);
const allOpen = (document) =>
  outlineOf(drawPicture(document, withAllFolds(document.api.diagram.firstView(), true)));

describe('in a function', () => {
  const bodyOf = async (...nodes) =>
    listingOf(await openGraph([x], [definition('f(a)', nodes, [])]), 'f');

  test('an index counts within the output that it names', async () => {
    const body = await bodyOf(node('top = TopKV2(a, a)'), node('r = Neg(top:indices:0)'));
    expect(body).toEqual(['top, top:1 = TopKV2(input: a, k: a)', 'r = Neg(x: top:1)']);
  });

  test('the outputs of an unknown operator keep their names', async () => {
    const body = await bodyOf(node('n = Novel(a)'), node('r = Sub(n:late:0, n:early:0)'));
    expect(body[1]).toBe('r = Sub(x: n:late:0, y: n:early:0)');
  });

  test.each([
    ['is not drawn', 'r', 'f [Neg]'],
    ['is drawn if it waits for an effect', 'check', 'f [Neg, Assert, NoOp, Identity]'],
  ])('the identity before a result %s', async (_, awaited, outline) => {
    const nodes = [
      node('r = Neg(a)'),
      ...(awaited === 'check' ? [node('check = Assert(r:y:0)')] : []),
      node(`all = NoOp(^${awaited})`),
      node('end = Identity(r:y:0, ^all)'),
    ];
    const functions = [definition('f(a)', nodes, ['end:output:0'])];
    expect(allOpen(await openGraph([x, node('f = f(x)')], functions))).toBe(outline);
  });
});

test('a function’s parameter may have attributes of any size', async () => {
  const argAttr = { 0: { attr: { _note: { s: Buffer.alloc(5000, 'a') } } } };
  const document = await openGraph([x], [{ ...applying('f', 'Neg'), argAttr }]);
  expect(listingOf(document, 'f')).toEqual(['r = Neg(x: a)']);
});

test('branches open in their operation, the first one first', async () => {
  const functions = [applying('no', 'Neg'), applying('yes', 'Abs')];
  const document = await openGraph([x, choice('If', 'yes', 'no')], functions);
  expect(outlineOf(firstPicture(document))).toBe('If [then_branch [Abs], else_branch [Neg]]');
});

test('a branch that two operations share opens beside each, and counts once', async () => {
  const functions = [applying('both', 'Neg'), applying('a', 'Abs'), applying('b', 'Exp')];
  const nodes = [x, choice('If', 'a', 'both'), choice('If_1', 'b', 'both')];
  const document = await openGraph(nodes, functions);
  expect(allOpen(document).match(/function both \[Neg\]/g)).toHaveLength(2);
  expect(countOperators(document.model).own.operations).toBe(6);
});

test('functions that only run each other are read once', async () => {
  const running = (name, other) => definition(`${name}(x)`, [choice('c', other, 'none')], []);
  const document = await openGraph([x], [running('f', 'g'), running('g', 'f')]);
  expect(countOperators(document.model).own.operations).toBe(3);
  expect(warningsOf(document)).toEqual([
    'The function “none” is used, but the file does not hold it.',
  ]);
});

describe('a stored argument', () => {
  const SCALE = definition('scale(a, b)', [node('r = Mul(a, b)')], ['r:z:0']);

  test('shows at the operation that uses it, through calls', async () => {
    const outer = definition('outer(p, q)', [call('r = scale(p, q)')], ['r:output:0']);
    const document = await openGraph([x, weight('w'), call('y = outer(x, w)')], [SCALE, outer]);
    expect(listingOf(document, 'scale')).toEqual(['r = Mul(x: a, y: w)']);
  });

  test('stays a parameter where calls differ', async () => {
    const nodes = [x, weight('v'), weight('w'), call('h = scale(x, v)'), call('y = scale(h, w)')];
    expect(listingOf(await openGraph(nodes, [SCALE]), 'scale')).toEqual(['r = Mul(x: a, y: b)']);
  });

  test('shows in a loop only if every round has it', async () => {
    const loop = node('y = While(start, w)', { cond: func('go'), body: func('on'), T: types(2) });
    const document = await openGraph(
      [weight('start'), weight('w'), loop],
      [definition('go(a, b)', [], ['a']), definition('on(a, b)', SCALE.nodeDef, ['r:z:0', 'b'])],
    );
    expect(listingOf(document, 'body')).toEqual(['r = Mul(x: a, y: w)']);
  });
});
