import type { ZoomTransform } from 'd3';
import { boundsOf, type Picture, type Rectangle } from '$contract/picture/picture';
import { identityOf } from './counterparts';
import type { Scene } from './scene';

/** A picture as it stood in the viewport. */
export interface Snapshot {
  readonly scene: Scene;
  readonly transform: ZoomTransform;
  readonly area: Rectangle;
}

/** The way from one picture to the next: boxes that stay slide and stretch, and the rest fades in. */
export class Morph {
  /** The boxes of the next picture that take part, in its order. */
  readonly boxes: Int32Array;

  private readonly picture: Picture;
  private readonly starts = new Map<number, Rectangle>();

  constructor(
    before: Snapshot,
    private readonly after: Snapshot,
  ) {
    const { picture } = after.scene;
    const { x, y, width, height } = picture.boxes;
    const copies = { x: x.slice(), y: y.slice(), width: width.slice(), height: height.slice() };
    this.picture = { ...picture, boxes: { ...picture.boxes, ...copies } };
    this.boxes = after.scene.boxesIn(after.area);

    const earlier = new Map<string, Rectangle>();
    for (const box of before.scene.boxesIn(before.area)) {
      const bounds = boundsOf(before.scene.picture, box);
      const [left, top] = after.transform.invert(before.transform.apply([bounds.x, bounds.y]));
      earlier.set(identityOf(before.scene, box), { ...bounds, x: left, y: top });
    }
    for (const box of this.boxes) {
      const start = earlier.get(identityOf(after.scene, box));
      if (start) this.starts.set(box, start);
    }
  }

  isNew(box: number): boolean {
    return !this.starts.has(box);
  }

  /** The next picture with its boxes part of the way, from 0 to 1. */
  at(progress: number): Picture {
    const ends = this.after.scene.picture.boxes;
    for (const [box, start] of this.starts) {
      for (const side of ['x', 'y', 'width', 'height'] as const) {
        this.picture.boxes[side][box] = start[side] + (ends[side][box] - start[side]) * progress;
      }
    }
    return this.picture;
  }
}
