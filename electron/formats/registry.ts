import type { Format } from './format';
import { onnxFormat } from './onnx/format';

export const FORMATS: readonly Format[] = [onnxFormat];
