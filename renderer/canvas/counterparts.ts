// Finds the same box in two pictures of one model.
import { indexesOf } from '$contract/lists';
import type { Scene } from './scene';

/** A key for a box that stays the same from one picture to the next. */
export function identityOf(scene: Scene, box: number): string {
  const { element, parent } = scene.picture.boxes;
  if (box < 0) return '';
  // A value has one source, but any number of stubs.
  if (scene.isStub(box)) return `stub ${element[box]} ${scene.picture.boxes.y[box]}`;
  return scene.foldKeyOf(box) || `${identityOf(scene, parent[box])} > ${element[box]}`;
}

/** The box in `after` that is the same as `box`, wherever it has gone. */
export function counterpartOf(before: Scene, box: number, after: Scene): number | undefined {
  const { boxes, strings } = after.picture;
  const foldKey = before.foldKeyOf(box);
  const byFold = foldKey ? boxes.foldKey.indexOf(strings.indexOf(foldKey)) : -1;
  if (byFold >= 0) return byFold;

  const identity = identityOf(before, box);
  const alike = indexesOf(boxes.element, before.picture.boxes.element[box]);
  const sources = alike.filter((each) => !after.isStub(each));
  return sources.find((each) => identityOf(after, each) === identity) ?? sources.at(0);
}
