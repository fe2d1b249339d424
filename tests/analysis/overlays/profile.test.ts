import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { amountOf } from '../../../electron/analysis/measure';
import { corpusJson, corpusPath, describeCorpus } from '../../support/corpus';
import { onnxModel } from '../../support/onnx';
import { kernel, overlayOf, painted, profileText } from '../../support/overlays';

const model = onnxModel(`
  input x; weight w: float32[1]
  conv: a = Conv(x, w)
  relu: b = Relu(a)
  gemm: c = Gemm(b, w)
  matmul: d = MatMul(c, w)
  Reshape: y = Reshape(d, w)
  output y`);
const read = (kernels, runs = 1) => overlayOf(model, profileText(kernels, runs));
const plain = [kernel('conv', 'Conv', 30), kernel('relu', 'Relu', 10)];

describe('an ONNX Runtime profile', () => {
  it('gives time over all runs and per run, and the provider', () => {
    const overlay = read([...plain, kernel('BiasGelu', 'BiasGelu', 10)], 3);
    expect(painted(model, overlay)).toEqual({ conv: 90, relu: 30 });
    expect(painted(model, overlay, 'Time per run')).toEqual({ conv: 30, relu: 10 });
    expect(painted(model, overlay, 'Provider')).toEqual({ conv: 'CPU', relu: 'CPU' });
    expect(overlay.unmatched).toMatchObject([
      { name: 'BiasGelu', detail: 'BiasGelu on CPU', amount: 10, share: 0.2 },
    ]);
    expect(overlay.summary).toBe(
      '2 of 3 kernels matched, with 80% of the 150 µs in 3 runs together.',
    );
  });

  it('ranks by the median run, so that one stall makes no hot spot', () => {
    const stalls = [21, 22, 6404, 23, 22];
    const overlay = read(
      (run) => [kernel('conv', 'Conv', 30), kernel('relu', 'Relu', stalls[run])],
      5,
    );
    const { title } = overlay.measures[overlay.order[0]];
    expect(painted(model, overlay, title)).toEqual({ conv: 30, relu: 22 });
  });

  it('takes the median of what all kernels of an operation took in each run', () => {
    const [first, second] = [
      [1, 9, 2],
      [9, 1, 2],
    ];
    const kernels = (run) => [
      kernel('conv', 'Conv', first[run]),
      kernel('conv_token_1', 'Conv', second[run]),
    ];
    expect(painted(model, read(kernels, 3), 'Median time')).toEqual({ conv: 10 });
  });

  it('names the kernel that ran', () => {
    const overlay = read([kernel('fused gemm', 'FusedGemm', 5), kernel('a_nchwc', 'Conv', 5)]);
    expect(painted(model, overlay, 'Kernel')).toEqual({ gemm: 'FusedGemm', conv: 'Conv (NCHWc)' });
  });

  it.each([
    ['conv', 'FusedConv', 'conv'],
    ['conv_token_4', 'QLinearConv', 'conv'],
    ['a_nchwc', 'Conv', 'conv'],
    ['b_nchwc_token_2', 'Conv', 'conv'],
    ['fused gemm', 'FusedGemm', 'gemm'],
    ['matmul/MatMulScaleFusion/', 'FusedMatMul', 'matmul'],
    ['fused matmul/MatMulAddFusion', 'FusedGemm', 'matmul'],
  ])('traces %s (%s) to %s', (name, operator, origin) => {
    expect(painted(model, read([kernel(name, operator, 5)]))).toEqual({ [origin]: 5 });
  });

  it.each([
    ['Reshape_token_7', 'Reshape', 'Reshape on CPU'],
    ['c_nchwc', 'Conv', 'Conv on CPU'],
    ['relu', 'Tanh', 'Tanh on CPU: the operation of this name is Relu'],
    ['Memcpy', 'MemcpyToHost', 'MemcpyToHost on CPU: copies data between devices'],
  ])('does not guess at %s (%s)', (name, operator, detail) => {
    const overlay = read([kernel(name, operator, 5)]);
    expect(overlay.unmatched).toMatchObject([{ name, detail, amount: 5, share: 1 }]);
    expect(overlay.isPoorMatch).toBe(true);
  });

  it('numbers unnamed nodes within their graph, and counts the body of a loop once', () => {
    const looping = onnxModel(`
      input x; k = Constant(value=float32[1] = [2]); a = Mul(x, k)
      loop: y = Loop(_, _, a, body={ input i, c, s; t = Mul(s, s); output c, t })
      output y`);
    const mul = (time) => kernel('Mul_0', 'Mul', time, { index: 0 });
    const text = profileText(
      [mul(7), kernel('loop', 'Loop', 100, { inside: [mul(30), mul(30)] })],
      2,
    );
    const [time] = overlayOf(looping, text).measures;
    const main = looping.graphs[looping.mainGraph].operations;
    const body = looping.graphs.find(({ owner }) => owner >= 0).operations;
    expect(main.map((id) => time.byLeaf[id])).toEqual([NaN, 14, 200]);
    expect([amountOf(time, body), time.total]).toEqual([120, 214]);
  });

  it('traces an inlined function only if it has one call', () => {
    const calling = onnxModel(`
      input x; first: a = local.Once(x); b = local.Twice(a); y = local.Twice(b); output y
      function local.Once(p) { root: q = Sqrt(p); output q }
      function local.Twice(p) { neg: q = Neg(p); output q }`);
    const kernels = [
      kernel('_inlfunc_Once_root', 'Sqrt', 4),
      kernel('_inlfunc_Twice_neg', 'Neg', 2),
    ];
    const overlay = overlayOf(calling, profileText(kernels));
    expect(painted(calling, overlay)).toEqual({ first: 4, root: 4 });
    expect(overlay.unmatched[0].detail).toBe('Neg on CPU: fits 2 operations');
  });

  it('finds a change of provider across an operation that was fused away', () => {
    const overlay = read([
      kernel('conv', 'FusedConv', 5, { provider: 'CUDA' }),
      kernel('gemm', 'Gemm', 5),
      kernel('matmul', 'MatMul', 5),
    ]);
    expect(overlay.deviceChanges).toEqual([
      { from: 0, to: 2, fromDevice: 'CUDA', toDevice: 'CPU' },
    ]);
  });

  it('reads a file of several megabytes, and one that is cut off', () => {
    expect(painted(model, read(plain, 8000))).toEqual({ conv: 240_000, relu: 80_000 });
    const text = profileText(plain, 2);
    const overlay = overlayOf(model, text.slice(0, text.lastIndexOf('relu')));
    expect(painted(model, overlay)).toEqual({ conv: 60, relu: 10 });
    expect(overlay.summary).toContain('cut off');
  });

  it('names what is wrong with a broken one', () => {
    const text = profileText(plain);
    expect(() => read([], 0)).toThrow('the model was never run');
    expect(() => overlayOf(model, text.replace('"dur":30', '"dur":"x"'))).toThrow(
      'duration for the kernel “conv”',
    );
    expect(() => overlayOf(model, text.replace('"dur":30', '"dur" 30'))).toThrow('not valid JSON');
  });
});

describeCorpus('real profiles', () => {
  const bytes = (name) => fs.readFileSync(corpusPath('onnx-analysis/profile', name));
  function open(name, profile = name) {
    const real = onnxModel(bytes(`${name}.onnx`));
    return { real, overlay: overlayOf(real, bytes(`${profile}.profile.json`)) };
  }

  it.each(['resnet', 'bert', 'mobilenet'])('accounts for all the time of %s', (name) => {
    const { real, overlay } = open(name);
    const matched = amountOf(overlay.measures[0], real.graphs[real.mainGraph].operations);
    const total = overlay.unmatched.reduce((sum, { figures }) => sum + figures[0], matched);
    expect(total).toBe(corpusJson('onnx-analysis/profile', `${name}.totals.json`).kernel_us);
    expect(overlay.isPoorMatch).toBe(false);
  });

  it("lands all of MobileNet's convolution time on convolutions", () => {
    const { real, overlay } = open('mobilenet');
    const events = JSON.parse(bytes('mobilenet.profile.json').toString());
    const measured = events
      .filter(({ args }) => args.op_name?.endsWith('Conv'))
      .reduce((sum, { dur }) => sum + dur, 0);
    const ids = real.operations
      .filter(({ operator }) => operator.name === 'Conv')
      .map(({ id }) => id);
    expect(amountOf(overlay.measures[0], ids)).toBe(measured);
  });

  it("says that another model's hardly matches", () => {
    expect(open('resnet', 'mobilenet').overlay.summary).toContain('may be of another model');
  });
});
