// A picture on its way out of the app: painted as the window paints it, with its legend beneath.
import type { Job } from '../../contract/job';
import { FONTS } from '../../contract/picture/metrics';
import { Painter } from '../../contract/picture/painter';
import type { Palette } from '../../contract/picture/palette';
import { Fold, type Picture, type Rectangle } from '../../contract/picture/picture';
import type { Legend } from '../../contract/picture/shading';
import type { PictureRequest } from '../../contract/saving';
import { printable } from '../../contract/wording';
import { textWidth } from '../../diagram/text-width';
import { SvgSurface, type Mark } from './svg-surface';

export interface Poster {
  readonly area: Rectangle;
  /** Undefined where it is transparent. */
  readonly background?: string;
  /** The area of `CROP_ID`, to which the marks that cross its border are clipped. */
  readonly crop?: Rectangle;
  /** The marks in the order of painting. */
  readonly marks: readonly Mark[];
}

type PosterOptions = Pick<PictureRequest, 'crop' | 'isTransparent' | 'fitsSlide'>;

export const CROP_ID = 'crop';

const SLIDE = { width: 16, height: 9 };
const MARGIN = 14;
/** Strokes and arrowheads reach this far past a mark's bounds. */
const BLEED = 4;
const LEGEND = { lineHeight: 20, swatch: { width: 16, height: 11 }, gap: 5, spacing: 14 };
const PARTS_AT_ONCE = 500;

/** Paints a picture, or only its part within `crop`. */
export function* posterOf(
  picture: Picture,
  palette: Palette,
  { crop, isTransparent, fitsSlide }: PosterOptions = {},
): Job<Poster> {
  const surface = new SvgSurface();
  const painter = new Painter(picture, surface, palette, false);
  const { boxes, edges, shading } = picture;
  const paintBox = (isFrame: boolean) => (box: number) => {
    if ((boxes.fold[box] === Fold.open) !== isFrame) return;
    painter.shape(box);
    painter.text(box);
  };
  const passes = [
    { count: boxes.count, paint: paintBox(true) },
    { count: edges.count, paint: (edge: number) => painter.edge(edge) },
    { count: boxes.count, paint: paintBox(false) },
    { count: edges.count, paint: (edge: number) => painter.edgeLabel(edge) },
  ];
  for (const [pass, { count, paint }] of passes.entries()) {
    for (let part = 0; part < count; part++) {
      if (part % PARTS_AT_ONCE === 0) yield (pass + part / count) / passes.length;
      paint(part);
    }
  }

  // Inferred types and figures take no room in the layout, and may reach past it.
  const right = surface.marks.reduce(
    (max, { bounds }) => Math.max(max, bounds.x + bounds.width + MARGIN),
    picture.width,
  );
  const area = crop ?? { x: 0, y: 0, width: Math.ceil(right), height: Math.ceil(picture.height) };
  const poster = {
    area,
    background: isTransparent ? undefined : palette.background,
    crop,
    marks: crop ? clipped(surface.marks, crop) : surface.marks,
  };
  const whole = shading ? withLegend(poster, shading.legend, palette) : poster;
  return fitsSlide ? { ...whole, area: slideAround(whole.area) } : whole;
}

/** The smallest area of 16:9 in whole pixels that has this one in its middle. */
export function slideAround({ x, y, width, height }: Rectangle): Rectangle {
  const unit = Math.ceil(Math.max(width / SLIDE.width, height / SLIDE.height));
  const size = { width: unit * SLIDE.width, height: unit * SLIDE.height };
  return {
    x: x - Math.round((size.width - width) / 2),
    y: y - Math.round((size.height - height) / 2),
    ...size,
  };
}

/** What a crop cuts off must not show in the legend's band, or in a slide's margins. */
function clipped(marks: readonly Mark[], crop: Rectangle): Mark[] {
  const isWithin = ({ x, y, width, height }: Rectangle): boolean =>
    x >= crop.x &&
    y >= crop.y &&
    x + width <= crop.x + crop.width &&
    y + height <= crop.y + crop.height;
  return marks
    .filter((mark) => touches(mark, crop))
    .map((mark) =>
      isWithin(mark.bounds)
        ? mark
        : { ...mark, markup: `<g clip-path="url(#${CROP_ID})">${mark.markup}</g>` },
    );
}

export function touches({ bounds }: Mark, area: Rectangle): boolean {
  const isAcross =
    bounds.x - BLEED < area.x + area.width && area.x < bounds.x + bounds.width + BLEED;
  return (
    isAcross && bounds.y - BLEED < area.y + area.height && area.y < bounds.y + bounds.height + BLEED
  );
}

function withLegend(poster: Poster, legend: Legend, palette: Palette): Poster {
  const { area, marks } = poster;
  const surface = new SvgSurface();
  const top = area.y + area.height;
  let [x, baseline, right] = [area.x + MARGIN, top + LEGEND.lineHeight, area.x + area.width];
  const write = (text: string, font: keyof typeof FONTS, colour: string): void => {
    surface.text(text, x, baseline, { font: FONTS[font], colour, anchor: 'start' });
    x += textWidth(text, FONTS[font]) + LEGEND.spacing;
    right = Math.max(right, x);
  };

  write(printable(legend.title), 'title', palette.text);
  legend.labels.forEach((label, shade) => {
    const swatch = { x, y: baseline - LEGEND.swatch.height + 1, ...LEGEND.swatch };
    surface.rectangle(swatch, 2, {
      fill: palette.shades[legend.kind][shade],
      stroke: palette.cardBorder,
    });
    x += swatch.width + LEGEND.gap;
    write(legend.kind === 'scale' ? `to ${label}` : label, 'note', palette.text);
  });
  if (legend.note) {
    [x, baseline] = [area.x + MARGIN, baseline + LEGEND.lineHeight];
    write(printable(legend.note), 'note', palette.mutedText);
  }

  const whole = { ...area, width: Math.ceil(right - area.x), height: baseline + MARGIN - area.y };
  return { ...poster, area: whole, marks: [...marks, ...surface.marks] };
}
