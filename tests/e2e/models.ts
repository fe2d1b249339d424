import { onnxBytes } from '../support/onnx-bytes';
import { scratchFile } from '../support/scratch';

export const RESIDUAL = `
  input x: float32[1, 4, 8, 8]
  weight kernel: float32[4, 4, 1, 1]
  mix: a = Conv(x, kernel, strides=[1, 1])
  clip: b = Relu(a)
  merge: y = Add(b, x)
  value a: float32[1, 4, 8, 8]
  output y: float32[1, 4, 8, 8]`;

export const BRANCHES = `
  input x: float32[2]; input flag: bool[]
  choose: y = If(flag,
    then_branch={ squash: t = Tanh(x); output t },
    else_branch={ pool: e = GlobalMaxPool(x); output e })
  output y: float32[2]`.replace(/,\n/g, ',');

export const modelFile = (name: string, source = RESIDUAL) => scratchFile(name, onnxBytes(source));

/** Twelve like layers between a stem and a head. Layer 7 alone has another `alpha`. */
export const LAYERS = [
  'input x: float32[1, 8]; /stem/Tanh: h0 = Tanh(x)',
  ...Array.from({ length: 12 }, (_, i) => {
    const at = `/layers.${i}`;
    return `weight w${i}: float32[8, 8]
      ${at}/mix/MatMul: a${i} = MatMul(h${i}, w${i})
      ${at}/mix/Transpose: b${i} = Transpose(a${i})
      ${at}/mix/Elu: c${i} = Elu(b${i}, alpha=${i === 7 ? '0.5' : '1.0'})
      ${at}/squeeze/GlobalMaxPool: d${i} = GlobalMaxPool(c${i})
      ${at}/squeeze/Neg: e${i} = Neg(d${i})
      ${at}/Add: h${i + 1} = Add(e${i}, h${i})`;
  }),
  '/head/Softmax: y = Softmax(h12); output y',
].join('\n');
