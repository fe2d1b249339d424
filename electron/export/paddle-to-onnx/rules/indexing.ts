import type { Wire } from '../nodes';
import { refuse } from '../row';
import type { Step } from '../step';
import { rankOf, shapeOf, typeOf } from '../wires';

/** Indices may come as a column, which counts as a vector. */
export function gather(step: Step): Wire {
  const index = step.input('Index');
  const [, width = 1, ...more] = shapeOf(index);
  if ((width ?? 1) !== 1 || more.length > 0) refuse('its indices are not a vector');
  const indices = rankOf(index) === 2 ? step.squeeze(index, [1]) : index;
  return step.add('Gather', [step.input(), indices], { axis: step.number('axis', 0) });
}

export function gatherPoints(step: Step): Wire {
  return step.add('GatherND', [step.input(), step.cast(step.input('Index'), 'int64')]);
}

export function putAlongAxis(step: Step): Wire {
  const mode = step.choice('reduce', ['assign', 'add', 'mul', 'multiply']);
  const reduction = { assign: undefined, add: 'add', mul: 'mul', multiply: 'mul' }[mode];
  const includesSelf = step.flag('include_self', true);
  if (reduction && !includesSelf) refuse('it leaves out the values that were there');
  if (reduction && step.opset < 16) refuse(`to ${mode} it needs opset 16 or later`);
  const inputs = ['Input', 'Index', 'Value'].map((name) => step.input(name));
  return step.add('ScatterElements', inputs, { axis: step.number('axis'), reduction });
}

export function embedding(step: Step): Wire {
  const [table, given] = [step.input('W'), step.input('Ids')];
  // The first version's ids end in an axis of 1.
  const ids = step.operation.operator.name === 'lookup_table' ? step.squeeze(given, [-1]) : given;
  const rows = step.add('Gather', [table, ids]);
  const padding = step.number('padding_idx', -1);
  if (padding === -1) return rows;
  const isPadding = step.unsqueeze(step.add('Equal', [ids, padding]), [-1]);
  return step.add('Where', [isPadding, step.constant(0, typeOf(table)), rows]);
}

export function oneHot(step: Step): Wire {
  const [indices, depth] = [step.cast(step.input(), 'int64'), step.scalar('depth', 'int64')];
  const rows = step.add('OneHot', [indices, depth, step.constant([0, 1], 'float32')]);
  return step.cast(rows, step.resultType);
}

export function triangle(step: Step): Wire {
  const upper = !step.flag('lower', step.operation.operator.name.startsWith('tril'));
  return step.add('Trilu', [step.input(), step.scalar('diagonal', 'int64', 0)], { upper });
}
