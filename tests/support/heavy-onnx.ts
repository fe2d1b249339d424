// Models of any weight that take no disk, because their data is holes in a sparse file.
import fs from 'node:fs';
import { encodeOnnx } from './onnx-encoding';
import { parseOnnx } from './onnx-notation';
import { bytesField, fieldHeader, intField } from './protobuf';

const GRAPH = 7;
const INITIALIZER = 5;
export const DataField = { floatData: 4, rawData: 9 };

/**
 * The parts, for `writeSparse`, of a chain of MatMuls with a weight of `bytesEach` each. After
 * them in the file comes a small weight, `last`, which is [1, 2].
 */
export function heavyOnnx(weights: number, bytesEach: number, dataField = DataField.rawData) {
  const layers = Array.from({ length: weights }, (_, i) => i);
  const tensors = layers.flatMap((i) => {
    const header = Buffer.concat([
      encodeOnnx('TensorProto', { name: `w${i}`, dataType: 1, dims: [bytesEach / 4] }),
      fieldHeader(dataField, bytesEach),
    ]);
    return [fieldHeader(INITIALIZER, header.length + bytesEach), header, bytesEach];
  });
  const { graph } = parseOnnx(`
    input x0
    weight last: float32[2] = [1, 2]
    ${layers.map((i) => `x${i + 1} = MatMul(x${i}, w${i})`).join('\n')}
    output x${weights}
  `);
  const parts = [...tensors, encodeOnnx('GraphProto', graph)];
  const size = parts.reduce((sum, part) => sum + (part.length ?? part), 0);
  return [intField(1, 10), fieldHeader(GRAPH, size), ...parts, bytesField(8, intField(2, 21))];
}

/** Writes buffers and, for each number among them, a hole of that many bytes that takes no disk. */
export function writeSparse(file: string, parts: (Buffer | number)[]) {
  const handle = fs.openSync(file, 'w');
  let offset = 0;
  for (const part of parts) {
    offset += typeof part === 'number' ? part : fs.writeSync(handle, part, 0, part.length, offset);
  }
  fs.ftruncateSync(handle, offset);
  fs.closeSync(handle);
}
