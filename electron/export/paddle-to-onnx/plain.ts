import type { Setting, Wire } from './nodes';
import { bareSlot, type AttributeRow } from './row';
import type { Step } from './step';

/** The rule of a row without a function: one node, with the same inputs and renamed attributes. */
export function plain(step: Step): Wire {
  const { inputs = ['X'], attributes = {} } = step.row;
  const operands = inputs.flatMap((slot) =>
    slot === bareSlot(slot) ? step.input(slot) : step.list(bareSlot(slot)),
  );
  const settings = Object.entries(attributes).map(([name, row]) => [name, settingOf(step, row)]);
  return step.add(step.onnx, operands, Object.fromEntries(settings));
}

function settingOf(step: Step, { from, type, default: usual }: AttributeRow): Setting {
  switch (type) {
    case 'string':
      return step.text(from);
    case 'ints':
      return step.numbers(from);
    case 'int':
      return step.number(from, usual);
    case 'float':
      return { float: step.number(from, usual) };
  }
}
