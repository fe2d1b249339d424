import { describe, expect, test } from 'vitest';
import { withAllFolds } from '../../electron/contract/picture/view';
import { transformer } from '../support/architectures';
import { drawPicture } from '../support/documents';
import { elementNamed, onnxDocument } from '../support/onnx';
import { boxTitled, boxesOf, edgesOf } from '../support/pictures';

function open(text: string, change = (view) => view) {
  const document = onnxDocument(text);
  const view = change(document.api.diagram.firstView());
  const picture = drawPicture(document, view);
  const lit = (subject) => {
    const { boxes, edges, count } = document.api.diagram.highlight(subject, view);
    return {
      boxes: Array.from(boxes, (box) => boxesOf(picture)[box].title).sort(),
      edges: Array.from(edges, (edge) => edgesOf(picture)[edge]).sort(),
      count,
    };
  };
  return { document, picture, lit, named: (name) => elementNamed(document.model, name) };
}

describe('a search', () => {
  const { lit } = open(transformer(4));
  const search = (text) => lit({ kind: 'search', query: { text } });

  test('lights closed groups, and a stack for the members that do not show', () => {
    expect(search('op:Gelu')).toEqual({ boxes: ['MLP', 'layers.0–3 ×4'], edges: [], count: 4 });
    expect(search('layers.0/mlp/Gelu').boxes).toEqual(['MLP']);
    expect(search('layers.3/mlp/Gelu').boxes).toEqual(['layers.0–3 ×4']);
  });

  test('lights the box that a weight or shape arithmetic is written in', () => {
    expect(search('table').boxes).toEqual(['Embedding']);
    expect(search('layers.0/attn/Shape').boxes).toEqual(['attn']);
  });

  test('lights a closed call for a hit in its function', () => {
    const call = open(
      'function local.F(p) { q = Erf(p); output q }; input x; y = local.F(x); output y',
    );
    expect(call.lit({ kind: 'search', query: { text: 'op:Erf' } }).boxes).toEqual(['F']);
  });
});

describe('a trace', () => {
  const { lit, named } = open(`
    input x, z
    a = Relu(x); b = Tanh(a); c = Abs(a); n = Neg(z); d = Add(b, n); e = Mul(d, c)
    output e`);

  test('goes upstream and downstream', () => {
    expect(lit({ kind: 'upstream', element: named('Add') }).boxes).toEqual([
      'Add',
      'Neg',
      'Relu',
      'Tanh',
      'x',
      'z',
    ]);
    expect(lit({ kind: 'downstream', element: named('%z') })).toEqual({
      boxes: ['Add', 'Mul', 'Neg', 'e', 'z'],
      edges: ['Add → Mul', 'Mul → e', 'Neg → Add', 'z → Neg'],
      count: 3,
    });
  });

  test('goes between two operations, in either order', () => {
    const between = (from, to) => lit({ kind: 'between', from: named(from), to: named(to) }).boxes;
    expect(between('Relu', 'Add')).toEqual(['Add', 'Relu', 'Tanh']);
    expect(between('Add', 'Relu')).toEqual(['Add', 'Relu', 'Tanh']);
    expect(between('Abs', 'Neg')).toEqual([]);
  });

  test('passes through a subgraph that captures a value', () => {
    const branching = open(
      `input c, x; a = Relu(x)
       y = If(c, then_branch={ t = Neg(a); output t }, else_branch={ u = Abs(x); output u })
       z = Exp(y); output z`,
      (view) => withAllFolds(view, false),
    );
    const [from, to] = ['Relu', 'Exp'].map(branching.named);
    expect(branching.lit({ kind: 'between', from, to }).boxes).toEqual(['Exp', 'If', 'Relu']);
  });
});

describe('all like', () => {
  test('some operations are those wired the same way, not just of the same operators', () => {
    const { lit, named } = open(`
      input x
      m1: a = MatMul(x, x); a1: b = Add(a, x)
      c = MatMul(b, x); d = Add(c, x)
      e = MatMul(d, x); f = Relu(e); g = Add(f, x)
      h = MatMul(g, x); i = Add(x, h)
      output i`);
    expect(lit({ kind: 'like', elements: ['m1', 'a1'].map(named) }).count).toBe(2);
  });

  test('a group are found in every member', () => {
    const { lit, picture } = open(transformer(4));
    const like = lit({ kind: 'like', elements: [boxTitled(picture, 'attn').element] });
    expect(like).toMatchObject({ boxes: ['attn', 'layers.0–3 ×4'], count: 4 });
  });
});

test('patterns come with their size and count, and can be lit', () => {
  const { document, lit } = open(transformer(4));
  const patterns = document.api.diagram.patterns();
  expect(patterns.map(({ label, size, count }) => [label, size, count])).toEqual([
    ['layers.0–3', 14, 4],
    ['attn', 7, 4],
    ['MLP', 4, 4],
  ]);
  expect(lit({ kind: 'pattern', id: patterns[2].id }).boxes).toEqual(['MLP', 'layers.0–3 ×4']);
});

test('the names of a trace are those of its operations, in the file’s order', () => {
  const { document, named } = open(
    'input x; a: p = Neg(x); b: q = Abs(x); c: y = Exp(p); output y, q',
  );
  expect(document.api.outputs.names({ kind: 'upstream', element: named('c') })).toBe('a\nc');
});
