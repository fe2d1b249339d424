import { onnxBytes } from '../support/onnx';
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
