import type { PathSink } from '$contract/picture/curve';
import { FACES, FONTS, type Font } from '$contract/picture/metrics';
import type { Rectangle } from '$contract/picture/picture';
import type { Style, Surface, TextStyle } from '$contract/picture/surface';

const ALIGNMENTS = { start: 'left', middle: 'center', end: 'right' } as const;
const DASHES = [3, 3];

export function cssFont({ face, size, isItalic }: Font): string {
  return `${isItalic ? 'italic ' : ''}${FACES[face].weight} ${size}px ${FACES[face].family}`;
}

/** A canvas does not wait for its fonts as the page does, and its first use of each is slow. */
export async function loadFonts(): Promise<void> {
  const fonts = Object.values(FONTS);
  await Promise.all(fonts.map((font) => document.fonts.load(cssFont(font), 'a→')));

  const context = document.createElement('canvas').getContext('2d');
  const surface = context && new CanvasSurface(context, 0, 0);
  for (const font of fonts)
    surface?.text('Conv 3×3', 0, 20, { font, colour: 'black', anchor: 'start' });
}

/**
 * Paints the picture on a canvas. A canvas computes in single precision, which is too coarse for a
 * picture millions of pixels long, so coordinates are taken from a nearby origin first.
 */
export class CanvasSurface implements Surface {
  private readonly sink: PathSink;
  private font: Font | undefined;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly left: number,
    private readonly top: number,
  ) {
    this.sink = {
      moveTo: (x, y) => context.moveTo(x - left, y - top),
      lineTo: (x, y) => context.lineTo(x - left, y - top),
      bezierCurveTo: (x1, y1, x2, y2, x, y) =>
        context.bezierCurveTo(x1 - left, y1 - top, x2 - left, y2 - top, x - left, y - top),
    };
    // Otherwise each size is hinted, and text outgrows the boxes that were measured for it.
    context.textRendering = 'geometricPrecision';
    // Any spacing turns ligatures off, so that a model's `==` stays two characters.
    context.letterSpacing = '0.001px';
    context.lineJoin = 'round';
  }

  rectangle({ x, y, width, height }: Rectangle, radius: number, style: Style): void {
    this.context.beginPath();
    this.context.roundRect(x - this.left, y - this.top, width, height, radius);
    this.finish(style);
  }

  path(trace: (sink: PathSink) => void, style: Style): void {
    this.context.beginPath();
    trace(this.sink);
    this.finish(style);
  }

  text(text: string, x: number, y: number, { font, colour, anchor }: TextStyle): void {
    const { context } = this;
    if (font !== this.font) context.font = cssFont((this.font = font));
    context.fillStyle = colour;
    context.textAlign = ALIGNMENTS[anchor];
    context.fillText(text, x - this.left, y - this.top);
  }

  private finish({ fill, stroke, lineWidth = 1, isDashed }: Style): void {
    const { context } = this;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (!stroke) return;
    context.strokeStyle = stroke;
    context.lineWidth = lineWidth;
    if (isDashed) context.setLineDash(DASHES);
    context.stroke();
    if (isDashed) context.setLineDash([]);
  }
}
