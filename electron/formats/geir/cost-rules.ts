import type { CountMacs, RunRules, Model, OperationId, Value } from '../../model/model';
import type { ParameterRules } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { findTraining, isOptimizerState } from '../../semantics/training';
import { findSwitchRegions } from '../control/switches';
import { tripCount } from '../control/trip-count';
import { bySlice, flatteningProjection, macCounter, matrixProduct, noMacs } from '../macs/formulas';
import { opaque, type Formula } from '../macs/formulas';
import { known, type Operands, type Sizes } from '../macs/operands';
import { originOf } from './facts';

export const parameterRules: ParameterRules = {
  // Compiled weights are padded for the chip.
  countIn(_, value) {
    const sizes = untiledSizes(value);
    return sizes && elementCount(sizes);
  },
  countUnstored: countVariables,
};

export const runRules: RunRules = { findTraining, tripCount, findRegions: findSwitchRegions };

/** A graph for training has variables, whose values are in no file. */
function countVariables({ operations, values }: Model): Map<OperationId, number> {
  const counts = new Map<OperationId, number>();
  const named = new Set<string>();
  for (const { id, name, operator, outputs } of operations) {
    if (!/^Variable(V2)?$/.test(operator.name) || isOptimizerState(name) || named.has(name))
      continue;
    named.add(name);
    const value: Value | undefined = values[outputs[0]];
    const shape = value?.type?.kind === 'tensor' ? value.type.shape : undefined;
    const sizes = (value && untiledSizes(value)) ?? shape?.map((size) => Number(size ?? NaN));
    counts.set(id, elementCount(sizes ?? [NaN]));
  }
  return counts;
}

/** A filter's axes by letter, where N is the output channels of the forward convolution. */
const PLAIN_LAYOUT = /^[NCDHW]{4,5}$/;

function filterLayout(operands: Operands, slot: number): string {
  const filter = known(operands.value(slot));
  const stored = filter.type?.kind === 'tensor' ? filter.type.layout : undefined;
  const layout = originOf(filter)?.layout ?? stored ?? '';
  if (PLAIN_LAYOUT.test(layout)) return layout;
  return operands.input(slot).length === 5 ? 'NCDHW' : 'NCHW';
}

/** Sizes that are still tiled differ in rank or in channels, and give no estimate. */
function byFilter(operands: Operands, data: Sizes, slot: number): number {
  const filter = operands.input(slot);
  const axis = filterLayout(operands, slot).indexOf('N');
  const fits = data.length === filter.length && [data[1], data.at(-1)].includes(filter[axis]);
  return fits ? bySlice(data, filter, axis) : opaque(operands);
}

const convolution: Formula = (operands) => byFilter(operands, operands.output(), 1);

function transposed(input: number, filter: number): Formula {
  return (operands) => byFilter(operands, operands.input(input), filter);
}

/** Frameworks disagree on which axis of the filter has the channels, but not on the window. */
const depthwise: Formula = (operands) => {
  const [result, filter, layout] = [
    operands.output(),
    operands.input(1),
    filterLayout(operands, 1),
  ];
  if (result.length !== filter.length) return opaque(operands);
  return elementCount(result) * filter[layout.indexOf('H')] * filter[layout.indexOf('W')];
};

const fullyConnected: Formula = (operands) =>
  operands.count(0) * operands.number('num_output', operands.output().at(1));

const count = macCounter({
  'Conv2D Conv2DCompress Conv3D Convolution QuantizedConvolution DeformableConv2D': convolution,
  'DepthwiseConv2D DepthwiseConv2dNative': depthwise,
  'ConvolutionDepthwise QuantizedConvolutionDepthwise': depthwise,
  'Deconvolution ConvTranspose Conv2DTransposeD Conv3DTransposeD': transposed(0, 1),
  'Conv2DTranspose Conv3DTranspose': transposed(1, 2),
  'Conv2DBackpropInput Conv3DBackpropInput': transposed(2, 1),
  'Conv2DBackpropInputD Conv3DBackpropInputD': transposed(1, 0),

  'MatMul MatMulV2 MatMulV3 QuantizedMatMul GEMM Gemm GemmD': flatteningProjection(0),
  'BatchMatMul BatchMatMulV2 BatchMatMulV3': matrixProduct(0, 1),
  'QuantBatchMatmul QuantBatchMatmulV3 WeightQuantBatchMatmulV2': matrixProduct(0, 1),
  'FullyConnection FullConnection InnerProduct QuantizedFullyConnection': fullyConnected,

  'Embedding EmbeddingBag RotaryMul RotaryPositionEmbedding ApplyRotaryPosEmb': noMacs,
});

/** Compiled tensors are tiled and padded for the chip, so the framework's own shapes count. */
export const countMacs: CountMacs = (model, operation, sizesOf) =>
  count(model, operation, (id) => {
    const value = model.values[id];
    return untiledSizes(value) ?? (isTiled(value) ? undefined : sizesOf(id));
  });

export function untiledSizes(value: Value): Sizes | undefined {
  const shape = originOf(value)?.shape;
  return shape?.every((size) => typeof size === 'number') ? shape : undefined;
}

/** Some compilers name a tiled layout, yet give the plain sizes. Those have no fifth axis. */
function isTiled({ type }: Value): boolean {
  if (type?.kind !== 'tensor') return false;
  const { layout = '', shape = [] } = type;
  return layout === 'FRACTAL_NZ' || (layout.includes('C0') && shape.length > 4);
}
