// Small ONNX graphs for shape inference. On top of onnx-notation.ts, operands can stand in place:
//
//   Conv(f32[n,3,h,w], f32[4,3,3,3])   inputs, by type and shape; also f16, i64, i32, i8, u8, b, str
//   Reshape(x, <0,-1>)                 a constant list: int64, or float32 if it has a point
//   Range(#0, n, #1)                   a constant scalar, likewise; i32<1,2> and u8#0 state the type
//   @11 Squeeze(x, axes=[0])           the opset, if it is not 23
//
// A lone call's result is `y`. Results of the main graph are outputs, but for those named `seq…`.
import { finish } from '../../electron/model/job';
import { operationLabel } from '../../electron/model/model';
import { formatType } from '../../electron/model/value-type';
import { inferTypes } from '../../electron/semantics/shapes/infer';
import { onnxBytes, onnxModel, valueNamed } from './onnx';

const TYPES = {
  f32: 'float32',
  f16: 'float16',
  i64: 'int64',
  i32: 'int32',
  i8: 'int8',
  u8: 'uint8',
  b: 'bool',
  str: 'string',
};
const TYPE = Object.keys(TYPES).join('|');
const OPERAND = new RegExp(
  String.raw`\b(${TYPE})\[([^\]]*)\]|(?:\b(${TYPE}))?(?:<([-\d., ]*)>|#([-\d.]+))`,
  'g',
);
const DOMAINS = { 'ai.onnx.ml': 3, 'com.microsoft': 1, 'com.example': 1, local: 1 };

export function sketchBytes(sketch: string, edit?) {
  const [, opset = 23, body] = /^\s*(?:@(\d+) )?(.*)$/s.exec(sketch);
  const declarations = [];
  const statements = body.replace(OPERAND, (_, input, shape, stated, list, scalar) => {
    const name = `${input ? 'in' : 'constant'}${declarations.length}`;
    const values = list ?? scalar;
    const type = TYPES[input ?? stated] ?? (values.includes('.') ? 'float32' : 'int64');
    const length = list === undefined ? '' : list.split(',').filter(Boolean).length;
    declarations.push(
      input
        ? `input ${name}: ${type}[${shape}]`
        : `weight ${name}: ${type}[${length}] = [${values}]`,
    );
    return name;
  });
  const text = [...declarations, statements.replace(/^(?=[\w.]+\()/, 'y = ')].join('\n');
  return onnxBytes(text, (model) => {
    const others = Object.entries(DOMAINS).map(([domain, version]) => ({ domain, version }));
    model.opsetImport = [{ version: Number(opset) }, ...others];
    for (const each of model.functions) each.opsetImport = model.opsetImport;
    nameSubgraphs(model.graph);
    const results = model.graph.node.flatMap(({ output }) => output);
    const exposed = results.filter((name) => name && !name.startsWith('seq'));
    if (model.graph.output.length === 0) model.graph.output = exposed.map((name) => ({ name }));
    edit?.(model);
  });
}

/** onnxruntime refuses a graph without a name. */
function nameSubgraphs(graph) {
  for (const { name, g } of graph.node.flatMap(({ attribute }) => attribute)) {
    if (g) nameSubgraphs(Object.assign(g, { name }));
  }
}

export function inferred(model, { inputs = {}, symbols = {} } = {}) {
  return finish(inferTypes(model, { inputs, symbols }));
}

/** What inference makes of a sketch, as text. */
export function inferSketch(sketch: string, assumptions?, edit?) {
  const model = onnxModel(sketchBytes(sketch, edit));
  const inference = inferred(model, assumptions);
  return {
    model,
    inference,
    type: (name = 'y') => formatType(inference.typeOf(valueNamed(model, name).id)),
    conflicts: inference.conflicts.map(
      ({ operation, message }) => `${operationLabel(model.operations[operation])}: ${message}`,
    ),
  };
}

/** The value of a printed size, worked out by JavaScript rather than by our own algebra. */
export function evaluate(dimension, symbols: Record<string, number>) {
  if (typeof dimension !== 'string') return dimension;
  if (Object.hasOwn(symbols, dimension)) return symbols[dimension];
  const names = Object.entries(symbols).filter(([name]) => /^\w+$/.test(name));
  const scope = { ...Object.fromEntries(names), floor: Math.floor, min: Math.min, max: Math.max };
  return new Function(...Object.keys(scope), `return ${dimension} + 0`)(...Object.values(scope));
}
