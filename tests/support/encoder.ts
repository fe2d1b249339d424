// A named transformer with BERT's modules, 5 tokens and a width of 8, in the notation of onnx-notation.ts.
import { times } from './architectures';

/** Two heads of 4. `source` gives the keys and values, and the result is `${id}n`. */
function attention(at: string, id: string, x: string, source: string, mask: string) {
  const project = (role: string, from: string, perm: string) => `
    weight ${id}w${role}: float32[8, 8]
    ${at}/self/${role}/MatMul: ${id}${role}1 = MatMul(${from}, ${id}w${role})
    ${at}/self/Reshape_${role}: ${id}${role}2 = Reshape(${id}${role}1, split)
    ${at}/self/Transpose_${role}: ${id}${role} = Transpose(${id}${role}2, perm=${perm})`;
  return `
    weight ${id}wo: float32[8, 8], ${id}scale: float32[8]
    ${project('query', x, '[0, 2, 1, 3]')}
    ${project('key', source, '[0, 2, 3, 1]')}
    ${project('value', source, '[0, 2, 1, 3]')}
    ${at}/self/MatMul: ${id}s = MatMul(${id}query, ${id}key)
    ${at}/self/Add: ${id}m = Add(${id}s, ${mask})
    ${at}/self/Softmax: ${id}p = Softmax(${id}m, axis=-1)
    ${at}/self/MatMul_1: ${id}c = MatMul(${id}p, ${id}value)
    ${at}/self/Transpose: ${id}t = Transpose(${id}c, perm=[0, 2, 1, 3])
    ${at}/self/Reshape: ${id}j = Reshape(${id}t, join)
    ${at}/output/dense/MatMul: ${id}o = MatMul(${id}j, ${id}wo)
    ${at}/output/Add: ${id}r = Add(${id}o, ${x})
    ${at}/output/norm/Norm: ${id}n = LayerNormalization(${id}r, ${id}scale)`;
}

/** From `${stack}0` to `${stack}${count}`. With a `memory`, each layer attends to that too. */
function layers(stack: string, count: number, maskOf: (layer: number) => string, memory?: string) {
  return times(count, (i) => {
    const [at, id, x] = [`/${stack}/layer.${i}`, `${stack}${i}_`, `${stack}${i}`];
    const attended = memory ? `${id}xn` : `${id}n`;
    return `
      weight ${id}up: float32[8, 16], ${id}down: float32[16, 8], ${id}gamma: float32[8]
      ${attention(`${at}/attention`, id, x, x, maskOf(i))}
      ${memory ? attention(`${at}/crossattention`, `${id}x`, `${id}n`, memory, 'global') : ''}
      ${at}/intermediate/dense/MatMul: ${id}u = MatMul(${attended}, ${id}up)
      ${at}/intermediate/Relu: ${id}a = Relu(${id}u)
      ${at}/output/dense/MatMul: ${id}d = MatMul(${id}a, ${id}down)
      ${at}/output/Add: ${id}f = Add(${id}d, ${attended})
      ${at}/output/norm/Norm: ${stack}${i + 1} = LayerNormalization(${id}f, ${id}gamma)`;
  });
}

/** A layer reads the mask `global` or, if it is among the `local` ones, the mask `local`. */
export function encoder(count: number, { decoders = 0, local = [] as number[] } = {}) {
  return `
    input encoder0: float32[1, 5, 8], mask: float32[5, 5]
    weight split: int64[4] = [1, 5, 2, 4], join: int64[3] = [1, 5, 8]
    /Log: logarithm = Log(mask)
    /Floor: global = Floor(logarithm)
    ${local.length > 0 ? '/Trilu: local = Trilu(logarithm)' : ''}
    ${layers('encoder', count, (i) => (local.includes(i) ? 'local' : 'global'))}
    ${decoders > 0 ? 'input decoder0: float32[1, 5, 8]' : ''}
    ${layers('decoder', decoders, () => 'global', `encoder${count}`)}
    output ${decoders > 0 ? `decoder${decoders}` : `encoder${count}`}`;
}
