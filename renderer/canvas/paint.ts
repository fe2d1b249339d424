import { Painter } from '$contract/picture/painter';
import type { Palette } from '$contract/picture/palette';
import type { Rectangle } from '$contract/picture/picture';
import { CanvasSurface } from './canvas-surface';
import { DIMMED, HALO, type Emphasis, type Highlighted } from './emphasis';
import { grown } from './geometry';
import type { Morph } from './morph';
import { paintOutline } from './paint-outline';
import type { Scene } from './scene';
import { titleShift } from './sticky-title';

export interface Frame {
  readonly scene: Scene;
  readonly palette: Palette;
  /** The part of the picture that fills the canvas. */
  readonly area: Rectangle;
  /** CSS pixels to one of the picture's. */
  readonly scale: number;
  readonly selected: Emphasis;
  readonly hovered: Emphasis;
  readonly highlighted?: Highlighted;
  readonly morphing?: { readonly morph: Morph; readonly progress: number };
}

/** The scales from which each level of detail is painted. */
const DETAIL = { boxes: 0.34, edgeLabels: 0.5 };

/** A label or a stack's shadow reaches this far beyond what the indexes hold. */
const OVERHANG = 240;

const HALO_WIDTH = 8;

/** Paints what is in view, in as much detail as can be made out. */
export function paint(context: CanvasRenderingContext2D, frame: Frame): void {
  const { canvas } = context;
  context.resetTransform();
  context.fillStyle = frame.palette.background;
  context.fillRect(0, 0, canvas.width, canvas.height);

  const scale = frame.scale < DETAIL.boxes ? 1 : frame.scale;
  context.scale(scale * devicePixelRatio, scale * devicePixelRatio);
  if (frame.scale < DETAIL.boxes) paintOutline(context, { ...frame, scaleY: frame.scale });
  else paintInDetail(context, frame);
}

function paintInDetail(context: CanvasRenderingContext2D, frame: Frame): void {
  const { scene, palette, area, scale, selected, hovered, highlighted, morphing } = frame;
  const picture = morphing?.morph.at(morphing.progress) ?? scene.picture;
  const painter = new Painter(picture, new CanvasSurface(context, area.x, area.y), palette);
  const boxes = morphing?.morph.boxes ?? scene.boxesIn(grown(area, 20));
  const edges = scene.edgesIn(grown(area, OVERHANG));
  const fadeIn = (morphing?.progress ?? 1) ** 4;

  const paintBox = (box: number): void => {
    const isMarked = highlighted?.boxes.has(box) ?? false;
    const isDimmed = highlighted?.dimsTheRest && !isMarked && !scene.isFrame(box);
    context.globalAlpha = (morphing?.morph.isNew(box) ? fadeIn : 1) * (isDimmed ? DIMMED : 1);
    if (isMarked && !highlighted?.dimsTheRest) painter.outline(box, HALO, HALO_WIDTH);
    painter.shape(box);
    painter.text(box, titleShift(picture, box, area));
  };
  const paintEdge = (edge: number): void => {
    const isMarked = highlighted?.edges.has(edge) ?? false;
    context.globalAlpha = fadeIn * (highlighted?.dimsTheRest && !isMarked ? DIMMED : 1);
    if (isMarked && !highlighted?.dimsTheRest) painter.edge(edge, HALO, HALO_WIDTH / 2);
    painter.edge(edge, isMarked && highlighted?.dimsTheRest ? palette.mutedText : palette.edge);
    if (scale >= DETAIL.edgeLabels) painter.edgeLabel(edge);
  };

  for (const box of boxes) if (scene.isFrame(box)) paintBox(box);

  for (const edge of edges) paintEdge(edge);
  context.globalAlpha = fadeIn;
  for (const edge of among(edges, hovered.edges)) painter.edge(edge, palette.text);
  for (const edge of among(edges, selected.edges)) painter.edge(edge, palette.accent, 0.5);

  for (const box of boxes) if (!scene.isFrame(box)) paintBox(box);

  context.globalAlpha = 1;
  for (const box of hovered.boxes) painter.outline(box, palette.mutedText, 1.25);
  for (const box of among(boxes, selected.boxes)) {
    painter.outline(box, palette.accent, 2 / Math.min(scale, 1));
  }
  // The outlines would strike through the figures and marks on the boxes' edges.
  for (const box of among(boxes, [...hovered.boxes, ...selected.boxes])) {
    painter.figure(box);
    painter.conflictMark(box);
  }
}

function among(visible: Int32Array, wanted: readonly number[]): Int32Array {
  const members = new Set(wanted);
  return visible.filter((each) => members.has(each));
}
