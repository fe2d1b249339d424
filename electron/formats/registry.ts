import type { Model } from '../model/model';
import { caffeFormat } from './caffe/format';
import { coreMlFormat } from './coreml/format';
import { execuTorchFormat } from './executorch/format';
import type { Format, ModelInput, Recogniser } from './format';
import { geIrFormat } from './geir/format';
import { ggufFormat } from './gguf/format';
import { kerasFormat } from './keras/format';
import { mindIrFormat } from './mindir/format';
import { numpyFormat } from './numpy/format';
import { onnxFormat } from './onnx/format';
import { paddleFormat } from './paddle/format';
import { pyTorchFormat } from './pytorch/format';
import { safetensorsFormat } from './safetensors/format';
import { tensorFlowFormat } from './tensorflow/format';
import { tfLiteFormat } from './tflite/format';

/** The formats that are surest of their files come first. */
export const FORMATS: readonly Format[] = [
  withReader(execuTorchFormat, async () => (await import('./executorch/read')).readExecuTorch),
  withReader(ggufFormat, async () => (await import('./gguf/read')).readGguf),
  withReader(kerasFormat, async () => (await import('./keras/read')).readKeras),
  withReader(numpyFormat, async () => (await import('./numpy/read')).readNumPy),
  withReader(pyTorchFormat, async () => (await import('./pytorch/read')).readPyTorch),
  withReader(safetensorsFormat, async () => (await import('./safetensors/read')).readSafetensors),
  withReader(tfLiteFormat, async () => (await import('./tflite/read')).readTfLite),
  withReader(geIrFormat, async () => (await import('./geir/read')).readGeIr),
  withReader(mindIrFormat, async () => (await import('./mindir/read')).readMindIr),
  withReader(paddleFormat, async () => (await import('./paddle/read')).readPaddle),
  withReader(caffeFormat, async () => (await import('./caffe/read')).readCaffe),
  withReader(tensorFlowFormat, async () => (await import('./tensorflow/read')).readTensorFlow),
  withReader(coreMlFormat, async () => (await import('./coreml/read')).readCoreMl),
  withReader(onnxFormat, async () => (await import('./onnx/read')).readOnnx),
];

/** A reader is loaded with the first file of its format. */
function withReader(
  recogniser: Recogniser,
  load: () => Promise<(input: ModelInput) => Model | Promise<Model>>,
): Format {
  return { ...recogniser, read: async (input) => (await load())(input) };
}
