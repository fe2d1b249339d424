import { range, refuse, type OnnxAttributes, type Wire } from '../nodes';
import type { Results, Step } from '../step';

interface Cell {
  readonly operator: string;
  /** For each of ONNX's gates, its place among Paddle's. */
  readonly gates: readonly number[];
  readonly states: number;
  readonly settings?: OnnxAttributes;
}

const CELLS: Record<'LSTM' | 'GRU' | 'RNN_TANH', Cell> = {
  LSTM: { operator: 'LSTM', gates: [0, 3, 1, 2], states: 2 },
  GRU: { operator: 'GRU', gates: [1, 0, 2], states: 1, settings: { linear_before_reset: 1 } },
  RNN_TANH: { operator: 'RNN', gates: [0], states: 1 },
};

/** One node a layer. Both sides put time first, and stack the states by layer and direction. */
export function recurrent(step: Step): Results {
  const cell = CELLS[step.choice('mode', ['LSTM', 'GRU', 'RNN_TANH'])];
  const layers = step.number('num_layers', 1);
  const directions = step.flag('is_bidirec') ? 2 : 1;
  if (step.number('dropout_prob', 0) > 0 && layers > 1 && !step.flag('is_test', true)) {
    refuse('it drops at random, as in training');
  }
  const initial = step.list('PreState');
  if (
    initial.length !== cell.states ||
    step.list('WeightList').length !== 4 * layers * directions
  ) {
    refuse('its states or weights do not fit its layers');
  }
  const lengths = step.list('SequenceLength').map((wire) => step.cast(wire, 'int32'));
  const settings = {
    ...cell.settings,
    hidden_size: step.number('hidden_size'),
    direction: directions === 2 ? 'bidirectional' : 'forward',
  };

  let x = step.input('Input');
  const finals = range(0, layers).map((layer) => {
    const [first, end] = [layer * directions, (layer + 1) * directions];
    const weights = weightsOf(step, cell, range(first, end));
    const states = initial.map((state) => step.part(state, first, end));
    const inputs = [x, ...weights, lengths.at(0), ...states];
    const [y, ...final] = step.addWithResults(1 + cell.states, cell.operator, inputs, settings);
    // The directions have an axis of their own, which Paddle merges with the last.
    x = step.reshape(step.transpose(y, [0, 2, 1, 3]), [0, 0, -1]);
    return final;
  });
  return [x, undefined, ...initial.map((_, i) => step.concat(finals.map((final) => final[i])))];
}

/**
 * ONNX's W, R and B. For each pass, which is a direction of a layer, Paddle lists the matrices for
 * the input and for the state. All the biases follow in the same order.
 */
function weightsOf(step: Step, { gates }: Cell, passes: number[]): Wire[] {
  const [all, size] = [step.list('WeightList'), step.number('hidden_size')];
  const stacked = (offset: number): Wire => {
    const both = step.concat(passes.map((pass) => step.unsqueeze(all[offset + 2 * pass], [0])));
    const parts = gates.map((gate) => step.part(both, gate * size, (gate + 1) * size, 1));
    return step.concat(parts, 1);
  };
  const biases = all.length / 2;
  return [stacked(0), stacked(1), step.concat([stacked(biases), stacked(biases + 1)], 1)];
}
