import type { Point } from '$contract/picture/curve';
import type { Rectangle } from '$contract/picture/picture';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export function centreOf({ x, y, width, height }: Rectangle): Point {
  return [x + width / 2, y + height / 2];
}

export function grown({ x, y, width, height }: Rectangle, margin: number): Rectangle {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function contains({ x, y, width, height }: Rectangle, [px, py]: Point): boolean {
  return px >= x && px <= x + width && py >= y && py <= y + height;
}

export function overlap(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

export function distanceToSegment([x, y]: Point, [x1, y1]: Point, [x2, y2]: Point): number {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const along = clamp(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x - x1 - along * dx, y - y1 - along * dy);
}
