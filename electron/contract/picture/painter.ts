import { OPERATOR_KINDS } from '../operator-kind';
import { traceEdge, type PathSink } from './curve';
import { CARD, CHEVRON_WIDTH, EDGE, FONTS, FRAME, PILL, type Font } from './metrics';
import type { Palette } from './palette';
import { Fold, boundsOf, kindOf, type Picture, type Rectangle } from './picture';

export interface Style {
  readonly fill?: string;
  readonly stroke?: string;
  readonly lineWidth?: number;
  readonly isDashed?: boolean;
}

export interface TextStyle {
  readonly font: Font;
  readonly colour: string;
  readonly anchor: 'start' | 'middle' | 'end';
}

/** Something to paint on. The window's canvas and the SVG file each provide one. */
export interface Surface {
  rectangle(bounds: Rectangle, radius: number, style: Style): void;
  path(trace: (sink: PathSink) => void, style: Style): void;
  /** `y` is the baseline. */
  text(text: string, x: number, y: number, style: TextStyle): void;
}

/** Edges grow with the logarithm of their tensor's size, up to 100 million elements. */
export function edgeWidth(size: number): number {
  if (Number.isNaN(size)) return 1.4;
  return 1 + Math.min(Math.log10(Math.max(size, 1)), 8) * 0.3;
}

/** How each part of a picture looks. Paint frames, then edges, then the other boxes and labels. */
export class Painter {
  constructor(
    private readonly picture: Picture,
    private readonly surface: Surface,
    private readonly palette: Palette,
  ) {}

  /** Everything about a box but its text. */
  shape(box: number): void {
    const { picture, surface, palette } = this;
    const bounds = boundsOf(picture, box);
    const radius = this.radiusOf(box);
    const kind = kindOf(picture, box);
    const fold = picture.boxes.fold[box];

    if (fold === Fold.open) {
      const fill = palette.frames[this.depthOf(box) % 2];
      surface.rectangle(bounds, radius, { fill, stroke: palette.frameBorder });
    } else if (kind === 'input' || kind === 'output') {
      surface.rectangle(bounds, radius, { fill: palette.pill });
    } else if (kind === 'stub') {
      const style = { fill: palette.background, stroke: palette.frameBorder, isDashed: true };
      surface.rectangle(bounds, radius, style);
    } else {
      const stroke = fold === Fold.closed ? palette.frameBorder : palette.cardBorder;
      surface.rectangle(bounds, radius, { fill: palette.card, stroke });
      const bar = { x: bounds.x + 7, y: bounds.y + 7, width: 4, height: bounds.height - 14 };
      surface.rectangle(bar, 2, { fill: this.tintOf(box) });
    }
  }

  text(box: number): void {
    const kind = kindOf(this.picture, box);
    if (this.picture.boxes.fold[box] === Fold.open) this.frameText(box);
    else if (kind === 'stub') this.pillText(box, this.palette.mutedText);
    else if (kind === 'input' || kind === 'output') this.pillText(box, this.palette.pillText);
    else this.cardText(box);
  }

  outline(box: number, stroke: string, lineWidth: number): void {
    const { x, y, width, height } = boundsOf(this.picture, box);
    const kind = kindOf(this.picture, box);
    // A pill is as strong as the outline, which only shows with a gap around it.
    const gap = kind === 'input' || kind === 'output' ? 3 : 0;
    const bounds = { x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap };
    this.surface.rectangle(bounds, this.radiusOf(box) + gap, { stroke, lineWidth });
  }

  edge(edge: number, colour = this.palette.edge, extraWidth = 0): void {
    const { edges } = this.picture;
    const lineWidth = edgeWidth(edges.size[edge]) + extraWidth;
    const trim = EDGE.arrowLength - 1;
    this.surface.path((sink) => traceEdge(edges, edge, sink, trim), { stroke: colour, lineWidth });

    const tip = edges.firstPoint[edge + 1] - 1;
    const [x, y] = [edges.x[tip], edges.y[tip]];
    const reach = 3 + lineWidth / 2;
    this.triangle([x, y, x - reach, y - EDGE.arrowLength, x + reach, y - EDGE.arrowLength], colour);
  }

  edgeLabel(edge: number): void {
    const { edges, strings } = this.picture;
    if (edges.label[edge] === 0) return;
    const start = edges.firstPoint[edge];
    this.surface.text(
      strings[edges.label[edge]],
      edges.x[start] + EDGE.labelOffset,
      edges.y[start] + EDGE.labelHeight - 3,
      { font: FONTS.detail, colour: this.palette.mutedText, anchor: 'start' },
    );
  }

  tintOf(box: number): string {
    return this.palette.tints[OPERATOR_KINDS[this.picture.boxes.tint[box]]];
  }

  private cardText(box: number): void {
    const { x, y } = boundsOf(this.picture, box);
    const baseline = y + CARD.height / 2 + 4.5;
    this.title(box, x + CARD.textLeft, baseline);
    const style = { font: FONTS.detail, colour: this.palette.mutedText, anchor: 'start' } as const;
    this.detailsOf(box).forEach((line, i) => {
      this.surface.text(line, x + CARD.textLeft, baseline + (i + 1) * CARD.lineHeight, style);
    });
  }

  private frameText(box: number): void {
    const { x, y, width } = boundsOf(this.picture, box);
    const baseline = y + FRAME.headerHeight / 2 + 5.5;
    this.title(box, x + FRAME.textInset, baseline);
    const style = { font: FONTS.note, colour: this.palette.mutedText, anchor: 'end' } as const;
    for (const note of this.detailsOf(box)) {
      this.surface.text(note, x + width - FRAME.textInset, baseline, style);
    }
  }

  private pillText(box: number, colour: string): void {
    const { strings, boxes } = this.picture;
    const { x, y, width, height } = boundsOf(this.picture, box);
    const centre = x + width / 2;
    const baseline = y + Math.min(height, PILL.height) / 2 + 4;
    const style = { font: FONTS.pill, colour, anchor: 'middle' } as const;
    this.surface.text(strings[boxes.title[box]], centre, baseline, style);
    this.detailsOf(box).forEach((line, i) => {
      const lineY = baseline + (i + 1) * CARD.lineHeight;
      this.surface.text(line, centre, lineY, { ...style, font: FONTS.detail });
    });
  }

  private title(box: number, x: number, baseline: number): void {
    const { strings, boxes } = this.picture;
    const colour = this.palette.text;
    const fold = boxes.fold[box];
    const y = baseline - 4.5;
    if (fold === Fold.closed) this.triangle([x + 1, y - 4, x + 7, y, x + 1, y + 4], colour);
    if (fold === Fold.open) this.triangle([x, y - 3, x + 8, y - 3, x + 4, y + 3], colour);
    const left = fold === Fold.none ? x : x + CHEVRON_WIDTH;
    const style = { font: FONTS.title, colour, anchor: 'start' } as const;
    this.surface.text(strings[boxes.title[box]], left, baseline, style);
  }

  private triangle([x1, y1, x2, y2, x3, y3]: number[], fill: string): void {
    const trace = (sink: PathSink): void => {
      sink.moveTo(x1, y1);
      sink.lineTo(x2, y2);
      sink.lineTo(x3, y3);
    };
    this.surface.path(trace, { fill });
  }

  private detailsOf(box: number): string[] {
    const index = this.picture.boxes.details[box];
    return index === 0 ? [] : this.picture.strings[index].split('\n');
  }

  private radiusOf(box: number): number {
    const { fold, height } = this.picture.boxes;
    if (fold[box] === Fold.open) return FRAME.radius;
    const kind = kindOf(this.picture, box);
    const isPill = kind === 'input' || kind === 'output' || kind === 'stub';
    return isPill ? Math.min(height[box], PILL.height) / 2 : CARD.radius;
  }

  private depthOf(box: number): number {
    const { parent } = this.picture.boxes;
    let depth = 0;
    for (let frame = parent[box]; frame >= 0; frame = parent[frame]) depth++;
    return depth;
  }
}
