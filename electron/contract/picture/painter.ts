import { OPERATOR_KINDS } from '../operator-kind';
import { controlsOf } from './controls';
import { traceEdge } from './curve';
import { edgeLabelOrigin, figureOrigin } from './labels';
import { BADGE, CARD, CHEVRON_WIDTH, CONTROL, DECK_STEP, EDGE } from './metrics';
import { FONTS, FRAME, MARK_RADIUS, PILL, badgeWidth } from './metrics';
import { Ornaments } from './ornaments';
import { washOf, type Palette } from './palette';
import { ConflictMark, Fold, boundsOf, depthOf, isInside, kindOf } from './picture';
import type { Picture, Stack } from './picture';
import { fillOf } from './shading';
import type { Style, Surface } from './surface';

/** Edges grow with the logarithm of their tensor's size, up to 100 million elements. */
function edgeWidth(size: number): number {
  if (Number.isNaN(size)) return 1.4;
  return 1 + Math.min(Math.log10(Math.max(size, 1)), 8) * 0.3;
}

/** How each part of a picture looks. Paint frames, then edges, then the other boxes and labels. */
export class Painter {
  private readonly ornaments: Ornaments;

  constructor(
    private readonly picture: Picture,
    private readonly surface: Surface,
    private readonly palette: Palette,
    /** False for an export, in which nothing can be clicked. */
    private readonly hasControls = true,
  ) {
    this.ornaments = new Ornaments(surface, palette);
  }

  /** Everything about a box but its text and controls. */
  shape(box: number): void {
    const { picture, surface } = this;
    const bounds = boundsOf(picture, box);
    const radius = this.radiusOf(box);
    const style = this.styleOf(box);
    if (this.isDeck(box)) {
      const stroke = this.isPill(box) ? this.palette.background : style.stroke;
      for (const shift of [2 * DECK_STEP, DECK_STEP, 0]) {
        const sheet = { ...bounds, x: bounds.x + shift, y: bounds.y + shift };
        surface.rectangle(sheet, radius, { ...style, stroke });
      }
    } else {
      surface.rectangle(bounds, radius, style);
    }

    if (this.hasBar(box) && !picture.shading) {
      const bar = { x: bounds.x + 7, y: bounds.y + 7, width: 4, height: bounds.height - 14 };
      surface.rectangle(bar, 2, { fill: this.tintOf(box) });
    }
    if (picture.boxes.differs[box])
      this.ornaments.mark([bounds.x + bounds.width - 2, bounds.y + 2]);
    if (picture.conflicts?.[box]) this.outline(box, this.palette.conflict, 1.5);
    this.conflictMark(box);
  }

  conflictMark(box: number): void {
    const { boxes, conflicts } = this.picture;
    if (!conflicts?.[box]) return;
    const isFirst = conflicts[box] === ConflictMark.first;
    this.ornaments.alert([boxes.x[box] + 1, boxes.y[box] + 1], isFirst);
  }

  /** `titleShift` moves a frame's title to the right. */
  text(box: number, titleShift = 0): void {
    if (this.picture.boxes.fold[box] === Fold.open) this.frameText(box, titleShift);
    else if (this.isPill(box)) this.pillText(box);
    else this.cardText(box);
    this.figure(box);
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
    // The edge from a stack's member to the next one ends at the frame, without a head.
    const hasHead = !isInside(this.picture, edges.from[edge], edges.to[edge]);
    const trim = hasHead ? EDGE.arrowLength - 1 : 0;
    const style = { stroke: colour, lineWidth, isDashed: edges.isControl[edge] === 1 };
    this.surface.path((sink) => traceEdge(edges, edge, sink, trim), style);
    if (!hasHead) return;

    const last = edges.firstPoint[edge + 1] - 1;
    const reach = 3 + lineWidth / 2;
    const [x, y] = [edges.x[last], edges.y[last]];
    this.ornaments.arrowhead([x, y], EDGE.arrowLength, reach, edges.isSideways, colour);
  }

  /** Paints an edge's badge and label. */
  edgeLabel(edge: number): void {
    const { edges, strings } = this.picture;
    if (edges.label[edge] === 0 && edges.badge[edge] === 0) return;
    const [left, y] = edgeLabelOrigin(this.picture, edge);
    let x = left;
    if (edges.badge[edge] !== 0) {
      this.ornaments.badge(strings[edges.badge[edge]], x, y);
      x += badgeWidth(strings[edges.badge[edge]]) + BADGE.gap;
    }
    if (edges.label[edge] === 0) return;
    const look = edges.isInferred[edge]
      ? { font: FONTS.inferred, colour: this.palette.inferredText }
      : { font: FONTS.detail, colour: this.palette.mutedText };
    this.surface.text(strings[edges.label[edge]], x, y, { ...look, anchor: 'start' });
  }

  tintOf(box: number): string {
    return this.palette.tints[OPERATOR_KINDS[this.picture.boxes.tint[box]]];
  }

  private styleOf(box: number): Style {
    const { picture, palette } = this;
    const fold = picture.boxes.fold[box];
    const stroke = fold === Fold.none ? palette.cardBorder : palette.frameBorder;
    const wash =
      picture.boxes.isFilled[box] && !picture.shading
        ? washOf(palette, this.tintOf(box))
        : undefined;
    if (fold === Fold.open) {
      return { fill: palette.frames[depthOf(picture, box) % 2], stroke: wash?.stroke ?? stroke };
    }
    if (wash) return wash;
    if (kindOf(picture, box) === 'stub') {
      return { fill: palette.background, stroke: palette.frameBorder, isDashed: true };
    }
    return this.isPill(box)
      ? { fill: palette.pill }
      : { fill: fillOf(picture, box, palette) ?? palette.card, stroke };
  }

  figure(box: number): void {
    const { strings, shading } = this.picture;
    const text = strings[shading?.figure[box] ?? 0];
    if (!text) return;
    this.ornaments.badge(text, ...figureOrigin(this.picture, box, text), this.palette.frameBorder);
  }

  private cardText(box: number): void {
    const { boxes, strings } = this.picture;
    const { x, y, width, height } = boundsOf(this.picture, box);
    const details = this.detailsOf(box);
    const baseline = y + (height - details.length * CARD.lineHeight) / 2 + 4.5;
    const hasBar = this.hasBar(box) && !this.picture.shading;
    const left = x + (hasBar ? CARD.textLeft : FRAME.textInset);
    this.title(box, left, baseline);
    const font = this.hasBar(box) ? FONTS.detail : FONTS.note;
    const isShaded = fillOf(this.picture, box, this.palette) !== undefined;
    const colour = isShaded ? this.palette.text : this.palette.mutedText;
    const style = { font, colour, anchor: 'start' } as const;
    details.forEach((line, i) => {
      this.surface.text(line, left, baseline + (i + 1) * CARD.lineHeight, style);
    });
    const badge = strings[boxes.badge[box]];
    const right = x + width - (badge ? BADGE.gap + badgeWidth(badge) : 0);
    if (badge) this.ornaments.badge(badge, right, baseline - 1);
    const name = strings[boxes.name[box]];
    if (name)
      this.surface.text(name, right - (badge ? BADGE.gap : FRAME.textInset), baseline, {
        font: FONTS.note,
        colour,
        anchor: 'end',
      });
  }

  private frameText(box: number, titleShift: number): void {
    const { x, y, width } = boundsOf(this.picture, box);
    const baseline = y + FRAME.headerHeight / 2 + 5.5;
    this.title(box, x + titleShift + FRAME.textInset, baseline);

    const stack = this.picture.stacks.get(box);
    const style = { font: FONTS.note, colour: this.palette.mutedText, anchor: 'end' } as const;
    const notes = this.detailsOf(box);
    let right = x + width - FRAME.textInset;
    if (stack && this.hasControls) right = this.stackControls(box, stack, baseline);
    else if (
      stack &&
      !stack.isUnrolled &&
      (this.picture.shading ?? this.picture.boxes.differs[box])
    )
      notes.push(`${stack.label} shown`);
    if (notes.length > 0) this.surface.text(notes.join(' · '), right, baseline - 0.5, style);
  }

  /** Paints the buttons and the stepper's label, and gives where the room to their left ends. */
  private stackControls(box: number, stack: Stack, baseline: number): number {
    const controls = controlsOf(this.picture, box);
    for (const control of controls) this.ornaments.button(control);
    if (!stack.isUnrolled) {
      const labelLeft = controls[0].bounds.x + CONTROL.size;
      const centre = labelLeft + stack.labelWidth / 2 + (stack.isOdd ? MARK_RADIUS + 1 : 0);
      const style = { font: FONTS.note, colour: this.palette.text, anchor: 'middle' } as const;
      this.surface.text(stack.label, centre, baseline - 0.5, style);
      if (stack.isOdd) this.ornaments.mark([labelLeft + MARK_RADIUS + 4, baseline - 4.5]);
    }
    return controls[0].bounds.x - CONTROL.gap;
  }

  private pillText(box: number): void {
    const { picture, palette } = this;
    const { strings, boxes } = picture;
    const { x, y, width, height } = boundsOf(picture, box);
    const details = this.detailsOf(box);
    const colour = kindOf(picture, box) === 'stub' ? palette.mutedText : palette.pillText;
    const baseline = y + (height - details.length * CARD.lineHeight) / 2 + 4;
    const opens = this.hasControls && boxes.fold[box] === Fold.closed;
    if (opens) this.ornaments.chevron('closed', [x + PILL.padding + 2, baseline - 4], colour);
    const centre = x + (width + (opens ? CHEVRON_WIDTH : 0)) / 2;
    const style = { font: FONTS.pill, colour, anchor: 'middle' } as const;
    this.surface.text(strings[boxes.title[box]], centre, baseline, style);
    details.forEach((line, i) => {
      const lineY = baseline + (i + 1) * CARD.lineHeight;
      this.surface.text(line, centre, lineY, { ...style, font: FONTS.detail });
    });
  }

  private title(box: number, x: number, baseline: number): void {
    const { strings, boxes } = this.picture;
    const colour = this.palette.text;
    const fold = this.hasControls ? boxes.fold[box] : Fold.none;
    if (fold !== Fold.none) {
      const state = fold === Fold.open ? 'open' : 'closed';
      this.ornaments.chevron(state, [x + 4, baseline - 4.5], colour);
    }
    const left = fold === Fold.none ? x : x + CHEVRON_WIDTH;
    const style = { font: FONTS.title, colour, anchor: 'start' } as const;
    this.surface.text(strings[boxes.title[box]], left, baseline, style);
  }

  private detailsOf(box: number): string[] {
    const index = this.picture.boxes.details[box];
    return index === 0 ? [] : this.picture.strings[index].split('\n');
  }

  private radiusOf(box: number): number {
    const { fold, height } = this.picture.boxes;
    if (fold[box] === Fold.open) return FRAME.radius;
    return this.isPill(box) ? Math.min(height[box], PILL.height) / 2 : CARD.radius;
  }

  private isPill(box: number): boolean {
    const kind = kindOf(this.picture, box);
    return kind === 'input' || kind === 'output' || kind === 'stub';
  }

  private hasBar(box: number): boolean {
    const kind = kindOf(this.picture, box);
    const isCard = kind === 'operation' || kind === 'weight';
    const { fold, isFilled } = this.picture.boxes;
    return isCard && fold[box] !== Fold.open && !isFilled[box];
  }

  /** A box that stands for several like it has more sheets behind it. */
  private isDeck(box: number): boolean {
    return this.picture.boxes.repeat[box] > 1;
  }
}
