import { coreMlFormat } from './coreml/format';
import { execuTorchFormat } from './executorch/format';
import type { Format } from './format';
import { onnxFormat } from './onnx/format';

/** Those that are surest of their files come first. */
export const FORMATS: readonly Format[] = [execuTorchFormat, coreMlFormat, onnxFormat];
