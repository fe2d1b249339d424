import { describedArchive, espressoFiles, espressoLayer } from '../../support/compiled-coreml';
import { wholeArchive, within } from '../../support/compiled-coreml';
import { blobFile, blobValue, block, constant, coreMlBytes, debugInfo } from '../../support/coreml';
import { features, literal, op, packageFiles, program, tensorType } from '../../support/coreml';
import { WEIGHTS_IN_PACKAGE } from '../../support/coreml';
import { float32 } from '../../support/weight-files';
import type { Seed } from './seed';

const floats = (shape, values) => literal('FLOAT32', shape, { floats: values });
const packed = (type, shape, ...bytes) => literal(type, shape, { bytes: Buffer.from(bytes) });
const expanded = (name, scheme, shape, args) =>
  op(name, `constexpr_${scheme}`, args, { outputType: tensorType('FLOAT32', shape) });

export const PROGRAM = program(
  [
    constant('w', blobValue('FLOAT32', [4])),
    op('a', 'linear', { x: 'x', weight: 'w', axis: literal('INT32', [], { ints: [1] }) }),
    op(
      'b',
      'while_loop',
      { loop_vars: ['a'] },
      { blocks: [block([op('c', 'relu', { x: 'i' })], ['i'])] },
    ),
    op('y', 'relu', { x: 'b' }),
  ],
  features(['x'], ['y']),
);

const COMPRESSED = program([
  expanded('a', 'lut_to_dense', [4], {
    indices: packed('UINT8', [1], 0xe4),
    lut: floats([4], [-1, 0, 0.5, 2]),
  }),
  expanded('b', 'lut_to_dense', [2, 2], {
    indices: packed('UINT1', [1, 2], 1),
    lut: floats([1, 1, 2, 2], [1, 2, 3, 4]),
    vector_axis: literal('INT32', [], { ints: [0] }),
  }),
  expanded('c', 'affine_dequantize', [2, 2], {
    quantized_data: packed('INT8', [2, 2], 1, 2, 3, 255),
    zero_point: packed('INT8', [], 1),
    scale: floats([2], [10, 0.5]),
    axis: literal('INT32', [], { ints: [-1] }),
  }),
  expanded('d', 'sparse_to_dense', [2, 2], {
    mask: packed('UINT8', [1], 0b1010),
    nonzero_data: floats([2], [5, 6]),
  }),
  expanded('e', 'blockwise_shift_scale', [1, 4], {
    data: packed('INT4', [1, 4], 0x21, 0xf3),
    scale: floats([1, 2], [1, 10]),
  }),
]);

const layer = (name, input, output, kind) => ({ name, input: [input], output: [output], ...kind });
const quantization = { numberOfBits: 2, linearQuantization: { scale: [1, 10], bias: [0, 5] } };
const innerProduct = {
  inputChannels: 2,
  outputChannels: 2,
  weights: { rawValue: Buffer.of(0xe4), quantization },
  bias: { float16Value: Buffer.of(0, 0x3c, 0, 0xc0) },
};
const convolution = {
  outputChannels: 1,
  kernelChannels: 2,
  kernelSize: [1, 1],
  weights: { floatValue: [1, 2] },
};
const layers = [
  layer('fc', 'x', 'a', { innerProduct }),
  layer('if', 'a', 'y', {
    branch: { ifBranch: { layers: [layer('c', 'a', 'y', { convolution })] } },
  }),
];
const nodes = [
  { branchFeatureIndex: 3, branchFeatureValue: 0.5, trueChildNodeId: 1, falseChildNodeId: 1 },
  { nodeId: 1, nodeBehavior: 'LeafNode', evaluationInfo: [{ evaluationValue: 0.25 }] },
];
const models = [
  { description: features(['x'], ['y']), neuralNetwork: { layers } },
  {
    description: features(['y'], ['z']),
    glmRegressor: { weights: [{ value: [1, 2] }], offset: [1] },
  },
  { description: features(['z'], ['out']), treeEnsembleRegressor: { treeEnsemble: { nodes } } },
];

const T = 'tensor<fp32, [4]>';
const MIL = `program(1.3)
[buildInfo = dict<string, string>({{"coremlc-version", "1"}})]
{
  func main<ios18>(state<${T}> s, tensor<fp32, [?]> x) [FlexibleShapeInformation = tuple<tuple<string, dict<string, tensor<int32, [?]>>>, tuple<string, dict<string, list<tensor<int32, [2]>, ?>>>>((("DefaultShapes", {{"x", [4]}}), ("RangeDims", {{"x", [[2, 9]]}})))] {
    ${T} w = const()[val = ${T}(BLOBFILE(path = string("@model_path/weight.bin"), offset = uint64(64)))];
    tensor<fp16, [2, 2]> k = const()[val = tensor<fp16, [2, 2]>([[0x1p-1, -0x1.8p+1], [-inf, 0x0p+0]])];
    ${T} a, ${T} b = split(axis = int32(-1), x = x)[name = string("s")];
    write_state(data = a, input = s);
    ${T} y = concat(interleave = bool(false), values = (b, w));
  } -> (y);
}`;

const BLOB = blobFile(2, float32(1, 2, 3, 4));
export const PACKAGE = packageFiles(PROGRAM, {
  [WEIGHTS_IN_PACKAGE]: BLOB,
  'debug_info.json': debugInfo({ 'y:relu': [7] }),
});

const ESPRESSO = espressoFiles(
  [
    espressoLayer('x -> a', 'convolution', { C: 2, K: 1, Nx: 2, Ny: 1, blob_weights: 0 }),
    espressoLayer('a -> y', 'inner_product', { nB: 4, nC: 1, blob_weights: 0 }),
  ],
  { x: [1, 1, 2, 2], a: [1, 2, 2, 1] },
  [Float32Array.of(1, 2, 3, 4)],
);

export const CORE_ML_SEEDS: Seed[] = [
  { name: 'Core ML package', files: PACKAGE },
  { name: 'Core ML program', files: { model: coreMlBytes(PROGRAM), 'weights/weight.bin': BLOB } },
  { name: 'Core ML compressed', files: { model: coreMlBytes(COMPRESSED) } },
  { name: 'Core ML network', files: { model: coreMlBytes(models[0]) } },
  {
    name: 'Core ML pipeline',
    files: { model: coreMlBytes({ description: features(['x'], ['out']), pipeline: { models } }) },
  },
  {
    name: 'Core ML compiled pipeline',
    files: {
      'coremldata.bin': describedArchive('pipeline', features(['x'], ['z']), 2, 202),
      'model0/coremldata.bin': describedArchive('neuralNetwork', features(['x'], ['y'])),
      ...within('model0', ESPRESSO),
      'model1/coremldata.bin': wholeArchive('glmRegressor', models[1]),
    },
  },
  {
    name: 'Core ML MIL',
    files: {
      'model.mil': MIL,
      'weight.bin': BLOB,
      'metadata.json': '[{"license": "MIT", "userDefinedMetadata": {"k": "v"}}]',
    },
  },
];
