import { pathRound } from 'd3';
import type { PathSink } from '../contract/picture/curve';
import { FACES } from '../contract/picture/metrics';
import { Painter, type Style, type Surface, type TextStyle } from '../contract/picture/painter';
import type { Palette } from '../contract/picture/palette';
import { Fold, type Picture, type Rectangle } from '../contract/picture/picture';
import { textWidth } from '../diagram/text-width';

const MARGIN = 12;

/** A picture as a standalone SVG document, with its text as text. */
export function toSvg(picture: Picture, palette: Palette): string {
  const surface = new SvgSurface();
  const painter = new Painter(picture, surface, palette);
  const { height, boxes, edges } = picture;
  const paintBoxes = (frames: boolean): void => {
    for (let box = 0; box < boxes.count; box++) {
      if ((boxes.fold[box] === Fold.open) !== frames) continue;
      painter.shape(box);
      painter.text(box);
    }
  };

  paintBoxes(true);
  for (let edge = 0; edge < edges.count; edge++) painter.edge(edge);
  paintBoxes(false);
  for (let edge = 0; edge < edges.count; edge++) painter.edgeLabel(edge);

  // Inferred types and figures take no room in the layout, and may reach past it.
  const width = Math.max(picture.width, surface.right + MARGIN);
  const faces = Object.entries(FACES).map(
    ([face, { family, weight }]) => `.${face}{font-family:${family};font-weight:${weight}}`,
  );
  const viewBox = `0 0 ${round(width)} ${round(height)}`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg"${attributes({ width, height, viewBox })}>`,
    `<style>text{white-space:pre;font-variant-ligatures:none}${faces.join('')}</style>`,
    `<rect${attributes({ width, height, fill: palette.background })}/>`,
    surface.elements.join('\n'),
    '</svg>\n',
  ].join('\n');
}

class SvgSurface implements Surface {
  readonly elements: string[] = [];
  /** How far its texts reach. */
  right = 0;

  rectangle(bounds: Rectangle, radius: number, style: Style): void {
    this.elements.push(`<rect${attributes({ ...bounds, rx: radius, ...paint(style) })}/>`);
  }

  path(trace: (sink: PathSink) => void, style: Style): void {
    const path = pathRound(1);
    trace(path);
    this.elements.push(`<path${attributes({ d: path.toString(), ...paint(style) })}/>`);
  }

  text(text: string, x: number, y: number, { font, colour, anchor }: TextStyle): void {
    const style = { class: font.face, 'font-size': font.size, fill: colour, 'text-anchor': anchor };
    if (anchor === 'start') this.right = Math.max(this.right, x + textWidth(text, font));
    const slant = { 'font-style': font.isItalic ? 'italic' : undefined };
    this.elements.push(
      `<text${attributes({ x, y, ...style, ...slant })}>${escapeText(text)}</text>`,
    );
  }
}

type Attributes = Record<string, string | number | undefined>;

function paint({ fill = 'none', stroke, lineWidth, isDashed }: Style): Attributes {
  return {
    fill,
    stroke,
    'stroke-width': lineWidth,
    'stroke-dasharray': isDashed ? '3 2' : undefined,
  };
}

/** No attribute holds a model's text, so none needs escaping. */
function attributes(values: Attributes): string {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${typeof value === 'number' ? round(value) : value}"`)
    .join('');
}

function round(value: number): number {
  return Math.round(value * 10) / 10;
}

function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
