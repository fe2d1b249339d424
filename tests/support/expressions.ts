// ONNX graphs as nested calls, for fixtures that are put together from parts:
//
//   const { Mul, Softmax } = OPERATORS;
//   notationOf([Softmax(Mul(input(1, 8), 0.5), { axis: 1 })])
//
// A number is a stored float, a list is stored integers, and an object holds the attributes.

/** One result of an operation, an input or a weight. */
export class Tensor {
  constructor(
    readonly source,
    readonly index = 0,
  ) {}
}

let modules: string[] = [];

/** The operations that `build` makes are in a module of this name. */
export function inModule<Result>(name: string, build: () => Result) {
  const outer = modules;
  modules = [...outer, name];
  const result = build();
  modules = outer;
  return result;
}

const declared = (keyword: string, type: string, values = undefined) =>
  new Tensor({ keyword, type, values });

/** Without sizes, its shape is unknown. */
export const input = (...shape) =>
  declared('input', shape.length > 0 ? `float32[${shape}]` : 'float32');
export const indices = (...shape) => declared('input', `int64[${shape}]`);
export const weight = (...shape) => declared('weight', `float32[${shape}]`);
export const bytes = (...shape) => declared('weight', `int8[${shape}]`);
export const integers = (...shape) => declared('weight', `int64[${shape}]`);

const isAttributes = (argument) => argument?.constructor === Object;

function tensorOf(operand) {
  if (typeof operand === 'number') return declared('weight', 'float32[]', [operand]);
  return Array.isArray(operand) ? declared('weight', `int64[${operand.length}]`, operand) : operand;
}

/** An operation with several results. */
export function resultsOf(count: number, operator: string, ...all) {
  const operands = all.filter((each) => !isAttributes(each)).map(tensorOf);
  const source = { operator, operands, attributes: all.find(isAttributes) ?? {}, count, modules };
  return Array.from({ length: count }, (_, index) => new Tensor(source, index));
}

/** Every operator of a domain, as a function. */
export function operatorsOf(prefix: string): Record<string, (...all) => Tensor> {
  const named =
    (name: string) =>
    (...all) =>
      resultsOf(1, prefix + name, ...all)[0];
  return new Proxy({}, { get: (_, name: string) => named(name) });
}

export const OPERATORS = operatorsOf('');

/**
 * The graph that computes some outputs, in the notation of onnx-notation.ts. An operation is named
 * `/module/…/Operator_7`, and its first result `v7`.
 */
export function notationOf(outputs: Tensor[]) {
  const lines = [];
  const numbers = new Map();
  const nameOf = ({ source, index }: Tensor) => {
    if (!numbers.has(source)) write(source);
    return `v${numbers.get(source)}${index > 0 ? `_${index}` : ''}`;
  };
  const write = (source) => {
    const { keyword, type, values, operator, operands = [], attributes, count } = source;
    const names = operands.map(nameOf);
    const number = numbers.size;
    numbers.set(source, number);
    if (keyword)
      return lines.push(`${keyword} v${number}: ${type}${values ? ` = [${values}]` : ''}`);
    const settings = Object.entries(attributes).map(([key, is]) => `${key}=${JSON.stringify(is)}`);
    const results = Array.from({ length: count }, (_, index) => nameOf(new Tensor(source, index)));
    const name = ['', ...source.modules, `${operator.split('.').at(-1)}_${number}`].join('/');
    return lines.push(`${name}: ${results} = ${operator}(${[...names, ...settings]})`);
  };
  const results = outputs.map(nameOf);
  return [...lines, `output ${results}`].join('\n');
}

/** A copy of a graph in which every operation reads `change(tensor)` in place of a tensor. */
function rewritten(outputs: Tensor[], change: (tensor: Tensor) => Tensor) {
  const [sources, tensors] = [new Map(), new Map()];
  const copyOf = ({ source, index }: Tensor) => {
    if (!sources.has(source))
      sources.set(source, { ...source, operands: source.operands?.map(changed) });
    return new Tensor(sources.get(source), index);
  };
  const changed = (tensor: Tensor) => {
    if (!tensors.has(tensor)) tensors.set(tensor, change(copyOf(tensor)));
    return tensors.get(tensor);
  };
  return outputs.map(copyOf);
}

/** As a static quantizer writes a graph: a pair on all data, and matrices and kernels as bytes. */
export function withQdq(outputs: Tensor[]) {
  const { QuantizeLinear, DequantizeLinear } = OPERATORS;
  return rewritten(outputs, (tensor) => {
    const { keyword, type = '', operator } = tensor.source;
    if (type.startsWith('int') || (operator === 'TopK' && tensor.index === 1)) return tensor;
    if (keyword !== 'weight') return DequantizeLinear(QuantizeLinear(tensor, 0.1), 0.1);
    if (!type.includes(',')) return tensor;
    return DequantizeLinear(declared('weight', type.replace('float32', 'int8')), 0.1);
  });
}
