import type { Size } from './geometry';

/** Gives a canvas one pixel for each of the screen's, and then its context. */
export function contextOf(
  canvas: HTMLCanvasElement,
  size: Size,
  pixelRatio: number,
): CanvasRenderingContext2D {
  const width = Math.round(size.width * pixelRatio);
  const height = Math.round(size.height * pixelRatio);
  // Setting either, even to the same number, throws the pixels away.
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d');
  if (!context) throw new Error('This window cannot draw: it has no 2D canvas.');
  return context;
}
