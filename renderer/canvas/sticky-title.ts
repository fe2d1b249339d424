import { controlsWidth } from '$contract/picture/controls';
import { CHEVRON_WIDTH, FRAME } from '$contract/picture/metrics';
import { Fold, type Picture, type Rectangle } from '$contract/picture/picture';

/** This width is more than a header's letters take on average. */
const LETTER_WIDTH = 8;

/**
 * How far a frame's title slides to the right, to stay in view while the frame's left edge is not.
 * It stops short of the note and the buttons at the header's right.
 */
export function titleShift(picture: Picture, frame: number, area: Rectangle): number {
  const { boxes, strings, stacks } = picture;
  const stack = stacks.get(frame);
  const letters = strings[boxes.title[frame]].length + strings[boxes.details[frame]].length;
  const fixed = 3 * FRAME.textInset + CHEVRON_WIDTH + (stack ? controlsWidth(stack) : 0);
  const room = boxes.width[frame] - fixed - letters * LETTER_WIDTH;
  return boxes.fold[frame] === Fold.open ? Math.max(Math.min(area.x - boxes.x[frame], room), 0) : 0;
}
