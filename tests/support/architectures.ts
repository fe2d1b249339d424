// Small models of well-known shapes, in the notation of onnx-notation.ts.

export const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join('\n');

/** The same graph as an exporter that writes no names would give it. */
export const withoutNames = (text: string) => text.replace(/^\s*\/\S*: /gm, '');

/** Fourteen operations a layer. Each reads the one mask and has a cache of its own. */
export function transformer(layers: number, softmaxAxis: (layer: number) => number = () => -1) {
  const layer = (i: number) => {
    const at = `/model/layers.${i}`;
    return `
      input past.${i}: float32[1, 8]
      weight wq${i}: float32[8, 8], wk${i}: float32[8, 8], up${i}: float32[8, 16], down${i}: float32[16, 8]
      ${at}/norm/Norm: n${i} = LayerNormalization(h${i})
      ${at}/attn/q/MatMul: q${i} = MatMul(n${i}, wq${i})
      ${at}/attn/k/MatMul: k${i} = MatMul(n${i}, wk${i})
      ${at}/attn/Concat: present.${i} = Concat(past.${i}, k${i}, axis=0)
      ${at}/attn/MatMul: s${i} = MatMul(q${i}, present.${i})
      ${at}/attn/Add: m${i} = Add(s${i}, bias)
      ${at}/attn/Softmax: p${i} = Softmax(m${i}, axis=${softmaxAxis(i)})
      ${at}/attn/Shape: size${i} = Shape(n${i})
      ${at}/attn/Reshape: a${i} = Reshape(p${i}, size${i})
      ${at}/Add: r${i} = Add(h${i}, a${i})
      ${at}/mlp/up/MatMul: u${i} = MatMul(r${i}, up${i})
      ${at}/mlp/Gelu: g${i} = Gelu(u${i})
      ${at}/mlp/down/MatMul: d${i} = MatMul(g${i}, down${i})
      ${at}/mlp/Dropout: o${i} = Dropout(d${i})
      ${at}/Add_1: h${i + 1} = Add(r${i}, o${i})
      output present.${i}`;
  };
  // As exporters do, this files the preparation of the mask under the first layer.
  return `
    input ids, mask
    weight table: float32[100, 8], head: float32[8, 100]
    /model/embed/Gather: h0 = Gather(table, ids)
    /model/layers.0/attn/Log: bias = Log(mask)
    ${times(layers, layer)}
    /lm_head/MatMul: logits = MatMul(h${layers}, head)
    output logits`;
}

export function unet(depth: number) {
  const convolutions = (at: string, from: string, to: string) => `
    ${at}/Conv: ${to}a = Conv(${from})
    ${at}/Relu: ${to}b = Relu(${to}a)
    ${at}/Conv_1: ${to}c = Conv(${to}b)
    ${at}/Relu_1: ${to} = Relu(${to}c)`;
  const down = (i: number) => `
    /down.${i}/Pad: pad${i} = Pad(d${i})
    /down.${i}/MaxPool: pool${i} = MaxPool(pad${i})
    ${convolutions(`/down.${i}`, `pool${i}`, `d${i + 1}`)}`;
  const up = (i: number) => `
    /up.${i}/Resize: big${i} = Resize(${i === 0 ? `d${depth}` : `u${i}`})
    /up.${i}/Concat: both${i} = Concat(big${i}, d${depth - 1 - i})
    ${convolutions(`/up.${i}`, `both${i}`, `u${i + 1}`)}`;
  return `input x ${convolutions('/stem', 'x', 'd0')} ${times(depth, down)} ${times(depth, up)}
    output u${depth}`;
}

/** Branches of three operations that read one value and are summed. */
export function experts(count: number) {
  const expert = (i: number) => `
    /experts.${i}/up: u${i} = Gemm(x)
    /experts.${i}/act: a${i} = Relu(u${i})
    /experts.${i}/down: e${i} = Gemm(a${i})`;
  const results = Array.from({ length: count }, (_, i) => `e${i}`);
  return `input x ${times(count, expert)}\n y = Sum(${results})\n output y`;
}
