// Where the arrow keys lead from a box.
import { least, range } from 'd3';
import { indexesOf } from '$contract/lists';
import { boundsOf, kindOf } from '$contract/picture/picture';
import { centreOf } from './geometry';
import type { Scene } from './scene';

export type Step = 'downstream' | 'upstream' | 'previous' | 'next';

/** The first input, or failing that the first box; of several abreast, the one most in the middle. */
export function startBox(scene: Scene): number | undefined {
  const { boxes } = scene.picture;
  const { along, across, breadth } = axesOf(scene);
  const outermost = indexesOf(boxes.parent, -1);
  const inputs = outermost.filter((box) => kindOf(scene.picture, box) === 'input');
  const [centreX, centreY] = centreOf(scene.bounds);
  const middle = scene.picture.edges.isSideways ? centreY : centreX;
  const offCentre = (box: number): number => Math.abs(across[box] + breadth[box] / 2 - middle);
  return least(
    inputs.length > 0 ? inputs : outermost,
    (a, b) => along[a] - along[b] || offCentre(a) - offCentre(b),
  );
}

export function walk(scene: Scene, box: number, step: Step): number | undefined {
  if (step === 'previous' || step === 'next') return beside(scene, box, step === 'next' ? 1 : -1);

  const { boxes } = scene.picture;
  const isDown = step === 'downstream';
  if (isDown && scene.isFrame(box)) {
    const inside = indexesOf(boxes.parent, box).filter((each) => !scene.isStub(each));
    return least(inside, (each) => axesOf(scene).along[each]);
  }
  if (scene.picture.edges.count === 0) {
    // With no edges to follow, the boxes are read in order.
    const next = isDown ? box + 1 : box - 1;
    return next >= 0 && next < boxes.count ? next : undefined;
  }
  const linked = linkedTo(scene, box, isDown);
  const drawn = linked.filter((each) => !scene.isStub(each));
  const nearest = least(drawn, (each) => distance(scene, box, each));
  if (nearest !== undefined) return nearest;
  if (linked.length > 0) return sourceOfStub(scene, linked[0]);

  const frame = boxes.parent[box];
  if (frame < 0) return undefined;
  return isDown ? afterFrame(scene, frame) : frame;
}

/** A box's neighbours. Edges between a stack's frame and its member lead nowhere new. */
function linkedTo(scene: Scene, box: number, isDown: boolean): number[] {
  const { from, to } = scene.picture.edges;
  const [near, far] = isDown ? [from, to] : [to, from];
  const isNested = (other: number): boolean =>
    scene.lineageOf(box).includes(other) || scene.lineageOf(other).includes(box);
  return indexesOf(near, box)
    .map((edge) => far[edge])
    .filter((other) => !isNested(other));
}

function afterFrame(scene: Scene, frame: number): number | undefined {
  for (const box of scene.lineageOf(frame)) {
    const users = linkedTo(scene, box, true);
    if (users.length > 0) return least(users, (user) => distance(scene, box, user));
  }
  return undefined;
}

function sourceOfStub(scene: Scene, stub: number): number {
  const { boxes, edges } = scene.picture;
  const value = boxes.element[stub];
  const sources = [
    ...indexesOf(boxes.element, value),
    ...scene.edgesCarrying(value).map((edge) => edges.from[edge]),
  ];
  return sources.find((box) => !scene.isStub(box)) ?? stub;
}

/** The nearest box to one side in the same frame, where nearness along the flow counts most. */
function beside(scene: Scene, box: number, side: 1 | -1): number | undefined {
  const { boxes } = scene.picture;
  const { across, breadth } = axesOf(scene);
  const candidates = range(boxes.count).filter((each) => {
    if (boxes.parent[each] !== boxes.parent[box] || scene.isStub(each)) return false;
    const [left, right] = side > 0 ? [box, each] : [each, box];
    return across[left] + breadth[left] <= across[right];
  });
  return least(candidates, (each) => distance(scene, box, each, 4));
}

function distance({ picture }: Scene, a: number, b: number, weightAlongFlow = 1): number {
  const [ax, ay] = centreOf(boundsOf(picture, a));
  const [bx, by] = centreOf(boundsOf(picture, b));
  const [along, across] = picture.edges.isSideways ? [ax - bx, ay - by] : [ay - by, ax - bx];
  return Math.hypot(across, along * weightAlongFlow);
}

function axesOf({ picture }: Scene): Record<'along' | 'across' | 'breadth', Float64Array> {
  const { x, y, width, height } = picture.boxes;
  return picture.edges.isSideways
    ? { along: x, across: y, breadth: height }
    : { along: y, across: x, breadth: width };
}
