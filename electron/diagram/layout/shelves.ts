// The layout of boxes that no edge joins. They are read in order, so they keep it.
import { DECK_STEP, FRAME } from '../../contract/picture/metrics';
import { MARGIN, type Layout, type LayoutBox, type LayoutInput } from './layout';

/** The gap has room for the sheets behind a stack, and for the marks on a box's top edge. */
const GAP = 8 + 2 * DECK_STEP;
const HEADER = { height: FRAME.headerHeight + 8, margins: 2 * FRAME.textInset + 24 };
/** Up to this height, a frame's boxes are one list. */
const MAX_LIST_HEIGHT = 1100;
/** A list's cards are as wide as it is, unless that would leave them mostly empty. */
const MAX_CARD_WIDTH = 620;
/** The ratio of width to height for boxes that are too many for a list. */
const ASPECT = { upright: 1.5, sideways: 5 };

/** A box, placed within what its frame holds. */
interface Slot {
  x: number;
  y: number;
  width: number;
  height: number;
  readonly isFrame: boolean;
  readonly inside: Slot[];
  isList: boolean;
}

/** Each frame holds a list, or else rows that are filled from the left. */
export function shelve({ boxes, isSideways }: Pick<LayoutInput, 'boxes' | 'isSideways'>): Layout {
  const slots = boxes.map(newSlot);
  const root = newSlot({ width: 0, height: 0, header: undefined });
  boxes.forEach(({ parent }, box) => (slots[parent] ?? root).inside.push(slots[box]));

  for (let box = boxes.length - 1; box >= 0; box--) {
    const { header } = boxes[box];
    if (!header) continue;
    const frame = slots[box];
    fill(frame, isSideways);
    const forHeader = header.titleWidth + header.noteWidth + HEADER.margins;
    frame.width = Math.max(frame.width + 2 * FRAME.padding, forHeader);
    frame.height += HEADER.height + FRAME.padding;
  }
  fill(root, isSideways);

  settle(root, MARGIN, MARGIN, root.width);
  for (const frame of slots.filter(({ isFrame }) => isFrame)) {
    const { x, y, width } = frame;
    settle(frame, x + FRAME.padding, y + HEADER.height, width - 2 * FRAME.padding);
  }
  const [width, height] = [root.width + 2 * MARGIN, root.height + 2 * MARGIN];
  return { width, height, boxes: slots, routes: [] };
}

function newSlot({ width, height, header }: Pick<LayoutBox, 'width' | 'height' | 'header'>): Slot {
  return { x: 0, y: 0, width, height, isFrame: header !== undefined, inside: [], isList: true };
}

/** Places what a frame holds, and gives the frame the size of that. */
function fill(frame: Slot, isSideways: boolean): void {
  const { inside } = frame;
  const cards = inside.filter(({ isFrame }) => !isFrame);
  const cardWidth = widestOf(cards);
  for (const card of cards) card.width = cardWidth;

  const room = roomFor(inside, isSideways);
  let [x, y] = [0, 0];
  inside.forEach((slot, index) => {
    const isBeside = x > 0 && x + slot.width <= room && slot.isFrame === inside[index - 1].isFrame;
    if (isBeside) frame.isList = false;
    else if (index > 0) [x, y] = [0, frame.height + GAP];
    [slot.x, slot.y] = [x, y];
    frame.width = Math.max(frame.width, x + slot.width);
    frame.height = Math.max(frame.height, y + slot.height);
    x += slot.width + GAP;
  });
}

/** How wide a row may be. With no room, each box has a row to itself. */
function roomFor(slots: readonly Slot[], isSideways: boolean): number {
  const widest = widestOf(slots);
  const height = slots.reduce((sum, slot) => sum + slot.height + GAP, 0);
  if (!isSideways && height <= MAX_LIST_HEIGHT) return widest > MAX_CARD_WIDTH ? widest : 0;
  const area = slots.reduce((sum, slot) => sum + (slot.width + GAP) * (slot.height + GAP), 0);
  const wanted = Math.sqrt(area * (isSideways ? ASPECT.sideways : ASPECT.upright));
  const columns = Math.max(1, Math.round(wanted / (widest + GAP)));
  // Use as few columns as need no further row, so that the last row is as full as it can be.
  const rows = Math.ceil(slots.length / columns);
  return Math.ceil(slots.length / rows) * (widest + GAP);
}

/** Moves what a frame holds to its place in the picture, now that the frame has its own. */
function settle({ inside, isList }: Slot, left: number, top: number, width: number): void {
  for (const slot of inside) {
    slot.x += left;
    slot.y += top;
    if (isList && width <= MAX_CARD_WIDTH) slot.width = width;
  }
}

function widestOf(slots: readonly Slot[]): number {
  return slots.reduce((max, { width }) => Math.max(max, width), 0);
}
