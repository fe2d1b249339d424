// TensorFlow states the range that codes stand for, from which their scale and zero point follow.
import { ELEMENT_TYPES } from '../../model/element-type';
import { readNumbers } from '../../model/tensor/derived';
import { listedTensor } from '../../model/tensor/listed';
import { UNKNOWN_ARGUMENT, known } from '../../semantics/errors';
import type { Adapter } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';

type Range = readonly [min: number, max: number];

interface Coding {
  readonly scale: number;
  readonly zeroPoint: number;
}

const MODES: Partial<Record<string, (reals: Range, codes: Range, isNarrow: boolean) => Coding>> = {
  MIN_COMBINED([min, max], [lowest, highest]) {
    const scale = (max - min) / (highest - lowest);
    return { scale, zeroPoint: lowest - min / scale };
  },
  /** The range is shifted so that a code stands for 0. Halves are rounded away from 0. */
  MIN_FIRST([min, max], [lowest, highest]) {
    const scale = (max - min) / (highest - lowest);
    const steps = Math.fround(min / Math.fround(scale));
    return { scale, zeroPoint: lowest - Math.sign(steps) * Math.round(Math.abs(steps)) };
  },
  SCALED([min, max], [lowest, highest], isNarrow) {
    const below = lowest === 0 ? -Infinity : min / (lowest + Number(isNarrow));
    return { scale: Math.max(below, max / highest), zeroPoint: 0 };
  },
};

function codeRange(node: Node, operand: number): Range {
  const { family, bits } = ELEMENT_TYPES[known(node.type(operand))];
  return family === 'int' ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, 2 ** bits - 1];
}

/** The inputs are the operands, and then a minimum and a maximum for each. */
function codingOf(operand: number, part: keyof Coding): Adapter {
  return (node) => {
    const first = node.inputCount / 3 + 2 * operand;
    const [mins, maxes] = [first, first + 1].map((input) => readNumbers(known(node.stored(input))));
    const mode = known(MODES[node.text('mode', 'MIN_FIRST')]);
    const [codes, isNarrow] = [codeRange(node, operand), node.flag('narrow_range')];
    const numbers = mins.map((min, i) => mode([min, maxes[i]], codes, isNarrow)[part]);
    if (!numbers.every(Number.isFinite)) throw UNKNOWN_ARGUMENT;
    const elementType = part === 'scale' ? 'float32' : 'float64';
    const header = { name: '', elementType, shape: [numbers.length], storage: '' } as const;
    return { kind: 'tensor', tensor: listedTensor(header, numbers) };
  };
}

export const QUANTIZATION = {
  firstScale: codingOf(0, 'scale'),
  firstZeroPoint: codingOf(0, 'zeroPoint'),
  secondScale: codingOf(1, 'scale'),
  secondZeroPoint: codingOf(1, 'zeroPoint'),
};
