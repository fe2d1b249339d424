import type { Attribute, AttributeValue } from '../../../model/attribute';
import type { OperationDraft } from '../../../model/builder';
import type { Graph, Value } from '../../../model/model';
import { elementCount, type Tensor } from '../../../model/tensor/tensor';
import type { Context } from '../context';
import type { ValueProto } from '../messages';
import { plainValue, readTensor } from './values';

/**
 * The parameters that take data rather than settings, in the order in which they are shown. A file
 * keeps arguments in a map, whose order differs even between operations of one type.
 */
const OPERANDS = [
  ...['pred', 'cond', 'loop_vars', 'values', 'input', 'ls', 'x', 'y', 'a', 'b', 'data', 'indices'],
  ...['query', 'key', 'value', 'attn_mask', 'updates', 'update', 'initial_h', 'initial_c'],
  ...['weight', 'weight_ih', 'weight_hh', 'bias', 'alpha', 'gamma', 'beta', 'mean', 'variance'],
  ...['quantized_data', 'nonzero_data', 'indices_nonzero_data', 'source_val'],
  ...['mask', 'data_mask', 'indices_mask', 'lut'],
];

/** Strides, axes, paddings and masks have at most this many elements. */
const MAX_OPERAND_ELEMENTS = 16;

interface Input {
  readonly parameter: string;
  readonly label: string;
  readonly value: Value;
}

/** Sorts one operation's arguments into data, constants that configure it, and literals. */
export class Arguments {
  /** Every argument whose value is known, by parameter. */
  readonly tensors = new Map<string, Tensor>();
  private readonly operands: Input[] = [];
  private readonly settings: Input[] = [];
  private readonly attributes: Attribute[] = [];

  /** `owner` starts the names of the weights that are written in place. */
  constructor(
    private readonly context: Context,
    private readonly graph: Graph,
    private readonly owner: string,
  ) {}

  bind(parameter: string, bindings: readonly (Value | ValueProto)[]): void {
    bindings.forEach((binding, i) => {
      const label = bindings.length > 1 ? `${parameter}[${i}]` : parameter;
      const value = 'id' in binding ? binding : this.readLiteral(parameter, label, binding);
      if (!value) return;
      if (value.tensor) this.tensors.set(parameter, value.tensor);
      const inputs = isConstantOperand(parameter, value.tensor) ? this.settings : this.operands;
      inputs.push({ parameter, label, value });
    });
  }

  inOrder(): Pick<OperationDraft, 'inputs' | 'inputNames' | 'firstConstantOperand' | 'attributes'> {
    const inputs = [...this.operands.sort(byParameter), ...this.settings.sort(byParameter)];
    return {
      inputs: inputs.map(({ value }) => value.id),
      inputNames: inputs.map(({ label }) => label),
      firstConstantOperand: this.operands.length,
      attributes: this.attributes.sort((a, b) => (a.name < b.name ? -1 : 1)),
    };
  }

  /** Data becomes a weight. A setting becomes an attribute, and so gives no value. */
  private readLiteral(parameter: string, name: string, proto: ValueProto): Value | undefined {
    const tensor = readTensor(this.context, `${this.owner}.${name}`, proto);
    if (tensor && (proto.blobFileValue || !isConstantOperand(parameter, tensor))) {
      return this.context.builder.addWeight(this.graph, tensor);
    }
    if (tensor) this.tensors.set(parameter, tensor);
    const value = tensor ? operandValue(tensor) : plainValue(proto);
    this.attributes.push({
      name,
      value,
      isFloat32: tensor?.elementType !== 'float64' && tensor?.elementType?.includes('float'),
    });
    return undefined;
  }
}

function isConstantOperand(parameter: string, tensor: Tensor | undefined): boolean {
  if (!tensor || tensor.error) return false;
  if (tensor.elementType === 'string') return true;
  const isSmall = tensor.shape.length <= 1 && elementCount(tensor.shape) <= MAX_OPERAND_ELEMENTS;
  // A scalar alpha or beta bounds a clip; a vector of them is a weight.
  const isOperand =
    OPERANDS.includes(parameter) &&
    !(/^(alpha|beta)$/.test(parameter) && tensor.shape.length === 0);
  return isSmall && !isOperand;
}

function operandValue(tensor: Tensor): AttributeValue {
  const elements = tensor.read(0, elementCount(tensor.shape));
  const items = Array.from<AttributeValue, AttributeValue>(elements, (item) =>
    tensor.elementType === 'bool' ? item !== 0 : item,
  );
  return tensor.shape.length === 0 ? items[0] : items;
}

/** The sort is stable, so the several arguments of one parameter keep their order. */
function byParameter({ parameter: a }: Input, { parameter: b }: Input): number {
  const rank = (parameter: string): number =>
    OPERANDS.indexOf(parameter) + 1 || OPERANDS.length + 1;
  return rank(a) - rank(b) || Number(a > b) - Number(a < b);
}
