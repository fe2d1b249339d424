// Inferred types come after the picture, and change with the user's sizes. So that nothing moves,
// they take no part in the layout: they are written into the room that it has left.
import Flatbush from 'flatbush';
import { elementOfKey } from '../contract/element';
import { BADGE, EDGE, badgeWidth } from '../contract/picture/metrics';
import { Fold, type Picture } from '../contract/picture/picture';
import type { InferredTypes } from '../model/typing';
import { formatType, knownElementCount } from '../model/value-type';
import { StringTable } from './string-table';
import { MAX_LABEL_WIDTH, typeLabel } from './type-label';

/** The gap between a label and the next thing. */
const CLEARANCE = 6;

/** `labelled` are the edges that have a place for the type of their value. */
export function withInferredLabels(
  picture: Picture,
  labelled: readonly number[],
  inferred: InferredTypes,
): Picture {
  const { edges } = picture;
  const types = Array.from(edges.element, (key, edge) =>
    edges.isControl[edge] ? undefined : inferred[elementOfKey(key).id],
  );
  if (!types.some(Boolean)) return picture;

  const strings = new StringTable(picture.strings);
  const [label, isInferred] = [edges.label.slice(), edges.isInferred.slice()];
  const roomAt = roomFinder(picture);
  const texts = new Map<string, string>();
  for (const edge of labelled) {
    const type = types[edge];
    if (!type) continue;
    const room = roomAt(edge);
    const key = `${room} ${formatType(type)}`;
    if (!texts.has(key)) texts.set(key, typeLabel(type, room));
    label[edge] = strings.indexOf(texts.get(key) ?? '');
    isInferred[edge] = 1;
  }
  const size = edges.size.map((stored, edge) => knownElementCount(types[edge]) ?? stored);
  return { ...picture, strings: strings.all, edges: { ...edges, label, isInferred, size } };
}

/** Gives the width from where an edge's label starts to the next box, frame or edge on its right. */
export function roomFinder({ boxes, edges, strings }: Picture): (edge: number) => number {
  const { x, y, firstPoint } = edges;
  const index = new Flatbush(boxes.count * 2 + x.length - edges.count);
  const lefts: number[] = [];
  const add = (left: number, top: number, right: number, bottom: number): void => {
    lefts[index.add(left, top, right, bottom)] = left;
  };
  for (let box = 0; box < boxes.count; box++) {
    const [left, top] = [boxes.x[box], boxes.y[box]];
    const [right, bottom] = [left + boxes.width[box], top + boxes.height[box]];
    add(left, top, boxes.fold[box] === Fold.open ? left : right, bottom);
    add(right, top, right, bottom);
  }
  for (let edge = 0; edge < edges.count; edge++) {
    for (let to = firstPoint[edge] + 1; to < firstPoint[edge + 1]; to++) {
      const from = to - 1;
      add(
        Math.min(x[from], x[to]),
        Math.min(y[from], y[to]),
        Math.max(x[from], x[to]),
        Math.max(y[from], y[to]),
      );
    }
  }
  index.finish();

  return (edge) => {
    const badge = strings[edges.badge[edge]];
    const left =
      x[firstPoint[edge]] + EDGE.labelOffset + (badge ? badgeWidth(badge) + BADGE.gap : 0);
    const middle = y[firstPoint[edge]] + EDGE.labelHeight * 0.6;
    const inTheWay = index.search(left, middle, left + MAX_LABEL_WIDTH + CLEARANCE, middle);
    const gaps = inTheWay.map((item) => lefts[item] - left - CLEARANCE).filter((gap) => gap > 0);
    return Math.floor(Math.min(MAX_LABEL_WIDTH, ...gaps));
  };
}
