import type { CountMacs, Region, Regions } from '../../model/model';
import { NONE, inputName, type Model, type Operation, type OperationId } from '../../model/model';
import type { ParameterRules } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { CORE_ML_FORMULAS } from '../coreml/operators';
import { convolution, dotProductAttention, macCounter, matrixProduct } from '../macs/formulas';
import { noMacs, projection, transposedConvolution } from '../macs/formulas';
import type { Formula, Formulas } from '../macs/formulas';

export const parameterRules: ParameterRules = {
  isConstantOperand: isQuantizationArgument,
  // Exporters leave in the originals of the weights that they fold or reorder, and their scales.
  countIn({ operations }, { id, layout, users }) {
    if (users.length === 0) return 0;
    const { operator, inputs } = operations[users[0]];
    const bits = /^embedding_(\d)bit$/.exec(operator.name)?.[1];
    return bits && layout && inputs[0] === id
      ? (elementCount(layout.shape) * 8) / Number(bits)
      : undefined;
  },
};

/** The file names no arguments. Scales and shifts follow an embedding's table, or a layer's bias. */
function isQuantizationArgument(_: Model, operation: Operation, position: number): boolean {
  const { name, kind } = operation.operator;
  if (/^embedding_(byte|\dbit)$/.test(name)) return position > 0;
  const isQuantized = kind === 'layer' && name.startsWith('quantized_');
  return isQuantized && !/^arg[012]$/.test(inputName(operation, position));
}

/** A jump between the positions of instructions in their chain. */
export interface Jump {
  readonly position: number;
  readonly destination: number;
  /** The jump's condition is a constant, as that of the jump over an else branch is. */
  readonly isUnconditional: boolean;
}

/** The choices and loops that a chain's jumps make. `operations` has one for each instruction. */
export function regionsOf(operations: readonly OperationId[], jumps: readonly Jump[]): Regions {
  const byPosition = new Map(jumps.map((jump) => [jump.position, jump]));
  const choices: Region[][] = [];
  const loops: Regions['loops'][number][] = [];
  for (const { position, destination, isUnconditional } of jumps) {
    const last = byPosition.get(destination - 1);
    if (destination <= position) {
      loops.push({ body: operations.slice(destination, position + 1), iterations: undefined });
    } else if (!isUnconditional && last?.isUnconditional && last.destination > destination) {
      choices.push([
        operations.slice(position + 1, destination),
        operations.slice(destination, last.destination),
      ]);
    }
  }
  return { choices, loops };
}

const kernelConvolution: Formula = (operands) =>
  (operands.number('transposed') ? transposedConvolution(0, 1) : convolution(1))(operands);

const KERNELS: Formulas = {
  convolution: kernelConvolution,
  quantized_conv2d: convolution(1),
  quantized_depthwise_conv2d: convolution(1, -1),
  'linear quantized_linear': projection(0),
  'mm bmm': matrixProduct(0, 1),
  addmm: matrixProduct(1, 2),
  scaled_dot_product_attention: dotProductAttention(0, 1),
  'embedding embedding_byte embedding_4bit': noMacs,
};

/** The filter lists the output channels of all groups, and an input meets only those of its own. */
const xnnTransposedConvolution: Formula = (operands) =>
  operands.count('input1') *
  operands.number('kernel_height') *
  operands.number('kernel_width') *
  operands.number('group_output_channels');

const XNNPACK: Formulas = {
  XNNConv2d: convolution('filter'),
  XNNDepthwiseConv2d: convolution('filter', -1),
  XNNConvTranspose2d: xnnTransposedConvolution,
  XNNFullyConnected: projection('input1'),
  XNNBatchMatrixMultiply: matrixProduct('input1', 'input2'),
  XNNScaledDotProductAttention: dotProductAttention('query', 'key'),
};

const inMethod = macCounter(KERNELS);
const inDelegate = macCounter({ ...CORE_ML_FORMULAS, ...XNNPACK });

/** Kernels and Core ML's operators share some names. */
export const countMacs: CountMacs = (model, operation, sizesOf) => {
  const count = model.graphs[operation.graph].owner === NONE ? inMethod : inDelegate;
  return count(model, operation, sizesOf);
};
