import type { Region, Regions, RunRules } from '../../model/model';
import { NONE, type Graph, type Model, type Operation, type ValueId } from '../../model/model';
import type { ParameterRules } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { findTraining } from '../../semantics/training';
import { bySlice, convolution, macCounter, matrixProduct, noMacs } from '../macs/formulas';
import { projection, transposedConvolution, type Formula } from '../macs/formulas';
import { withoutPrefix } from './operators';

export const parameterRules: ParameterRules = { hasVariables: true };

export const runRules: RunRules = { findTraining, findRegions };

/** A `Switch` picks one of two functions, each of which may have been given arguments first. */
function findRegions({ operations, values }: Model, graph: Graph): Regions {
  const producerOf = (id: ValueId): Operation | undefined => operations[values[id]?.producer];
  const is = (operation: Operation | undefined, name: string): operation is Operation =>
    withoutPrefix(operation?.operator.name ?? '') === name;
  function branchAt(id: ValueId): Region {
    const given = producerOf(id);
    const branch =
      is(given, 'Partial') && given.callee === NONE ? producerOf(given.inputs[0]) : given;
    return branch && branch.callee !== NONE ? [branch.id] : [];
  }
  const choices = graph.operations
    .filter((id) => is(operations[id], 'Switch'))
    .map((id) => operations[id].inputs.slice(1).map(branchAt));
  return { choices, loops: [] };
}

/** A depthwise weight is multiplier × channels × height × width. */
const depthwise: Formula = (operands) =>
  elementCount(operands.output()) * elementCount(operands.input(1).slice(2));

/** A constant argument says whether it is transposed. */
const generalConvolution: Formula = (operands) => {
  const TRANSPOSED = 6;
  const isTransposed = operands.constant(TRANSPOSED);
  return bySlice(isTransposed ? operands.input(0) : operands.output(), operands.input(1), 0);
};

/** All weights and biases are in one flat tensor, so the attributes give the sizes. */
function stackedRecurrence(gates: number): Formula {
  return (operands) => {
    const [features, hidden] = [operands.number('input_size'), operands.number('hidden_size')];
    const directions = operands.number('bidirectional', 0) ? 2 : 1;
    const later = operands.number('num_layers', 1) - 1;
    const read = features + hidden + later * (directions * hidden + hidden);
    return elementCount(operands.input(0).slice(0, -1)) * directions * gates * hidden * read;
  };
}

export const countMacs = macCounter(
  {
    'Conv2D Conv3D Conv2DFusion Conv1DExt Conv2DExt Conv3DExt FullConnection': convolution(1),
    Convolution: generalConvolution,
    DepthwiseConv2dNative: depthwise,
    'Conv2DTranspose Conv2DBackpropInput Conv3DTranspose': transposedConvolution(0, 1),
    'MatMul BatchMatMul MatMulExt BatchMatMulExt MatMulFusion': matrixProduct(0, 1),
    'QuantBatchMatmul WeightQuantBatchMatmul': matrixProduct(0, 1),
    Addmm: matrixProduct(1, 2),
    Dense: projection(0),
    'LSTM CudnnLSTM': stackedRecurrence(4),
    'GRUV2 CudnnGRU': stackedRecurrence(3),
    'Embedding EmbeddingLookup RotaryPositionEmbedding ApplyRotaryPosEmb': noMacs,
  },
  ({ name }) => withoutPrefix(name),
);
