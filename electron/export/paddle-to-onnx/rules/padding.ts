import { rankOf, refuse, typeOf, type Wire } from '../nodes';
import type { Step } from '../step';
import { hasChannelsLast, unpair } from './windows';

const MODES = {
  constant: 'constant',
  reflect: 'reflect',
  edge: 'edge',
  replicate: 'edge',
  circular: 'wrap',
};

export function pad(step: Step): Wire {
  const [x, paddings] = [step.input(), step.numbers('paddings')];
  if (paddings.length !== 2 * rankOf(x)) refuse('its paddings do not fit its rank');
  const value = step.scalar('pad_value', typeOf(x), 0);
  return step.add('Pad', [x, step.constant(unpair(paddings)), value]);
}

/** The paddings of `pad2d` are top, bottom, left and right. */
export function padImage(step: Step): Wire {
  return padSpace(step, [0, 1, 2, 3]);
}

/** The paddings of `pad3d` are left, right, top, bottom, front and back. */
export function padVolume(step: Step): Wire {
  return padSpace(step, [4, 5, 2, 3, 0, 1]);
}

/** `places` says where in the paddings each spatial axis has its beginning and its end. */
function padSpace(step: Step, places: number[]): Wire {
  const x = step.input();
  const mode = MODES[step.choice('mode', Object.keys(MODES) as (keyof typeof MODES)[])];
  if (mode === 'wrap' && step.opset < 19) refuse('circular padding needs opset 19 or later');
  // The batch and the channels take a 0, which is put after the paddings.
  const none = [places.length, places.length];
  const pairs = hasChannelsLast(step) ? [none, places, none] : [none, none, places];
  const order = unpair(pairs.flat());
  return step.add('Pad', [x, reordered(step, order), step.scalar('value', typeOf(x), 0)], { mode });
}

function reordered(step: Step, order: number[]): Wire {
  if (step.isComputed('paddings')) {
    const amounts = step.concat([step.vector('paddings'), step.constant([0])]);
    return step.add('Gather', [amounts, step.constant(order)]);
  }
  const amounts = step.numbers('paddings');
  if (amounts.length !== Math.max(...order)) refuse('its paddings do not fit its rank');
  return step.constant(order.map((place) => amounts[place] ?? 0));
}
