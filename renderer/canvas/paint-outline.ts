// The picture from afar, where no text can be read: plain blocks of colour, and hairlines.
import { OPERATOR_KINDS } from '$contract/operator-kind';
import { FONTS } from '$contract/picture/metrics';
import type { Palette } from '$contract/picture/palette';
import { kindOf, type Rectangle } from '$contract/picture/picture';
import { fillOf } from '$contract/picture/shading';
import { cssFont } from './canvas-surface';
import { DIMMED, HALO, type Emphasis, type Highlighted } from './emphasis';
import { overlap } from './geometry';
import type { Scene } from './scene';

export interface Outline {
  readonly scene: Scene;
  readonly palette: Palette;
  readonly area: Rectangle;
  /** Pixels to one of the picture's, across and down. The minimap stretches a narrow picture. */
  readonly scale: number;
  readonly scaleY: number;
  readonly selected?: Emphasis;
  readonly highlighted?: Highlighted;
}

/** Sizes on the screen, under which a thing is not worth painting. */
const MIN_SIZE = { edge: 2.5, frame: 6, block: 1.5, titledFrame: 44 };

/** A tiny selection would be lost without a ring this large. */
const MIN_RING = 9;

/** The context's units are pixels of the screen. */
export function paintOutline(context: CanvasRenderingContext2D, outline: Outline): void {
  const { scene, area, palette, selected, highlighted } = outline;
  const painter = new OutlinePainter(context, outline);
  const boxes = scene.boxesIn(area);
  const frames = boxes.filter((box) => scene.isFrame(box));
  const blocks = boxes.filter((box) => !scene.isFrame(box));
  const edges = scene.edgesIn(area);

  painter.frames(frames);
  context.globalAlpha = highlighted?.dimsTheRest ? DIMMED : 1;
  painter.edges(edges, palette.edge);
  painter.blocks(blocks);
  context.globalAlpha = 1;
  if (highlighted) {
    const lit = blocks.filter((box) => highlighted.boxes.has(box));
    const colour = highlighted.dimsTheRest ? palette.mutedText : HALO;
    painter.edges(
      edges.filter((edge) => highlighted.edges.has(edge)),
      colour,
    );
    if (highlighted.dimsTheRest) painter.blocks(lit);
    else painter.rings(lit, HALO);
  }
  const { conflicts } = scene.picture;
  if (conflicts)
    painter.rings(
      boxes.filter((box) => conflicts[box]),
      palette.conflict,
    );
  if (selected) painter.edges(selected.edges, palette.accent);
  if (outline.scale === outline.scaleY) painter.titles(frames);
  if (selected) painter.rings(selected.boxes, palette.accent);
}

class OutlinePainter {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly outline: Outline,
  ) {}

  frames(frames: Int32Array): void {
    const { context } = this;
    const { palette } = this.outline;
    context.fillStyle = palette.frames[0];
    context.strokeStyle = palette.frameBorder;
    context.lineWidth = 0.6;
    for (const frame of frames) {
      const { x, y, width, height } = this.onScreen(frame);
      if (Math.min(width, height) < MIN_SIZE.frame) continue;
      if (this.outline.scene.picture.boxes.parent[frame] < 0) context.fillRect(x, y, width, height);
      context.strokeRect(x, y, width, height);
    }
  }

  /** Points that would fall on the previous one are left out, and with them most short edges. */
  edges(edges: Iterable<number>, colour: string): void {
    const { context } = this;
    const { scene, area, scale, scaleY } = this.outline;
    const { x, y, firstPoint } = scene.picture.edges;
    const distance = (a: number, b: number): number =>
      Math.abs(x[b] - x[a]) * scale + Math.abs(y[b] - y[a]) * scaleY;
    context.beginPath();
    for (const edge of edges) {
      const [first, last] = [firstPoint[edge], firstPoint[edge + 1] - 1];
      if (distance(first, last) < MIN_SIZE.edge) continue;
      let from = first;
      context.moveTo((x[from] - area.x) * scale, (y[from] - area.y) * scaleY);
      for (let to = first + 1; to <= last; to++) {
        if (distance(from, to) < MIN_SIZE.edge && to < last) continue;
        context.lineTo((x[to] - area.x) * scale, (y[to] - area.y) * scaleY);
        from = to;
      }
    }
    context.strokeStyle = colour;
    // A line of at most one pixel takes the canvas's fast way.
    context.lineWidth = 1 / devicePixelRatio;
    context.stroke();
  }

  blocks(boxes: Int32Array): void {
    const { context } = this;
    const { scene, palette } = this.outline;
    for (const box of this.distinct(boxes, MIN_SIZE.block)) {
      if (scene.isStub(box)) continue;
      const { x, y, width, height } = this.onScreen(box);
      const kind = kindOf(scene.picture, box);
      const tint = scene.picture.shading
        ? (fillOf(scene.picture, box, palette) ?? palette.cardBorder)
        : palette.tints[OPERATOR_KINDS[scene.picture.boxes.tint[box]]];
      context.fillStyle = kind === 'input' || kind === 'output' ? palette.pill : tint;
      context.fillRect(x, y, Math.max(width, MIN_SIZE.block), Math.max(height, MIN_SIZE.block));
    }
  }

  /** Names the frames that are large enough, outermost first, as far as the names do not collide. */
  titles(frames: Int32Array): void {
    const { context } = this;
    const { scene, palette } = this.outline;
    const { strings, boxes } = scene.picture;
    const lineHeight = FONTS.note.size + 5;
    const placed: Rectangle[] = [];
    context.font = cssFont(FONTS.note);
    context.textAlign = 'left';
    for (const frame of frames) {
      const { x, y, width, height } = this.onScreen(frame);
      if (Math.min(width, height) < MIN_SIZE.titledFrame) continue;
      const title = strings[boxes.title[frame]];
      const label = {
        x: x + 1,
        y: y + 1,
        width: context.measureText(title).width + 8,
        height: lineHeight,
      };
      if (label.width > width || placed.some((other) => overlap(other, label))) continue;
      placed.push(label);
      context.fillStyle = palette.frames[0];
      context.fillRect(label.x, label.y, label.width, label.height);
      context.fillStyle = palette.text;
      context.fillText(title, label.x + 4, label.y + FONTS.note.size + 1);
    }
  }

  rings(boxes: Iterable<number>, colour: string): void {
    const { context } = this;
    context.strokeStyle = colour;
    context.lineWidth = 2;
    for (const box of this.distinct(boxes, MIN_RING / 2)) {
      const { x, y, width, height } = this.onScreen(box);
      const dx = Math.max((MIN_RING - width) / 2, 1);
      const dy = Math.max((MIN_RING - height) / 2, 1);
      context.strokeRect(x - dx, y - dy, width + 2 * dx, height + 2 * dy);
    }
  }

  /** Keeps only the first of the boxes that begin on one spot of the screen. */
  private distinct(boxes: Iterable<number>, spotSize: number): Iterable<number> {
    const { scene, area, scale, scaleY } = this.outline;
    const { x, y } = scene.picture.boxes;
    const firsts = new Map<number, number>();
    for (const box of boxes) {
      const column = Math.round(((x[box] - area.x) * scale) / spotSize);
      const spot = Math.round(((y[box] - area.y) * scaleY) / spotSize) * 0x8000 + column;
      if (!firsts.has(spot)) firsts.set(spot, box);
    }
    return firsts.values();
  }

  private onScreen(box: number): Rectangle {
    const { scene, area, scale, scaleY } = this.outline;
    const { x, y, width, height } = scene.picture.boxes;
    return {
      x: (x[box] - area.x) * scale,
      y: (y[box] - area.y) * scaleY,
      width: width[box] * scale,
      height: height[box] * scaleY,
    };
  }
}
