// Quantized layers keep their weight, bias and geometry together, in the state of one object.
import { Call, itemsOf, type Pickled } from '../../../io/pickle/values';
import { unwrapped } from '../contents';
import type { Stored, Term, TracedArgument } from './terms';

/** The positions in the state of a quantized convolution module. */
const CONVOLUTION = {
  weight: 10,
  bias: 11,
  stride: 3,
  padding: 4,
  dilation: 5,
  output_padding: 7,
  groups: 8,
};
const [CONVOLUTION_LENGTH, PADDING_MODE] = [15, 9];
const PACKED_CLASS = '__torch__.torch.classes.quantized.';

const stateOf = ({ value }: Stored): readonly Pickled[] =>
  value instanceof Call ? itemsOf(value.state) : [];

/** Loading such a module would pack its state, so that stands for its `_packed_params`. */
export function isQuantizedConvolution(module: Stored): boolean {
  return stateOf(module).length === CONVOLUTION_LENGTH;
}

/** The arguments that an object packs; undefined if it is none whose state is known. */
export function unpack(
  packed: Stored,
  termOf: (path: string, value: Pickled) => Term,
): TracedArgument[] | undefined {
  const state = stateOf(packed);
  const className = packed.value instanceof Call ? packed.value.name : '';
  const at = (...steps: number[]): Term =>
    termOf(
      [packed.path, ...steps].join('.'),
      steps.reduce<Pickled>(
        (inner, step) => itemsOf(unwrapped(inner))[step] ?? null,
        (packed.value as Call).state,
      ),
    );

  if (className === `${PACKED_CLASS}LinearPackedParamsBase`) {
    return [
      { name: 'weight', term: at(0) },
      { name: 'bias', term: at(1) },
    ];
  }
  if (!isQuantizedConvolution(packed)) return undefined;
  // In any other mode, the module pads its input before the convolution.
  const isPadded = state[PADDING_MODE] === 'zeros';
  return Object.entries(CONVOLUTION)
    .filter(([name]) => name !== 'padding' || isPadded)
    .map(([name, position]) => ({ name, term: at(position) }));
}
