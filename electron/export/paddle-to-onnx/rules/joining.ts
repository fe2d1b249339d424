import { axisOf, range, rankOf, refuse, shapeOf, type Wire } from '../nodes';
import type { Step } from '../step';

export function concat(step: Step): Wire {
  return step.concat(step.list('X'), step.number('axis', 0));
}

export function stack(step: Step): Wire {
  const axis = step.number('axis', 0);
  const layers = step.list('X').map((wire) => step.unsqueeze(wire, [axis]));
  return step.concat(layers, axis);
}

export function split(step: Step): Wire[] {
  const x = step.input();
  const axis = axisOf(x, step.number('axis', 0));
  const [sections, count] = [step.numbers('sections'), step.number('num', 0)];
  if (count > 0 || sections.length === 0) return splitEvenly(step, x, axis, count);

  // A section of -1 takes what the others leave.
  const taken = sections.reduce((sum, size) => sum + Math.max(size, 0), 0);
  const sizeOf = (section: number): Wire =>
    section < 0
      ? step.add('Sub', [step.sizes(x, [axis, axis + 1]), taken])
      : step.constant([section]);
  const sizes = sections.includes(-1) ? step.concat(sections.map(sizeOf)) : step.constant(sections);
  return step.addWithResults(sections.length, 'Split', [x, sizes], { axis });
}

export function unstack(step: Step): Wire[] {
  const x = step.input();
  const axis = axisOf(x, step.number('axis', 0));
  const count = step.number('num', 0) || shapeOf(x)[axis];
  const parts = splitEvenly(step, x, axis, count ?? refuse('its number of parts is not fixed'));
  return parts.map((part) => step.asDeclared(step.squeeze(part, [axis]), rankOf(x) - 1));
}

export function meshgrid(step: Step): Wire[] {
  const vectors = step.list('X').map((wire) => step.reshape(wire, [-1]));
  const sizes = step.concat(vectors.map((vector) => step.sizes(vector)));
  return vectors.map((vector, axis) => {
    const column = step.unsqueeze(vector, range(1, vectors.length - axis));
    return step.add('Expand', [column, sizes]);
  });
}

function splitEvenly(step: Step, x: Wire, axis: number, count: number): Wire[] {
  if (count < 1) refuse(`it splits into ${count} parts`);
  const settings = { axis, num_outputs: step.opset >= 18 ? count : undefined };
  return step.addWithResults(count, 'Split', [x], settings);
}
