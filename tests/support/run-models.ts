// Small models with a known fault. Apart from runs.ts, so that the window's tests load no engine.

/** `shift` makes some of its input negative, of which the second Log makes NaN. */
export const NAN_AT_SECOND_LOG = `
  input x: float32[1, 16]
  weight two: float32[] = [2]
  magnitude: a = Abs(x)
  lift: b = Add(a, two)
  safe: c = Log(b)
  shift: d = Sub(x, c)
  unsafe: e = Log(d)
  last: y = Relu(e)
  output y
`;

const SIZE = 8;
const weightOf = (layer: number) =>
  Array.from({ length: SIZE * SIZE }, (_, i) => (Math.sin(i * i + 7 * layer) / 2).toFixed(4));

/**
 * Three layers of MatMul and Relu. With `scales` it is in QDQ form as ONNX Runtime's quantizer writes
 * it: the Relu is gone, and the MatMul's result has its name.
 */
export function layers(scales?: number[]) {
  const lines = [0, 1, 2].map((i) => {
    const weight = `weight w${i}: float32[${SIZE}, ${SIZE}] = [${weightOf(i)}]`;
    if (!scales) {
      const product = `layer${i}: p${i} = MatMul(${i > 0 ? `r${i - 1}` : 'x'}, w${i})`;
      return `${weight}; ${product}; relu${i}: r${i} = Relu(p${i})`;
    }
    return `${weight}; weight s${i}: float32[] = [${scales[i]}]
      layer${i}: r${i} = MatMul(${i > 0 ? `d${i - 1}` : 'x'}, w${i})
      q${i} = QuantizeLinear(r${i}, s${i}, zero); d${i} = DequantizeLinear(q${i}, s${i}, zero)`;
  });
  const end = `last: y = Neg(${scales ? 'd2' : 'r2'}); output y`;
  return `input x: float32[16, ${SIZE}]; weight zero: uint8[] = [0]\n${lines.join('\n')}\n${end}`;
}

export const HEALTHY_SCALES = [0.02, 0.02, 0.02];
/** The second layer's results are clipped at a quarter. */
export const SABOTAGED_SCALES = [0.02, 0.001, 0.02];
