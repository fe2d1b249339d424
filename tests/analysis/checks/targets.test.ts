import { describe, expect, test } from 'vitest';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { releaseOf } from '../../../electron/contract/targets';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { findingsOf, placesOf } from '../../support/checks';
import { onnxModel } from '../../support/onnx';

const documentOf = (source: string, edit?) =>
  new Document(onnxModel(`input x: float32[2, 2]; ${source}; output y`, edit), {
    name: 'm.onnx',
    size: 0,
  });

test.each([
  ['ios17', 8],
  ['ios17.4', 8],
  ['ipados11.1', 1],
  ['macos10.13.2', 2],
  ['macos10.15', 4],
  ['watchos26', 10],
  ['visionos2', 9],
  ['ios10', undefined],
  ['android14', undefined],
])('%s is of generation %s', (target, generation) => {
  expect(releaseOf(target)?.generation).toBe(generation);
});

test('a system is no target for a format that it does not run', () => {
  expect(() => findingsOf(documentOf('y = Relu(x)'), ['ios17'])).toThrow('only a Core ML model');
});

describe('float16', () => {
  const hazardsIn = (document, more = {}) =>
    findingsOf(document, ['float16'], more).filter(({ rule }) => rule === 'float16-hazard');
  const holding = (number: number, shape = '') => [
    `weight c: float32[${shape}]`,
    ({ graph }) => {
      const data = new Float32Array(Number(shape || 1)).fill(number);
      graph.initializer[0].rawData = Buffer.from(data.buffer);
    },
  ];
  const using = (number: number, uses: string, shape = '') => {
    const [weight, edit] = holding(number, shape);
    return documentOf(`${weight}; ${uses}`, edit);
  };

  test.each([
    [65504, 'y = Mul(x, c)', undefined],
    [1e5, 'y = Mul(x, c)', 'the constant 100000 lies beyond'],
    [3e38, 'y = Min(x, c)', undefined],
    [1e-5, 'y = Add(x, c)', undefined],
    [1e-12, 'y = Add(x, c)', 'the constant 1e-12 rounds to 0'],
    [1e-12, 'y = Max(x, c)', 'the constant 1e-12 rounds to 0'],
    [-3e38, 'm = Mul(x, c); s = Add(x, m); y = Softmax(s)', 'a mask is -inf'],
    [-3e38, 'y = Add(x, c)', 'lies beyond'],
    [-Infinity, 's = Add(x, c); y = Softmax(s)', undefined],
    [1, 's = Softmax(x); y = Log(s)', 'their logarithm is -inf'],
    [1, 'y = Log(x)', undefined],
    [1, 'y = ReduceLogSumExp(x)', 'log-sum-exp'],
    [1, 'y = LayerNormalization(x, c, epsilon=0.000000000001)', 'rounds to 0'],
    [1, 'y = LayerNormalization(x, c)', undefined],
  ])('with c = %d, %s', (number, uses, reason) => {
    expect(hazardsIn(using(number, uses)).map(({ message }) => message)).toEqual(
      reason ? [expect.stringMatching(`^Suspect: .*${reason}`)] : [],
    );
  });

  test('a large weight is read only with all the others', () => {
    const document = using(1e6, 'y = Gather(c, x)', '5000');
    expect(hazardsIn(document)).toEqual([]);
    expect(hazardsIn(document, { readsWeights: true })).toMatchObject([{ source: 'apple' }]);
  });

  test('is a colouring, and so is precision', () => {
    const document = using(1e5, 'a = Mul(x, c); y = Cast(a, to=10)');
    const checks = { assumptions: NO_ASSUMPTIONS, targets: ['float16'] };
    const { diagram } = finish(document.at({ types: NO_ASSUMPTIONS, checks }));
    const figures = (measure: string) => {
      const { shading, strings } = finish(diagram.draw(undefined, measure));
      return Array.from(shading.figure, (index) => strings[index]).filter(Boolean);
    };
    expect(placesOf(hazardsIn(document), 'float16-hazard')).toHaveLength(1);
    expect(figures('float16')).toEqual(['suspect']);
    expect(figures('precision').sort()).toEqual(['float16', 'float32']);
  });
});
