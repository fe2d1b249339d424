// Where the camera should be. A transform takes a point of the picture to the viewport.
import { ZoomTransform } from 'd3';
import type { Point } from '$contract/picture/curve';
import type { Rectangle } from '$contract/picture/picture';
import { centreOf, clamp, type Size } from './geometry';
import { CHEVRON_REACH } from './hit-test';

const MARGIN = 20;

/** The smallest scale at which titles can be read, and one at which the small print can. */
const READABLE = 0.7;
const COMFORTABLE = 0.85;
const FEW_SCREENS = 3;

/** Puts a point of the picture at a point of the viewport. */
export function pinning([x, y]: Point, [left, top]: Point, scale: number): ZoomTransform {
  return new ZoomTransform(scale, left - x * scale, top - y * scale);
}

export function centring(point: Point, viewport: Size, scale: number): ZoomTransform {
  return pinning(point, [viewport.width / 2, viewport.height / 2], scale);
}

export function fitting(area: Rectangle, viewport: Size): ZoomTransform {
  return centring(centreOf(area), viewport, Math.min(...fittingScales(area, viewport), 1));
}

/** The whole picture if it can be read that way, or else its start at a readable size. */
export function starting(picture: Rectangle, start: Rectangle, viewport: Size): ZoomTransform {
  const scales = fittingScales(picture, viewport);
  if (Math.min(...scales) >= READABLE) return fitting(picture, viewport);

  const fitsOneWay = Math.max(...scales) >= READABLE;
  const roomy = fitsOneWay ? Math.min(Math.max(...scales), 1) : COMFORTABLE;
  // Of a figure that is a few screens long, as much as possible should show.
  const scale = Math.min(...scales) >= READABLE / FEW_SCREENS ? READABLE : roomy;
  const { x, y } = centring(centreOf(start), viewport, scale);
  return new ZoomTransform(
    scale,
    withoutVoid(x, picture.width * scale, viewport.width),
    withoutVoid(y, picture.height * scale, viewport.height),
  );
}

/**
 * Moves as little as it takes to read a box, unless it `centres` it. For a box too large to show
 * whole, that is its beginning.
 */
export function revealing(
  box: Rectangle,
  viewport: Size,
  now: ZoomTransform,
  centres = false,
): ZoomTransform {
  const scale = now.k >= READABLE ? now.k : revealingScale(box, viewport);
  const part = {
    ...box,
    width: Math.min(box.width, (viewport.width - 4 * MARGIN) / scale),
    height: Math.min(box.height, (viewport.height - 4 * MARGIN) / scale),
  };
  const [left, top] = now.apply([part.x, part.y]);
  const dx = clamp(left, MARGIN, viewport.width - MARGIN - part.width * scale) - left;
  const dy = clamp(top, MARGIN, viewport.height - MARGIN - part.height * scale) - top;
  const isInView = scale === now.k && dx === 0 && dy === 0;
  if (isInView && !centres) return now;

  const centred = centring(centreOf(part), viewport, scale);
  if (centres || scale !== now.k) return centred;
  return new ZoomTransform(scale, dx === 0 ? now.x : centred.x, dy === 0 ? now.y : centred.y);
}

/** Centres a box in each direction in which the viewport cuts it. Of one too large for that, some part stays in view. */
export function keeping(box: Rectangle, viewport: Size, now: ZoomTransform): ZoomTransform {
  const [left, top] = now.apply([box.x, box.y]);
  const shift = (start: number, length: number, room: number): number => {
    if (length > room) return start > room - MARGIN ? MARGIN - start : 0;
    return start < 0 || start + length > room ? (room - length) / 2 - start : 0;
  };
  return new ZoomTransform(
    now.k,
    now.x + shift(left, box.width * now.k, viewport.width),
    now.y + shift(top, box.height * now.k, viewport.height),
  );
}

/** Whether a picture is too small to read at this scale, though it would fit at a larger one. */
export function isLost(picture: Rectangle, viewport: Size, scale: number): boolean {
  return scale < Math.min(READABLE, fitting(picture, viewport).k);
}

/** Slides a box's left edge into view, while `x` stays over the box and off its chevron. */
export function makingRoom(box: Rectangle, x: number, now: ZoomTransform): ZoomTransform {
  const hidden = MARGIN - now.applyX(box.x);
  const slack = (x - box.x - 2 * CHEVRON_REACH) * now.k;
  return new ZoomTransform(now.k, now.x + Math.max(Math.min(hidden, slack), 0), now.y);
}

function revealingScale(box: Rectangle, viewport: Size): number {
  return clamp(Math.min(...fittingScales(box, viewport)), READABLE, 1);
}

function fittingScales({ width, height }: Size, viewport: Size): number[] {
  return [(viewport.width - 2 * MARGIN) / width, (viewport.height - 2 * MARGIN) / height];
}

/** An offset that leaves no emptiness beyond the picture's ends, or centres a short picture. */
function withoutVoid(offset: number, length: number, room: number): number {
  if (length <= room - 2 * MARGIN) return (room - length) / 2;
  return clamp(offset, room - MARGIN - length, MARGIN);
}
