// Structure paths and overlay files, each with the model that it is about.
import { coreMlBytes, debugInfo, execuTorchPath } from '../../support/coreml';
import { onnxBytes } from '../../support/onnx';
import { kernel, profileText } from '../../support/overlays';
import { PROGRAM } from './coreml';
import type { Seed } from './seed';

const CORE_ML = coreMlBytes(PROGRAM);
const ONNX = onnxBytes(`input x; a: t = Relu(x)
  "my if": y = If(t, then_branch={ u = Neg(t); v = Neg(u); output v }, else_branch={ output t })
  output y`);

const components = [
  { program: {} },
  { programFunction: { data: { name: 'main' } } },
  { programBlock: { data: { index: -1 } } },
  { programOperation: { data: { outputName: 'y' } } },
];
const deviceUsage = { preferred: { cpu: {} }, supported: [{ cpu: {} }, { gpu: {} }] };
const planned = { preferredComputeUnit: 'NE', outputNames: ['y'], operatorName: 'relu' };
const kernels = [
  kernel('a', 'Relu', 5),
  kernel('my if', 'If', 9, { inside: [kernel('', 'Neg', 2)] }),
];

function asking(asks: Seed['asks'], name: string, model: Buffer, content): Seed {
  const question = typeof content === 'string' ? content : JSON.stringify(content);
  return { name: `${asks}: ${name}`, asks, files: { question, model } };
}

export const QUESTION_SEEDS: Seed[] = [
  asking('path', 'text', ONNX, 'main / "my if" / then_branch / Neg#2'),
  asking('path', 'blocks', CORE_ML, 'program / main / block / b / block[0] / c'),
  asking('path', 'ExecuTorch', CORE_ML, execuTorchPath(['b', 0, 'c'])),
  asking('path', 'coremltools', CORE_ML, { components }),
  asking('overlay', 'profile', ONNX, profileText(kernels, 2)),
  asking('overlay', 'CSV', ONNX, 'name,time (ms),device\na,1.5,CPU\n"my if",2e3,GPU\n'),
  asking('overlay', 'JSON', ONNX, [
    { name: 'a', error: 0.5 },
    { name: 'my if', error: 2 },
  ]),
  asking('overlay', 'operators', ONNX, '# supported\nRelu\nNeg\n'),
  asking('overlay', 'plan', CORE_ML, {
    infos: [{ path: { components }, estimatedCost: 1, deviceUsage }],
  }),
  asking('overlay', 'plan of records', CORE_ML, { operations: [{ ...planned, estimatedCost: 1 }] }),
  asking('overlay', 'debug handles', CORE_ML, debugInfo({ 'y:relu': [7] })),
];
