import { caffeFormat } from './caffe/format';
import { coreMlFormat } from './coreml/format';
import { execuTorchFormat } from './executorch/format';
import type { Format } from './format';
import { geIrFormat } from './geir/format';
import { ggufFormat } from './gguf/format';
import { mindIrFormat } from './mindir/format';
import { onnxFormat } from './onnx/format';
import { paddleFormat } from './paddle/format';
import { safetensorsFormat } from './safetensors/format';
import { tensorFlowFormat } from './tensorflow/format';
import { tfLiteFormat } from './tflite/format';

/** Those that are surest of their files come first. */
export const FORMATS: readonly Format[] = [
  execuTorchFormat,
  ggufFormat,
  safetensorsFormat,
  tfLiteFormat,
  geIrFormat,
  mindIrFormat,
  paddleFormat,
  caffeFormat,
  tensorFlowFormat,
  coreMlFormat,
  onnxFormat,
];
