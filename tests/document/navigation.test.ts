import { describe, expect, test } from 'vitest';
import { elementNamed, onnxDocument } from '../support/onnx';

const ALL = { start: 0, count: 100 };

const document = onnxDocument(`
  input c: bool[]
  weight w: float32[1]
  k = Constant(value_int=1)
  a = Relu(w)
  b = Relu(a)
  y = If(c, then_branch={ t = Neg(b); output t })
  output y
`);
const named = (name) => elementNamed(document.model, name);
const labels = (rows) => rows.map(({ label }) => label);

test('the overview counts the operations of all graphs, the most frequent first', () => {
  const { operations, constants, operators } = document.api.model.overview();
  expect([operations, constants]).toEqual([5, 1]);
  expect(operators.map(({ name, count }) => `${count} ${name}`)).toEqual([
    '2 Relu',
    '1 Constant',
    '1 If',
    '1 Neg',
  ]);
});

describe('paths', () => {
  test('a selection has a path, and a crumb for each step of it', () => {
    const { path, crumbs } = document.api.inspector.select(named('Neg'), []);
    expect(path).toBe('main / If / then_branch / Neg');
    expect(labels(crumbs)).toEqual(['main', 'If', 'then_branch', 'Neg']);
  });

  test('a path leads to its element', () => {
    expect(document.api.model.resolvePath('main / If / then_branch / %t')).toMatchObject({
      hits: [{ element: named('%t'), place: 'main / If / then_branch' }],
    });
    expect(document.api.model.resolvePath('main / Relu#2').hits[0].element.id).toBe(2);
  });

  test('one that goes astray leads as far as it can, and says what is missing', () => {
    expect(document.api.model.resolvePath('main / If / else_branch / Neg')).toMatchObject({
      hits: [{ element: named('If') }],
      error: 'main / If has no else_branch.',
    });
    expect(document.api.model.resolvePath('main / "open').error).toContain('Step 2');
  });

  test.each(['relu', 'two words', '/layer1/conv'])('%j is no attempt at a path', (text) => {
    expect(document.api.model.resolvePath(text)).toBeNull();
  });

  test("a crumb's siblings can be filtered", () => {
    expect(labels(document.api.tree.siblings(named('If'), 'EL', ALL).rows)).toEqual([
      'Relu',
      'Relu',
    ]);
  });
});

describe('the tree', () => {
  const { firstTree } = document.api.model.overview();
  const outline = (state, range = ALL) =>
    document.api.tree.rows(state, range).rows.map(({ level, label }) => `${level} ${label}`);

  test('starts with the main graph open and constants hidden', () => {
    expect(outline(firstTree)).toEqual([
      '1 main',
      '2 Inputs',
      '2 Weights',
      '2 Relu',
      '2 Relu',
      '2 If',
      '2 Outputs',
    ]);
  });

  test('gives any stretch of its rows', () => {
    expect(document.api.tree.rows(firstTree, { start: 5, count: 1 })).toMatchObject({
      total: 7,
      rows: [{ label: 'If', position: 5, siblings: 6, parentIndex: 0, isExpanded: false }],
    });
  });

  test('filters down to the matches and the rows above them', () => {
    expect(outline({ ...firstTree, filter: 'neg' })).toEqual([
      '1 main',
      '2 If',
      '3 then_branch',
      '4 Neg',
    ]);
  });

  test.each([
    ['Neg', 'Neg'],
    ['Constant', 'Constant'],
    ['%w', '%w'],
    ['%a', 'Relu'],
  ])('reveals %s at the row of %s', (name, rowName) => {
    const { state, index } = document.api.tree.reveal(named(name), firstTree);
    expect(document.api.tree.rows(state, ALL).rows[index].element).toEqual(named(rowName));
  });
});

test('search results come a page at a time, and say which graph they are in', () => {
  expect(document.api.model.search({ text: 'relu' }, { start: 1, count: 5 })).toMatchObject({
    total: 2,
    rows: [{ element: { kind: 'operation', id: 2 }, place: '' }],
  });
  expect(document.api.model.search({ text: 'neg' }, ALL).rows[0].place).toBe(
    'main / If / then_branch',
  );
});

test('a bare name leads to the operation of that name, or else to the value', () => {
  const named = onnxDocument('input x; /a/Relu: y = Relu(x); output y');
  const pathsOf = (text: string) =>
    named.api.model.resolvePath(text).hits.map(({ element }) => named.api.model.pathOf(element));
  expect(pathsOf(' /a/Relu ')).toEqual(['main / /a/Relu']);
  expect(pathsOf('y')).toEqual(['main / %y']);
  expect(named.api.model.resolvePath('Relu/')).toBeNull();
});

test('siblings say where the element is among them, and leave constants out', () => {
  const small = onnxDocument(`input x; two: c = Constant(value=float32[1] = [2])
    first: a = Mul(x, c); second: y = Relu(a); output y`);
  const { rows, index } = small.api.tree.siblings(elementNamed(small.model, 'second'), '', {
    start: 0,
    count: 9,
  });
  expect(rows.map(({ label, name }) => `${label} ${name}`)).toEqual(['Mul first', 'Relu second']);
  expect(index).toBe(1);
});
