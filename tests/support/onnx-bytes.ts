// Apart from onnx.ts, so that the tests of the window need not load the engine.
import { encodeOnnx } from './onnx-encoding';
import { parseOnnx } from './onnx-notation';

/** Text in the notation, or the bytes of a file. */
export type Source = string | Buffer;

/** Changes the `ModelProto`, a plain object, for what the notation cannot say. */
export type Edit = (model) => void;

/** A model of IR version 10 and opset 21, whose graph is named `main`. */
export function onnxBytes(source: Source, edit?: Edit) {
  if (typeof source !== 'string') return source;
  const model = { irVersion: 10, opsetImport: [{ version: 21 }], ...parseOnnx(source) };
  edit?.(model);
  return encodeOnnx('ModelProto', model);
}
