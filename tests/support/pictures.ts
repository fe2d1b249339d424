import { elementKey, elementOfKey } from '../../electron/contract/element';
import { Fold, boundsOf, kindOf, type Picture } from '../../electron/contract/picture/picture';
import { drawPicture } from './documents';

/** A picture's boxes as plain objects. */
export function boxesOf(picture: Picture) {
  const { boxes, strings } = picture;
  return Array.from({ length: boxes.count }, (_, index) => ({
    index,
    ...boundsOf(picture, index),
    kind: kindOf(picture, index),
    parent: boxes.parent[index],
    element: elementOfKey(boxes.element[index]),
    title: strings[boxes.title[index]],
    details: strings[boxes.details[index]],
    badge: strings[boxes.badge[index]],
    foldKey: strings[boxes.foldKey[index]],
    isOpen: boxes.fold[index] === Fold.open,
    operations: boxes.operations[index],
    repeat: boxes.repeat[index],
    differs: boxes.differs[index] === 1,
  }));
}

export function boxTitled(picture: Picture, title: string) {
  const box = boxesOf(picture).find((each) => each.title === title);
  if (!box) throw new Error(`No box is titled “${title}” in: ${outlineOf(picture)}`);
  return box;
}

/** The titles of operations and groups, with what a frame holds in brackets. */
export function outlineOf(picture: Picture) {
  const boxes = boxesOf(picture).filter(({ kind }) => kind === 'operation' || kind === 'group');
  const inside = (parent: number) =>
    boxes
      .filter((box) => box.parent === parent)
      .map(({ title, isOpen, index }) => (isOpen ? `${title} [${inside(index)}]` : title))
      .join(', ');
  return inside(-1);
}

/** `from → to` for each edge, by title. */
export function edgesOf({ edges, boxes, strings }: Picture) {
  const titleOf = (box: number) => strings[boxes.title[box]];
  return Array.from(edges.from, (from, edge) => `${titleOf(from)} → ${titleOf(edges.to[edge])}`);
}

export function hasBoxFor({ boxes }: Picture, element) {
  return boxes.element.includes(elementKey(element));
}

export const firstPicture = (document) => drawPicture(document, document.api.diagram.firstView());
