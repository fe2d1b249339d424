import type { PathSink } from './curve';
import type { Font } from './metrics';
import type { Rectangle } from './picture';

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

/** A target to paint on. The window's canvas and the SVG file each provide one. */
export interface Surface {
  rectangle(bounds: Rectangle, radius: number, style: Style): void;
  path(trace: (sink: PathSink) => void, style: Style): void;
  /** `y` is the baseline. */
  text(text: string, x: number, y: number, style: TextStyle): void;
}
