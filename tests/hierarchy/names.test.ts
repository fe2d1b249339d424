import { expect, test } from 'vitest';
import { nameByWeights, nameOfRange } from '../../electron/hierarchy/naming';
import { times } from '../support/architectures';
import { elementNamed, onnxDocument } from '../support/onnx';

test.each([
  ['layers.0', 'layers.47', 'layers.0–47'],
  ['layers.1', 'layers.11', 'layers.1–11'],
  ['Mixed_5b', 'Mixed_5d', 'Mixed_5b–5d'],
  ['past.0.key', 'past.9.key', 'past.0–9.key'],
  ['features.6–7', 'features.8–9', 'features.6–9'],
  ['h.0.mlp', 'h.1.attn', 'h.0–1'],
  ['h.10.mlp', 'h.9.attn', 'h.9–10'],
  ['h.1–2', 'h.0–1', 'h.0–2'],
  ['stem', 'head', 'stem – head'],
])('from %s to %s is %s', (first, last, range) => {
  expect(nameOfRange(first, last)).toBe(range);
});

test('weights name a block by the module that most of them are in', () => {
  const names = ['h.3.ln.weight', 'h.3.attn.q.weight', 'h.3.attn.q.bias', 'h.3.attn.k.bias'];
  expect(nameByWeights([...names, 'onnx::MatMul_7'])).toBe('h.3.attn');
  expect(nameByWeights(['a.weight', 'b.weight'])).toBe('');
});

test('a group does not repeat the name that one around it took from it', () => {
  const expert = (i: number) => `
    /Gather_${i}: g${i} = Gather(s${i}, x)
    /experts.${i}/up: u${i} = Gemm(g${i})
    /experts.${i}/act: a${i} = Relu(u${i})
    /experts.${i}/down: e${i} = Gemm(a${i})
    /Add_${i}: s${i + 1} = Add(s${i}, e${i})`;
  const document = onnxDocument(`input x, s0 ${times(6, expert)}\n output s6`);
  const { crumbs } = document.api.inspector.select(
    elementNamed(document.model, '/experts.2/act'),
    [],
  );
  expect(crumbs.map(({ label }) => label).slice(1, -1)).toEqual([
    'experts.0–5',
    'experts.2',
    'Gemm · Relu',
  ]);
});
