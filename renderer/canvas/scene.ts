import Flatbush from 'flatbush';
import { indexesOf } from '$contract/lists';
import { elementOfKey, type ElementKey, type ElementRef } from '$contract/element';
import { TURN_REACH } from '$contract/picture/curve';
import { Fold, boundsOf, kindOf, type Picture, type Rectangle } from '$contract/picture/picture';

/** A picture, with the indexes that drawing and pointing need. */
export class Scene {
  private readonly boxIndex: Flatbush | undefined;
  private readonly edgeIndex: Flatbush | undefined;

  constructor(readonly picture: Picture) {
    const { boxes, edges } = picture;
    this.boxIndex = spatialIndex(boxes.count, (box) => boundsOf(picture, box));
    this.edgeIndex = spatialIndex(edges.count, (edge) => this.boundsOfEdge(edge));
  }

  get bounds(): Rectangle {
    return { x: 0, y: 0, width: this.picture.width, height: this.picture.height };
  }

  /** The boxes in an area, in the picture's order, which has a frame before its contents. */
  boxesIn(area: Rectangle): Int32Array {
    return search(this.boxIndex, area);
  }

  edgesIn(area: Rectangle): Int32Array {
    return search(this.edgeIndex, area);
  }

  isFrame(box: number): boolean {
    return this.picture.boxes.fold[box] === Fold.open;
  }

  isStub(box: number): boolean {
    return kindOf(this.picture, box) === 'stub';
  }

  elementOf(box: number): ElementRef {
    return elementOfKey(this.picture.boxes.element[box]);
  }

  /** A box's fold key; empty if it does not open. */
  foldKeyOf(box: number): string {
    return this.picture.strings[this.picture.boxes.foldKey[box]];
  }

  /** A box, and the frames around it from the inside out. */
  lineageOf(box: number): number[] {
    const lineage: number[] = [];
    for (let each = box; each >= 0; each = this.picture.boxes.parent[each]) lineage.push(each);
    return lineage;
  }

  edgesTouching(box: number): number[] {
    const { from, to } = this.picture.edges;
    return [...indexesOf(to, box), ...indexesOf(from, box)];
  }

  edgesCarrying(value: ElementKey): number[] {
    const { element, isControl } = this.picture.edges;
    return indexesOf(element, value).filter((edge) => !isControl[edge]);
  }

  boundsOfEdge(edge: number): Rectangle {
    const { x, y, firstPoint } = this.picture.edges;
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let point = firstPoint[edge]; point < firstPoint[edge + 1]; point++) {
      left = Math.min(left, x[point] - TURN_REACH);
      top = Math.min(top, y[point] - TURN_REACH);
      right = Math.max(right, x[point] + TURN_REACH);
      bottom = Math.max(bottom, y[point] + TURN_REACH);
    }
    return { x: left, y: top, width: right - left, height: bottom - top };
  }
}

function spatialIndex(count: number, boundsAt: (item: number) => Rectangle): Flatbush | undefined {
  if (count === 0) return undefined;
  const index = new Flatbush(count);
  for (let item = 0; item < count; item++) {
    const { x, y, width, height } = boundsAt(item);
    index.add(x, y, x + width, y + height);
  }
  index.finish();
  return index;
}

function search(index: Flatbush | undefined, { x, y, width, height }: Rectangle): Int32Array {
  return new Int32Array(index?.search(x, y, x + width, y + height) ?? []).sort();
}
