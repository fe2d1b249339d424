// The thread in which ONNX Runtime runs. A run has one of its own, so ending it frees everything.
import fs from 'node:fs';
import { parentPort } from 'node:worker_threads';
import wasmFile from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?asset';
import { InferenceSession, Tensor, env } from 'onnxruntime-web/wasm';
import { messageOf } from '../../contract/wording';
import type { ElementType } from '../../model/element-type';
import type { NamedTensors, RuntimeReply, RuntimeRequest, RuntimeTensor } from './protocol';

// With its binary at hand and no threads to start, the runtime loads nothing itself.
env.wasm.wasmBinary = fs.readFileSync(wasmFile);
env.wasm.numThreads = 1;
env.logLevel = 'fatal';

/** An optimised graph would lack the values that are to be seen. Errors are replied, not logged. */
const OPTIONS = { graphOptimizationLevel: 'disabled', logSeverityLevel: 4 } as const;

const ARRAYS: Partial<Record<ElementType, new (buffer: ArrayBuffer) => Tensor.DataType>> = {
  float64: Float64Array,
  float32: Float32Array,
  float16: Uint16Array,
  int64: BigInt64Array,
  int32: Int32Array,
  int16: Int16Array,
  int8: Int8Array,
  uint64: BigUint64Array,
  uint32: Uint32Array,
  uint16: Uint16Array,
};

const sessions = new Map<string, InferenceSession>();

async function run({ key, program, feeds, keeps }: RuntimeRequest): Promise<NamedTensors> {
  try {
    if (program) {
      const options = { ...OPTIONS, externalData: program.weights };
      sessions.set(key, await InferenceSession.create(program.model, options));
    }
    const session = sessions.get(key);
    if (!session) throw new Error('The program was not sent');
    const wanted = session.outputMetadata.filter(({ isTensor }) => isTensor);
    if (wanted.length === 0) return new Map();
    const outputs = await session.run(
      Object.fromEntries([...feeds].map(([name, tensor]) => [name, toRuntime(tensor)])),
      wanted.map(({ name }) => name),
      OPTIONS,
    );
    return new Map(wanted.map(({ name }) => [name, fromRuntime(outputs[name])]));
  } finally {
    for (const session of keeps ? [] : sessions.values()) await session.release();
    if (!keeps) sessions.clear();
  }
}

function toRuntime({ type, shape, data }: RuntimeTensor): Tensor {
  if (!(data instanceof Uint8Array)) return new Tensor('string', data, shape);
  return new Tensor(type as Tensor.Type, new (ARRAYS[type] ?? Uint8Array)(data.buffer), shape);
}

function fromRuntime({ type, dims: shape, data }: Tensor): RuntimeTensor {
  return {
    type,
    shape,
    data: Array.isArray(data) ? data : new Uint8Array(data.buffer as ArrayBuffer),
  };
}

function reply(message: RuntimeReply): void {
  const tensors = 'outputs' in message ? [...message.outputs.values()] : [];
  const buffers = tensors.flatMap(({ data }) => (data instanceof Uint8Array ? data.buffer : []));
  parentPort?.postMessage(message, buffers);
}

parentPort?.on('message', (request: RuntimeRequest) => {
  run(request).then(
    (outputs) => reply({ outputs }),
    (error) => reply({ error: messageOf(error) }),
  );
});
