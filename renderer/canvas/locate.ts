import { elementKey, type ElementRef } from '$contract/element';
import { boundsOf, type Rectangle } from '$contract/picture/picture';
import { indexesOf, type Scene } from './scene';

/** The parts of a picture that show an element. */
export interface Located {
  readonly boxes: readonly number[];
  /** Its own edges if it is a value, or else those that meet its box. */
  readonly edges: readonly number[];
  /** What to bring into view. */
  readonly focus: Rectangle | undefined;
}

export function locate(scene: Scene, element: ElementRef, holders: readonly ElementRef[]): Located {
  const { picture } = scene;
  const boxesOf = (each: ElementRef): number[] =>
    indexesOf(picture.boxes.element, elementKey(each));

  const own = boxesOf(element);
  const carrying = indexesOf(picture.edges.element, elementKey(element));
  const source = own.find((box) => !scene.isStub(box));
  if (source !== undefined) {
    const edges = carrying.length > 0 ? carrying : scene.edgesTouching(source);
    return { boxes: own, edges, focus: boundsOf(picture, source) };
  }

  const holding = holders.flatMap(boxesOf);
  const start =
    holding.at(0) ?? (carrying.length > 0 ? picture.edges.from[carrying[0]] : undefined);
  return {
    boxes: carrying.length > 0 ? own : holding,
    edges: carrying,
    focus: start === undefined ? undefined : boundsOf(picture, start),
  };
}
