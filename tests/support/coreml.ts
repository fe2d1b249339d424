// Core ML fixtures. Messages are plain objects in the shape of proto/coreml.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import protobuf from 'protobufjs';
import { Document } from '../../electron/document/document';
import { finish } from '../../electron/model/job';
import { formatShape, shapeIn } from '../../electron/model/value-type';
import { inferTypes } from '../../electron/semantics/shapes/infer';
import { scratchFile, scratchFolder } from './scratch';

const here = (file: string) => fileURLToPath(new URL(`../../${file}`, import.meta.url));
const MODEL = protobuf.loadSync(here('proto/coreml/model.proto')).lookupType('coreml.Model');

/** A cond in two nested loops. Its debug_info.json lies beside it. */
export const CONTROL_FLOW = here('resources/samples/control_flow.mlpackage');
/** Four layers with states, in the functions `prefill` and `extend`. See scripts/samples. */
export const TRANSFORMER = here('resources/samples/transformer.mlpackage');
export const MODEL_IN_PACKAGE = 'Data/com.apple.CoreML/model.mlmodel';
export const WEIGHTS_IN_PACKAGE = 'Data/com.apple.CoreML/weights/weight.bin';

export function coreMlBytes(model: object) {
  const fields = { specificationVersion: 8, description: {}, ...model };
  return Buffer.from(MODEL.encode(MODEL.fromObject(fields)).finish());
}

export const openCoreMl = (model: object) =>
  Document.open(scratchFile('model.mlmodel', coreMlBytes(model)));

export const arrayFeature = (name: string, shape = [4], more = {}) => ({
  name,
  type: { multiArrayType: { dataType: 'FLOAT32', shape, ...more } },
});

export const features = (input: string[], output: string[]) => ({
  input: input.map((name) => arrayFeature(name)),
  output: output.map((name) => arrayFeature(name)),
});

const entries = (map: object) => Object.entries(map).map(([key, value]) => ({ key, value }));

export const tensorType = (dataType = 'FLOAT32', shape = [4]) => ({
  tensorType: {
    dataType,
    rank: shape.length,
    dimensions: shape.map((size) => (size === null ? { unknown: {} } : { constant: { size } })),
  },
});

/** `elements` is a `TensorValue`, such as `{ ints: [1, 2] }`, without its inner `values`. */
export function literal(dataType: string, shape: number[], elements: object) {
  const [[field, values]] = Object.entries(elements);
  return { type: tensorType(dataType, shape), immediateValue: { tensor: { [field]: { values } } } };
}

export const blobValue = (dataType: string, shape: number[], fileName = 'weights/weight.bin') => ({
  type: tensorType(dataType, shape),
  blobFileValue: { fileName: `@model_path/${fileName}`, offset: 64 },
});

/** A blob file of one record. `type` is the file's own number for it: 2 is float32. */
export function blobFile(type: number, data: Buffer) {
  const head = Buffer.alloc(128);
  head.writeUInt32LE(1, 0);
  head.writeUInt32LE(2, 4);
  head.writeUInt32LE(0xdeadbeef, 64);
  head.writeUInt32LE(type, 68);
  head.writeBigUInt64LE(BigInt(data.length), 72);
  head.writeBigUInt64LE(128n, 80);
  return Buffer.concat([head, data]);
}

/** `outputs` are names with spaces between. An argument is a name, a value or a list of those. */
export function op(outputs: string, type: string, args = {}, more = {}) {
  const { attributes = {}, blocks = [], outputType = tensorType() } = more;
  const binding = (each) => (typeof each === 'string' ? { name: each } : { value: each });
  return {
    type,
    outputs: outputs
      .split(' ')
      .filter(Boolean)
      .map((name) => ({ name, type: outputType })),
    inputs: entries(args).map(({ key, value }) => ({
      key,
      value: { arguments: [value].flat().map(binding) },
    })),
    attributes: entries(attributes),
    blocks,
  };
}

export const constant = (name: string, val) =>
  op(name, 'const', {}, { attributes: { val }, outputType: val.type });

/** It gives the last operation's first output. */
export function block(operations, inputs: string[] = []) {
  return {
    inputs: inputs.map((name) => ({ name, type: tensorType() })),
    operations,
    outputs: operations
      .at(-1)
      .outputs.slice(0, 1)
      .map(({ name }) => name),
  };
}

/** Each function takes `x`. A list of operations is the function `main`. */
export function program(functions, description = {}) {
  const bodies = Array.isArray(functions) ? { main: functions } : functions;
  const toFunction = (operations) => ({
    inputs: [{ name: 'x', type: tensorType() }],
    opset: 'CoreML7',
    blockSpecializations: entries({ CoreML7: block(operations) }),
  });
  return {
    description,
    mlProgram: {
      functions: entries(bodies).map(({ key, value }) => ({ key, value: toFunction(value) })),
    },
  };
}

/** A program whose `main` takes these tensors, by name. */
export function programOf(inputs: Record<string, object>, operations, description = {}) {
  const model = program(operations, description);
  const [{ value: main }] = model.mlProgram.functions;
  main.inputs = entries(inputs).map(({ key, value }) => ({ name: key, type: value }));
  return model;
}

export const zeros = (...shape: number[]) =>
  literal('FLOAT32', shape, { floats: Array(shape.reduce((a, b) => a * b, 1)).fill(0) });

/** An operation whose results state no shape. Numbers, flags and `'quoted'` words are literals. */
export function openOp(outputs: string, type: string, args = {}, more = {}) {
  function argument(given) {
    const items = [given].flat();
    const shape = Array.isArray(given) ? [given.length] : [];
    if (typeof items[0] === 'boolean') return literal('BOOL', shape, { bools: items });
    if (items.every(Number.isInteger)) return literal('INT32', shape, { ints: items });
    if (typeof items[0] === 'number') return literal('FLOAT32', shape, { floats: items });
    const isWord = typeof given === 'string' && given.startsWith("'");
    return isWord ? literal('STRING', [], { strings: [given.slice(1, -1)] }) : given;
  }
  const { dataType = 'FLOAT32' } = more;
  const bound = entries(args).map(({ key, value }) => [key, argument(value)]);
  const outputType = { tensorType: { dataType, rank: -1 } };
  return op(outputs, type, Object.fromEntries(bound), { outputType, ...more });
}

/** A layer of a neural network. `wiring` is `inputs -> outputs`, and `type` is `{ pooling: {…} }`. */
export function wired(wiring: string, type: object) {
  const [input, output] = wiring.split('->').map((side) => side.split(' ').filter(Boolean));
  return { name: output[0], input, output, ...type };
}

export const weightsOf = (count: number) => ({ floatValue: Array(count).fill(0) });

/** A neural network that keeps the ranks of its inputs, unless `more` says otherwise. */
export const networkOf = (input, layers, more = {}, output = []) => ({
  description: { input, output },
  neuralNetwork: { layers, arrayInputShapeMapping: 'EXACT_ARRAY_MAPPING', ...more },
});

/** The inferred shapes of the values with these names, and then the conflicts. */
export async function shapesOf(proto: object, names: string, inputs = {}) {
  const { model } = await openCoreMl(proto);
  const { typeOf, conflicts } = finish(inferTypes(model, { inputs, symbols: {} }));
  const shapes = names.split(' ').map((name) => {
    const { id } = model.values.findLast((value) => value.name === name);
    return formatShape(shapeIn(typeOf(id)));
  });
  return [...shapes, ...conflicts.map(({ message }) => message)].join('; ');
}

export const manifest = (modelPath = 'com.apple.CoreML/model.mlmodel') =>
  JSON.stringify({ itemInfoEntries: { a: { path: modelPath } }, rootModelIdentifier: 'a' });

/** The files of a package, by their paths below `folder`. */
export function packageFiles(model: object, others = {}, folder = 'm.mlpackage') {
  const files = { 'Manifest.json': manifest(), [MODEL_IN_PACKAGE]: coreMlBytes(model), ...others };
  return Object.fromEntries(
    entries(files).map(({ key, value }) => [path.posix.join(folder, key), value]),
  );
}

/** The path of an `m.mlpackage`. The paths of `others` start inside it. */
export const packageOnDisk = (model: object, others = {}) =>
  path.join(scratchFolder(packageFiles(model, others)), 'm.mlpackage');

/** ExecuTorch's spelling: strings are outputs, and numbers the indexes of nested blocks. */
export const execuTorchPath = (steps: (string | number)[], functionName = 'main') => [
  { Type: 'Program' },
  { Type: 'Function', Name: functionName },
  { Type: 'Block', Index: -1 },
  ...steps.map((step) =>
    typeof step === 'number' ? { Type: 'Block', Index: step } : { Type: 'Operation', Output: step },
  ),
];

/** A debug_info.json for operations of `main`, from the handles of each `output:operator`. */
export function debugInfo(handles: Record<string, number[]>) {
  const paths = Object.keys(handles).map((symbol) => {
    const [Output, Operator] = symbol.split(':');
    return [symbol, [...execuTorchPath([]), { Type: 'Operation', Output, Operator }]];
  });
  return JSON.stringify({
    debugSymbolToOperationPath: Object.fromEntries(paths),
    debugSymbolToHandles: handles,
  });
}
