import type { Control, ControlKind } from './controls';
import type { Point } from './curve';
import { BADGE, FONTS, MARK_RADIUS, badgeWidth } from './metrics';
import type { Palette } from './palette';
import type { Style, Surface } from './surface';

/** Lines through points about a centre, written `x y x y …`. */
type Glyph = readonly (readonly number[])[];

// prettier-ignore
const GLYPHS = {
  previous: [[2, -4, -2, 0, 2, 4]],
  next: [[-2, -4, 2, 0, -2, 4]],
  unroll: [[-3.5, -2, 0, -5.5, 3.5, -2], [-3.5, 2, 0, 5.5, 3.5, 2]],
  'roll-up': [[-3.5, -5.5, 0, -2, 3.5, -5.5], [-3.5, 5.5, 0, 2, 3.5, 5.5]],
  unequal: [[-3.5, -1.5, 3.5, -1.5], [-3.5, 1.5, 3.5, 1.5], [1.8, -4, -1.8, 4]],
  exclamation: [[0, -4, 0, 1], [0, 2.5, 0, 4.2]],
  closed: [[-3, -4, 3, 0, -3, 4]],
  open: [[-4, -3, 4, -3, 0, 3]],
} satisfies Record<ControlKind, Glyph> & Record<string, Glyph>;

/** The small things on boxes and edges. Symbols are drawn, so that no font need have them. */
export class Ornaments {
  constructor(
    private readonly surface: Surface,
    private readonly palette: Palette,
  ) {}

  chevron(state: 'open' | 'closed', centre: Point, fill: string): void {
    this.glyph(GLYPHS[state], centre, { fill });
  }

  /** `tip` points down, or to the right if `isSideways`. */
  arrowhead(tip: Point, length: number, reach: number, isSideways: boolean, fill: string): void {
    const corners = isSideways
      ? [0, 0, -length, -reach, -length, reach]
      : [0, 0, -reach, -length, reach, -length];
    this.glyph([corners], tip, { fill });
  }

  button({ kind, bounds }: Control): void {
    const { card, cardBorder, text } = this.palette;
    this.surface.rectangle(bounds, 5, { fill: card, stroke: cardBorder });
    const centre: Point = [bounds.x + bounds.width / 2, bounds.y + bounds.height / 2];
    this.glyph(GLYPHS[kind], centre, { stroke: text, lineWidth: 1.3 });
  }

  /** Says that the members of a stack differ here. */
  mark([x, y]: Point): void {
    const size = 2 * MARK_RADIUS;
    const bounds = { x: x - MARK_RADIUS, y: y - MARK_RADIUS, width: size, height: size };
    this.surface.rectangle(bounds, MARK_RADIUS, { fill: this.palette.mark });
    this.glyph(GLYPHS.unequal, [x, y], { stroke: this.palette.markText, lineWidth: 1.2 });
  }

  /** Says that shapes conflict here. The first conflict's is filled. */
  alert([x, y]: Point, isFilled: boolean): void {
    const { conflict, card } = this.palette;
    const size = 2 * MARK_RADIUS;
    const bounds = { x: x - MARK_RADIUS, y: y - MARK_RADIUS, width: size, height: size };
    const style = { fill: isFilled ? conflict : card, stroke: conflict };
    this.surface.rectangle(bounds, MARK_RADIUS, style);
    this.glyph(GLYPHS.exclamation, [x, y], { stroke: isFilled ? card : conflict, lineWidth: 1.6 });
  }

  badge(text: string, x: number, baseline: number, stroke = this.palette.tints.quantization): void {
    const { card, text: colour } = this.palette;
    const width = badgeWidth(text);
    const bounds = { x, y: baseline - BADGE.height + 3.5, width, height: BADGE.height };
    this.surface.rectangle(bounds, 4, { fill: card, stroke });
    const style = { font: FONTS.badge, colour, anchor: 'middle' } as const;
    this.surface.text(text, x + width / 2, baseline, style);
  }

  private glyph(lines: Glyph, [x, y]: Point, style: Style): void {
    this.surface.path((sink) => {
      for (const line of lines) {
        sink.moveTo(x + line[0], y + line[1]);
        for (let i = 2; i < line.length; i += 2) sink.lineTo(x + line[i], y + line[i + 1]);
      }
    }, style);
  }
}
