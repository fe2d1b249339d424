import { pathRound } from 'd3';
import type { PathSink } from '../../contract/picture/curve';
import type { Rectangle } from '../../contract/picture/picture';
import type { Style, Surface, TextStyle } from '../../contract/picture/surface';
import { textWidth } from '../../diagram/text-width';

/** One element of an SVG file, and what it covers. */
export interface Mark {
  readonly markup: string;
  readonly bounds: Rectangle;
  /** The content of a text mark. */
  readonly text?: string;
}

type Attributes = Record<string, string | number | undefined>;

const SHARE_LEFT_OF_ANCHOR = { start: 0, middle: 0.5, end: 1 };

export class SvgSurface implements Surface {
  readonly marks: Mark[] = [];

  rectangle(bounds: Rectangle, radius: number, style: Style): void {
    const markup = `<rect${attributes({ ...bounds, rx: radius, ...paint(style) })}/>`;
    this.marks.push({ markup, bounds });
  }

  path(trace: (sink: PathSink) => void, style: Style): void {
    const path = pathRound(1);
    const extent = new Extent();
    trace(path);
    trace(extent);
    const markup = `<path${attributes({ d: path.toString(), ...paint(style) })}/>`;
    this.marks.push({ markup, bounds: extent.bounds });
  }

  text(text: string, x: number, y: number, { font, colour, anchor }: TextStyle): void {
    const style = {
      class: font.face,
      'font-size': font.size,
      'font-style': font.isItalic ? 'italic' : undefined,
      fill: colour,
      'text-anchor': anchor,
    };
    const width = textWidth(text, font);
    const left = x - width * SHARE_LEFT_OF_ANCHOR[anchor];
    this.marks.push({
      markup: `<text${attributes({ x, y, ...style })}>${escapeText(text)}</text>`,
      bounds: { x: left, y: y - font.size, width, height: font.size * 1.5 },
      text,
    });
  }
}

/** A curve stays among its control points. */
class Extent implements PathSink {
  private left = Infinity;
  private top = Infinity;
  private right = -Infinity;
  private bottom = -Infinity;

  get bounds(): Rectangle {
    const { left, top, right, bottom } = this;
    return { x: left, y: top, width: right - left, height: bottom - top };
  }

  moveTo(x: number, y: number): void {
    this.left = Math.min(this.left, x);
    this.top = Math.min(this.top, y);
    this.right = Math.max(this.right, x);
    this.bottom = Math.max(this.bottom, y);
  }

  lineTo(x: number, y: number): void {
    this.moveTo(x, y);
  }

  bezierCurveTo(x1: number, y1: number, x2: number, y2: number, x: number, y: number): void {
    this.moveTo(x1, y1);
    this.moveTo(x2, y2);
    this.moveTo(x, y);
  }
}

function paint({ fill = 'none', stroke, lineWidth, isDashed }: Style): Attributes {
  return {
    fill,
    stroke,
    'stroke-width': lineWidth,
    'stroke-dasharray': isDashed ? '3 2' : undefined,
  };
}

/** No attribute holds a model's text, so none needs escaping. */
export function attributes(values: Attributes): string {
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
