import { NONE, inputName, type Operation, type Value } from '../../model/model';
import { AFTER, BEFORE, type Both } from './both';
import { alignArguments, type Pairing } from './pairing';

/** The values that two paired operations read in one position; undefined if omitted. */
export interface Argument {
  readonly positions: Both<number>;
  readonly values: Both<Value | undefined>;
}

export function argumentsOf({ sides }: Pairing, operations: Both<Operation>): Argument[] {
  return alignArguments(operations).map((positions) => ({
    positions,
    values: [
      sides[BEFORE].valueAt(operations[BEFORE].inputs[positions[BEFORE]]),
      sides[AFTER].valueAt(operations[AFTER].inputs[positions[AFTER]]),
    ],
  }));
}

export function nameOfArgument(operations: Both<Operation>, { positions }: Argument): string {
  const side = positions[BEFORE] === NONE ? AFTER : BEFORE;
  return inputName(operations[side], positions[side]);
}

/** The arguments that come from somewhere else now. */
export function rewiringOf(pairing: Pairing, operations: Both<Operation>): Argument[] {
  return argumentsOf(pairing, operations).filter(({ values }) => !isSameSource(pairing, values));
}

/** Stored values go by their data, which is compared apart. */
export function isSameSource(pairing: Pairing, [before, after]: Both<Value | undefined>): boolean {
  if (!before || !after) return before === after;
  if (isData(before) && isData(after)) return true;
  if (before.origin === 'undefined') return after.origin === 'undefined';
  return pairing.successorOf(before) === after.id;
}

/** A weight counts although its file may be missing. */
export function isData({ tensor, origin }: Value): boolean {
  return tensor !== undefined || origin === 'weight';
}

/** Whether it only follows from an operation's being added or removed, and is no edit of its own. */
export function followsFromNeighbour({ operations }: Pairing, { values }: Argument): boolean {
  return ([BEFORE, AFTER] as const).some((side) => {
    const value = values[side];
    return value && value.producer !== NONE && !operations.has(side, value.producer);
  });
}
