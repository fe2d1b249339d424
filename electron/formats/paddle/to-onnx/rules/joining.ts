import type { Wire } from '../nodes';
import { refuse } from '../row';
import { axisOf, range, repeat, shapeOf, type Step } from '../step';

export function concat(step: Step): Wire {
  return step.concat(step.list('X'), step.number('axis', 0));
}

export function stack(step: Step): Wire {
  const axis = step.number('axis', 0);
  const axes = step.constant([axis]);
  return step.concat(
    step.list('X').map((wire) => step.add('Unsqueeze', [wire, axes])),
    axis,
  );
}

export function split(step: Step): Wire[] {
  const x = step.input();
  const axis = axisOf(x, step.number('axis', 0));
  const sections = step.numbers('sections');
  if (sections.length === 0) return splitEvenly(step, x, axis, step.number('num'));
  let sizes = step.constant(sections);
  if (sections.includes(-1)) {
    // The -1 takes the rest: adding the size less the sum of all sections turns it into that.
    const rest = step.add('Sub', [
      step.sizes(x, [axis, axis + 1]),
      sections.reduce((a, b) => a + b),
    ]);
    const mask = step.constant(sections.map((size) => Number(size === -1)));
    sizes = step.add('Add', [sizes, step.add('Mul', [mask, rest])]);
  }
  return step.addWithResults(sections.length, 'Split', [x, sizes], { axis });
}

export function unstack(step: Step): Wire[] {
  const x = step.input();
  const axis = axisOf(x, step.number('axis', 0));
  const count = shapeOf(x)[axis] ?? step.number('num');
  const parts = splitEvenly(step, x, axis, count);
  return parts.map((part) =>
    step.asDeclared(step.add('Squeeze', [part, step.constant([axis])]), shapeOf(x).length - 1),
  );
}

export function meshgrid(step: Step): Wire[] {
  const vectors = step.list('X').map((wire) => step.reshape(wire, [-1]));
  const sizes = step.concat(vectors.map((vector) => step.sizes(vector)));
  return range(0, vectors.length).map((axis) => {
    const column = step.reshape(vectors[axis], [-1, ...repeat(1, vectors.length - 1 - axis)]);
    return step.add('Expand', [column, sizes]);
  });
}

const MOST_PARTS = 1 << 16;

function splitEvenly(step: Step, x: Wire, axis: number, count: number): Wire[] {
  if (count < 1 || count > MOST_PARTS) refuse(`it splits into ${count} parts`);
  return step.addWithResults(count, 'Split', [x], {
    axis,
    num_outputs: step.opset >= 18 ? count : undefined,
  });
}
