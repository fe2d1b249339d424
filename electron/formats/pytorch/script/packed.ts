// Quantized layers keep their weight, bias and geometry together, in the state of one object.
import { Call, itemsOf, type Pickled } from '../../../io/pickle/values';
import { unwrapped } from '../contents';
import { Listed, type Stored, type Term, type TracedArgument } from './terms';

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
const LINEAR = '__torch__.torch.classes.quantized.LinearPackedParamsBase';
const FROZEN_CONVOLUTION = /^__torch__\.torch\.classes\.quantized\.Conv[23]dPackedParamsBase$/;
const PER_AXIS = ['stride', 'padding', 'dilation', 'output_padding'];

const stateOf = ({ value }: Stored): readonly Pickled[] =>
  value instanceof Call ? itemsOf(value.state) : [];

/** Loading such a module would pack its state, so that stands for its `_packed_params`. */
export function isQuantizedConvolution(module: Stored): boolean {
  return stateOf(module).length === CONVOLUTION_LENGTH;
}

/** What `unpack` needs of the archive. */
export interface Unpacking {
  readonly termOf: (path: string, value: Pickled) => Term;
  /** The elements of a short stored list of integers; none if they cannot be read. */
  readonly integersAt: (path: string) => readonly number[];
}

/** The arguments that an object packs for an operator; undefined if its state is not known. */
export function unpack(
  packed: Stored,
  operator: string,
  { termOf, integersAt }: Unpacking,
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

  // Freezing leaves only this of a convolution. One along a single axis is packed with two.
  if (FROZEN_CONVOLUTION.test(className) && state[0] === '2' && !operator.includes('1d')) {
    const geometry = geometryIn(integersAt(`${packed.path}.1.0`));
    return (
      geometry && [
        { name: 'weight', term: at(1, 1) },
        { name: 'bias', term: at(2, 0) },
        ...geometry,
      ]
    );
  }
  if (className === LINEAR) {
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

/** The number of axes, each setting for every axis, the groups, and whether it is transposed. */
function geometryIn([axes, ...numbers]: readonly number[]): TracedArgument[] | undefined {
  if (numbers.length !== PER_AXIS.length * axes + 2) return undefined;
  const settings = PER_AXIS.map((name, i) => ({
    name,
    term: new Listed(numbers.slice(i * axes, (i + 1) * axes)),
  }));
  return [...settings, { name: 'groups', term: numbers[PER_AXIS.length * axes] }];
}
