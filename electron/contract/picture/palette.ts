import { interpolateRgb, rgb } from 'd3';
import type { OperatorKind } from '../operator-kind';

export type ColourScheme = 'light' | 'dark';

export interface Palette {
  readonly background: string;
  readonly card: string;
  readonly cardBorder: string;
  /** Nested frames take these in turn. */
  readonly frames: readonly [string, string];
  readonly frameBorder: string;
  readonly pill: string;
  readonly pillText: string;
  readonly text: string;
  readonly mutedText: string;
  readonly inferredText: string;
  readonly edge: string;
  readonly accent: string;
  readonly conflict: string;
  /** The mark on members of a stack that differ. */
  readonly mark: string;
  readonly markText: string;
  /** Fills on which the text can still be read, by the kind of legend. */
  readonly shades: Readonly<
    Record<'scale' | 'categories' | 'devices' | 'verdict' | 'changes', readonly string[]>
  >;
  readonly tints: Readonly<Record<OperatorKind, string>>;
}

export const PALETTES: Readonly<Record<ColourScheme, Palette>> = {
  light: {
    background: '#f5f6f8',
    card: '#ffffff',
    cardBorder: '#d5dae2',
    frames: ['#eceff4', '#f7f8fa'],
    frameBorder: '#a5aebd',
    pill: '#1b2230',
    pillText: '#ffffff',
    text: '#1b2230',
    mutedText: '#626d80',
    inferredText: '#7450c2',
    edge: '#98a2b3',
    accent: '#2563eb',
    conflict: '#c62f2f',
    mark: '#f5c04a',
    markText: '#4a3300',
    shades: {
      scale: ['#fff8dc', '#ffe9ad', '#ffd08a', '#fcab78', '#f7857a'],
      categories: [
        '#c3dafe',
        '#bdebc9',
        '#fdd9a8',
        '#e3cdf7',
        '#fbc7d4',
        '#b6e8ee',
        '#ece8a2',
        '#d8dce3',
      ],
      devices: [
        '#ff8f7d',
        '#ffcf70',
        '#b9a2ff',
        '#5fd4c4',
        '#8cc0ff',
        '#c5dd6b',
        '#f2a3d8',
        '#c3c9d4',
      ],
      verdict: ['#e2f5e7', '#f9a8a0', '#fde0bd'],
      changes: ['#b4e8c1', '#fbbdb7', '#fde6a8'],
    },
    tints: {
      other: '#b3bac6',
      layer: '#3b72d9',
      attention: '#d6409f',
      activation: '#e5622e',
      normalization: '#27a06a',
      pooling: '#9a5bd1',
      arithmetic: '#76819a',
      reshaping: '#d9a21b',
      indexing: '#14a3b3',
      quantization: '#86a81f',
      control: '#5b5bd6',
      constant: '#a58b6f',
    },
  },
  dark: {
    background: '#141619',
    card: '#20242b',
    cardBorder: '#383e4a',
    frames: ['#1b1f26', '#16191e'],
    frameBorder: '#565f70',
    pill: '#e4e7ec',
    pillText: '#14171c',
    text: '#e7eaf0',
    mutedText: '#97a1b2',
    inferredText: '#b5a1f0',
    edge: '#667083',
    accent: '#6ea2ff',
    conflict: '#f58a80',
    mark: '#e0b040',
    markText: '#2b1e00',
    shades: {
      scale: ['#302e22', '#4a3d1c', '#66441a', '#85411f', '#a3352f'],
      categories: [
        '#25457a',
        '#1f5435',
        '#6b4715',
        '#533479',
        '#752c44',
        '#16535c',
        '#535217',
        '#3f4550',
      ],
      devices: [
        '#b3301f',
        '#855600',
        '#5f3fc4',
        '#00706a',
        '#1f5cb0',
        '#4f6610',
        '#932a74',
        '#4b5361',
      ],
      verdict: ['#1d3326', '#8f2f2b', '#61421c'],
      changes: ['#1f5a37', '#7d2f2c', '#63501a'],
    },
    tints: {
      other: '#5d6676',
      layer: '#4f86ee',
      attention: '#e45cb3',
      activation: '#f0763f',
      normalization: '#35b57c',
      pooling: '#ad73e0',
      arithmetic: '#929db4',
      reshaping: '#e0b040',
      indexing: '#2bb8c8',
      quantization: '#9bbf33',
      control: '#8585f0',
      constant: '#b39b80',
    },
  },
};

/** How much of its tint a filled box takes. Muted text must stay readable on it. */
const WASH = { fill: 0.13, stroke: 0.6 };

const washes = new Map<string, { fill: string; stroke: string }>();

/** The colours of a box that is filled with a tint. */
export function washOf({ card }: Palette, tint: string): { fill: string; stroke: string } {
  const mixed = (share: number): string => rgb(interpolateRgb(card, tint)(share)).formatHex();
  const wash = washes.get(card + tint) ?? { fill: mixed(WASH.fill), stroke: mixed(WASH.stroke) };
  washes.set(card + tint, wash);
  return wash;
}
