import { coreMlFormat } from './coreml/format';
import type { Format } from './format';
import { onnxFormat } from './onnx/format';

/** Those that are surest of their files come first. */
export const FORMATS: readonly Format[] = [coreMlFormat, onnxFormat];
