// A text has no weights, so these go by a layer's settings. A NaN leaves it unestimated.
import { elementCount } from '../../model/tensor/tensor';
import { convolution, macCounter, noMacs, type Formula } from '../macs/formulas';
import { known, type Operands, type Sizes } from '../macs/operands';
import { STATIC_INPUT, hasStaticInput } from './cost-rules';
import { typeOf } from './operators';
import { Settings } from './settings';

/** The channels of one group of `sizes`, times the places of the kernel. */
function window({ operation }: Operands, sizes: Sizes, groups?: number): number {
  const settings = new Settings(operation);
  const [channels, ...spatial] = sizes.slice(settings.number('axis', 1));
  const kernel = settings.byAxis('kernel', spatial.length);
  return (channels / (groups ?? settings.number('group', 1))) * elementCount(kernel);
}

/** A convolution applies to each input. Weights tell the channels that a data layer does not. */
const plainConvolution: Formula = (operands) => {
  const once = operands.value('weight')?.tensor
    ? convolution('weight')(operands)
    : elementCount(operands.output()) * window(operands, operands.input(0));
  return once * operands.operation.outputs.length;
};

const depthwiseConvolution: Formula = (operands) =>
  elementCount(operands.output()) * window(operands, operands.input(0), operands.input(0)[1]);

const deconvolution: Formula = (operands) =>
  operands.count(0) * window(operands, operands.output()) * operands.operation.outputs.length;

/**
 * The numbers of matrices that meet the input, and that meet the state, in each step. A static
 * input meets its own just once.
 */
function recurrence(onInput: number, onState: number, states: number): Formula {
  return (operands) => {
    const { model, operation } = operands;
    const bottoms = operation.inputs.filter((id) => model.values[id].origin !== 'weight');
    const isStatic = hasStaticInput(new Settings(operation), bottoms.length, states);
    const read = operands.count(0) + (isStatic ? operands.count(STATIC_INPUT) : 0);
    const hidden = known(operands.output().at(-1));
    return hidden * (onInput * read + onState * elementCount(operands.output()));
  };
}

export const countMacs = macCounter(
  {
    'Convolution DepthwiseConvolution': plainConvolution,
    ConvolutionDepthwise: depthwiseConvolution,
    Deconvolution: deconvolution,
    InnerProduct: (operands) => operands.count(0) * operands.number('num_output'),
    LSTM: recurrence(4, 4, 2),
    RNN: recurrence(1, 2, 1),
    Embed: noMacs,
  },
  ({ name }) => typeOf(name),
);
