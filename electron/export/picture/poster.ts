// A picture on its way out of the app: painted as the window paints it, with its legend beneath.
import type { Job } from '../../contract/job';
import { FONTS } from '../../contract/picture/metrics';
import { Painter } from '../../contract/picture/painter';
import type { Palette } from '../../contract/picture/palette';
import { Fold, type Picture } from '../../contract/picture/picture';
import type { Legend } from '../../contract/picture/shading';
import type { PictureRequest } from '../../contract/saving';
import { printable } from '../../contract/wording';
import { textWidth } from '../../diagram/text-width';
import { clipped, type Poster } from './marks';
import { inStrips, slideAround } from './slide';
import { SvgSurface } from './svg-surface';

type PosterOptions = Pick<PictureRequest, 'crop' | 'isTransparent' | 'fitsSlide' | 'mayRearrange'>;

const MARGIN = 14;
const LEGEND = { lineHeight: 20, swatch: { width: 16, height: 11 }, gap: 5, spacing: 14 };
const PARTS_AT_ONCE = 500;

/** Paints a picture, or only its part within `crop`. */
export function* posterOf(
  picture: Picture,
  palette: Palette,
  { crop, isTransparent, fitsSlide, mayRearrange }: PosterOptions = {},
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
    clips: crop && [crop],
    marks: crop ? clipped(surface.marks, crop, 0) : surface.marks,
  };
  const arranged = mayRearrange && !crop ? inStrips(poster, picture, palette) : poster;
  const whole = shading ? withLegend(arranged, shading.legend, palette) : arranged;
  return fitsSlide ? { ...whole, area: slideAround(whole.area) } : whole;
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
