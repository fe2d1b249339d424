import { expect, test } from 'vitest';
import { nameByWeights, nameOfRange } from '../../../electron/diagram/grouping/names';

test.each([
  ['layers.0', 'layers.47', 'layers.0–47'],
  ['layers.1', 'layers.11', 'layers.1–11'],
  ['Mixed_5b', 'Mixed_5d', 'Mixed_5b–5d'],
  ['past.0.key', 'past.9.key', 'past.0–9.key'],
  ['features.6–7', 'features.8–9', 'features.6–9'],
  ['h.0.mlp', 'h.1.attn', 'h.0–1'],
  ['stem', 'head', 'stem – head'],
])('from %s to %s is %s', (first, last, range) => {
  expect(nameOfRange(first, last)).toBe(range);
});

test('weights name a block by the module that most of them are in', () => {
  const names = ['h.3.ln.weight', 'h.3.attn.q.weight', 'h.3.attn.q.bias', 'h.3.attn.k.bias'];
  expect(nameByWeights([...names, 'onnx::MatMul_7'])).toBe('h.3.attn');
  expect(nameByWeights(['a.weight', 'b.weight'])).toBe('');
});
