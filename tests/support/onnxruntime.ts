// Runs ONNX models in onnxruntime-web, whose results are what shape rules and conversions are held against.
import { env, InferenceSession, Tensor } from 'onnxruntime-web';

env.wasm.numThreads = 1;

const OPTIONS = { graphOptimizationLevel: 'disabled', logSeverityLevel: 4 } as const;

const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  float16: Uint16Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int32: Int32Array,
  int64: BigInt64Array,
  bool: Uint8Array,
};

/** Floats are ones, strings a word, and all else zeros, which are valid as indices. */
function filledTensor({ elementType, shape }) {
  const count = shape.reduce((product, size) => product * size, 1);
  if (elementType === 'string') return new Tensor('string', Array(count).fill('a b'), shape);
  const data = new ARRAYS[elementType](count);
  return new Tensor(elementType, elementType === 'float32' ? data.fill(1) : data, shape);
}

/** For each set of input types, by name, the types of the outputs, by name. */
export async function typesInRuns(model: Uint8Array, runs: Record<string, object>[]) {
  const session = await InferenceSession.create(model, OPTIONS);
  try {
    const results = [];
    for (const inputs of runs) {
      const feeds = Object.entries(inputs).map(([name, type]) => [name, filledTensor(type)]);
      const outputs = Object.entries(await session.run(Object.fromEntries(feeds)));
      const types = outputs.map(([name, { type, dims }]) => [
        name,
        { elementType: type, shape: [...dims] },
      ]);
      results.push(Object.fromEntries(types));
    }
    return results;
  } finally {
    await session.release();
  }
}

/** Runs a model on tensors that are `{ type, shape, values }`, and gives its outputs so, by name. */
export async function valuesInRun(model: Uint8Array, inputs: Record<string, object>) {
  const session = await InferenceSession.create(model, OPTIONS);
  try {
    const feeds = Object.entries(inputs).map(([name, { type, shape, values }]) => {
      const data = ARRAYS[type].from(values, type === 'int64' ? BigInt : Number);
      return [name, new Tensor(type, data, shape)];
    });
    const outputs = await session.run(Object.fromEntries(feeds));
    const entries = session.outputNames.map((name) => {
      const { type, dims, data } = outputs[name];
      return [name, { type, shape: [...dims], values: Array.from(data, Number) }];
    });
    return Object.fromEntries(entries);
  } finally {
    await session.release();
  }
}

/** Why the runtime refuses to load a model, or undefined if it loads it. */
export async function loadingError(model: Uint8Array) {
  try {
    await (await InferenceSession.create(model, OPTIONS)).release();
    return undefined;
  } catch (error) {
    return String(error);
  }
}
