// The states that callers pass to a model, of which a language model has two for each layer.
import { counted, formatBytes } from '../contract/wording';
import type { Graph, Model, Value } from '../model/model';
import { formatType, type ValueType } from '../model/value-type';
import { formatFigure } from './bounds';
import { bytesOf, sumOfBytes } from './cost/bytes';

/** More states than this are folded into one row. */
const MAX_LISTED = 3;

export function statesOf({ values }: Model, { inputs }: Graph): Value[] {
  return inputs.map((id) => values[id]).filter(({ type }) => type?.kind === 'state');
}

/** The tensor that a state holds. */
export function heldType({ type }: Value): ValueType | undefined {
  return type?.kind === 'state' ? type.element : type;
}

/** One row for them all: their number, type and total size. Undefined for a few. */
export function foldStates(
  states: readonly Value[],
): { count: string; type: string; size: string } | undefined {
  if (states.length <= MAX_LISTED) return undefined;
  const types = states.map(heldType);
  const spellings = new Set(types.map((type) => formatType(type)));
  return {
    count: counted(states.length, 'state'),
    type: spellings.size === 1 ? `each ${formatType(types[0])}` : `of ${spellings.size} types`,
    size: `${formatFigure(sumOfBytes(types.map(bytesOf)), formatBytes)} in all`,
  };
}
