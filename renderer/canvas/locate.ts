import { elementKey, type ElementRef } from '$contract/element';
import { boundsOf, type Rectangle } from '$contract/picture/picture';
import type { Emphasis } from './emphasis';
import { indexesOf, type Scene } from './scene';

/** The parts of a picture that show a selection: a value's own edges, or those that meet a box. */
export interface Located extends Emphasis {
  /** What to bring into view. */
  readonly focus: Rectangle | undefined;
}

/** `holders` stand in for an element that has no part of its own; `others` are selected with it. */
export function locate(
  scene: Scene,
  element: ElementRef,
  holders: readonly ElementRef[],
  others: readonly ElementRef[],
): Located {
  const { picture } = scene;
  const boxesOf = (each: ElementRef): number[] =>
    indexesOf(picture.boxes.element, elementKey(each));

  const own = boxesOf(element);
  const carrying = indexesOf(picture.edges.element, elementKey(element));
  const source = own.find((box) => !scene.isStub(box));
  const holding = source === undefined ? holders.flatMap(boxesOf) : [];
  const first = source ?? holding.at(0) ?? carrying.map((edge) => picture.edges.from[edge]).at(0);

  return {
    boxes: [...own, ...(carrying.length > 0 ? [] : holding), ...others.flatMap(boxesOf)],
    edges: carrying.length > 0 || source === undefined ? carrying : scene.edgesTouching(source),
    focus: first === undefined ? undefined : boundsOf(picture, first),
  };
}
