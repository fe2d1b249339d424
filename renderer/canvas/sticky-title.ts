import type { Picture, Rectangle } from '$contract/picture/picture';

/** A header needs this much in view for its title to clear the note and buttons at its right. */
const ROOM = 460;

/** How far a frame's title slides to the right, to stay in view while the frame's left edge is not. */
export function titleShift({ boxes }: Picture, frame: number, area: Rectangle): number {
  const hidden = area.x - boxes.x[frame];
  return hidden > 0 && boxes.width[frame] - hidden >= ROOM ? hidden : 0;
}
